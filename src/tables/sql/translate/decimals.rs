//! Exact numbers such as `0.1`. They are computed as floats and rounded to their decimals, so `0.1 + 0.2 = 0.3`.

use super::overloads::call;
use super::typed::Typed;
use crate::tables::sql::types::Type;
use anyhow::{Context, Result};

/// A float holds no more decimals than this.
pub const MOST_DECIMALS: u8 = 15;

/// The result of a call on exact numbers, if one of them is a decimal and the result is exact too.
pub fn exact_call(name: &str, arguments: &[Typed]) -> Result<Option<Typed>> {
    let scales: Option<Vec<u8>> = arguments.iter().map(|argument| argument.kind.scale()).collect();
    let has_decimal = arguments.iter().any(|argument| matches!(argument.kind, Type::Decimal(_)));
    let Some(scales) = scales.filter(|_| has_decimal) else { return Ok(None) };
    let value = match (name, &scales[..]) {
        ("+" | "-", [a, b]) => nearest(call(name, arguments)?, *a.max(b)),
        ("*", [a, b]) => nearest(call(name, arguments)?, a + b),
        ("-" | "abs", [scale]) => nearest(call(name, arguments)?, *scale),
        ("floor" | "ceil" | "ceiling" | "sign", [_]) => nearest(call(name, arguments)?, 0),
        ("%" | "mod", [a, b]) => {
            let remainder = call("#remainder", [arguments, &[Typed::int(*a.max(b))]].concat())?;
            Ok(remainder.with_kind(Type::Decimal(*a.max(b))))
        }
        ("round" | "trunc" | "truncate", [_] | [_, 0]) => {
            let decimals = arguments.get(1).map_or(Some(0), Typed::whole_number);
            let decimals = decimals.context("a DECIMAL is rounded to a fixed number of places. Cast it to DOUBLE.")?;
            shortened(if name == "round" { "#round" } else { "#trunc" }, arguments[0].clone(), decimals)
        }
        _ => return Ok(None),
    };
    value.map(Some)
}

/// The decimal of that scale which is nearest to a float.
pub fn nearest(value: Typed, scale: u8) -> Result<Typed> {
    if scale > MOST_DECIMALS {
        return Ok(value.with_kind(Type::Float));
    }
    Ok(call("#round", [value, Typed::int(scale), Typed::int(scale)])?.with_kind(Type::Decimal(scale)))
}

/// A decimal with fewer places, by `#round` or `#trunc`.
pub fn shortened(how: &str, value: Typed, decimals: i64) -> Result<Typed> {
    let scale = value.kind.scale().unwrap_or(MOST_DECIMALS);
    let kind = Type::Decimal(decimals.clamp(0, scale.into()) as u8);
    Ok(call(how, [value, Typed::int(scale), Typed::int(decimals)])?.with_kind(kind))
}
