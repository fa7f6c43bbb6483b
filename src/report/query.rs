//! A query's answer, and the catalogue of queries and columns.

use super::document::{Document, Grid};
use crate::model::column::Value;
use crate::tables::Rows;
use crate::tables::catalogue::Catalogue;
use serde::{Serialize, Serializer};

pub fn grid(answer: &Rows) -> Grid {
    let holds_figures = |at: usize| answer.rows.iter().any(|row| matches!(row[at], Value::Int(_) | Value::Float(_)));
    Grid {
        headers: answer.columns.clone(),
        is_figure: (0..answer.columns.len()).map(holds_figures).collect(),
        rows: answer.rows.iter().map(|row| row.iter().map(|value| value.to_text().into_owned()).collect()).collect(),
    }
}

/// Each row as a JSON object.
pub fn objects(answer: &Rows) -> Vec<impl Serialize> {
    answer.rows.iter().map(|values| Object { names: &answer.columns, values }).collect()
}

struct Object<'a> {
    names: &'a [String],
    values: &'a [Value<'static>],
}

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.names.iter().zip(self.values))
    }
}

pub fn catalogue(catalogue: &Catalogue) -> Document {
    let mut document = Document::default();
    document.heading("Queries");
    document.list(catalogue.queries.iter().map(|query| format!("{}: {}", query.name, query.purpose)));
    for rows in catalogue.columns.chunk_by(|a, b| a.table == b.table) {
        document.heading(format!("Table {}", rows[0].table));
        document.list(rows.iter().map(|row| format!("{} ({}): {}", row.column, row.r#type, row.meaning)));
    }
    document
}
