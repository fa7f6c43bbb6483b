//! The lines of a corrected copy.

use super::encode::Output;
use super::line::{Line, by_column};
use crate::ledger::correction::Correction;
use crate::ledger::reading::{Book, Entry, Figures};
use crate::ledger::row::Row;
use crate::ledger::sheet::{Note, added};
use foldhash::HashMap;

/// For each column, the sum of what was booked and the sum of the changes to it.
type Sums = HashMap<usize, (f64, f64)>;

impl Correction {
    /// Every record and note of every file, with the received amounts in place of the booked ones.
    pub fn corrected_copy(&self) -> Output<'_> {
        let lines = move |(at, book)| {
            let before = |book: usize| self.rows.partition_point(|row| row.place.0 < book);
            let rows = self.rows[before(at)..before(at + 1)].iter().map(|row| (row.place.1, row));
            with_notes(book, corrected_records(book, rows.collect()))
        };
        Output::new(&self.books, b',', move || self.books.iter().enumerate().flat_map(lines))
    }
}

/// A line for each record, with the number of the line that it had. `rows` are by the index of their record.
fn corrected_records<'a>(book: &'a Book, rows: HashMap<usize, &'a Row>) -> impl Iterator<Item = (u64, Line<'a>)> {
    let (mut whole, mut section) = (Sums::default(), Sums::default());
    for (index, booking) in book.bookings() {
        add_to(&mut whole, &booking.figures, &rows[&index].changes);
    }
    book.sheet.records.iter().zip(&book.entries).enumerate().map(move |(index, (record, entry))| {
        let mut line = Line::of(book, record, |_| true);
        match entry {
            Entry::Booking(booking) => {
                let row = rows[&index];
                add_to(&mut section, &booking.figures, &row.changes);
                if !row.is_settled {
                    if booking.has_amount {
                        line.correct(book, &booking.figures, &row.changes);
                        line.add(added::UNIT, row.unit.map(|unit| unit.name()));
                    }
                    line.add_verdict(row);
                }
            }
            Entry::Total(figures) => {
                let changes = changes_to_total(figures, [&std::mem::take(&mut section), &whole]);
                if !changes.is_empty() {
                    line.correct(book, figures, &changes);
                }
            }
            _ => {}
        }
        (record.line, line)
    })
}

/// Puts each note in its place among the records' lines.
fn with_notes<'a>(book: &'a Book, records: impl Iterator<Item = (u64, Line<'a>)>) -> impl Iterator<Item = Line<'a>> {
    let mut notes: Vec<&Note> = book.sheet.notes.iter().collect();
    notes.sort_by_key(|note| note.line);
    let (mut notes, mut records) = (notes.into_iter().peekable(), records.peekable());
    std::iter::from_fn(move || {
        let next_record = records.peek().map_or(u64::MAX, |(number, _)| *number);
        notes.next_if(|note| note.line <= next_record).map(Line::of_note).or_else(|| Some(records.next()?.1))
    })
}

fn add_to(sums: &mut Sums, figures: &Figures, changes: &[(usize, f64)]) {
    by_column(figures).for_each(|(column, booked)| sums.entry(column).or_default().0 += booked);
    changes.iter().for_each(|(column, change)| sums.entry(*column).or_default().1 += change);
}

/// A total follows its rows, if it is the sum of those above it or of all.
fn changes_to_total(total: &Figures, candidates: [&Sums; 2]) -> Vec<(usize, f64)> {
    let change = |(column, stated): (usize, f64)| {
        let rounding = if column == total.column { total.amount.grain } else { 0.01 };
        let mut sums = candidates.iter().filter_map(|sums| sums.get(&column));
        sums.find(|(booked, _)| (booked - stated).abs() < rounding).map(|(_, change)| (column, *change))
    };
    by_column(total).filter_map(change).filter(|(_, change)| *change != 0.0).collect()
}
