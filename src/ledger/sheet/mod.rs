//! What every format is read into: named columns, and records that keep their values and lines.
//!
//! `record` stores one record's cells, `limits` says how much a sheet may hold, and `added` names the
//! columns that `shortfall` writes.

pub mod added;
mod limits;
mod record;

pub use limits::{Limits, Size};
pub use record::{Cell, Record};

use super::names::key;
use anyhow::Result;
use foldhash::HashMap;

#[derive(Clone, Debug)]
pub struct Column {
    /// Dotted, for a value inside a JSON object.
    pub name: String,
    /// The keys that lead to it.
    pub path: Vec<String>,
}

/// A title, a comment or a line of prose: no row, but a copy keeps it.
#[derive(Debug)]
pub struct Note {
    pub line: u64,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    JsonLines,
    Json,
    /// OpenTelemetry's logs.
    Otlp,
    Delimited(u8),
    Markdown,
    Sqlite,
    Xlsx,
    Ods,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::JsonLines => "jsonl",
            Self::Otlp => "otlp",
            Self::Json => "json",
            Self::Delimited(b'\t') => "tsv",
            Self::Delimited(_) => "csv",
            Self::Markdown => "markdown",
            Self::Sqlite => "sqlite",
            Self::Xlsx => "xlsx",
            Self::Ods => "ods",
        }
    }
}

#[derive(Debug)]
pub struct Sheet {
    pub format: Format,
    /// Its name, in a format that can hold several.
    pub table: Option<String>,
    pub columns: Vec<Column>,
    pub records: Vec<Record>,
    pub notes: Vec<Note>,
    /// How many log records were left out, since they had been read before.
    pub repeats: usize,
    /// Where a corrected copy keeps them.
    note_column: Option<usize>,
    by_path: HashMap<Vec<String>, usize>,
    limits: Limits,
    size: Size,
}

impl Sheet {
    pub fn new(format: Format, limits: Limits) -> Self {
        let (table, columns, records, notes, by_path) = Default::default();
        Self {
            format,
            table,
            columns,
            records,
            notes,
            repeats: 0,
            note_column: None,
            by_path,
            limits,
            size: Size::default(),
        }
    }

    /// The index of the column at `path`, which is added if it is new.
    pub fn column(&mut self, path: &[String]) -> Result<usize> {
        if let Some(&index) = self.by_path.get(path) {
            return Ok(index);
        }
        self.size.columns += 1;
        self.size.text_bytes += path.iter().map(String::len).sum::<usize>();
        self.limits.check(self.size)?;
        if path == [added::NOTE] {
            self.note_column = Some(self.columns.len());
        }
        self.by_path.insert(path.to_vec(), self.columns.len());
        self.columns.push(Column { name: path.join("."), path: path.to_vec() });
        Ok(self.columns.len() - 1)
    }

    /// Adds a column of a header, where names may be missing or repeated.
    pub fn add_column(&mut self, name: &str) -> Result<usize> {
        let number = self.columns.len() + 1;
        let mut path = [if name.is_empty() { format!("column {number}") } else { name.to_owned() }];
        while self.by_path.contains_key(path.as_slice()) {
            path[0] += &format!(" {number}");
        }
        self.column(&path)
    }

    /// Finds a column as a user names it: in any spelling, or by its number.
    pub fn find(&self, name: &str) -> Option<usize> {
        let wanted = key(name);
        self.exactly(name)
            .or_else(|| self.columns.iter().position(|column| !wanted.is_empty() && key(&column.name) == wanted))
            .or_else(|| name.parse::<usize>().ok()?.checked_sub(1).filter(|index| *index < self.columns.len()))
    }

    /// Finds a column in any spelling, and behind any prefix that a telemetry backend gave it.
    pub fn find_attribute(&self, name: &str) -> Option<usize> {
        let wanted = key(name);
        let leaf = |column: &Column| key(column.name.rsplit('.').next().unwrap_or_default());
        self.columns.iter().position(|column| key(&column.name) == wanted || leaf(column) == wanted)
    }

    pub fn exactly(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    pub fn names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    pub fn push(&mut self, line: u64, cells: &[(usize, Cell)]) -> Result<()> {
        let mut filled = cells.iter().filter(|(_, cell)| !cell.as_str().is_empty());
        if let (Some((column, cell)), None) = (filled.next(), filled.next())
            && Some(*column) == self.note_column
        {
            return self.push_note(line, cell.as_str());
        }
        self.count_row(cells.len(), cells.iter().map(|(_, cell)| cell.as_str().len()).sum())?;
        self.records.push(Record::new(line, cells));
        Ok(())
    }

    /// Keeps a line that could not be split into cells.
    pub fn push_unread(&mut self, line: u64, text: &str, fault: String) -> Result<()> {
        let column = self.column(&[added::UNREAD.to_owned()])?;
        self.push(line, &[(column, text.into())])?;
        if let Some(record) = self.records.last_mut() {
            record.fault = Some(fault);
        }
        Ok(())
    }

    pub fn push_note(&mut self, line: u64, text: &str) -> Result<()> {
        self.count_row(0, text.len())?;
        self.notes.push(Note { line, text: text.trim().to_owned() });
        Ok(())
    }

    fn count_row(&mut self, values: usize, text_bytes: usize) -> Result<()> {
        self.size.rows += 1;
        self.size.values += values;
        self.size.text_bytes += text_bytes;
        self.limits.check(self.size)
    }
}
