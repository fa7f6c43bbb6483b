//! The lines of compensating entries.

use super::encode::Output;
use super::line::Line;
use crate::ledger::correction::Correction;
use crate::ledger::fingerprint::Fingerprints;
use crate::ledger::options::Role;
use crate::ledger::reading::{Book, Entry};
use crate::ledger::row::{Row, json_number};
use crate::ledger::sheet::{Format, added};

impl Correction {
    /// For each row that changes, an entry of the difference with the same time, session, project and label.
    pub fn adjustments(&self) -> Output<'_> {
        let is_semicolons = self.books.iter().all(|book| book.sheet.format == Format::Delimited(b';'));
        Output::new(&self.books, if is_semicolons { b';' } else { b',' }, move || {
            let mut fingerprints = Fingerprints::default();
            self.rows.iter().filter_map(move |row| {
                let book = &self.books[row.place.0];
                let Entry::Booking(booking) = &book.entries[row.place.1] else { return None };
                let fingerprint = fingerprints.of_next(booking);
                (!row.changes.is_empty()).then(|| entry(book, row, &fingerprint))
            })
        })
    }
}

fn entry<'a>(book: &'a Book, row: &Row, fingerprint: &str) -> Line<'a> {
    let roles = [Role::Time, Role::Session, Role::Project, Role::Label, Role::Unit];
    // Other figures would count twice, and a row's own id would no longer be its own.
    let keeps = |column: usize| {
        roles.iter().any(|role| book.columns.of(*role).contains(&column))
            || book.columns.clock == Some(column)
            || book.filtered_columns.contains(&column)
            || row.changes.iter().any(|(changed, _)| *changed == column)
    };
    let mut line = Line::of(book, &book.sheet.records[row.place.1], keeps);
    for &(column, change) in &row.changes {
        line.set(&book.sheet.columns[column].path, json_number(change));
    }
    line.add_verdict(row);
    line.add(added::ADJUSTS, format!("{}{fingerprint}", added::ADJUSTS_MARK));
    line
}
