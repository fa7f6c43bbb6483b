//! Applies a function to values. Those that are named here take any number of them, or have no one type of result.

use super::casts::{as_text, blend, convert, unify};
use super::comparisons::compare;
use super::decimals::exact_call;
use super::overloads::call;
use super::refusals::instead;
use super::templates;
use super::typed::{Typed, commas};
use crate::tables::sql::calendar;
use crate::tables::sql::types::Type::*;
use crate::tables::sql::values::timestamp;
use anyhow::{Context, Result, bail, ensure};
use chrono::NaiveDateTime;
use std::sync::LazyLock;

/// One instant for the whole query.
static NOW: LazyLock<NaiveDateTime> = LazyLock::new(|| chrono::Utc::now().naive_utc());

pub fn apply(name: &str, arguments: Vec<Typed>) -> Result<Typed> {
    let now = || Typed::constant(timestamp(*NOW), Timestamp);
    match (name, &arguments[..]) {
        ("coalesce", [_, ..]) | ("ifnull", [_, _]) => {
            let values = blend(arguments)?;
            Ok(Typed::new(format!("coalesce({}, NULL)", commas(&values)), values[0].kind))
        }
        ("nullif", [value, other]) => {
            let is_same = compare(value.clone(), "=", other.clone())?;
            Ok(Typed::new(format!("iif({is_same}, NULL, {value})"), value.kind))
        }
        ("if", [test, results @ ..]) if results.len() == 2 => {
            let (test, results) = (convert(test.clone(), Bool, false)?, blend(results.to_vec())?);
            Ok(Typed::new(format!("iif({test}, {})", commas(&results)), results[0].kind))
        }
        ("greatest", [_, ..]) => extreme("max", arguments),
        ("least", [_, ..]) => extreme("min", arguments),
        ("concat", [_, ..]) | ("concat_ws", [_, _, ..]) => {
            let texts = arguments.into_iter().map(as_text).collect::<Result<Vec<_>>>()?;
            Ok(Typed::new(format!("{name}({})", commas(texts)), Text))
        }
        ("printf" | "format", [template, values @ ..]) => templates::fill(name, template, values),
        ("list_value", _) => {
            let items = unify(arguments)?;
            let kind = items.first().map_or(Null, |item| item.kind).list().context("a list cannot hold lists")?;
            Ok(Typed::new(format!("json_array({})", commas(items)), kind))
        }
        ("pow" | "power", [base, exponent]) if is_whole_power(base, exponent) => call("#whole_power", arguments),
        // Earlier releases took the base last, and nobody means a column as the base of a constant.
        ("log", [value, base]) if value.number::<f64>().is_none() && base.number::<f64>().is_some() => {
            call(name, [base.clone(), value.clone()])
        }
        ("date", [value]) => convert(value.clone(), Date, false),
        ("time", [value]) => convert(value.clone(), TimeOfDay, false),
        ("timestamp" | "datetime", [value]) => convert(value.clone(), Timestamp, false),
        ("now" | "current_timestamp" | "localtimestamp", []) => Ok(now()),
        ("today" | "current_date", []) => convert(now(), Date, false),
        ("date_part" | "datepart", [part, time]) => {
            date_part(part.literal.as_ref().context("date_part takes the part in quotes, as in 'hour'")?, time.clone())
        }
        (_, [time]) if name.len() > 2 && is_date_part(&calendar::full_name(name)) => date_part(name, time.clone()),
        ("rank" | "dense_rank" | "percent_rank" | "cume_dist" | "ntile" | "lag" | "lead", _)
        | ("last_value" | "nth_value", _) => bail!("`{name}` needs OVER (ORDER BY …)"),
        _ => exact_call(name, &arguments)?.map_or_else(|| call(name, arguments), Ok),
    }
}

/// The power of two integers is an integer in JSON, unless the query shows that it is a fraction or too large.
fn is_whole_power(base: &Typed, exponent: &Typed) -> bool {
    let fits = |exponent: i64| {
        let base = base.whole_number().unwrap_or(2);
        u32::try_from(exponent).is_ok_and(|exponent| base.checked_pow(exponent).is_some())
    };
    base.kind == Int && exponent.kind == Int && exponent.whole_number().is_none_or(fits)
}

/// SQLite's `max` and `min` give null if any value is null, so each null is replaced by another of the values.
fn extreme(function: &str, values: Vec<Typed>) -> Result<Typed> {
    ensure!(values.len() <= 32, instead("greatest or least of over 32 values", "Put one call inside another."));
    let values = unify(values)?;
    ensure!(!values[0].kind.is_list(), instead("ordering lists", "Compare an item, such as list[1]."));
    let any = format!("coalesce({}, NULL)", commas(&values));
    let known = values[1..].iter().map(|value| format!(", coalesce({value}, {any})")).collect::<String>();
    Ok(Typed::new(if known.is_empty() { any } else { format!("{function}({any}{known})") }, values[0].kind))
}

fn is_date_part(full_name: &str) -> bool {
    calendar::part(full_name, NaiveDateTime::default()).is_some()
}

pub fn date_part(spelling: &str, time: Typed) -> Result<Typed> {
    let name = calendar::full_name(spelling);
    let kind = match name.as_str() {
        "epoch" | "time" => return apply(&name, vec![time]),
        "millisecond" | "microsecond" | "nanosecond" => Float,
        _ if is_date_part(&name) => Int,
        _ => bail!("`{spelling}` is not one of year, quarter, month, week, day, dow, hour, minute, second and epoch"),
    };
    let is_sum = matches!(time.kind, Interval | Months);
    ensure!(!is_sum, instead(format!("the {name} of this interval"), "epoch(x) gives all its seconds."));
    Ok(call("#part", [Typed::text(&name), time])?.with_kind(kind))
}
