//! Lines as JSON Lines, CSV or TSV.

use super::line::Line;
use super::within_limits::WithinLimits;
use crate::ledger::names::tidy;
use crate::ledger::reading::Book;
use crate::ledger::reading::numbers::Readings;
use crate::ledger::sheet::{Cell, added};
use crate::text::escape::spreadsheet;
use foldhash::{HashMap, HashSet};
use serde_json::{Map, Value};
use std::io::{self, Write};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    JsonLines,
    Csv,
    Tsv,
}

type Lines<'a> = Box<dyn Iterator<Item = Line<'a>> + 'a>;

/// A file's content, before its format is chosen. Its lines are made as they are needed, and never held.
pub struct Output<'a> {
    /// The ledgers' own columns in their order, then ours as they come.
    columns: Vec<String>,
    lines: Box<dyn Fn() -> Lines<'a> + 'a>,
    rows: usize,
    notes: usize,
    csv_separator: u8,
}

impl<'a> Output<'a> {
    pub(super) fn new<I>(books: &[Book], csv_separator: u8, lines: impl Fn() -> I + 'a) -> Self
    where
        I: Iterator<Item = Line<'a>> + 'a,
    {
        // A log without sizes has a column for them that no row fills.
        let is_real = |book: &Book, name: &str| book.columns.without_amount.is_none() || name != added::BOOKED;
        let names = books.iter().flat_map(|book| book.sheet.names().into_iter().filter(|name| is_real(book, name)));
        let (ours, theirs): (Vec<&str>, Vec<&str>) = names.partition(|name| name.starts_with(added::PREFIX));
        let (mut columns, mut seen) = (Vec::new(), HashSet::default());
        let mut add_column = |name: String| columns.extend(seen.insert(name.clone()).then_some(name));
        theirs.into_iter().chain(ours).for_each(|name| add_column(name.to_owned()));
        let (mut rows, mut notes) = (0, 0);
        for line in lines() {
            let ours = line.cells.iter().filter(|(path, _)| path[0].starts_with(added::PREFIX));
            ours.for_each(|(path, _)| add_column(path.join(".")));
            *(if line.is_note { &mut notes } else { &mut rows }) += 1;
        }
        Self { columns, lines: Box::new(move || Box::new(lines())), rows, notes, csv_separator }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Fails once the file is larger than one that can be read again.
    pub fn encode(&self, encoding: Encoding, out: impl Write) -> io::Result<()> {
        let out = WithinLimits::new(out, self.rows + self.notes, self.columns.len());
        match encoding {
            Encoding::JsonLines => self.encode_json_lines(out),
            Encoding::Csv => self.encode_delimited(self.csv_separator, out),
            Encoding::Tsv => self.encode_delimited(b'\t', out),
        }
    }

    fn encode_json_lines(&self, mut out: impl Write) -> io::Result<()> {
        (self.lines)().try_for_each(|line| match line.cells.first().filter(|_| line.is_verbatim) {
            Some((_, text)) => writeln!(out, "{}", text.as_str()),
            None => writeln!(out, "{}", serde_json::to_string(&nested(&line))?),
        })
    }

    fn encode_delimited(&self, separator: u8, out: impl Write) -> io::Result<()> {
        let indexes: HashMap<&str, usize> = self.columns.iter().map(String::as_str).zip(0..).collect();
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(out);
        writer.write_record(self.columns.iter().map(|name| spreadsheet(&tidy(name)).into_owned()))?;
        for line in (self.lines)() {
            let mut cells = vec![String::new(); self.columns.len()];
            for (path, cell) in &line.cells {
                cells[indexes[path.join(".").as_str()]] = delimited_text(cell);
            }
            if cells.iter().any(|cell| !cell.trim().is_empty()) {
                writer.write_record(&cells)?;
            }
        }
        writer.flush()
    }
}

fn delimited_text(cell: &Cell) -> String {
    let text = cell.as_str();
    // A fourth decimal keeps 1.234 from being read as over a thousand.
    let is_fraction = !cell.is_text() && text.contains('.');
    let has_two_readings = is_fraction && Readings::of(text).is_some_and(|cell| cell.whole_under().is_some());
    if has_two_readings { format!("{text}0") } else { spreadsheet(text).into_owned() }
}

/// Puts dotted columns back into their objects.
fn nested(line: &Line) -> Map<String, Value> {
    fn insert(object: &mut Map<String, Value>, path: &[String], cell: &Cell) {
        if let [first, rest @ ..] = path
            && !rest.is_empty()
            && let Value::Object(inner) = object.entry(first).or_insert_with(|| Map::new().into())
        {
            return insert(inner, rest, cell);
        }
        object.insert(path.join("."), cell.to_value());
    }
    let mut object = Map::new();
    line.cells.iter().for_each(|(path, cell)| insert(&mut object, path, cell));
    object
}
