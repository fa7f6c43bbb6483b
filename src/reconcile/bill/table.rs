//! A sheet's rows as a bill's readers need them: each value is read, or its fault is noted.

use super::statement::{Statement, Unreadable};
use crate::ledger::{NumberColumn, Options, Record, Sheet, Stamp, TimeColumn, kept_by};
use crate::reconcile::usage::Usage;
use anyhow::Result;

pub struct Table<'a> {
    pub sheet: &'a Sheet,
    pub options: &'a Options,
}

impl<'a> Table<'a> {
    /// The first of these columns that the sheet has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.sheet.find(name))
    }

    pub fn numbers(&self, names: &[&str]) -> Result<Option<NumberColumn>> {
        self.column(names).map(|column| NumberColumn::of(self.sheet, column, self.options)).transpose()
    }

    /// The rows that `--where` keeps. A line that could not be split into cells is noted in `statement`.
    pub fn rows(&self, statement: &mut Statement) -> Result<Vec<Cursor<'a>>> {
        let mut rows = Vec::new();
        for (record, is_kept) in self.sheet.records.iter().zip(kept_by(&self.options.conditions, self.sheet)?) {
            let row = Cursor { sheet: self.sheet, record, faults: Vec::from_iter(record.fault.clone()) };
            if !row.faults.is_empty() {
                row.report_to(statement);
            } else if is_kept {
                rows.push(row);
            }
        }
        Ok(rows)
    }
}

/// One row, and what could not be read of it so far.
pub struct Cursor<'a> {
    sheet: &'a Sheet,
    pub record: &'a Record,
    faults: Vec<String>,
}

impl Cursor<'_> {
    /// The Console writes `--` for what does not apply.
    pub fn text(&self, column: Option<usize>) -> Option<String> {
        self.record.text(column?).filter(|text| text != "--")
    }

    pub fn texts(&self) -> Vec<Option<String>> {
        (0..self.sheet.columns.len()).map(|column| self.record.text(column)).collect()
    }

    pub fn time(&mut self, column: TimeColumn) -> Option<Stamp> {
        column.read(self.record).or_else(|| self.fault(column.column, "date"))
    }

    /// Dollars, and how far they may be rounded. An empty cell is a fault too.
    pub fn money(&mut self, column: NumberColumn) -> Option<(f64, f64)> {
        let is_foreign = self.text(Some(column.column)).is_some_and(|text| text.contains(['€', '£']));
        let amount = column.read(self.record).filter(|it| !is_foreign && it.value.abs() < Usage::LARGEST_COUNT);
        // A spreadsheet drops the zeros of `2.00`, and no bill is coarser than cents.
        let amount = amount.map(|amount| (amount.value, amount.grain.min(0.01) / 2.0));
        amount.or_else(|| self.fault(column.column, "amount of dollars"))
    }

    /// A missing column or an empty cell counts 0.
    pub fn count(&mut self, column: Option<NumberColumn>) -> Option<i64> {
        let Some(column) = column.filter(|column| self.text(Some(column.column)).is_some()) else { return Some(0) };
        let count = column.read(self.record).map(|count| count.value);
        let count = count.filter(|count| (0.0..Usage::LARGEST_COUNT).contains(count) && count.fract() == 0.0);
        count.map(|count| count as i64).or_else(|| self.fault(column.column, "count"))
    }

    fn fault<T>(&mut self, column: usize, expected: &str) -> Option<T> {
        let (name, text) = (&self.sheet.columns[column].name, self.record.text(column).unwrap_or_default());
        self.faults.push(format!("{text:?} in {name:?} is no {expected}"));
        None
    }

    pub fn report_to(self, statement: &mut Statement) {
        if !self.faults.is_empty() {
            let place = format!("line {}", self.record.line);
            statement.unreadable.push(Unreadable { place, reason: self.faults.join("; ") });
        }
    }
}

/// The columns that count a row's tokens.
pub struct TokenColumns {
    pub input: Option<NumberColumn>,
    /// All cache writes, or those for five minutes.
    pub cache_write: Option<NumberColumn>,
    pub cache_read: Option<NumberColumn>,
    pub output: Option<NumberColumn>,
}

impl TokenColumns {
    pub fn are_all_found(&self) -> bool {
        [self.input, self.cache_write, self.cache_read, self.output].iter().all(Option::is_some)
    }

    pub fn read(&self, row: &mut Cursor) -> Option<Usage> {
        let [input, cache_write, cache_read, output] =
            [self.input, self.cache_write, self.cache_read, self.output].map(|column| row.count(column));
        Some(Usage { input: input?, cache_write: cache_write?, cache_read: cache_read?, output: output? })
    }
}
