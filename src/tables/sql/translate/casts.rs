//! Casts, whether the query asks for them or values of several types meet.

use super::decimals::{MOST_DECIMALS, nearest, shortened};
use super::overloads::call;
use super::refusals::instead;
use super::typed::{Typed, commas};
use crate::tables::sql::types::Type::{self, *};
use anyhow::{Context, Result};
use sqlparser::ast::DataType;

/// `CAST`, or `TRY_CAST`, which gives null for a value that does not convert.
pub fn cast(value: Typed, target: &DataType, is_try: bool) -> Result<Typed> {
    let written = target.to_string().to_uppercase();
    let mut parts = written.split(['(', ',', ')']).map(str::trim);
    let name = parts.next().unwrap_or_default();
    let sizes: Vec<u8> = parts.filter_map(|size| size.parse().ok()).collect();
    let to = |kind| convert(value.clone(), kind, is_try);
    let between = |value, low: f64, high: f64| {
        let [low, high] = [low, high].map(|bound| Typed::constant(bound.into(), Float));
        call("#between", [value, Typed::bool(is_try), low, high])
    };
    let signed = |bits: i32| between(to(Int)?, -2_f64.powi(bits - 1) - 1.0, 2_f64.powi(bits - 1));
    let unsigned = |bits: i32| between(to(Int)?, -1.0, 2_f64.powi(bits));
    let refusal = || instead(target, "Cast to BIGINT, DOUBLE, DECIMAL(18, 2), VARCHAR, BOOLEAN, DATE or TIMESTAMP.");
    match name {
        _ if written.ends_with(']') || written.ends_with("WITH TIME ZONE") => Err(refusal()),
        "BOOLEAN" | "BOOL" => to(Bool),
        "TINYINT" | "INT1" => signed(8),
        "SMALLINT" | "INT2" | "INT16" => signed(16),
        "INTEGER" | "INT" | "INT4" | "INT32" | "MEDIUMINT" => signed(32),
        "BIGINT" | "INT8" | "INT64" | "LONG" | "HUGEINT" | "INT128" => to(Int),
        "UTINYINT" | "UINT1" | "TINYINT UNSIGNED" => unsigned(8),
        "USMALLINT" | "UINT2" | "UINT16" | "SMALLINT UNSIGNED" | "INT2 UNSIGNED" => unsigned(16),
        "UINTEGER" | "UINT" | "UINT4" | "UINT32" | "INT UNSIGNED" | "INT4 UNSIGNED" | "MEDIUMINT UNSIGNED"
        | "UNSIGNED INTEGER" => unsigned(32),
        "UBIGINT" | "UINT8" | "UINT64" | "UHUGEINT" | "BIGINT UNSIGNED" | "INT8 UNSIGNED" => unsigned(64),
        "REAL" | "FLOAT4" => call("#single_precision", [to(Float)?]),
        "FLOAT" if matches!(sizes[..], [..=24]) => call("#single_precision", [to(Float)?]),
        "DOUBLE" | "DOUBLE PRECISION" | "FLOAT" | "FLOAT8" => to(Float),
        "DECIMAL" | "NUMERIC" | "DEC" | "BIGDECIMAL" => {
            let (digits, scale) = sizes.first().map_or((18, 3), |digits| (*digits, sizes.get(1).copied().unwrap_or(0)));
            let bound = 10_f64.powi(i32::from(digits) - i32::from(scale));
            between(to(if scale > MOST_DECIMALS { Float } else { Decimal(scale) })?, -bound, bound)
        }
        "VARCHAR" | "TEXT" | "STRING" | "CHAR" | "CHARACTER" | "CHARACTER VARYING" | "CHAR VARYING" | "CLOB"
        | "UUID" => to(Text),
        "DATE" => to(Date),
        "TIMESTAMP" | "DATETIME" | "TIMESTAMP WITHOUT TIME ZONE" if sizes.iter().all(|digits| *digits >= 3) => {
            to(Timestamp)
        }
        "TIME" => to(TimeOfDay),
        "INTERVAL" => {
            value.fitted(Months).filter(|_| value.fitted(Interval).is_none()).map_or_else(|| to(Interval), Ok)
        }
        _ => Err(refusal()),
    }
}

pub fn convert(value: Typed, kind: Type, is_try: bool) -> Result<Typed> {
    let from = value.kind;
    match (from, kind) {
        _ if from.fits(kind) => Ok(Typed::new(value.sql, kind)),
        (Decimal(scale), Text) => call("#decimal_text", [value, Typed::int(scale)]),
        (Decimal(_), Int) => convert(shortened("#round", value, 0)?.with_kind(Float), Int, is_try),
        (Decimal(_), Decimal(scale)) => shortened("#round", value, scale.into()),
        (Text | Float, Decimal(scale)) => nearest(convert(value, Float, is_try)?, scale),
        (Text, _) | (Float, Int) => call(&format!("#{kind}"), [value, Typed::bool(is_try)]),
        _ => call(&format!("#{kind}"), [value]).map_err(|_| {
            let form = "epoch(x) gives the seconds of a time or an interval, and array_to_string joins a list.";
            instead(format!("a cast from {from} to {kind}"), form)
        }),
    }
}

pub fn as_text(value: Typed) -> Result<Typed> {
    convert(value, Text, false)
}

/// Gives values that are compared one type.
pub fn unify(values: Vec<Typed>) -> Result<Vec<Typed>> {
    fit_all(&values).with_context(|| {
        let shown = |value: &Typed| if value.literal.is_some() { value.sql.clone() } else { value.kind.to_string() };
        let forms = "Add a cast such as x::VARCHAR. A time is written '2026-10-01 14:30:00', in UTC.";
        format!("these have no type in common: {}. {forms}", commas(values.iter().map(shown)))
    })
}

/// Gives one type to values that end up in one column. Beside a text, any value can be a text.
pub fn blend(values: Vec<Typed>) -> Result<Vec<Typed>> {
    match fit_all(&values) {
        Some(fitted) => Ok(fitted),
        None if values.iter().any(|value| value.kind == Text) => values.into_iter().map(as_text).collect(),
        None => unify(values),
    }
}

fn fit_all(values: &[Typed]) -> Option<Vec<Typed>> {
    let mut fixed = values.iter().filter(|value| value.literal.is_none());
    let has_literal = values.iter().any(|value| value.literal.is_some());
    let kind = match fixed.try_fold(Null, |kind, value| kind.common(value.kind))? {
        Null if has_literal => Text,
        Decimal(_) if has_literal => Float,
        kind => kind,
    };
    values.iter().map(|value| value.fitted(kind)).collect()
}
