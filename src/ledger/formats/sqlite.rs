//! A table of a SQLite database, opened read-only.

use super::table_choice::choose_table;
use crate::ledger::options::Options;
use crate::ledger::sheet::{Cell, Format, Limits, Sheet};
use crate::system::files::open_regular;
use anyhow::Result;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};
use serde_json::Value;
use std::io::Read;
use std::path::Path;

const MAGIC: &[u8] = b"SQLite format 3\0";

pub fn is_database(path: &Path) -> Result<bool> {
    let mut head = Vec::new();
    open_regular(path)?.take(MAGIC.len() as u64).read_to_end(&mut head)?;
    Ok(head == MAGIC)
}

pub fn read(path: &Path, options: &Options) -> Result<Sheet> {
    let database = open(path)?;
    // A view runs a query of the file's choosing, so it is read only when asked for by name.
    let mut listing = database.prepare(
        "SELECT name FROM sqlite_master WHERE (type = 'table' AND name NOT LIKE 'sqlite!_%' ESCAPE '!')
         OR (type = 'view' AND name = ?1 COLLATE NOCASE)",
    )?;
    let names: Vec<String> = listing.query_map([&options.table], |row| row.get(0))?.collect::<Result<_, _>>()?;
    let select = |table: &str| database.prepare(&format!("SELECT * FROM \"{}\"", table.replace('"', "\"\"")));
    // A virtual table whose module is missing has no columns to show.
    let columns = |table: &str| {
        let mut listing = database.prepare("SELECT name FROM pragma_table_xinfo(?1) WHERE hidden != 1").ok()?;
        listing.query_map([table], |row| row.get(0)).ok()?.collect::<Result<Vec<String>, _>>().ok()
    };
    let tables: Vec<_> = names.into_iter().map(|name| (name.clone(), columns(&name).unwrap_or_default())).collect();
    let (table, header) = &tables[choose_table(&tables, options)?];

    let mut sheet = Sheet::new(Format::Sqlite, Limits::USUAL);
    sheet.table = Some(table.clone());
    let columns = header.iter().map(|name| sheet.add_column(name)).collect::<Result<Vec<_>>>()?;
    let mut statement = select(table)?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let cells = columns.iter().map(|&column| Ok((column, Cell::from(json(row.get_ref(column)?)))));
        let cells = cells.collect::<Result<Vec<_>>>()?;
        sheet.push(sheet.records.len() as u64 + 1, &cells)?;
    }
    Ok(sheet)
}

fn open(path: &Path) -> Result<Connection> {
    let path = std::fs::canonicalize(path)?;
    let has_beside = |ending: &str| {
        let mut name = path.clone().into_os_string();
        name.push(ending);
        Path::new(&name).exists()
    };
    // Even a reader leaves files beside a database in WAL mode, unless it is told that nobody writes.
    let is_at_rest = !has_beside("-wal") && !has_beside("-journal");
    let encoded: String = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect();
    let address = format!("file:{encoded}?immutable={}", u8::from(is_at_rest));
    let database = Connection::open_with_flags(address, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
    database.pragma_update(None, "trusted_schema", false)?;
    Ok(database)
}

fn json(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) if number.is_finite() => number.into(),
        ValueRef::Real(number) => number.to_string().into(),
        ValueRef::Text(bytes) => String::from_utf8_lossy(bytes).into(),
        ValueRef::Blob(bytes) => bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>().into(),
    }
}
