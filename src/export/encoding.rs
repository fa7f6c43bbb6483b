//! One table as one file.

use crate::model::column::Table;
use crate::system::files::open_regular;
use crate::tables::{csv, fill_from_rows, json_lines, read_parquet, write_parquet};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::path::Path;

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    #[default]
    Parquet,
    Csv,
    Jsonl,
}

impl Encoding {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Parquet => "parquet",
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
        }
    }

    pub fn file_name(self, table: &str) -> String {
        format!("{table}.{}", self.extension())
    }

    pub fn write(self, table: &dyn Table, file: &mut File) -> Result<()> {
        let names: Vec<&str> = table.columns().iter().map(|column| column.name).collect();
        let rows =
            (0..table.height()).map(|row| (0..names.len()).map(|column| table.get(row, column)).collect::<Vec<_>>());
        match self {
            Self::Parquet => write_parquet(table, file),
            Self::Csv => Ok(csv::write(file, &names, rows)?),
            Self::Jsonl => json_lines::write(file, &names, rows),
        }
    }

    /// With `only`, the other columns may be left empty.
    pub fn read(self, path: &Path, table: &mut dyn Table, only: Option<&str>) -> Result<()> {
        let file = open_regular(path)?;
        match self {
            Self::Parquet => read_parquet(file, table, only),
            Self::Csv => fill_from_rows(table, csv::read(file)?),
            Self::Jsonl => fill_from_rows(table, json_lines::read(file)?),
        }
    }
}
