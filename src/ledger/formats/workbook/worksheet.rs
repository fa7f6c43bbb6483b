//! The filled cells of one worksheet. The empty rows and columns between them take no room.

use crate::ledger::formats::grid::Line;
use crate::ledger::reading::{is_number_or_time, is_time};
use crate::ledger::sheet::{Cell, Limits, Record, Size};
use anyhow::{Result, ensure};
use calamine::Dimensions;
use foldhash::HashMap;
use std::collections::BTreeSet;

/// No spreadsheet program has a column past XFD.
const COLUMNS: u32 = 16_384;

pub trait Workbook {
    fn tabs(&self) -> Vec<calamine::Sheet>;

    /// Reads the first `most_rows` filled rows.
    fn worksheet(&mut self, name: &str, most_rows: usize) -> Result<Worksheet>;
}

/// Takes cells in the order of the file: row by row, each from the left.
#[derive(Default)]
pub struct Builder {
    /// The last row of each merged range, by the row and column of its first cell.
    merged: HashMap<(u32, u32), u32>,
    /// The cells that reach down from rows above: the last row, the column and the value of each.
    reaching_down: Vec<(u32, usize, Cell<'static>)>,
    row: u32,
    cells: Vec<(usize, Cell<'static>)>,
    size: Size,
    worksheet: Worksheet,
}

impl Builder {
    pub fn new(merged: &[Dimensions]) -> Self {
        Self { merged: merged.iter().map(|range| (range.start, range.end.0)).collect(), ..Self::default() }
    }

    /// Whether a cell in `row` would be past the first `most_rows` filled rows.
    pub fn is_full(&self, row: u32, most_rows: usize) -> bool {
        row != self.row && self.size.rows + 1 >= most_rows
    }

    pub fn add(&mut self, (row, column): (u32, u32), cell: Cell<'static>) -> Result<()> {
        ensure!(column < COLUMNS, "it has a cell past the last column, XFD");
        if row != self.row {
            self.end_row()?;
            self.row = row;
            self.reaching_down.retain(|(last, ..)| *last >= row);
            for (_, column, cell) in self.reaching_down.clone() {
                self.push(column, cell)?;
            }
        }
        // A name or a day over several rows holds for each of them, but a figure counts once.
        let is_figure = || is_number_or_time(cell.as_str()) && !(cell.as_str().len() >= 10 && is_time(cell.as_str()));
        if let Some(&last) = self.merged.get(&(row, column)).filter(|last| **last > row && !is_figure()) {
            self.reaching_down.push((last, column as usize, cell.clone()));
        }
        self.push(column as usize, cell)
    }

    pub fn finish(mut self) -> Result<Worksheet> {
        self.end_row()?;
        Ok(self.worksheet)
    }

    fn push(&mut self, column: usize, cell: Cell<'static>) -> Result<()> {
        self.worksheet.columns.insert(column);
        self.size.columns = self.worksheet.columns.len().max(self.cells.len());
        self.size.values = (self.size.rows + 1) * self.size.columns;
        self.size.text_bytes += cell.as_str().len();
        self.cells.push((column, cell));
        Limits::USUAL.check(self.size)
    }

    fn end_row(&mut self) -> Result<()> {
        if !self.cells.is_empty() {
            self.worksheet.rows.push(Record::new(u64::from(self.row) + 1, &std::mem::take(&mut self.cells)));
            self.size.rows += 1;
        }
        Limits::USUAL.check(self.size)
    }
}

#[derive(Default)]
pub struct Worksheet {
    rows: Vec<Record>,
    /// Those with a filled cell.
    columns: BTreeSet<usize>,
}

impl Worksheet {
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// Each filled row, with a cell for each filled column.
    pub fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        let places: HashMap<usize, usize> = self.columns.iter().copied().zip(0..).collect();
        self.rows.iter().map(move |row| {
            let mut cells = vec![Cell::from(""); places.len()];
            row.cells().for_each(|(column, cell)| cells[places[&column]] = cell);
            Line { number: row.line, text: "", cells }
        })
    }
}
