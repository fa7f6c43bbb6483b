//! A database in memory, which holds just the columns that one query uses.

use super::answer::without_sql;
use super::limits::MOST_MEMORY;
use super::translate::Plan;
use super::types::UsedColumns;
use super::{aggregates, functions};
use crate::model::Tables;
use crate::model::column::{Table, Value};
use anyhow::Result;
use rusqlite::{Connection, Statement};

pub fn filled(tables: &Tables, used: &UsedColumns, plan: &Plan) -> Result<Connection> {
    let database = Connection::open_in_memory()?;
    database.pragma_update(None, "hard_heap_limit", MOST_MEMORY.to_string())?;
    // Without `temp_store`, a large sort would put the rows in a file.
    database.execute_batch("PRAGMA temp_store = MEMORY; PRAGMA case_sensitive_like = ON; BEGIN")?;
    functions::register(&database)?;
    aggregates::register(&database)?;
    for table in tables.all() {
        if let Some(names) = used.get(table.name()) {
            let columns = (0..table.columns().len()).filter(|at| names.contains(table.columns()[*at].name));
            fill(&database, table, &columns.collect::<Vec<_>>()).map_err(without_sql)?;
        }
    }
    for statement in &plan.preparations {
        database.execute(statement, []).map_err(without_sql)?;
    }
    Ok(database)
}

fn fill(database: &Connection, table: &dyn Table, columns: &[usize]) -> rusqlite::Result<()> {
    // The columns have no declared types, so SQLite converts nothing. `COUNT(*)` uses none, and a table must have one.
    let names: String = columns.iter().map(|column| format!(", c{column}")).collect();
    database.execute_batch(&format!("CREATE TABLE {} (unused{names})", table.name()))?;
    let places = ", ?".repeat(columns.len());
    let mut insert = database.prepare(&format!("INSERT INTO {} VALUES (NULL{places})", table.name()))?;
    for row in 0..table.height() {
        for (place, column) in columns.iter().enumerate() {
            bind(&mut insert, place + 1, table.get(row, *column))?;
        }
        insert.raw_execute()?;
    }
    Ok(())
}

fn bind(insert: &mut Statement, place: usize, value: Value) -> rusqlite::Result<()> {
    match value {
        Value::Null => insert.raw_bind_parameter(place, rusqlite::types::Null),
        Value::Bool(value) => insert.raw_bind_parameter(place, value),
        Value::Int(number) => insert.raw_bind_parameter(place, number),
        Value::Float(number) => insert.raw_bind_parameter(place, super::values::float(number)),
        Value::Text(text) => insert.raw_bind_parameter(place, &*text),
        Value::Time(time) => insert.raw_bind_parameter(place, time.timestamp_micros()),
    }
}
