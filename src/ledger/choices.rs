//! What was chosen in reading a file, for the user to check.

use super::matching::Clock;
use super::options::Role;
use super::reading::{Book, Entry};
use super::row::Row;
use super::unit::Unit;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Serialize)]
pub struct Choices {
    pub file: String,
    pub format: &'static str,
    pub table: Option<String>,
    /// For each role, the columns that some row took it from.
    pub columns: BTreeMap<Role, Vec<String>>,
    pub units: BTreeSet<Unit>,
    /// For times that name no zone.
    pub timezone: Option<String>,
    /// `given`, `fitted`, `assumed`, or `ignored` where the times were not used.
    pub timezone_basis: Option<&'static str>,
    pub rows: usize,
    /// Rows of other kinds, totals, compensating entries and rows that `--where` left out.
    pub other_rows: usize,
}

impl Choices {
    pub(super) fn of(book: &Book, rows: &[Row], clock: Clock) -> Self {
        let used = |role: Role| {
            let columns = book.columns.of(role);
            let first_filled = book.bookings().filter_map(|(at, _)| Some(book.sheet.records[at].first(columns)?.0));
            let mut used: BTreeSet<usize> =
                if role == Role::Cost { columns.iter().copied().collect() } else { first_filled.collect() };
            used.extend(book.columns.clock.filter(|_| role == Role::Time));
            (role, used.into_iter().map(|column| book.sheet.columns[column].name.clone()).collect::<Vec<_>>())
        };
        let (zone, timezone_basis) = match clock {
            Clock::Stated => (None, None),
            Clock::Given(zone) => (Some(zone), Some("given")),
            Clock::Fitted(zone) => (Some(zone), Some("fitted")),
            Clock::Assumed(zone) => (Some(zone), Some("assumed")),
            Clock::Ignored => (None, Some("ignored")),
        };
        Self {
            file: book.path.display().to_string(),
            format: book.sheet.format.name(),
            table: book.sheet.table.clone(),
            columns: Role::ALL.into_iter().map(used).filter(|(_, names)| !names.is_empty()).collect(),
            units: rows.iter().filter_map(|row| row.unit).collect(),
            timezone: zone.map(|zone| zone.to_string()),
            timezone_basis,
            rows: rows.len(),
            other_rows: book.entries.iter().filter(|entry| !matches!(entry, Entry::Caption)).count() - rows.len(),
        }
    }
}
