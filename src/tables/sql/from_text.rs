//! Reads a text as a value of another type, for a cast or for a literal such as `'2026-10-01'`.

use super::calendar::{DAY, Period};
use super::types::Type;
use super::values::{self, Stored};
use chrono::{NaiveDate, NaiveTime};

pub fn read(text: &str, kind: Type) -> Option<Stored> {
    let trimmed = text.trim();
    let number = || trimmed.parse::<f64>().ok();
    match kind {
        Type::Bool => match trimmed.to_lowercase().as_str() {
            "true" | "t" | "yes" | "y" | "1" => Some(true.into()),
            "false" | "f" | "no" | "n" | "0" => Some(false.into()),
            _ => None,
        },
        Type::Int => trimmed.parse().ok().or_else(|| values::whole(number()?.round())).map(Stored::Integer),
        Type::Float | Type::Decimal(_) => number().map(values::float),
        Type::Date => timestamp(trimmed).map(|time| (time - time.rem_euclid(DAY)).into()),
        Type::Timestamp => timestamp(trimmed).map(Stored::Integer),
        Type::TimeOfDay => time_of_day(trimmed).map(Stored::Integer),
        Type::Interval | Type::Elapsed => interval(trimmed).filter(|parts| parts.0 == 0).map(|parts| parts.1.into()),
        Type::Months => interval(trimmed).filter(|parts| parts.1 == 0).map(|parts| parts.0.into()),
        _ => None,
    }
}

/// An offset other than UTC's is not read. DuckDB drops it, which is seldom what was meant.
fn timestamp(text: &str) -> Option<i64> {
    let (day, time) = text.split_once([' ', 'T']).unwrap_or((text, "00:00"));
    let day = NaiveDate::parse_from_str(&day.replace('/', "-"), "%Y-%m-%d").ok()?;
    let time = ["Z", "+00", "+00:00", " UTC"].iter().find_map(|zone| time.strip_suffix(zone)).unwrap_or(time);
    Some(day.and_time(NaiveTime::MIN).and_utc().timestamp_micros() + time_of_day(time)?)
}

fn time_of_day(text: &str) -> Option<i64> {
    let time = ["%H:%M:%S%.f", "%H:%M"].iter().find_map(|form| NaiveTime::parse_from_str(text, form).ok())?;
    (time - NaiveTime::MIN).num_microseconds()
}

/// The months and the microseconds in a text such as `1 year 2 days`, `1h30m` or `01:30:00`.
pub fn interval(text: &str) -> Option<(i64, i64)> {
    let (mut months, mut microseconds) = (0.0, 0.0);
    let mut rest = Some(text.trim()).filter(|text| !text.is_empty())?;
    while !rest.is_empty() {
        if let Some(time) = time_of_day(rest) {
            microseconds += time as f64;
            break;
        }
        let (count, from_unit) = rest.split_at(rest.find(char::is_alphabetic)?);
        let (unit, after) = from_unit.split_at(from_unit.find(|c: char| !c.is_alphabetic()).unwrap_or(from_unit.len()));
        let count: f64 = count.trim().parse().ok()?;
        match Period::named(unit)? {
            Period::Months(_) if count.fract() != 0.0 => return None,
            Period::Months(length) => months += count * length as f64,
            Period::Microseconds(length) => microseconds += count * length as f64,
        }
        rest = after.trim_start_matches([' ', ',']);
    }
    Some((values::whole(months)?, values::whole(microseconds.round())?))
}
