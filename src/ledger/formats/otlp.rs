//! OpenTelemetry's logs in OTLP JSON, as a collector's file exporter saves them.
//!
//! Each log record becomes one record of the sheet, with a column for each of its attributes and of
//! its resource's. Requests that export metrics or traces hold no rows.

use crate::ledger::sheet::{Cell, Format, Sheet};
use crate::ledger::telemetry::{EVENT_NAME, TIME};
use anyhow::Result;
use chrono::{DateTime, SecondsFormat};
use foldhash::HashSet;
use regex::Regex;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use std::sync::LazyLock;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// An export request of any signal.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Export<'a> {
    #[serde(borrow, alias = "resource_logs")]
    resource_logs: Option<Vec<ResourceLogs<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ResourceLogs<'a> {
    resource: Option<Resource>,
    #[serde(borrow, default, alias = "scope_logs")]
    scope_logs: Vec<ScopeLogs<'a>>,
}

#[derive(Deserialize)]
struct Resource {
    #[serde(default)]
    attributes: Vec<Attribute>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ScopeLogs<'a> {
    /// Parsed one at a time, since one request may hold a whole file's.
    #[serde(borrow, default, alias = "log_records")]
    log_records: Vec<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LogRecord {
    #[serde(alias = "time_unix_nano")]
    time_unix_nano: Value,
    #[serde(alias = "observed_time_unix_nano")]
    observed_time_unix_nano: Value,
    #[serde(alias = "event_name")]
    event_name: Option<String>,
    body: Value,
    attributes: Vec<Attribute>,
}

#[derive(Deserialize)]
struct Attribute {
    key: String,
    #[serde(default)]
    value: Value,
}

/// Whether a document is an export request or an array of them. A request has only one key.
pub fn is_export(json: &str) -> bool {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^(\[\s*)?\{\s*"resource_?(?i:logs|metrics|spans|profiles)"\s*:"#).expect("the pattern is valid")
    });
    OPENING.is_match(json)
}

impl<'a> Export<'a> {
    /// Reads one request, or an array of them.
    pub fn parse(json: &'a str) -> serde_json::Result<Vec<Self>> {
        if json.starts_with('[') { serde_json::from_str(json) } else { Ok(vec![serde_json::from_str(json)?]) }
    }

    /// `line_of` gives the line on which a part of the parsed text starts.
    pub fn add_to(self, sheet: &mut Sheet, mut line_of: impl FnMut(&str) -> u64) -> Result<()> {
        sheet.format = Format::Otlp;
        for logs in self.resource_logs.into_iter().flatten() {
            let resource = values(logs.resource.map(|resource| resource.attributes).unwrap_or_default());
            for raw in logs.scope_logs.iter().flat_map(|scope| &scope.log_records) {
                let line = line_of(raw.get());
                let Ok(record) = serde_json::from_str::<LogRecord>(raw.get()) else {
                    sheet.push_unread(line, raw.get(), "it is not a log record".to_owned())?;
                    continue;
                };
                let cells = record.into_values(&resource).into_iter();
                let cells = cells
                    .map(|(name, value)| Ok((sheet.column(&[name])?, value.into())))
                    .collect::<Result<Vec<_>>>()?;
                sheet.push(line, &cells)?;
            }
        }
        Ok(())
    }
}

impl LogRecord {
    /// The time, the event's name, the record's own attributes, and then those of its resource.
    fn into_values(self, resource: &Map<String, Value>) -> Map<String, Value> {
        let time = instant(&self.time_unix_nano).or_else(|| instant(&self.observed_time_unix_nano));
        let mut row = Map::from_iter(time.map(|time| (TIME.to_owned(), time.into())));
        row.extend(values(self.attributes));
        let body = plain(self.body);
        if let Some(name) = self.event_name.as_deref().filter(|name| !name.is_empty()).or(body.as_str()) {
            row.entry(EVENT_NAME).or_insert_with(|| name.trim_start_matches("claude_code.").into());
        }
        for (name, value) in resource {
            row.entry(name).or_insert_with(|| value.clone());
        }
        row
    }
}

/// Nanoseconds, in a string or a number. Zero stands for an unknown time.
fn instant(nanoseconds: &Value) -> Option<String> {
    let nanoseconds = Cell::from(nanoseconds.clone()).as_str().parse::<i64>().ok().filter(|count| *count > 0)?;
    Some(DateTime::from_timestamp_nanos(nanoseconds).to_rfc3339_opts(SecondsFormat::Millis, true))
}

fn values(attributes: Vec<Attribute>) -> Map<String, Value> {
    attributes.into_iter().map(|attribute| (attribute.key, plain(attribute.value))).collect()
}

/// Takes a value out of the object that names its type, such as `{"intValue": "12"}`.
fn plain(typed: Value) -> Value {
    let Value::Object(typed) = typed else { return typed };
    match typed.into_iter().next() {
        Some((kind, Value::String(text))) if kind.starts_with("int") || kind.starts_with("double") => {
            text.parse().map_or(Value::String(text), Value::Number)
        }
        Some((kind, mut list)) if kind.starts_with("array") => match list.get_mut("values").map(Value::take) {
            Some(Value::Array(items)) => items.into_iter().map(plain).collect(),
            _ => Value::Array(Vec::new()),
        },
        Some((_, value)) => value,
        None => Value::Null,
    }
}

/// The log records that were read so far, of all files.
#[derive(Default)]
pub struct SeenRecords(HashSet<u64>);

impl SeenRecords {
    /// An exporter sends a request again if it gets no answer, and people save one export twice.
    pub fn drop_repeats(&mut self, sheet: &mut Sheet) {
        let (columns, before) = (&sheet.columns, sheet.records.len());
        sheet.records.retain(|record| {
            let hashes = record.cells().map(|(column, cell)| {
                xxh3_64_with_seed(cell.as_str().as_bytes(), xxh3_64(columns[column].name.as_bytes()))
            });
            record.fault.is_some() || self.0.insert(hashes.fold(0, u64::wrapping_add))
        });
        sheet.repeats = before - sheet.records.len();
    }
}
