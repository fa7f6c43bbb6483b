//! Refuses a file that nothing ties to hooks. Some text is roughly the size of any amount, so that alone is no evidence.

use super::candidates::Window;
use super::index::TargetIndex;
use super::intervals::Interval;
use super::labels::Similarity;
use super::pairs::Pairs;
use super::rows::{LedgerRow, Scope};
use super::sizes::SizeTest;
use super::targets::{MAX_HOOK_DURATION, group_by_key};
use crate::ledger::reading::{Book, DAY};
use crate::text::words::counted;
use anyhow::{Result, ensure};

/// A file with fewer rows, such as one day's, is also accepted with the other files that have its columns.
const MIN_STANDALONE_ROWS: usize = 20;
/// So many rows with two kinds of evidence are enough, whatever the other rows are.
const MIN_CERTAIN_ROWS: usize = 3;
/// How far a tokenizer's rate for one text is from its median rate, as a factor.
const MAX_RATE_DEVIATION: f64 = 1.15;

#[derive(Clone, Copy)]
struct RowEvidence {
    file_index: usize,
    /// How many of the row's label, time and exact size match a hook's text.
    match_count: usize,
    /// The amount for each unit of its text.
    rate: Option<f64>,
}

pub fn ensure_files_book_hooks(books: &[Book], rows: &[LedgerRow], pairs: &Pairs, index: &TargetIndex) -> Result<()> {
    let evidence = (0..rows.len()).filter_map(|row| collect_evidence(row, rows, pairs, index));
    let files = group_by_key(evidence, |row| row.file_index);
    for same_columns in group_by_key(files, |file| books[file[0].file_index].sheet.names()) {
        let is_tied_together = is_tied_to_hooks(&same_columns.concat());
        for file in same_columns {
            let book = &books[file[0].file_index];
            let is_corrected_copy = book.bookings().any(|(_, booking)| booking.earlier_status.is_some());
            ensure!(
                is_corrected_copy || is_tied_to_hooks(&file) || (file.len() < MIN_STANDALONE_ROWS && is_tied_together),
                "{}: nothing ties it to hooks: of {} with a transcript, {} match a hook's name, or a text's time or \
                 exact size, and the amounts are not proportional to the texts' sizes. If it does book hooks' texts, \
                 name its columns with --map and --unit, or exclude other rows with --where",
                book.path.display(),
                counted(file.len(), "row"),
                file.iter().filter(|row| row.match_count > 0).count()
            );
        }
    }
    Ok(())
}

/// `None` for a row that books nothing, or that has no text to be compared with.
fn collect_evidence(row_index: usize, rows: &[LedgerRow], pairs: &Pairs, index: &TargetIndex) -> Option<RowEvidence> {
    let row = &rows[row_index];
    let criteria = &row.criteria;
    if criteria.has_amount && row.booking.original <= 0.0 {
        return None;
    }
    let is_known_name = criteria.label.is_some_and(|label| index.labels.is_known_name(label));
    let Some(pair) = pairs.get_pair(row_index) else {
        let interval = match criteria.times[0] {
            Some(time) if !criteria.has_session() => time.add_margin(MAX_HOOK_DURATION),
            _ => Interval::UNBOUNDED,
        };
        index.find_in_scope(criteria.scope, interval).next()?;
        return Some(RowEvidence { file_index: row.file_index, match_count: usize::from(is_known_name), rate: None });
    };
    let target = &index.targets[pair.target];
    let mut matches_label = is_known_name || index.get_similarity(criteria, target) <= Similarity::Event;
    let mut has_clock_time = criteria.has_exact_time();
    if !criteria.has_amount {
        has_clock_time = criteria.get_resolution() < DAY;
        // A log of sessions may use any name for their only hook.
        if let Scope::Sessions { start, .. } = criteria.scope {
            let has_one_hook = index.first_texts_by_session.get(&start).is_some_and(|texts| texts.len() == 1);
            matches_label |= has_one_hook && !has_clock_time;
        }
    }
    let matches_time =
        has_clock_time && pair.pass.window <= Window::SameTime && target.interval.start == target.interval.end;
    let matches_size = pair.pass.size_test == SizeTest::Exact;
    let match_count = [matches_label, matches_time, matches_size].into_iter().filter(|is_match| *is_match).count();
    let rate = match pair.pass.size_test {
        SizeTest::Exact | SizeTest::Approximate => target.sizes.map(|sizes| pair.amount / sizes.units),
        SizeTest::Received => target.sizes.and_then(|sizes| sizes.received_units).map(|units| pair.amount / units),
        _ => None,
    };
    Some(RowEvidence { file_index: row.file_index, match_count, rate })
}

fn is_tied_to_hooks(rows: &[RowEvidence]) -> bool {
    let count_rows = |min_matches: usize| rows.iter().filter(|row| row.match_count >= min_matches).count();
    let mut rates: Vec<f64> = rows.iter().filter_map(|row| row.rate).collect();
    rates.sort_by(f64::total_cmp);
    let median = rates.get(rates.len() / 2).copied().unwrap_or(0.0);
    let usual_rates = median / MAX_RATE_DEVIATION..=median * MAX_RATE_DEVIATION;
    let proportional_count = rates.iter().filter(|rate| usual_rates.contains(rate)).count();
    count_rows(2) >= MIN_CERTAIN_ROWS || count_rows(1) * 2 >= rows.len() || proportional_count * 4 >= rows.len() * 3
}
