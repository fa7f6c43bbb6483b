//! `ORDER BY`. Nulls come last in both directions, unless it says otherwise.

use super::refusals::{instead, unsupported};
use super::state::{Content, Item, Translator, same_name};
use super::typed::{Relation, Typed, clause, commas, numbered};
use anyhow::{Result, ensure};
use sqlparser::ast::{Expr, OrderBy, OrderByExpr, OrderByKind, OrderByOptions, Value};

/// A sort by one of a `SELECT`'s values.
pub struct Sort {
    index: usize,
    options: OrderByOptions,
}

impl Sort {
    pub fn sql(&self, values: &[Typed]) -> Result<String> {
        sort_key(&Typed::new(format!("c{}", self.index), values[self.index].kind), self.options)
    }
}

fn sort_key(value: &Typed, options: OrderByOptions) -> Result<String> {
    ensure!(!value.kind.is_list(), instead("ORDER BY a list", "Sort by an item, such as list[1]."));
    let direction = if options.asc == Some(false) { "DESC" } else { "ASC" };
    Ok(format!("{value} {direction} NULLS {}", if options.nulls_first == Some(true) { "FIRST" } else { "LAST" }))
}

impl Translator {
    /// Adds to `values` what is sorted by and is not in the select list.
    pub fn sorts(&mut self, order_by: Option<&OrderBy>, values: &mut Vec<Typed>) -> Result<Vec<Sort>> {
        let Some(order_by) = order_by else { return Ok(Vec::new()) };
        ensure!(order_by.interpolate.is_none(), unsupported(order_by));
        match &order_by.kind {
            OrderByKind::All(options) => {
                Ok((0..self.scope().items.len()).map(|index| Sort { index, options: *options }).collect())
            }
            OrderByKind::Expressions(keys) => keys
                .iter()
                .map(|key| Ok(Sort { index: self.output_index(&key.expr, values)?, options: key.options }))
                .collect(),
        }
    }

    /// Here a bare name means an item of the select list before it means a column of the `FROM`.
    pub fn output_index(&mut self, key: &Expr, values: &mut Vec<Typed>) -> Result<usize> {
        if let Some(index) = self.ordinal(key)? {
            return Ok(index);
        }
        let name = match key {
            Expr::Nested(inner) => return self.output_index(inner, values),
            Expr::Identifier(name) => Some(name.value.as_str()),
            _ => None,
        };
        if let Some(index) = name.and_then(|name| self.item_named(name)) {
            return Ok(index);
        }
        match self.expression(key) {
            Ok(value) => {
                values.push(value);
                Ok(values.len() - 1)
            }
            // The name may be one that an item got for want of an alias, such as `len`.
            Err(error) => {
                self.item_names().iter().position(|own| name.is_some_and(|name| same_name(own, name))).ok_or(error)
            }
        }
    }

    /// The index of the item that a number such as the 2 in `ORDER BY 2` stands for.
    pub fn ordinal(&mut self, key: &Expr) -> Result<Option<usize>> {
        let Expr::Value(constant) = key else { return Ok(None) };
        let Value::Number(digits, _) = &constant.value else { return Ok(None) };
        let count = self.scope().items.len();
        let place = digits.parse().unwrap_or(0);
        ensure!((1..=count).contains(&place), "{digits} is no place in a select list of {count}");
        Ok(Some(place - 1))
    }

    /// The `ORDER BY` of a window or an aggregate.
    pub fn order_clause(&mut self, keys: &[OrderByExpr]) -> Result<String> {
        let keys = keys.iter().map(|key| sort_key(&self.expression(&key.expr)?, key.options));
        Ok(clause("ORDER BY", keys.collect::<Result<Vec<_>>>()?))
    }

    /// Sorts what is no plain `SELECT`, such as a union.
    pub fn sorted(&mut self, relation: Relation, order_by: Option<&OrderBy>) -> Result<Relation> {
        self.in_new_scope(|this| {
            let width = relation.fields.len();
            let alias = this.add_relation(None, &relation.fields, None);
            this.scope().items = (0..width).map(|at| Item { alias: None, content: Content::Column(at) }).collect();
            let mut values = relation.values();
            let sorts = this.sorts(order_by, &mut values)?;
            let order = clause("ORDER BY", sorts.iter().map(|sort| sort.sql(&values)).collect::<Result<Vec<_>>>()?);
            let with_keys = format!("SELECT {} FROM ({}) AS {alias}", numbered('c', &values), relation.sql);
            Ok(Relation { sql: format!("SELECT {} FROM ({with_keys}){order}", commas(relation.values())), ..relation })
        })
    }
}
