//! A whole query: its `WITH`, its body and its limit.

use super::overloads::call;
use super::refusals::{instead, unsupported};
use super::state::{Cte, Translator};
use super::typed::{Field, Relation, Typed, clause};
use crate::tables::sql::limits::MOST_RECURSIVE_ROWS;
use crate::tables::sql::types::Type;
use anyhow::{Context, Result, ensure};
use sqlparser::ast::{self, Expr, LimitClause, Query, SetExpr, SetOperator, SetQuantifier, TableAlias};

impl Translator {
    pub fn query(&mut self, query: &Query) -> Result<Relation> {
        let outer_ctes = self.ctes.len();
        let result = self.limited(|relation: &Relation| &relation.sql, |this| this.query_with_ctes(query));
        self.ctes.truncate(outer_ctes);
        result
    }

    fn query_with_ctes(&mut self, query: &Query) -> Result<Relation> {
        let Query { with, body, order_by, locks, for_clause, settings, format_clause, pipe_operators, .. } = query;
        let is_plain = locks.is_empty() && pipe_operators.is_empty() && for_clause.is_none();
        ensure!(is_plain && settings.is_none() && format_clause.is_none(), unsupported(query));

        let first_cte = self.ctes.len();
        for cte in with.iter().flat_map(|with| &with.cte_tables) {
            self.add_cte(cte, with.as_ref().is_some_and(|with| with.recursive))?;
        }
        let Relation { sql, fields } = match &**body {
            SetExpr::Select(select) => self.select(select, order_by.as_ref())?,
            other => {
                let relation = self.set(other)?;
                self.sorted(relation, order_by.as_ref())?
            }
        };
        // With an OFFSET, SQLite does not merge a subquery into its parent. That keeps its order, and lets a join index it.
        let (limit, offset) = self.limit(query)?;
        Ok(Relation { sql: format!("{} {sql} LIMIT {limit} OFFSET {offset}", self.with_clause(first_cte)), fields })
    }

    pub fn with_clause(&self, first_cte: usize) -> String {
        clause("WITH", self.ctes[first_cte..].iter().filter_map(|cte| cte.definition.as_ref()))
    }

    fn add_cte(&mut self, cte: &ast::Cte, may_recur: bool) -> Result<()> {
        let index = self.ctes.len();
        self.ctes.push(Cte::default());
        let relation = match self.query(&cte.query) {
            // It may have failed because it names itself.
            Err(_) if may_recur && matches!(*cte.query.body, SetExpr::SetOperation { .. }) => self.recursive(cte)?,
            plain => plain?,
        };
        self.ctes[index] = Cte {
            name: Some(cte.alias.name.value.clone()),
            fields: renamed(relation.fields, Some(&cte.alias))?,
            definition: Some(format!("w{index} AS MATERIALIZED ({})", relation.sql)),
        };
        Ok(())
    }

    fn recursive(&mut self, cte: &ast::Cte) -> Result<Relation> {
        let refusal =
            || instead(&cte.alias, "A recursive table is `SELECT … UNION ALL SELECT …`, with the same types.");
        let query = &cte.query;
        let SetExpr::SetOperation { left, op: SetOperator::Union, set_quantifier, right } = &*query.body else {
            return Err(refusal());
        };
        let is_bare = query.with.is_none() && query.order_by.is_none() && self.limit(query)? == (-1, 0);
        ensure!(is_bare && matches!(set_quantifier, SetQuantifier::All | SetQuantifier::None), refusal());

        let start = self.set(left)?;
        let fields = renamed(start.fields, Some(&cte.alias))?;
        let own = Cte { name: Some(cte.alias.name.value.clone()), fields: fields.clone(), definition: None };
        *self.ctes.last_mut().expect("it was just added") = own;
        let step = self.set(right)?;
        let mut pairs = step.fields.iter().zip(&fields);
        let fits = pairs.all(|(step, start)| step.kind.fits(start.kind));
        ensure!(fits && step.fields.len() == fields.len(), refusal());
        let name = format!("w{}", self.ctes.len() - 1);
        let rows =
            format!("SELECT * FROM ({}) UNION {set_quantifier} {} LIMIT {MOST_RECURSIVE_ROWS}", start.sql, step.sql);
        let has_ended = call("#has_ended", [Typed::new(format!("(SELECT count(*) FROM {name})"), Type::Int)])?;
        let sql = format!("WITH {name} AS MATERIALIZED ({rows}) SELECT * FROM {name} WHERE {has_ended}");
        Ok(Relation { sql, fields })
    }

    /// The limit, which is -1 if there is none, and the offset.
    fn limit(&mut self, query: &Query) -> Result<(i64, i64)> {
        let (limit, offset) = match &query.limit_clause {
            None => (None, None),
            Some(LimitClause::LimitOffset { limit, offset, limit_by }) if limit_by.is_empty() => {
                (limit.as_ref(), offset.as_ref().map(|offset| &offset.value))
            }
            Some(LimitClause::OffsetCommaLimit { offset, limit }) => (Some(limit), Some(offset)),
            Some(other) => return Err(instead(other, "Use LIMIT 10 OFFSET 20.")),
        };
        let limit = match &query.fetch {
            None => self.count(limit)?.unwrap_or(-1),
            Some(fetch) if fetch.with_ties || fetch.percent || limit.is_some() => {
                return Err(instead(fetch, "Use QUALIFY with rank() or percent_rank()."));
            }
            Some(fetch) => self.count(fetch.quantity.as_ref())?.unwrap_or(1),
        };
        Ok((limit, self.count(offset)?.unwrap_or(0)))
    }

    fn count(&mut self, count: Option<&Expr>) -> Result<Option<i64>> {
        let Some(count) = count else { return Ok(None) };
        let value = self.in_new_scope(|this| this.expression(count))?;
        if value.kind == Type::Null {
            return Ok(None);
        }
        let number = value.whole_number().filter(|number| *number >= 0);
        number.map(Some).with_context(|| instead(count, "LIMIT and OFFSET take a plain number, or use QUALIFY."))
    }
}

/// The fields with the names that an alias such as `t(a, b)` gives them.
pub fn renamed(mut fields: Vec<Field>, alias: Option<&TableAlias>) -> Result<Vec<Field>> {
    let Some(alias) = alias else { return Ok(fields) };
    ensure!(alias.columns.len() <= fields.len(), "`{alias}` names more columns than its table has");
    ensure!(alias.at.is_none() && alias.columns.iter().all(|column| column.data_type.is_none()), unsupported(alias));
    fields.iter_mut().zip(&alias.columns).for_each(|(field, column)| field.name.clone_from(&column.name.value));
    Ok(fields)
}
