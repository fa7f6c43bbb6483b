//! One line of a file to write, made from a record or a note.

use crate::ledger::reading::{Book, Figures};
use crate::ledger::row::{Row, json_number};
use crate::ledger::sheet::{Cell, Format, Note, Record, added};
use serde_json::Value;
use std::borrow::Cow;

/// A line to write: values under the paths of their columns.
pub struct Line<'a> {
    pub cells: Vec<(Cow<'a, [String]>, Cell<'a>)>,
    /// It is a line of JSON Lines that could not be read, which the same format gets back as it was.
    pub is_verbatim: bool,
    pub is_note: bool,
}

impl<'a> Line<'a> {
    pub fn of(book: &'a Book, record: &'a Record, keeps: impl Fn(usize) -> bool) -> Self {
        let cells = record.cells().filter(|(column, _)| keeps(*column));
        Self {
            cells: cells.map(|(column, cell)| (Cow::from(&book.sheet.columns[column].path), cell)).collect(),
            is_verbatim: record.fault.is_some() && book.sheet.format == Format::JsonLines,
            is_note: false,
        }
    }

    pub fn of_note(note: &'a Note) -> Self {
        let cells = vec![(vec![added::NOTE.to_owned()].into(), note.text.as_str().into())];
        Self { cells, is_verbatim: false, is_note: true }
    }

    pub fn set(&mut self, path: &[String], value: Value) {
        match self.cells.iter_mut().find(|(own, _)| **own == *path) {
            Some(cell) => cell.1 = value.into(),
            None => self.cells.push((path.to_vec().into(), value.into())),
        }
    }

    pub fn add(&mut self, name: &str, value: impl Into<Value>) {
        self.set(&[name.to_owned()], value.into());
    }

    pub fn add_verdict(&mut self, row: &Row) {
        self.add(added::STATUS, row.status.name());
        self.add(added::DELIVERY, row.delivery_id.map(|id| id.to_string()));
        self.add(added::EVIDENCE, row.evidence.as_str());
    }

    /// Writes the figures as plain numbers with `changes` added, and keeps what they were.
    pub fn correct(&mut self, book: &Book, figures: &Figures, changes: &[(usize, f64)]) {
        for (column, booked) in by_column(figures) {
            let change = changes.iter().find(|(at, _)| *at == column).map_or(0.0, |(_, change)| *change);
            let own = &book.sheet.columns[column];
            self.set(&own.path, json_number(booked + change));
            let kept = if column == figures.column { added::BOOKED.to_owned() } else { added::booked(&own.name) };
            let is_kept = |(path, cell): &(Cow<[String]>, Cell)| path[0] == kept && !cell.as_str().is_empty();
            if !self.cells.iter().any(is_kept) {
                self.add(&kept, json_number(booked));
            }
        }
    }
}

pub fn by_column(figures: &Figures) -> impl Iterator<Item = (usize, f64)> {
    [(figures.column, figures.amount.value)].into_iter().chain(figures.costs.iter().copied())
}
