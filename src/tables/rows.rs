//! A table of any shape.

use crate::model::column::Value;

/// Named columns of any shape: a query's answer, or a stored table.
#[derive(Debug, Default)]
pub struct Rows {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value<'static>>>,
}
