//! `GROUP BY`. The groups are a relation of their own, with keys `k0`, `k1` … and aggregates `a0`, `a1` …

use super::refusals::instead;
use super::state::{Stage, Translator};
use super::typed::{Typed, clause, numbered};
use crate::tables::sql::types::Type;
use anyhow::{Context, Result, ensure};
use sqlparser::ast::{Expr, GroupByExpr};

/// The indexes of the keys that rows are grouped by. There are several groupings under `ROLLUP` and its like.
pub type Grouping = Vec<usize>;

const MOST_GROUPINGS: usize = 256;

impl Translator {
    /// Sets the scope's keys. Without a `GROUP BY` there are no groupings.
    pub fn groupings(&mut self, group_by: &GroupByExpr) -> Result<Vec<Grouping>> {
        let (GroupByExpr::All(modifiers) | GroupByExpr::Expressions(_, modifiers)) = group_by;
        ensure!(modifiers.is_empty(), instead(group_by, "Use GROUP BY ROLLUP (a, b)."));
        let GroupByExpr::Expressions(terms, _) = group_by else { return self.group_by_all() };
        let mut groupings = if terms.is_empty() { Vec::new() } else { vec![Vec::new()] };
        for term in terms {
            groupings = each_with_each(&groupings, &self.alternatives(term)?)?;
        }
        Ok(groupings)
    }

    /// Each item that reads a column outside any aggregate or window is a key.
    fn group_by_all(&mut self) -> Result<Vec<Grouping>> {
        let mut keys = Vec::new();
        for at in 0..self.scope().items.len() {
            let scope = self.scope();
            (scope.references, scope.aggregates, scope.has_window) = (Vec::new(), Vec::new(), false);
            let value = self.at_stage(Stage::Rows, |this| this.item(at))?;
            let scope = self.scope();
            if scope.aggregates.is_empty() && !scope.has_window && !scope.references.is_empty() {
                keys.push(self.add_key(value));
            }
        }
        Ok(if keys.is_empty() { Vec::new() } else { vec![keys] })
    }

    fn alternatives(&mut self, term: &Expr) -> Result<Vec<Grouping>> {
        let mut each = |lists: &[Vec<Expr>]| lists.iter().map(|list| self.keys(list)).collect::<Result<Vec<_>>>();
        match term {
            Expr::GroupingSets(sets) => each(sets),
            Expr::Rollup(levels) => {
                let levels = each(levels)?;
                Ok((0..=levels.len()).rev().map(|count| levels[..count].concat()).collect())
            }
            Expr::Cube(sides) => {
                let with_and_without = |all: Vec<_>, side| each_with_each(&all, &[side, Vec::new()]);
                each(sides)?.into_iter().try_fold(vec![Vec::new()], with_and_without)
            }
            Expr::Tuple(keys) => Ok(vec![self.keys(keys)?]),
            key => Ok(vec![self.keys(std::slice::from_ref(key))?]),
        }
    }

    fn keys(&mut self, keys: &[Expr]) -> Result<Grouping> {
        let mut indexes = Vec::new();
        for mut key in keys {
            while let Expr::Nested(inner) = key {
                key = inner;
            }
            let value = match self.ordinal(key)? {
                Some(at) => self.item(at)?,
                None => self.expression(key)?,
            };
            indexes.push(self.add_key(value));
        }
        Ok(indexes)
    }

    fn add_key(&mut self, value: Typed) -> usize {
        let keys = &mut self.scope().keys;
        keys.iter().position(|key| key.sql == value.sql).unwrap_or_else(|| {
            keys.push(value);
            keys.len() - 1
        })
    }

    /// A row's value as its group has it, if it is a key of the scope at that depth.
    pub fn as_key(&self, depth: usize, value: &Typed) -> Option<Typed> {
        let index = self.scopes[depth].keys.iter().position(|key| key.sql == value.sql)?;
        Some(Typed::new(format!("g{depth}.k{index}"), value.kind))
    }

    pub fn add_aggregate(&mut self, sql: String) -> String {
        let depth = self.scopes.len() - 1;
        let aggregates = &mut self.scope().aggregates;
        let index = aggregates.iter().position(|known| *known == sql).unwrap_or_else(|| {
            aggregates.push(sql);
            aggregates.len() - 1
        });
        format!("g{depth}.a{index}")
    }

    /// `GROUPING(a, b)` has a bit for each key, which is set where the grouping lacks that key.
    pub fn grouping_bits(&mut self, keys: &[&Expr]) -> Result<Typed> {
        let depth = self.scopes.len() - 1;
        let mut bits = "0".to_owned();
        for key in keys {
            let value = self.at_stage(Stage::Row, |this| this.expression(key))?;
            let index = self.scope().keys.iter().position(|key| key.sql == value.sql);
            let index = index.with_context(|| format!("GROUPING takes a key of the GROUP BY, and `{key}` is none"))?;
            bits = format!("({bits} * 2 + g{depth}.n{index})");
        }
        Ok(Typed::new(bits, Type::Int))
    }

    /// A `FROM` clause with the groups of these rows.
    pub fn groups(&mut self, groupings: &[Grouping], rows: &str) -> String {
        let depth = self.scopes.len() - 1;
        let scope = self.scope();
        let select = |grouping: &Grouping| {
            let is_key = (0..scope.keys.len()).map(|at| grouping.contains(&at));
            let keys =
                scope.keys.iter().zip(is_key.clone()).map(|(key, is_key)| if is_key { &key.sql } else { "NULL" });
            let absent = is_key.map(|is_key| u8::from(!is_key));
            // The count makes it one group even if there is no key and no other aggregate.
            let lists =
                [numbered('k', keys), numbered('n', absent), numbered('a', &scope.aggregates), "count(*)".into()];
            let list = clause("SELECT", lists.iter().filter(|list| !list.is_empty()));
            format!("{list}{rows}{}", clause("GROUP BY", grouping.iter().map(|at| at + 1)))
        };
        format!(" FROM ({}) AS g{depth}", groupings.iter().map(select).collect::<Vec<_>>().join(" UNION ALL"))
    }
}

fn each_with_each(left: &[Grouping], right: &[Grouping]) -> Result<Vec<Grouping>> {
    ensure!(left.len() * right.len() <= MOST_GROUPINGS, "a GROUP BY may make {MOST_GROUPINGS} groupings. Use ROLLUP.");
    Ok(left.iter().flat_map(|a| right.iter().map(move |b| [a.as_slice(), b].concat())).collect())
}
