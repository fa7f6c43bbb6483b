//! Instants, and the time zone in which people read and write them.

use chrono::{
    DateTime, Datelike, FixedOffset, Local, NaiveDate, NaiveDateTime, SecondsFormat, TimeDelta, TimeZone, Timelike, Utc,
};
use chrono_tz::Tz;
use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::str::FromStr;

pub type Time = DateTime<Utc>;

/// The years of RFC 3339. chrono has many more, but its arithmetic panics at the ends of those.
const SUPPORTED_YEARS: RangeInclusive<i32> = 0..=9999;

/// Reads RFC 3339, also with an offset such as `+0000`, to the millisecond: the tables keep no more.
pub fn parse(text: &str) -> Option<Time> {
    parse_javascript(text).or_else(|| parse_any(text).filter(|time| SUPPORTED_YEARS.contains(&time.year())))
}

/// For a stored time, which must open whatever its year.
pub fn clamp_year(time: Time) -> Time {
    let year = time.year().clamp(*SUPPORTED_YEARS.start(), *SUPPORTED_YEARS.end());
    time.with_year(year).unwrap_or_default()
}

/// The one form that `toISOString` writes, several times as fast as any form.
fn parse_javascript(text: &str) -> Option<Time> {
    const FORM: &[u8; 24] = b"0000-00-00T00:00:00.000Z";
    let bytes: &[u8; 24] = text.as_bytes().try_into().ok()?;
    let digits: [u8; 24] = std::array::from_fn(|at| bytes[at].wrapping_sub(FORM[at]));
    if (0..24).fold(false, |differs, at| differs | (digits[at] > if FORM[at] == b'0' { 9 } else { 0 })) {
        return None;
    }
    let number = |place: Range<usize>| digits[place].iter().fold(0, |number, digit| number * 10 + u32::from(*digit));
    let day = NaiveDate::from_ymd_opt(number(0..4) as i32, number(5..7), number(8..10))?;
    Some(day.and_hms_milli_opt(number(11..13), number(14..16), number(17..19), number(20..23))?.and_utc())
}

pub fn parse_any(text: &str) -> Option<Time> {
    let time = DateTime::parse_from_rfc3339(text).or_else(|_| text.parse()).ok()?;
    time.to_utc().with_nanosecond(time.nanosecond().min(999_999_999) / 1_000_000 * 1_000_000)
}

pub fn rfc3339(time: Time) -> String {
    time.to_rfc3339_opts(SecondsFormat::Millis, true)
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Zone {
    #[default]
    Local,
    Named(Tz),
    Offset(FixedOffset),
}

impl Zone {
    pub const UTC: Self = Self::Named(Tz::UTC);

    pub fn wall_clock(self, time: Time) -> NaiveDateTime {
        match self {
            Self::Local => time.with_timezone(&Local).naive_local(),
            Self::Named(zone) => time.with_timezone(&zone).naive_local(),
            Self::Offset(zone) => time.with_timezone(&zone).naive_local(),
        }
    }

    /// The instants at which clocks showed `wall`: two in the hour that repeats when they go back, and none in an
    /// unsupported year.
    pub fn instants(self, wall: NaiveDateTime) -> Vec<Time> {
        fn both(zone: &impl TimeZone, wall: NaiveDateTime) -> Vec<Time> {
            // A time that was skipped when clocks went forward is read as the hour after it.
            let found = [wall, wall + TimeDelta::hours(1)].into_iter().map(|wall| zone.from_local_datetime(&wall));
            let ends = found.map(|found| [found.clone().earliest(), found.latest()]).find(|ends| ends[0].is_some());
            let mut instants: Vec<Time> = ends.into_iter().flatten().flatten().map(|time| time.to_utc()).collect();
            instants.sort();
            instants.dedup();
            instants
        }
        // The midnight that ends the last year is in the next.
        if !(*SUPPORTED_YEARS.start()..=SUPPORTED_YEARS.end() + 1).contains(&wall.year()) {
            return Vec::new();
        }
        match self {
            Self::Local => both(&Local, wall),
            Self::Named(zone) => both(&zone, wall),
            Self::Offset(zone) => both(&zone, wall),
        }
    }

    pub fn day(self, time: Option<Time>) -> String {
        time.map_or_else(|| "unknown".to_owned(), |time| self.wall_clock(time).date().to_string())
    }

    pub fn minute(self, time: Option<Time>) -> String {
        time.map_or_else(|| "unknown".to_owned(), |time| self.wall_clock(time).format("%F %H:%M").to_string())
    }
}

impl FromStr for Zone {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("local") {
            return Ok(Self::Local);
        }
        let named = chrono_tz::TZ_VARIANTS.into_iter().find(|zone| zone.name().eq_ignore_ascii_case(text));
        named
            .map(Self::Named)
            .or_else(|| text.parse().ok().map(Self::Offset))
            .ok_or_else(|| "expected a zone such as Europe/Berlin, UTC, +05:30 or local".to_owned())
    }
}

impl fmt::Display for Zone {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local => formatter.write_str("local time"),
            Self::Named(zone) => zone.fmt(formatter),
            Self::Offset(zone) => zone.fmt(formatter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fast_form_agrees_with_chrono_whatever_byte_differs() {
        const TIME: &str = "2028-02-29T23:59:50.907Z";
        assert_eq!(parse_javascript(TIME).map(|time| time.timestamp_millis()), Some(1_835_481_590_907));
        for (at, byte) in (0..TIME.len()).flat_map(|at| (' '..='~').map(move |byte| (at, byte))) {
            let text = format!("{}{byte}{}", &TIME[..at], &TIME[at + 1..]);
            assert_eq!(parse(&text), parse_any(&text).filter(|_| !text.starts_with('-')), "{text}");
        }
    }
}
