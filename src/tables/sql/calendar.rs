//! The parts of a time, such as its week, and what can be done by them.

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

pub const SECOND: i64 = 1_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// Monday, 3 January 2000. Weeks, and other periods of a fixed length, are counted from here.
const FIRST_MONDAY: i64 = 10_959 * DAY;

/// A length of time.
#[derive(Clone, Copy, PartialEq)]
pub enum Period {
    Microseconds(i64),
    Months(i64),
}

/// The unit's full name, from any of its spellings.
pub fn full_name(spelling: &str) -> String {
    let spelling = spelling.to_lowercase();
    let name = match spelling.as_str() {
        "y" | "yr" | "yrs" => "year",
        "mon" | "mons" | "mo" => "month",
        "w" | "isoweek" | "weekofyear" => "week",
        "d" | "dayofmonth" => "day",
        "h" | "hr" | "hrs" => "hour",
        "m" | "min" | "mins" => "minute",
        "s" | "sec" | "secs" => "second",
        "ms" | "msec" | "msecs" => "millisecond",
        "us" | "usec" | "usecs" => "microsecond",
        "ns" => "nanosecond",
        "dayofweek" | "weekday" => "dow",
        "dayofyear" => "doy",
        "c" | "centuries" => "century",
        "millennia" => "millennium",
        other => other.strip_suffix('s').unwrap_or(other),
    };
    name.to_owned()
}

impl Period {
    pub fn named(spelling: &str) -> Option<Self> {
        Some(match full_name(spelling).as_str() {
            "year" => Self::Months(12),
            "quarter" => Self::Months(3),
            "month" => Self::Months(1),
            "week" => Self::Microseconds(7 * DAY),
            "day" => Self::Microseconds(DAY),
            "hour" => Self::Microseconds(HOUR),
            "minute" => Self::Microseconds(MINUTE),
            "second" => Self::Microseconds(SECOND),
            "millisecond" => Self::Microseconds(1000),
            "microsecond" => Self::Microseconds(1),
            _ => return None,
        })
    }

    /// The start of the period that holds the time.
    pub fn start(self, time: NaiveDateTime) -> Option<i64> {
        match self {
            Self::Microseconds(length) => {
                let time = time.and_utc().timestamp_micros();
                time.checked_sub((time - FIRST_MONDAY).checked_rem_euclid(length)?)
            }
            Self::Months(length) => {
                let month = months_since_2000(time) - months_since_2000(time).checked_rem_euclid(length)?;
                let year = i32::try_from(2000 + month.div_euclid(12)).ok()?;
                let day = NaiveDate::from_ymd_opt(year, month.rem_euclid(12) as u32 + 1, 1)?;
                Some(day.and_time(NaiveTime::MIN).and_utc().timestamp_micros())
            }
        }
    }

    /// How many of these periods begin after `from`, up to `to`. For weeks, DuckDB counts each seven days instead.
    pub fn count(self, from: NaiveDateTime, to: NaiveDateTime) -> i64 {
        let number = |time: NaiveDateTime| match self {
            Self::Microseconds(length) => time.and_utc().timestamp_micros().div_euclid(length),
            Self::Months(length) => months_since_2000(time).div_euclid(length),
        };
        if self == Self::Microseconds(7 * DAY) {
            return (to.date() - from.date()).num_days() / 7;
        }
        number(to) - number(from)
    }
}

fn months_since_2000(time: NaiveDateTime) -> i64 {
    i64::from(time.year() - 2000) * 12 + i64::from(time.month0())
}

/// What `EXTRACT` gives for a part with this full name.
pub fn part(name: &str, time: NaiveDateTime) -> Option<i64> {
    let year = i64::from(time.year());
    let nanoseconds = i64::from(time.second()) * 1_000_000_000 + i64::from(time.nanosecond());
    Some(match name {
        "millennium" => (year + 999) / 1000,
        "century" => (year + 99) / 100,
        "decade" => year / 10,
        "year" => year,
        "isoyear" => time.iso_week().year().into(),
        "quarter" => time.quarter().into(),
        "month" => time.month().into(),
        "week" => time.iso_week().week().into(),
        "yearweek" => i64::from(time.iso_week().year()) * 100 + i64::from(time.iso_week().week()),
        "day" => time.day().into(),
        "doy" => time.ordinal().into(),
        "dow" => time.weekday().num_days_from_sunday().into(),
        "isodow" => time.weekday().number_from_monday().into(),
        "hour" => time.hour().into(),
        "minute" => time.minute().into(),
        "second" => time.second().into(),
        "millisecond" => nanoseconds / 1_000_000,
        "microsecond" => nanoseconds / 1000,
        "nanosecond" => nanoseconds,
        _ => return None,
    })
}

/// The same for the time between two timestamps.
pub fn elapsed_part(name: &str, microseconds: i64) -> Option<i64> {
    Some(match name {
        "day" => microseconds / DAY,
        "hour" => microseconds % DAY / HOUR,
        "minute" => microseconds % HOUR / MINUTE,
        "second" => microseconds % MINUTE / SECOND,
        "millisecond" => microseconds % MINUTE / 1000,
        "microsecond" => microseconds % MINUTE,
        _ => return None,
    })
}
