//! Functions and arithmetic on dates, times and intervals.

use super::signature::{Arguments, Function, checked, float, rust, text};
use crate::tables::sql::calendar::{self, DAY, HOUR, MINUTE, Period, SECOND};
use crate::tables::sql::types::Type::{Date, Elapsed, Float, Int, Interval, Months, Text, TimeOfDay, Timestamp};
use crate::tables::sql::values::{Stored, timestamp, whole};
use anyhow::{Context, Result, anyhow, bail};
use chrono::format::{Parsed, StrftimeItems};
use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeZone};
use chrono_tz::Tz;
use std::fmt::Write;

pub const ALL: &[Function] = &[
    rust("+", &[Date, Int], Date, |a| checked(a.int(1).checked_mul(DAY).and_then(|days| a.int(0).checked_add(days)))),
    rust("-", &[Date, Int], Date, |a| checked(a.int(1).checked_mul(DAY).and_then(|days| a.int(0).checked_sub(days)))),
    rust("-", &[Date, Date], Int, |a| Ok((a.int(0) / DAY - a.int(1) / DAY).into())),
    rust("-", &[Timestamp, Timestamp], Elapsed, subtract),
    rust("+", &[Date, TimeOfDay], Timestamp, add),
    rust("+ date_add", &[Timestamp, Interval], Timestamp, add),
    rust("+", &[Interval, Timestamp], Timestamp, add),
    rust("-", &[Timestamp, Interval], Timestamp, subtract),
    rust("+ date_add", &[Timestamp, Months], Timestamp, |a| add_months(a.time(0)?, a.int(1))),
    rust("+", &[Months, Timestamp], Timestamp, |a| add_months(a.time(1)?, a.int(0))),
    rust("-", &[Timestamp, Months], Timestamp, |a| add_months(a.time(0)?, a.int(1).saturating_neg())),
    rust("+", &[Interval, Interval], Interval, add),
    rust("-", &[Interval, Interval], Interval, subtract),
    rust("-", &[Interval], Interval, |a| checked(a.int(0).checked_neg())),
    rust("*", &[Interval, Float], Interval, |a| checked(whole((a.float(0) * a.float(1)).round()))),
    rust("*", &[Float, Interval], Interval, |a| checked(whole((a.float(0) * a.float(1)).round()))),
    rust("/", &[Interval, Float], Interval, |a| Ok(whole(a.float(0) / a.float(1)).into())),
    rust("*", &[Months, Int], Months, |a| checked(a.int(0).checked_mul(a.int(1)))),
    rust("*", &[Int, Months], Months, |a| checked(a.int(0).checked_mul(a.int(1)))),
    rust("to_days", &[Int], Interval, |a| checked(a.int(0).checked_mul(DAY))),
    rust("to_hours", &[Int], Interval, |a| checked(a.int(0).checked_mul(HOUR))),
    rust("to_minutes", &[Int], Interval, |a| checked(a.int(0).checked_mul(MINUTE))),
    rust("to_seconds", &[Float], Interval, seconds),
    // Parts. The translator gives `#part` the part's full name.
    rust("#part", &[Text, Timestamp], Int, |a| known_part(a, calendar::part(a.text(0), a.time(1)?))),
    rust("#part", &[Text, Elapsed], Int, |a| known_part(a, calendar::elapsed_part(a.text(0), a.int(1)))),
    rust("#part", &[Text, TimeOfDay], Int, |a| known_part(a, calendar::elapsed_part(a.text(0), a.int(1)))),
    rust("epoch", &[Timestamp], Float, |a| float(a.float(0) / SECOND as f64)),
    rust("epoch", &[Interval], Float, |a| float(a.float(0) / SECOND as f64)),
    rust("epoch", &[TimeOfDay], Float, |a| float(a.float(0) / SECOND as f64)),
    rust("epoch_ms", &[Timestamp], Int, |a| Ok(a.int(0).div_euclid(1000).into())),
    rust("epoch_ms", &[Interval], Int, |a| Ok((a.int(0) / 1000).into())),
    rust("epoch_ms", &[Int], Timestamp, |a| checked(a.int(0).checked_mul(1000))),
    rust("to_timestamp", &[Float], Timestamp, seconds),
    rust("dayname", &[Timestamp], Text, |a| write(a.time(0)?, "%A")),
    rust("monthname", &[Timestamp], Text, |a| write(a.time(0)?, "%B")),
    rust("last_day", &[Timestamp], Date, |a| {
        let day = a.time(0)?.date();
        midnight(day.with_day(day.num_days_in_month().into()))
    }),
    rust("make_date", &[Int, Int, Int], Date, |a| {
        let [year, month, day] = [0, 1, 2].map(|at| u16::try_from(a.int(at)).unwrap_or(u16::MAX));
        midnight(NaiveDate::from_ymd_opt(year.into(), month.into(), day.into()))
    }),
    // Periods
    rust("date_trunc datetrunc", &[Text, Timestamp], Timestamp, |a| Ok(period(a)?.start(a.time(1)?).into())),
    rust("time_bucket", &[Interval, Date], Date, |a| {
        Ok(Period::Microseconds(a.int(0)).start(a.time(1)?).map(|start| start - start.rem_euclid(DAY)).into())
    }),
    rust("time_bucket", &[Interval, Timestamp], Timestamp, |a| {
        Ok(Period::Microseconds(a.int(0)).start(a.time(1)?).into())
    }),
    rust("time_bucket", &[Months, Date], Date, |a| Ok(Period::Months(a.int(0)).start(a.time(1)?).into())),
    rust("time_bucket", &[Months, Timestamp], Timestamp, |a| Ok(Period::Months(a.int(0)).start(a.time(1)?).into())),
    rust("date_diff datediff", &[Text, Timestamp, Timestamp], Int, |a| {
        Ok(period(a)?.count(a.time(1)?, a.time(2)?).into())
    }),
    rust("date_sub datesub", &[Text, Timestamp, Timestamp], Int, |a| match period(a)? {
        Period::Microseconds(length) => checked(a.int(2).checked_sub(a.int(1)).map(|between| between / length)),
        Period::Months(_) => bail!("date_sub does not count months. Use date_diff('month', a, b)."),
    }),
    // Formats and zones
    rust("strftime", &[Timestamp, Text], Text, |a| write(a.time(0)?, a.text(1))),
    rust("strftime", &[TimeOfDay, Text], Text, |a| write(a.time(0)?, a.text(1))),
    rust("strftime", &[Text, Timestamp], Text, |a| write(a.time(1)?, a.text(0))),
    rust("strptime timestamp datetime", &[Text, Text], Timestamp, |a| Ok(timestamp(read(a)?))),
    rust("try_strptime", &[Text, Text], Timestamp, |a| Ok(read(a).map_or(Stored::Null, timestamp))),
    rust("date", &[Text, Text], Date, |a| midnight(Some(read(a)?.date()))),
    rust("time", &[Text, Text], TimeOfDay, |a| Ok((read(a)?.time() - NaiveTime::MIN).num_microseconds().into())),
    rust("#wall_clock", &[Timestamp, Text], Timestamp, |a| {
        let zone: Tz = a.text(1).parse().map_err(|_| anyhow!("`{}` is no time zone like 'Asia/Tokyo'", a.text(1)))?;
        Ok(timestamp(zone.from_utc_datetime(&a.time(0)?).naive_local()))
    }),
];

fn add(a: &Arguments) -> Result<Stored> {
    checked(a.int(0).checked_add(a.int(1)))
}

fn subtract(a: &Arguments) -> Result<Stored> {
    checked(a.int(0).checked_sub(a.int(1)))
}

fn seconds(a: &Arguments) -> Result<Stored> {
    checked(whole((a.float(0) * SECOND as f64).round()))
}

fn add_months(time: NaiveDateTime, count: i64) -> Result<Stored> {
    let months = chrono::Months::new(count.unsigned_abs().try_into()?);
    let moved = if count < 0 { time.checked_sub_months(months) } else { time.checked_add_months(months) };
    moved.map(timestamp).context("a time is out of range")
}

fn midnight(day: Option<NaiveDate>) -> Result<Stored> {
    Ok(timestamp(day.context("there is no such day")?.and_time(NaiveTime::MIN)))
}

fn known_part(a: &Arguments, part: Option<i64>) -> Result<Stored> {
    part.map(Stored::Integer).with_context(|| format!("this value has no `{}`. epoch(x) gives its seconds.", a.text(0)))
}

fn period(a: &Arguments) -> Result<Period> {
    Period::named(a.text(0)).with_context(|| {
        format!("`{}` is not one of year, quarter, month, week, day, hour, minute and second", a.text(0))
    })
}

/// DuckDB's format as chrono's. They differ in a few letters.
fn chrono_format(format: &str) -> String {
    const MEANINGS: [(&str, &str); 7] =
        [("%f", "%6f"), ("%g", "%3f"), ("%n", "%9f"), ("%c", "%F %T"), ("%x", "%F"), ("%z", "+00"), ("%Z", "")];
    let convert = |part: &str| MEANINGS.iter().fold(part.to_owned(), |part, (from, to)| part.replace(from, to));
    format.split("%%").map(convert).collect::<Vec<_>>().join("%%")
}

fn write(time: NaiveDateTime, format: &str) -> Result<Stored> {
    let mut written = String::new();
    write!(written, "{}", time.and_utc().format(&chrono_format(format)))
        .map_err(|_| anyhow!("`{format}` is not a format like '%Y-%m-%d %H:%M:%S'"))?;
    text(written)
}

/// What the format leaves out is taken from the start of 1900.
fn read(a: &Arguments) -> Result<NaiveDateTime> {
    let mut parts = Parsed::new();
    let context = || format!("`{}` does not have the format `{}`", a.text(0), a.text(1));
    let format = chrono_format(a.text(1));
    chrono::format::parse(&mut parts, a.text(0), StrftimeItems::new(&format)).with_context(context)?;
    if let Ok(time) = parts.to_naive_datetime_with_offset(0) {
        return Ok(time);
    }
    // A part that was read cannot be set again, so these only fill the gaps.
    if parts.to_naive_date().is_err() {
        let year = parts.year_mod_100().map_or(1900, |year| i64::from(year) + if year < 69 { 2000 } else { 1900 });
        let _ = (parts.set_year(year), parts.set_month(1), parts.set_day(1));
    }
    if parts.hour_mod_12().is_none() {
        parts.set_hour(0)?;
    }
    let _ = parts.set_minute(0);
    parts.to_naive_datetime_with_offset(0).with_context(context)
}
