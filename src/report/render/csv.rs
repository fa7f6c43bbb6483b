//! A result's main rows as CSV.

use crate::model::column::Value;
use crate::tables::csv;
use anyhow::Result;
use serde::Serialize;

/// Structs as CSV, a field a column. A list in a field is joined with `; `.
pub fn from_structs(rows: &[impl Serialize]) -> Result<String> {
    fn text(value: &serde_json::Value) -> String {
        match value {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(text) => text.clone(),
            serde_json::Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join("; "),
            other => other.to_string(),
        }
    }
    let rows: Vec<serde_json::Map<String, serde_json::Value>> = serde_json::from_value(serde_json::to_value(rows)?)?;
    let Some(first) = rows.first() else { return Ok(String::new()) };
    let headers: Vec<&str> = first.keys().map(String::as_str).collect();
    let cells = rows.iter().map(|row| row.values().map(|value| Value::Text(text(value).into())).collect());
    csv::to_string(&headers, cells)
}
