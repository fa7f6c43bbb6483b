//! Rows as CSV that a spreadsheet shows as text.

use super::rows::Rows;
use crate::model::column::Value;
use crate::text::escape::{from_spreadsheet, spreadsheet};
use anyhow::Result;
use std::io::{self, Read, Write};

pub fn write<'a>(out: impl Write, headers: &[&str], rows: impl IntoIterator<Item = Vec<Value<'a>>>) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(headers.iter().map(|header| spreadsheet(header).into_owned()))?;
    for row in rows {
        writer.write_record(row.iter().map(|value| spreadsheet(&value.to_text()).into_owned()))?;
    }
    writer.flush()
}

pub fn to_string<'a>(headers: &[&str], rows: impl IntoIterator<Item = Vec<Value<'a>>>) -> Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes, headers, rows)?;
    Ok(String::from_utf8(bytes)?)
}

pub fn read(file: impl Read) -> Result<Rows> {
    let mut reader = csv::Reader::from_reader(file);
    let columns = reader.headers()?.iter().map(str::to_owned).collect();
    let value =
        |cell: &str| if cell.is_empty() { Value::Null } else { Value::Text(from_spreadsheet(cell).to_owned().into()) };
    let rows = reader.records().map(|record| Ok(record?.iter().map(value).collect())).collect::<Result<_>>()?;
    Ok(Rows { columns, rows })
}
