//! Operators with one operand or two.

use super::casts::as_text;
use super::comparisons::{compare, negated_if};
use super::forms::apply;
use super::literals::number;
use super::overloads::call;
use super::refusals::{instead, unsupported};
use super::state::Translator;
use super::typed::Typed;
use crate::tables::sql::types::Type;
use anyhow::Result;
use sqlparser::ast::{BinaryOperator, Expr, UnaryOperator, Value};

impl Translator {
    pub fn unary(&mut self, operator: &UnaryOperator, operand: &Expr) -> Result<Typed> {
        match (operator, operand) {
            (UnaryOperator::Not, _) => Ok(negated_if(true, self.condition(operand)?)),
            (UnaryOperator::Plus, _) => self.expression(operand),
            (UnaryOperator::Minus, Expr::Value(value)) if let Value::Number(digits, false) = &value.value => {
                number(&format!("-{digits}"))
            }
            // The parser takes the power first, and DuckDB the sign.
            (UnaryOperator::Minus, Expr::BinaryOp { op: BinaryOperator::BitwiseXor, .. }) => {
                Err(instead(format!("-{operand}"), "Use pow(-x, y) or -pow(x, y)."))
            }
            (UnaryOperator::Minus | UnaryOperator::BitwiseNot, _) => {
                apply(&operator.to_string(), vec![self.expression(operand)?])
            }
            _ => Err(unsupported(operator)),
        }
    }

    pub fn binary(&mut self, left: &Expr, operator: &BinaryOperator, right: &Expr) -> Result<Typed> {
        use BinaryOperator::*;
        let symbol = &operator.to_string();
        match operator {
            And | Or => {
                Ok(Typed::new(format!("({} {symbol} {})", self.condition(left)?, self.condition(right)?), Type::Bool))
            }
            Eq | NotEq | Lt | LtEq | Gt | GtEq => compare(self.expression(left)?, symbol, self.expression(right)?),
            Spaceship => compare(self.expression(left)?, "IS", self.expression(right)?),
            StringConcat => {
                let (left, right) = (as_text(self.expression(left)?)?, as_text(self.expression(right)?)?);
                Ok(Typed::new(format!("({left} || {right})"), Type::Text))
            }
            Plus | Minus if let Expr::Interval(interval) = right => {
                let start = self.expression(left)?;
                self.interval_parts(interval)?.into_iter().try_fold(start, |time, part| call(symbol, [time, part]))
            }
            Plus | Minus | Multiply | Divide | DuckIntegerDivide | Modulo | BitwiseXor | BitwiseAnd | BitwiseOr
            | Xor | PGStartsWith => apply(symbol, self.expressions([left, right])?),
            PGLikeMatch | PGILikeMatch | PGNotLikeMatch | PGNotILikeMatch => {
                Ok(negated_if(symbol.starts_with('!'), self.like(left, right, None, symbol.ends_with('*'))?))
            }
            PGRegexMatch | PGRegexIMatch | PGRegexNotMatch | PGRegexNotIMatch => {
                let options = Typed::text(if symbol.ends_with('*') { "i" } else { "" });
                let matches = call("regexp_matches", [self.expression(left)?, self.expression(right)?, options])?;
                Ok(negated_if(symbol.starts_with('!'), matches))
            }
            _ => Err(unsupported(operator)),
        }
    }

    pub fn like(&mut self, text: &Expr, pattern: &Expr, escape: Option<Typed>, ignores_case: bool) -> Result<Typed> {
        let mut arguments = self.expressions([text, pattern])?;
        if ignores_case {
            arguments = arguments.into_iter().map(|text| call("lower", [text])).collect::<Result<_>>()?;
        }
        arguments.extend(escape);
        call("#like", arguments)
    }
}
