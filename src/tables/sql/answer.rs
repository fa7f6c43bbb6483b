//! Runs the translated query, and gives each value the form in which it is printed.

use super::calendar::{DAY, HOUR, MINUTE, SECOND};
use super::limits::MOST_CELLS;
use super::translate::Relation;
use super::types::Type;
use super::values::{as_float, as_list, as_timestamp};
use crate::model::column::Value;
use crate::tables::rows::Rows;
use anyhow::{Result, anyhow, ensure};
use rusqlite::Connection;
use rusqlite::types::ValueRef;

pub fn rows(database: &Connection, relation: &Relation) -> Result<Rows> {
    let mut statement = database.prepare(&relation.sql).map_err(without_sql)?;
    let mut found = statement.query([])?;
    let mut rows = Vec::new();
    while let Some(row) = found.next().map_err(without_sql)? {
        ensure!(rows.len() * relation.fields.len() < MOST_CELLS, "the answer is too large. Add a WHERE or a LIMIT.");
        let fields = relation.fields.iter().enumerate();
        rows.push(fields.map(|(at, field)| value(row.get_ref(at)?, field.kind)).collect::<Result<_>>()?);
    }
    Ok(Rows { columns: relation.fields.iter().map(|field| field.name.clone()).collect(), rows })
}

/// SQLite's errors quote the translation, which the user did not write.
pub fn without_sql(error: rusqlite::Error) -> anyhow::Error {
    match error {
        rusqlite::Error::SqlInputError { msg, .. } => anyhow!("{msg}"),
        other if other.to_string() == "integer overflow" => anyhow!(super::values::TOO_LARGE),
        other if other.sqlite_error_code() == Some(rusqlite::ErrorCode::OutOfMemory) => {
            anyhow!("it needs too much memory. Group the rows before a join, or narrow them with --since.")
        }
        other => anyhow!("{other}"),
    }
}

fn value(stored: ValueRef, kind: Type) -> Result<Value<'static>> {
    let text = |text: String| Value::Text(text.into());
    Ok(match kind {
        _ if stored == ValueRef::Null => Value::Null,
        Type::Null | Type::Any => Value::Null,
        Type::Bool => Value::Bool(stored.as_i64()? != 0),
        Type::Int => Value::Int(stored.as_i64()?),
        Type::Decimal(_) | Type::Float => Value::Float(as_float(stored)),
        Type::Text => text(stored.as_str()?.to_owned()),
        Type::Timestamp => Value::Time(as_timestamp(stored.as_i64()?)?.and_utc()),
        Type::Date => text(as_timestamp(stored.as_i64()?)?.date().to_string()),
        Type::TimeOfDay => text(as_timestamp(stored.as_i64()?)?.time().to_string()),
        Type::Interval | Type::Elapsed => text(duration(stored.as_i64()?)),
        Type::Months => text(format!("{}mo", stored.as_i64()?)),
        Type::List(kind) => {
            let items = as_list(stored.as_str()?)?;
            let items = items.iter().map(|item| list_item(item.into(), *kind)).collect::<Result<Vec<_>>>()?;
            text(format!("[{}]", items.join(", ")))
        }
    })
}

fn list_item(stored: ValueRef, kind: Type) -> Result<String> {
    Ok(match value(stored, kind)? {
        Value::Time(time) => time.naive_utc().to_string(),
        Value::Text(text) if kind != Type::Text => text.into_owned(),
        other => serde_json::to_string(&other)?,
    })
}

/// Such as `1d 2h 30s 154ms`.
fn duration(microseconds: i64) -> String {
    let fraction = microseconds % SECOND;
    let parts = [
        (microseconds / DAY, "d"),
        (microseconds % DAY / HOUR, "h"),
        (microseconds % HOUR / MINUTE, "m"),
        (microseconds % MINUTE / SECOND, "s"),
        if fraction % 1000 == 0 { (fraction / 1000, "ms") } else { (fraction, "µs") },
    ];
    let shown: Vec<_> = parts.iter().filter(|part| part.0 != 0).map(|(count, unit)| format!("{count}{unit}")).collect();
    if shown.is_empty() { "0ms".to_owned() } else { shown.join(" ") }
}
