//! Writes a correction as a corrected copy of the ledger, or as compensating entries to append to it.
//!
//! `copy` and `adjustments` choose the lines of each, and `line` builds one from a record. `encode` turns
//! an [`Output`] of lines into JSON Lines, CSV or TSV, `within_limits` sees that it can be read again,
//! and `destination` checks the path and writes the file. The ledger itself is never changed.

mod adjustments;
mod copy;
mod destination;
mod encode;
mod line;
mod within_limits;

pub use destination::Destination;
#[cfg(any(test, fuzzing))]
pub use encode::Encoding;
