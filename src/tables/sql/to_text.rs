//! Writes a value as a cast to `VARCHAR` does.

use super::calendar::{DAY, HOUR, MINUTE, SECOND};
use super::values::as_timestamp;
use anyhow::Result;

pub fn float(number: f64) -> String {
    let shortest = format!("{number:?}").to_lowercase();
    match shortest.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => shortest,
    }
}

pub fn date(microseconds: i64) -> Result<String> {
    Ok(as_timestamp(microseconds)?.date().to_string())
}

pub fn timestamp(microseconds: i64) -> Result<String> {
    Ok(format!("{} {}", date(microseconds)?, time_of_day(microseconds.rem_euclid(DAY))))
}

pub fn time_of_day(microseconds: i64) -> String {
    let (hour, minute, second) = (microseconds / HOUR, microseconds % HOUR / MINUTE, microseconds % MINUTE / SECOND);
    let fraction = format!(".{:06}", microseconds % SECOND);
    format!("{hour:02}:{minute:02}:{second:02}{}", fraction.trim_end_matches('0').trim_end_matches('.'))
}

pub fn elapsed(microseconds: i64) -> String {
    let (days, rest) = (microseconds / DAY, microseconds % DAY);
    let time = format!("{}{}", if rest < 0 { "-" } else { "" }, time_of_day(rest.abs()));
    let unit = if days.abs() == 1 { "day" } else { "days" };
    match (days, rest) {
        (0, _) => time,
        (_, 0) => format!("{days} {unit}"),
        _ => format!("{days} {unit} {time}"),
    }
}
