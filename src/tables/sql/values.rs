//! Values as SQLite holds them. [`Type`](super::types::Type) says how each type is held.

use anyhow::{Context, Result};
use chrono::{DateTime, NaiveDateTime};
use rusqlite::types::ValueRef;
use serde_json::Value as Json;
use std::cmp::Ordering;

pub use rusqlite::types::Value as Stored;

pub const TOO_LARGE: &str = "a result is too large. Cast a number in it to DOUBLE, as in `x::DOUBLE * y`.";

pub fn float(number: f64) -> Stored {
    if number.is_nan() { Stored::Text("NaN".to_owned()) } else { Stored::Real(number) }
}

pub fn as_float(value: ValueRef) -> f64 {
    match value {
        ValueRef::Integer(number) => number as f64,
        ValueRef::Real(number) => number,
        _ => f64::NAN,
    }
}

/// A float that holds a whole number, as an integer.
pub fn whole(number: f64) -> Option<i64> {
    (number.abs() < i64::MAX as f64).then_some(number as i64)
}

pub fn timestamp(time: NaiveDateTime) -> Stored {
    Stored::Integer(time.and_utc().timestamp_micros())
}

pub fn as_timestamp(microseconds: i64) -> Result<NaiveDateTime> {
    Ok(DateTime::from_timestamp_micros(microseconds).context("a time is out of range")?.naive_utc())
}

pub fn list(items: impl IntoIterator<Item = Stored>) -> Result<Stored> {
    let json = |item| match item {
        Stored::Integer(number) => Ok(Json::from(number)),
        Stored::Real(number) => serde_json::Number::from_f64(number).map(Json::from).context("a list holds infinity"),
        Stored::Text(text) => Ok(Json::from(text)),
        Stored::Null | Stored::Blob(_) => Ok(Json::Null),
    };
    Ok(Stored::Text(items.into_iter().map(json).collect::<Result<Json>>()?.to_string()))
}

pub fn as_list(json: &str) -> Result<Vec<Stored>> {
    let item = |json| match json {
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Stored::Integer),
        Json::String(text) => Stored::Text(text),
        _ => Stored::Null,
    };
    Ok(serde_json::from_str::<Vec<Json>>(json)?.into_iter().map(item).collect())
}

/// A value that sorts as it does in SQLite: null, then numbers, then texts.
#[derive(Clone, Debug)]
pub struct Sortable(pub Stored);

impl Ord for Sortable {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Stored::Null, Stored::Null) => Ordering::Equal,
            (Stored::Integer(a), Stored::Integer(b)) => a.cmp(b),
            (Stored::Text(a), Stored::Text(b)) => a.cmp(b),
            (Stored::Null, _) | (_, Stored::Text(_)) => Ordering::Less,
            (_, Stored::Null) | (Stored::Text(_), _) => Ordering::Greater,
            (a, b) => as_float(a.into()).partial_cmp(&as_float(b.into())).unwrap_or(Ordering::Equal),
        }
    }
}

impl PartialOrd for Sortable {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Sortable {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Sortable {}
