//! Corrects a ledger of what hooks sent by what the model received.
//!
//! A ledger is a user's own log, and a booking is a row of it that gives an amount for a text.
//! `formats` reads a file into a `sheet` of named columns, `reading` finds the bookings in it, and
//! `matching` pairs them with deliveries. `correction` holds the result: a `row` with a `status` for
//! each booking, and the `choices` made in reading each file. `summary` adds the rows up, and `write`
//! makes the corrected copy or the compensating entries, which `fingerprint` ties to their rows.
//! `options`, `unit`, `names` and `telemetry` serve all the steps, `bill` refuses a file that books
//! requests, and `warnings` says what a user should check in the files. Start at [`correct`].

mod bill;
mod choices;
mod correction;
mod fingerprint;
mod formats;
mod matching;
mod names;
pub mod options;
mod reading;
mod row;
mod sheet;
mod status;
pub mod summary;
pub mod telemetry;
mod unit;
mod warnings;
pub mod write;

pub use bill::IsABill;
pub use choices::Choices;
pub use correction::{Correction, Unbooked};
pub use formats::{SeveralLists, open_sheets};
pub use options::Options;
pub use reading::{DAY, NumberColumn, Stamp, TimeColumn, kept_by, says_total};
pub use row::Row;
pub use sheet::{Format, Record, Sheet};
pub use status::Status;
pub use unit::Unit;

use crate::model::Tables;
use crate::text::words::some_of;
use anyhow::{Context, Error, Result, bail};
use reading::{Book, Entry, Requests};
use std::path::{Path, PathBuf};

/// Reads `files` as one ledger and judges each row. A bill among them fails with [`IsABill`].
pub fn correct(files: &[PathBuf], options: &Options, tables: &Tables) -> Result<Correction> {
    let books = files.iter().zip(open_sheets(files, options)).map(|(path, sheet)| {
        let sheet = sheet.map_err(|error| bill_or(error, path, options))?;
        Book::new(path, sheet, options).with_context(|| path.display().to_string())
    });
    let mut books: Vec<Book> = books.collect::<Result<_>>()?;
    ensure_bookings(&mut books, options)?;
    Correction::of(books, options, tables)
}

/// Reads a ledger from memory through to its bookings. `name` stands for its file.
#[cfg(any(test, fuzzing))]
pub fn parse_bytes(bytes: &[u8], name: &Path, options: &Options) -> Result<Book> {
    Book::new(name, formats::read_bytes(bytes.to_vec(), name, options, sheet::Limits::USUAL)?, options)
}

/// It is no use to ask which list of a bill is the ledger.
fn bill_or(error: Error, path: &Path, options: &Options) -> Error {
    let Some(lists) = error.downcast_ref::<SeveralLists>() else { return error };
    let names: Vec<&str> = lists.columns.iter().map(String::as_str).collect();
    match Requests::of(&names, &[], options).filter(|requests| requests.text_sizes.is_empty()) {
        Some(requests) => Error::from(IsABill::new(path, requests.sign)).context(path.display().to_string()),
        None => error,
    }
}

fn ensure_bookings(books: &mut [Book], options: &Options) -> Result<()> {
    if books.iter().any(|book| book.bookings().next().is_some()) {
        return Ok(());
    }
    for book in books.iter_mut() {
        for (record, entry) in book.sheet.records.iter().zip(&book.entries) {
            if let (Entry::Unreadable(reason), None) = (entry, &book.refusal) {
                bail!("{}: no row can be read; line {}: {reason}", book.path.display(), record.line);
            }
        }
        if let Some(refusal) = book.refusal.take().filter(|_| options.conditions.is_empty()) {
            return Err(refusal.context(book.path.display().to_string()));
        }
    }
    let names: Vec<String> = books.iter().map(|book| book.path.display().to_string()).collect();
    let kept = if options.conditions.is_empty() { "" } else { " that --where keeps" };
    bail!("{}: found no row with an amount{kept}", some_of(&names, 3))
}
