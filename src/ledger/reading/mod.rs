//! Turns a sheet into a [`Book`], which says what each record is and what it books.
//!
//! `set_aside` leaves out what is about other things, such as the API's `requests`, and refuses a file that
//! has nothing else. `columns` chooses the columns for the time, the amount and the other roles, by their
//! names (`headings`) and by what their values could be (`cells`). `conventions` settles the file's decimal
//! mark and its order of day and month. `entries` then reads each record into the types of `booking`,
//! with `numbers` and `times` to parse single values, `hook_columns` for what a row says of its hooks, and
//! `hook_totals` for the client's telemetry. `typed` reads single columns for other commands. Nothing here
//! looks at a transcript.

mod booking;
mod cells;
mod columns;
mod conventions;
mod entries;
pub mod headings;
mod hook_columns;
mod hook_totals;
pub mod numbers;
mod requests;
mod set_aside;
mod times;
mod typed;

pub use booking::{Booking, Entry, Figures, Sum};
pub use cells::{is_number_or_time, is_time};
pub use columns::Columns;
pub use entries::says_total;
pub use requests::Requests;
pub use times::{DAY, Stamp};
pub use typed::{NumberColumn, TimeColumn};

use super::names::tidy;
use super::options::{Condition, Options, Role};
use super::sheet::{Record, Sheet, added};
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};

/// One file, read.
#[derive(Debug)]
pub struct Book {
    pub path: PathBuf,
    pub sheet: Sheet,
    pub columns: Columns,
    /// The columns that `--where` looks at.
    pub filtered_columns: Vec<usize>,
    /// What each of the sheet's records is.
    pub entries: Vec<Entry>,
    /// For telemetry, the error to give if no file has a booking.
    pub refusal: Option<anyhow::Error>,
}

impl Book {
    pub fn new(path: &Path, mut sheet: Sheet, options: &Options) -> Result<Self> {
        let mut kept = kept_by(&options.conditions, &sheet)?;
        let filtered_columns = options
            .conditions
            .iter()
            .filter_map(|condition| columns::find(&sheet, &condition.column, "--where").ok())
            .collect();
        let mapped_amounts = options.map.iter().filter(|given| given.role == Role::Amount);
        let mapped_amounts: Vec<usize> =
            mapped_amounts.filter_map(|given| columns::find(&sheet, &given.column, "--map").ok()).collect();
        let requests = Requests::of(&sheet.names(), &mapped_amounts, options);
        let refusal =
            set_aside::other_events_and_requests(path, &sheet, requests.as_ref(), &mapped_amounts, &mut kept, options)?;
        let records: Vec<&Record> =
            sheet.records.iter().zip(&kept).filter(|(_, kept)| **kept).map(|pair| pair.0).collect();
        if let Some(first) = records.first().filter(|_| records.iter().all(|record| record.fault.is_some())) {
            bail!("no row can be read; line {}: {}", first.line, first.fault.as_deref().unwrap_or_default());
        }
        // Among daily files, one may well be empty.
        let (columns, entries) = if records.is_empty() {
            (Columns::default(), sheet.records.iter().map(|_| Entry::Other).collect())
        } else {
            let columns = Columns::choose(&sheet, &records, requests.as_ref(), options)?;
            if columns.without_amount.is_some() {
                // Each booking's figures name a column, so a log without sizes gets an empty one.
                sheet.column(&[added::BOOKED.to_owned()])?;
            }
            let entries = entries::read(&sheet, &columns, &kept, options)?;
            (columns, entries)
        };
        Ok(Self { path: path.to_owned(), sheet, columns, filtered_columns, entries, refusal })
    }

    /// Each booking with the index of its record.
    pub fn bookings(&self) -> impl Iterator<Item = (usize, &Booking)> {
        self.entries.iter().enumerate().filter_map(|(at, entry)| match entry {
            Entry::Booking(booking) => Some((at, &**booking)),
            _ => None,
        })
    }
}

/// Whether `--where` keeps each record. Several values for one column are alternatives.
pub fn kept_by(conditions: &[Condition], sheet: &Sheet) -> Result<Vec<bool>> {
    if sheet.records.is_empty() {
        return Ok(Vec::new());
    }
    let located =
        conditions.iter().map(|condition| Ok((columns::find(sheet, &condition.column, "--where")?, condition)));
    let located: Vec<(usize, &Condition)> = located.collect::<Result<_>>()?;
    let keeps = |record: &Record| {
        let equals = |column: usize, condition: &Condition| {
            let cell = record.get(column).map(|cell| tidy(cell.as_str())).unwrap_or_default();
            cell.to_lowercase() == tidy(&condition.value).to_lowercase()
        };
        located.iter().all(|&(column, condition)| match condition.is_negated {
            true => !equals(column, condition),
            false => located.iter().any(|&(at, other)| at == column && !other.is_negated && equals(column, other)),
        })
    };
    let is_ours = |record: &Record| record.fault.is_some() || entries::adjusted_row(record).is_some();
    Ok(sheet.records.iter().map(|record| is_ours(record) || keeps(record)).collect())
}
