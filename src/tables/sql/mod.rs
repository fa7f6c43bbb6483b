//! SQL over the tables. It has DuckDB's meaning, and runs on SQLite.
//!
//! SQLite has the joins, groups, windows and subqueries. It has no static types, few functions, and answers where it
//! should refuse, so it never sees the user's text:
//!
//! 1. `parse` reads the query.
//! 2. `translate` resolves each name and type, and writes SQLite's SQL. It refuses whatever it does not know, and it
//!    knows nothing that reads a file.
//! 3. `database` fills the columns that the query uses, and runs it with our `functions` and `aggregates`.
//! 4. `answer` turns the stored `values` into rows, by their `types`.
//!
//! `calendar`, `from_text` and `to_text` do the work of times and casts, and `limits` stops a query that is too large.

mod aggregates;
mod answer;
mod calendar;
mod database;
mod from_text;
mod functions;
mod limits;
mod parse;
#[cfg(test)]
mod tests;
mod to_text;
mod translate;
mod types;
mod values;

use super::rows::Rows;
use crate::model::Tables;
use crate::model::column::Value;
use anyhow::{Result, bail};
use limits::on_deep_stack;
use sqlparser::ast::Statement;
use std::collections::BTreeSet;
use translate::{Plan, translate};
pub use types::UsedColumns;

/// A query that has been checked, and can be run.
pub struct Sql {
    pub used: UsedColumns,
    task: Task,
}

enum Task {
    Run(Plan),
    /// An answer that needs no data.
    Print(Rows),
}

impl Sql {
    pub fn new(text: &str) -> Result<Self> {
        on_deep_stack(|| match &parse::statement(text)? {
            Statement::Query(query) => translate(query).map(|(plan, used)| Self { used, task: Task::Run(plan) }),
            Statement::ShowTables { .. } => {
                let names = Tables::default().all().map(|table| table.name().to_owned());
                Ok(Self::one_column("name", BTreeSet::from(names)))
            }
            Statement::Explain { statement, .. } if let Statement::Query(query) = &**statement => {
                Ok(Self::one_column("Logical Plan", [translate(query)?.0.relation.sql]))
            }
            _ => bail!("only SELECT can be run. `shortfall query --list` describes the tables."),
        })
    }

    pub fn run(self, tables: &Tables) -> Result<Rows> {
        match self.task {
            Task::Run(plan) => {
                on_deep_stack(|| answer::rows(&database::filled(tables, &self.used, &plan)?, &plan.relation))
            }
            Task::Print(rows) => Ok(rows),
        }
    }

    fn one_column(name: &str, texts: impl IntoIterator<Item = String>) -> Self {
        let rows = texts.into_iter().map(|text| vec![Value::Text(text.into())]).collect();
        Self { used: UsedColumns::new(), task: Task::Print(Rows { columns: vec![name.to_owned()], rows }) }
    }
}
