//! Times as hooks, people and spreadsheets write them.

use crate::ledger::names::is_among;
use crate::ledger::options::DateOrder;
use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use regex::Regex;
use std::sync::LazyLock;

const SECOND: i64 = 1000;
const MINUTE: i64 = 60 * SECOND;
pub const DAY: i64 = 24 * 60 * MINUTE;

/// The start of each month's name, in English, German, French and Spanish.
const MONTHS: [&str; 12] = [
    "jan ene",
    "feb fév",
    "mar mär mrz",
    "apr avr abr",
    "may mai",
    "jun juin",
    "jul juil",
    "aug aoû ago",
    "sep",
    "oct okt",
    "nov",
    "dec dez déc dic",
];
/// Hours east of UTC, for the abbreviations that stand for one zone only.
const ZONES: [(&str, i64); 10] = [
    ("z utc gmt", 0),
    ("cet", 1),
    ("cest eet", 2),
    ("eest", 3),
    ("jst kst", 9),
    ("edt", -4),
    ("est", -5),
    ("mdt", -6),
    ("mst pdt", -7),
    ("pst", -8),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    /// In UTC if the text names a zone; otherwise what the writer's clock showed.
    pub clock: NaiveDateTime,
    pub has_zone: bool,
    /// In milliseconds: the moment lies within this much after `clock`.
    pub resolution: i64,
}

/// Reads `text`, taking a date such as 01/02/2026 in the given order.
pub fn parse(text: &str, order: DateOrder) -> Option<Stamp> {
    static COMPACT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"^(20[0-9]{2})-?([01][0-9])-?([0-3][0-9])(?:[-T_ ]?([0-2][0-9])[-.]?([0-5][0-9])[-.]?([0-5][0-9])(Z?))?$",
        )
        .expect("the pattern is valid")
    });
    if text.len() > 80 {
        return None;
    }
    let stamp = match (COMPACT.captures(text), text.replace(',', ".").parse::<f64>()) {
        (Some(parts), _) => {
            let mut spelled = String::new();
            parts.expand(if parts.get(4).is_some() { "$1-$2-$3 $4:$5:$6$7" } else { "$1-$2-$3" }, &mut spelled);
            from_words(&spelled, order)
        }
        (None, Ok(number)) => from_number(number),
        (None, Err(_)) => from_words(text, order),
    };
    stamp.filter(|stamp| (1990..2200).contains(&chrono::Datelike::year(&stamp.clock)))
}

/// Whether `text` is a time of day without a date.
pub fn is_clock(text: &str) -> bool {
    CLOCK.find(text).is_some_and(|found| found.len() == text.len())
}

fn from_number(number: f64) -> Option<Stamp> {
    let at = |milliseconds: f64, has_zone, resolution| {
        Some(Stamp {
            clock: DateTime::from_timestamp_millis(milliseconds.round() as i64)?.naive_utc(),
            has_zone,
            resolution,
        })
    };
    let is_whole = number.fract() == 0.0;
    match number {
        // A spreadsheet counts days from the end of 1899.
        40_000.0..70_000.0 => {
            at(((number - 25_569.0) * 86_400.0).round() * 1e3, false, if is_whole { DAY } else { SECOND })
        }
        1e9..1e10 => at(number * 1e3, true, if is_whole { SECOND } else { 1 }),
        1e12..1e13 => at(number, true, 1),
        1e15..1e16 => at(number / 1e3, true, 1),
        1e18..1e19 => at(number / 1e6, true, 1),
        _ => None,
    }
}

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,]([0-9]+))?)?(?: ?([aApP])\.?[mM]\b\.?)?";
    let zone = r"(?: ?(z|[A-Z]{1,5})\b)?(?: ?([-+−])([0-9]{1,2}):?([0-9]{2})?\b)?(?: ?[A-Z]{3,5}\b| ?\(.*\)|\[.*\])?";
    Regex::new(&format!("{clock}{zone}")).expect("the pattern is valid")
});

fn from_words(text: &str, order: DateOrder) -> Option<Stamp> {
    let Some(parts) = CLOCK.captures(text) else {
        return Some(Stamp { clock: date(text, order)?.into(), has_zone: false, resolution: DAY });
    };
    let span = parts.get(0)?.range();
    let day = date(&format!("{} {}", &text[..span.start], &text[span.end..]), order)?;
    let part = |at: usize| parts.get(at).map(|found| found.as_str());
    let number = |at: usize| part(at).and_then(|digits| digits.parse::<u32>().ok()).unwrap_or(0);
    let hour = match part(5) {
        Some("p" | "P") => number(1) % 12 + 12,
        Some(_) => number(1) % 12,
        None => number(1),
    };
    let thousandths = format!("{:0<3.3}", part(4).unwrap_or("")).parse().ok()?;
    let clock = day.and_time(NaiveTime::from_hms_milli_opt(hour, number(2), number(3), thousandths)?);
    let minutes_east = match (part(7), part(6)) {
        (Some(sign), _) => Some(i64::from(number(8) * 60 + number(9)) * if sign == "+" { 1 } else { -1 }),
        (None, Some(name)) => {
            ZONES.iter().find(|(names, _)| is_among(&name.to_lowercase(), names)).map(|zone| zone.1 * 60)
        }
        (None, None) => None,
    };
    Some(Stamp {
        clock: clock - TimeDelta::minutes(minutes_east.unwrap_or(0)),
        has_zone: minutes_east.is_some(),
        resolution: if part(4).is_some() {
            1
        } else if part(3).is_some() {
            SECOND
        } else {
            MINUTE
        },
    })
}

fn date(text: &str, order: DateOrder) -> Option<NaiveDate> {
    let lower = text.to_lowercase();
    let mut month = None;
    for word in lower.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
        let starts_with_any = |list: &str| list.split(' ').any(|start| word.starts_with(start));
        match MONTHS.iter().position(|starts| starts_with_any(starts)) {
            Some(index) => month = Some(index as u32 + 1),
            None if is_among(word, "t at st nd rd th of de um 年 月 日")
                || starts_with_any("mon tue wed thu fri sat sun") => {}
            None => return None,
        }
    }
    let figures: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).filter(|figure| !figure.is_empty()).collect();
    let (year, month, day) = match (figures.as_slice(), month) {
        (&[year, day], Some(month)) if year.len() == 4 => (year, month, day),
        (&[day, year], Some(month)) => (year, month, day),
        (&[year, month, day], None) if year.len() == 4 => (year, month.parse().ok()?, day),
        // With dots the day comes first everywhere.
        (&[day, month, year], None) if order == DateOrder::Dmy || text.contains('.') => {
            (year, month.parse().ok()?, day)
        }
        (&[month, day, year], None) => (year, month.parse().ok()?, day),
        _ => return None,
    };
    let century = match year.len() {
        2 => 2000,
        4 => 0,
        _ => return None,
    };
    NaiveDate::from_ymd_opt(century + year.parse::<i32>().ok()?, month, day.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<(String, bool)> {
        parse(text, DateOrder::Mdy).map(|stamp| (stamp.clock.format("%F %T").to_string(), stamp.has_zone))
    }

    #[test]
    fn spellings_of_one_instant() {
        for text in [
            "2026-10-06T19:00:00.000123456Z",
            "2026-10-07 00:30:00+05:30",
            "2026-10-06T15:00-0400",
            "1791313200.25",
            "1791313200000",
            "1791313200000000000",
            "20261006T190000Z",
            "Tue Oct  6 21:00:00 CEST 2026",
            "Tue, 06 Oct 2026 19:00:00 GMT",
            "2026-10-06 21:00:00 +0200 CEST",
            "Tue Oct 06 2026 21:00:00 GMT+0200 (Berlin)",
        ] {
            assert_eq!(read(text), Some(("2026-10-06 19:00:00".to_owned(), true)), "{text}");
        }
    }

    #[test]
    fn spellings_of_one_clock_time() {
        for text in
            ["10/6/2026, 7:00 PM", "06.10.26 19:00", "6-Oct-26 19:00", "October 6th, 2026 at 7:00pm", "46301,7916667"]
        {
            assert_eq!(read(text), Some(("2026-10-06 19:00:00".to_owned(), false)), "{text}");
        }
    }

    #[test]
    fn other_text_is_no_time() {
        for text in ["2276", "Total", "19:00", "2.1.238", "2026-13-01", "1e400", "v1 2 26"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
