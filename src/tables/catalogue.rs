//! The named queries and every table's columns, for `query --list`.

use super::queries::QUERIES;
use crate::model::Tables;
use crate::model::column::Column;
use serde::Serialize;

#[derive(Serialize)]
pub struct Catalogue {
    pub queries: Vec<QueryRow>,
    pub columns: Vec<ColumnRow>,
}

#[derive(Serialize)]
pub struct QueryRow {
    pub name: &'static str,
    pub purpose: &'static str,
    pub sql: &'static str,
}

#[derive(Serialize)]
pub struct ColumnRow {
    pub table: &'static str,
    pub column: &'static str,
    pub r#type: String,
    pub meaning: &'static str,
}

impl Catalogue {
    pub fn built_in() -> Self {
        let queries =
            QUERIES.iter().map(|query| QueryRow { name: query.name, purpose: query.purpose(), sql: query.sql });
        let mut columns = Vec::new();
        for table in Tables::default().all() {
            let row = |column: &Column| ColumnRow {
                table: table.name(),
                column: column.name,
                r#type: format!("{:?}", column.kind).to_lowercase(),
                meaning: column.meaning,
            };
            columns.extend(table.columns().iter().map(row));
        }
        Self { queries: queries.collect(), columns }
    }
}
