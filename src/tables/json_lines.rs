//! Rows as JSON Lines.

use super::rows::Rows;
use crate::model::column::Value;
use anyhow::{Context, Result};
use serde::Serializer;
use std::io::{BufReader, BufWriter, Read, Write};

pub fn write<'a>(out: impl Write, names: &[&str], rows: impl IntoIterator<Item = Vec<Value<'a>>>) -> Result<()> {
    let mut out = BufWriter::new(out);
    for row in rows {
        serde_json::Serializer::new(&mut out).collect_map(names.iter().zip(row))?;
        out.write_all(b"\n")?;
    }
    Ok(out.flush()?)
}

pub fn read(file: impl Read) -> Result<Rows> {
    let value = |json: Option<&serde_json::Value>| match json {
        None | Some(serde_json::Value::Null) => Value::Null,
        Some(serde_json::Value::String(text)) => Value::Text(text.clone().into()),
        Some(other) => Value::Text(other.to_string().into()),
    };
    let mut read = Rows::default();
    for object in serde_json::Deserializer::from_reader(BufReader::new(file)).into_iter::<serde_json::Map<_, _>>() {
        let object = object.context("not JSON Lines")?;
        if read.rows.is_empty() {
            read.columns = object.keys().cloned().collect();
        }
        read.rows.push(read.columns.iter().map(|name| value(object.get(name))).collect());
    }
    Ok(read)
}
