//! A query inside an expression.

use super::casts::unify;
use super::comparisons::{compare, negated_if};
use super::refusals::unsupported;
use super::state::Translator;
use super::typed::{Field, Relation, Typed, commas};
use crate::tables::sql::types::Type;
use anyhow::{Result, bail, ensure};
use sqlparser::ast::{BinaryOperator, Expr, Query};

impl Translator {
    /// SQLite alone would take the first of several rows.
    pub fn scalar_subquery(&mut self, query: &Query) -> Result<Typed> {
        let relation = self.query(query)?;
        ensure!(relation.fields.len() == 1, "a subquery that stands for a value must have one column");
        Ok(Typed::new(format!("(SELECT only(c0) FROM ({}))", relation.sql), relation.fields[0].kind))
    }

    pub fn in_subquery(&mut self, sought: &Expr, query: &Query) -> Result<Typed> {
        let sought = match sought {
            Expr::Tuple(values) => self.expressions(values)?,
            value => vec![self.expression(value)?],
        };
        is_in(sought, &self.query(query)?)
    }

    /// `x > ANY (…)`, on a subquery or a list.
    pub fn any(&mut self, left: &Expr, operator: &BinaryOperator, right: &Expr) -> Result<Typed> {
        use BinaryOperator::*;
        let (value, relation) = (self.expression(left)?, self.candidates(right)?);
        ensure!(relation.fields.len() == 1, "a subquery after ANY or ALL must have one column");
        // Only the smallest or the largest candidate matters, and SQLite finds that once for all rows.
        let ends: &[&str] = match operator {
            Eq => return is_in(vec![value], &relation),
            Gt | GtEq => &["min"],
            Lt | LtEq => &["max"],
            NotEq => &["min", "max"],
            _ => return Err(unsupported(operator)),
        };
        let rows = &relation.sql;
        let mut sql = format!("(CASE WHEN NOT EXISTS ({rows}) THEN 0");
        for end in ends {
            let end = Typed::new(format!("(SELECT {end}(c0) FROM ({rows}))"), relation.fields[0].kind);
            sql += &format!(" WHEN {} THEN 1", compare(value.clone(), &operator.to_string(), end)?);
        }
        let is_unknown = format!("{value} IS NULL OR EXISTS (SELECT 1 FROM ({rows}) WHERE c0 IS NULL)");
        Ok(Typed::new(format!("{sql} WHEN {is_unknown} THEN NULL ELSE 0 END)"), Type::Bool))
    }

    /// All pass a test if none passes its opposite.
    pub fn all(&mut self, left: &Expr, operator: &BinaryOperator, right: &Expr) -> Result<Typed> {
        use BinaryOperator::*;
        let opposite = match operator {
            Eq => NotEq,
            NotEq => Eq,
            Lt => GtEq,
            LtEq => Gt,
            Gt => LtEq,
            GtEq => Lt,
            _ => return Err(unsupported(operator)),
        };
        Ok(negated_if(true, self.any(left, &opposite, right)?))
    }

    fn candidates(&mut self, source: &Expr) -> Result<Relation> {
        if let Expr::Subquery(query) = source {
            return self.query(query);
        }
        let list = self.expression(source)?;
        let Type::List(item) = list.kind else { bail!("ANY and ALL take a subquery or a list") };
        let fields = vec![Field { name: String::new(), kind: *item }];
        Ok(Relation { sql: format!("SELECT value AS c0 FROM json_each({list})"), fields })
    }
}

fn is_in(sought: Vec<Typed>, relation: &Relation) -> Result<Typed> {
    ensure!(sought.len() == relation.fields.len(), "the subquery after IN must have a column for each value before it");
    let pairs = sought.into_iter().zip(relation.values()).map(|(value, column)| unify(vec![value, column]));
    let pairs = pairs.collect::<Result<Vec<_>>>()?;
    let [values, columns] = [0, 1].map(|side| commas(pairs.iter().map(|pair| &pair[side])));
    Ok(Typed::new(format!("(({values}) IN (SELECT {columns} FROM ({})))", relation.sql), Type::Bool))
}
