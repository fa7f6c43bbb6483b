//! Numbers, texts and intervals as they are written.

use super::decimals::MOST_DECIMALS;
use super::overloads::call;
use super::refusals::{instead, unsupported};
use super::state::Translator;
use super::typed::Typed;
use crate::tables::sql::from_text;
use crate::tables::sql::types::Type;
use anyhow::{Context, Result, ensure};
use sqlparser::ast::{Interval, Value};

pub fn literal(value: &Value) -> Result<Typed> {
    match value {
        Value::Null => Ok(Typed::null()),
        Value::Boolean(value) => Ok(Typed::bool(*value)),
        Value::Number(digits, false) => number(digits),
        Value::SingleQuotedString(text) | Value::EscapedStringLiteral(text) => Ok(Typed::text(text)),
        Value::DollarQuotedString(text) => Ok(Typed::text(&text.value)),
        other => Err(unsupported(other)),
    }
}

pub fn number(digits: &str) -> Result<Typed> {
    let digits = digits.replace('_', "");
    if let Ok(number) = digits.parse::<i64>() {
        return Ok(Typed::int(number));
    }
    let kind = match digits.split_once('.') {
        Some((_, decimals)) if decimals.len() <= MOST_DECIMALS.into() && !decimals.contains(['e', 'E']) => {
            Type::Decimal(decimals.len() as u8)
        }
        _ => Type::Float,
    };
    Ok(Typed::constant(digits.parse::<f64>()?.into(), kind))
}

impl Translator {
    /// An interval's months and then its fixed time, each only if it has any.
    pub fn interval_parts(&mut self, interval: &Interval) -> Result<Vec<Typed>> {
        let refusal = || instead(interval, "Write it as INTERVAL '2 hours 30 minutes', or INTERVAL (n) DAY.");
        ensure!(interval.last_field.is_none() && interval.leading_precision.is_none(), refusal());
        let count = self.expression(&interval.value)?;
        let unit = interval.leading_field.as_ref().map(ToString::to_string);
        let whole = count.literal.as_ref().map_or(count.whole_number(), |text| text.trim().parse().ok());
        let parts_of = |text: &str| from_text::interval(text).map(constants).with_context(refusal);
        match (unit, whole, &count.literal) {
            (None, _, Some(text)) => parts_of(text),
            (Some(unit), Some(count), _) => parts_of(&format!("{count} {unit}")),
            (Some(unit), None, None) if count.kind == Type::Int => {
                parts_of(&format!("1 {unit}"))?.into_iter().map(|one| call("*", [one, count.clone()])).collect()
            }
            _ => Err(refusal()),
        }
    }
}

fn constants((months, microseconds): (i64, i64)) -> Vec<Typed> {
    let fixed = (microseconds != 0 || months == 0).then(|| Typed::constant(microseconds.into(), Type::Interval));
    (months != 0).then(|| Typed::constant(months.into(), Type::Months)).into_iter().chain(fixed).collect()
}
