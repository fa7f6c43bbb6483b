//! What a workbook's cell shows, as a cell of a sheet.

use crate::ledger::sheet::Cell;
use calamine::{Data, DataType};
use chrono::{NaiveDateTime, NaiveTime, Timelike};
use serde_json::Value;

/// Stands for a formula that no program has worked out, so that its row is reported.
pub const UNCALCULATED: &str = "#formula without a value";

/// `None` for an empty cell.
pub fn cell(data: &Data) -> Option<Cell<'static>> {
    let text = match data {
        Data::Float(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            return Some(Value::from(*number as i64).into());
        }
        Data::Float(number) if number.is_finite() => return Some(Value::from(*number).into()),
        Data::Int(number) => return Some(Value::from(*number).into()),
        Data::Bool(truth) => return Some(Value::from(*truth).into()),
        // A time of day is stored as a part of the first day.
        Data::DateTime(days) if days.as_f64() < 1.0 => data.as_time().map(clock),
        Data::DurationIso(_) => data.as_time().map(clock),
        Data::DateTime(_) | Data::DateTimeIso(_) => data.as_datetime().map(day_and_clock),
        _ => None,
    };
    let text = text.unwrap_or_else(|| data.to_string());
    (!text.trim().is_empty()).then(|| Cell::Text(text.into()))
}

/// A cell stores no precision, so the parts that are 0 are taken not to have been given.
fn clock(time: NaiveTime) -> String {
    time.format(if time.second() == 0 && time.nanosecond() == 0 { "%H:%M" } else { "%H:%M:%S%.f" }).to_string()
}

fn day_and_clock(moment: NaiveDateTime) -> String {
    match moment.time() {
        NaiveTime::MIN => moment.date().to_string(),
        time => format!("{} {}", moment.date(), clock(time)),
    }
}
