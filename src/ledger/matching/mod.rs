//! Pairs a ledger's rows with deliveries: by ids and labels first, then by time, then by size.
//!
//! 1. `index` holds the `targets`, which are the texts and their sums, and resolves the ledger's `rows` through
//!    `sessions` and `labels`. `inference` supplies a missing time zone or unit.
//! 2. `pairing` runs the passes. In each, a row or one of the `batches` of rows takes the best of its `candidates`, which
//!    `sizes` and `intervals` look up. `pairs` holds the result, and `ambiguity` marks the pairs that were not forced.
//! 3. `refusal` rejects a file that nothing ties to hooks. `assessment` gives each row its `verdict`, and `unbooked`
//!    lists the remaining texts.

mod ambiguity;
mod assessment;
mod batches;
mod candidates;
mod index;
mod inference;
mod intervals;
mod labels;
mod pairing;
mod pairs;
mod refusal;
mod rows;
mod sessions;
mod sizes;
mod targets;
mod unbooked;
mod verdict;

pub use assessment::Assessment;
pub use inference::Clock;

use super::reading::Book;
use crate::model::{Delivery, Tables};
use crate::text::time::Zone;
use anyhow::Result;

pub struct Matched<'a> {
    /// One for each booking of each book, in order.
    pub assessments: Vec<Assessment<'a>>,
    /// One for each book.
    pub clocks: Vec<Clock>,
    /// Texts that hooks sent toward the model and no row books, each with whether it falls in the
    /// ledger's own period and projects.
    pub unbooked: Vec<(&'a Delivery, bool)>,
}

/// Fails for a file that nothing ties to hooks.
pub fn match_books<'a>(books: &'a [Book], tables: &'a Tables, timezone: Option<Zone>) -> Result<Matched<'a>> {
    let zones = timezone.map_or_else(|| vec![Zone::UTC, Zone::Local], |zone| vec![zone]);
    let (index, mut rows) = index::build_index(books, tables, &zones);
    let clocks = inference::infer_zones_and_units(books, &mut rows, &index, &zones)?;
    let pairs = pairing::pair_rows(&rows, &index);
    refusal::ensure_files_book_hooks(books, &rows, &pairs, &index)?;
    let assessments = (0..rows.len()).map(|row| assessment::assess_row(&rows[row], pairs.get_pair(row), &index));
    Ok(Matched { assessments: assessments.collect(), clocks, unbooked: unbooked::find_unbooked(&rows, &pairs, &index) })
}
