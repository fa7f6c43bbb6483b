//! Each form that an expression can have.

use super::casts::{blend, cast, convert, unify};
use super::comparisons::{compare, negated_if};
use super::forms::{apply, date_part};
use super::literals::literal;
use super::overloads::call;
use super::refusals::{instead, unsupported};
use super::state::{Stage, Translator};
use super::typed::{Typed, commas};
use crate::tables::sql::types::Type;
use anyhow::Result;
use sqlparser::ast::{
    AccessExpr, BinaryOperator, CaseWhen, CastKind, CeilFloorKind, DateTimeField, Expr, Subscript, TrimWhereField,
};

impl Translator {
    pub fn expression(&mut self, expression: &Expr) -> Result<Typed> {
        let depth = self.scopes.len() - 1;
        let may_be_key = self.scope().stage == Stage::Groups && !matches!(expression, Expr::Value(_));
        if may_be_key
            && let Ok(of_row) = self.at_stage(Stage::Row, |this| this.by_form(expression))
            && let Some(key) = self.as_key(depth, &of_row)
        {
            return Ok(key);
        }
        self.limited(|value: &Typed| &value.sql, |this| this.by_form(expression))
    }

    pub fn expressions<'a>(&mut self, all: impl IntoIterator<Item = &'a Expr>) -> Result<Vec<Typed>> {
        all.into_iter().map(|expression| self.expression(expression)).collect()
    }

    pub fn condition(&mut self, test: &Expr) -> Result<Typed> {
        convert(self.expression(test)?, Type::Bool, false)
    }

    fn by_form(&mut self, expression: &Expr) -> Result<Typed> {
        use Expr::*;
        let is = |value: Typed, what: &str| Ok(Typed::new(format!("({value} IS {what})"), Type::Bool));
        match expression {
            Identifier(name) => self.named(None, &name.value),
            CompoundIdentifier(parts) if let [table, name] = &parts[..] => self.named(Some(&table.value), &name.value),
            Nested(inner) => self.expression(inner),
            Value(value) => literal(&value.value),
            TypedString(text) => cast(literal(&text.value.value)?, &text.data_type, false),
            Interval(interval) => match &self.interval_parts(interval)?[..] {
                [only] => Ok(only.clone()),
                _ => Err(instead(interval, "Add the months and the days to a time one after the other.")),
            },
            Array(list) => apply("list_value", self.expressions(&list.elem)?),
            Function(function) => self.call(function),
            Cast { kind, expr, data_type, array: false, format: None } => {
                cast(self.expression(expr)?, data_type, matches!(kind, CastKind::TryCast | CastKind::SafeCast))
            }
            Case { operand, conditions, else_result, .. } => {
                self.case(operand.as_deref(), conditions, else_result.as_deref())
            }
            UnaryOp { op, expr } => self.unary(op, expr),
            BinaryOp { left, op, right } => self.binary(left, op, right),

            IsNull(value) | IsUnknown(value) => is(self.expression(value)?, "NULL"),
            IsNotNull(value) | IsNotUnknown(value) => is(self.expression(value)?, "NOT NULL"),
            IsTrue(test) => is(self.condition(test)?, "1"),
            IsNotTrue(test) => is(self.condition(test)?, "NOT 1"),
            IsFalse(test) => is(self.condition(test)?, "0"),
            IsNotFalse(test) => is(self.condition(test)?, "NOT 0"),
            IsDistinctFrom(a, b) => compare(self.expression(a)?, "IS NOT", self.expression(b)?),
            IsNotDistinctFrom(a, b) => compare(self.expression(a)?, "IS", self.expression(b)?),
            Between { expr, negated, low, high } => {
                let all = unify(self.expressions([&**expr, low, high])?)?;
                let (from, to) =
                    (compare(all[0].clone(), ">=", all[1].clone())?, compare(all[0].clone(), "<=", all[2].clone())?);
                Ok(negated_if(*negated, Typed::new(format!("({from} AND {to})"), Type::Bool)))
            }
            InList { expr, list, negated } => {
                let all = unify(self.expressions([&**expr].into_iter().chain(list))?)?;
                Ok(negated_if(*negated, Typed::new(format!("({} IN ({}))", all[0], commas(&all[1..])), Type::Bool)))
            }

            Like { negated, any: false, expr, pattern, escape_char }
            | ILike { negated, any: false, expr, pattern, escape_char } => {
                let escape = escape_char.as_ref().map(|escape| literal(&escape.value)).transpose()?;
                Ok(negated_if(*negated, self.like(expr, pattern, escape, matches!(expression, ILike { .. }))?))
            }
            SimilarTo { negated, expr, pattern, escape_char: None } => {
                Ok(negated_if(*negated, self.applied("regexp_full_match", [&**expr, pattern])?))
            }
            RLike { negated, expr, pattern, .. } => {
                Ok(negated_if(*negated, self.applied("regexp_matches", [&**expr, pattern])?))
            }

            Subquery(query) => self.scalar_subquery(query),
            Exists { subquery, negated } => {
                Ok(negated_if(*negated, Typed::new(format!("(EXISTS ({}))", self.query(subquery)?.sql), Type::Bool)))
            }
            InSubquery { expr, subquery, negated } => Ok(negated_if(*negated, self.in_subquery(expr, subquery)?)),
            AnyOp { left, compare_op, right, .. } => self.any(left, compare_op, right),
            AllOp { left, compare_op, right } => self.all(left, compare_op, right),

            // Functions with a syntax of their own.
            Extract { field, expr, .. } => date_part(field.to_string().trim_matches('\''), self.expression(expr)?),
            Ceil { expr, field: CeilFloorKind::DateTimeField(DateTimeField::NoDateTime) } => {
                self.applied("ceil", [&**expr])
            }
            Floor { expr, field: CeilFloorKind::DateTimeField(DateTimeField::NoDateTime) } => {
                self.applied("floor", [&**expr])
            }
            Position { expr, r#in } => self.applied("strpos", [&**r#in, expr]),
            Substring { expr, substring_from, substring_for, .. } => {
                let start = substring_from.as_ref().map_or(Ok(Typed::int(1)), |start| self.expression(start))?;
                call(
                    "substr",
                    [vec![self.expression(expr)?, start], self.expressions(substring_for.as_deref())?].concat(),
                )
            }
            Trim { expr, trim_where, trim_what, trim_characters } => {
                let name = match trim_where {
                    Some(TrimWhereField::Leading) => "ltrim",
                    Some(TrimWhereField::Trailing) => "rtrim",
                    Some(TrimWhereField::Both) | None => "trim",
                };
                self.applied(
                    name,
                    [&**expr].into_iter().chain(trim_what.as_deref()).chain(trim_characters.iter().flatten()),
                )
            }
            CompoundFieldAccess { root, access_chain } => match (&**root, &access_chain[..]) {
                (_, [AccessExpr::Subscript(Subscript::Index { index })]) => {
                    self.applied("list_extract", [&**root, index])
                }
                (
                    Identifier(table),
                    [AccessExpr::Dot(Identifier(name)), AccessExpr::Subscript(Subscript::Index { index })],
                ) => call("list_extract", [self.named(Some(&table.value), &name.value)?, self.expression(index)?]),
                _ => Err(instead(expression, "Use substr(text, start, length), list[1] or a plain call.")),
            },
            AtTimeZone { timestamp, time_zone } => self.wall_clock(timestamp, time_zone),
            Tuple(_) => Err(instead(expression, "Compare the columns one by one, as in a = 1 AND b = 2.")),
            _ => Err(unsupported(expression)),
        }
    }

    fn applied<'a>(&mut self, name: &str, arguments: impl IntoIterator<Item = &'a Expr>) -> Result<Typed> {
        apply(name, self.expressions(arguments)?)
    }

    fn case(&mut self, operand: Option<&Expr>, branches: &[CaseWhen], otherwise: Option<&Expr>) -> Result<Typed> {
        let results = blend(self.expressions(branches.iter().map(|branch| &branch.result).chain(otherwise))?)?;
        let mut sql = "(CASE".to_owned();
        for (branch, result) in branches.iter().zip(&results) {
            let test = match operand {
                Some(operand) => self.binary(operand, &BinaryOperator::Eq, &branch.condition)?,
                None => self.condition(&branch.condition)?,
            };
            sql += &format!(" WHEN {test} THEN {result}");
        }
        let otherwise = results.get(branches.len()).map_or("NULL", |result| &result.sql);
        Ok(Typed::new(format!("{sql} ELSE {otherwise} END)"), results[0].kind))
    }

    /// A single `AT TIME ZONE` would take the time for that zone's, and the tables' times are UTC's.
    fn wall_clock(&mut self, time: &Expr, zone: &Expr) -> Result<Typed> {
        match time {
            Expr::Nested(inner) => self.wall_clock(inner, zone),
            Expr::AtTimeZone { timestamp, time_zone } if time_zone.to_string().eq_ignore_ascii_case("'UTC'") => {
                self.applied("#wall_clock", [&**timestamp, zone])
            }
            _ => Err(instead(
                format!("{time} AT TIME ZONE {zone}"),
                &format!("For the local time there, use {time} AT TIME ZONE 'UTC' AT TIME ZONE {zone}."),
            )),
        }
    }
}
