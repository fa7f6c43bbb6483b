//! Groups the rows that may together make up one text, such as a row for each recalled item.

use super::candidates::{Candidates, Grouping, Pass, SAME_TIME, Window, find_in_window, find_nearest};
use super::index::TargetIndex;
use super::pairs::Pairs;
use super::rows::{Criteria, LedgerRow};
use super::sizes::SizeTest;
use super::targets::group_by_key;
use foldhash::HashSet;

/// One row, or several that are matched as their sum.
pub struct RowGroup {
    pub rows: Vec<usize>,
    pub criteria: Criteria,
    pub amount: f64,
    /// The maximum error of `amount` from rounding.
    pub rounding: f64,
}

impl RowGroup {
    fn new(members: &[usize], rows: &[LedgerRow]) -> Self {
        let mut criteria = rows[members[0]].criteria;
        if members.iter().any(|&row| rows[row].criteria.label != criteria.label) {
            criteria.label = None;
        }
        Self {
            rows: members.to_vec(),
            criteria,
            amount: members.iter().map(|&row| rows[row].booking.original).sum(),
            rounding: members.iter().map(|&row| rows[row].booking.figures.amount.grain).sum(),
        }
    }
}

/// `open_rows` are sorted by time.
pub fn build_groups(
    open_rows: &[usize],
    pass: Pass,
    rows: &[LedgerRow],
    index: &TargetIndex,
    pairs: &Pairs,
) -> Vec<RowGroup> {
    if pass.grouping == Grouping::SingleRows {
        return open_rows.iter().map(|&row| RowGroup::new(&[row], rows)).collect();
    }
    let mut groups = Vec::new();
    for batch in find_batches(open_rows, pass, rows, index) {
        let group = RowGroup::new(&batch, rows);
        let candidates = Candidates::new(index, group.criteria, pass);
        if pass.grouping == Grouping::Runs {
            let free_count = candidates.targets.iter().filter(|&&text| pairs.is_free(&index.targets[text])).count();
            // Some run fits by chance, so runs are tried only if the rows outnumber the texts.
            if batch.len() > free_count {
                groups.extend(split_into_runs(&batch, rows, &candidates));
            }
        } else if pass.size_test == SizeTest::Exact || !may_book_several_texts(&group, rows, index, &candidates) {
            groups.push(group);
        }
    }
    groups
}

/// A batch is the rows of one scope that have the same coarse time, or exact times close to the same invocation.
fn find_batches(open_rows: &[usize], pass: Pass, rows: &[LedgerRow], index: &TargetIndex) -> Vec<Vec<usize>> {
    let get_batch_key = |&row: &usize| {
        let mut criteria = rows[row].criteria;
        // A label that names no hook may be the title of an item.
        if pass.grouping != Grouping::BatchesByLabel
            && !criteria.label.is_some_and(|label| index.labels.is_known_name(label))
        {
            criteria.label = None;
        }
        if criteria.has_exact_time() {
            criteria.times = [None; 2];
        }
        (criteria, &rows[row].booking.session)
    };
    let get_invocation = |&row: &usize| {
        let criteria = &rows[row].criteria;
        if !criteria.has_exact_time() || pass.window == Window::Session {
            return None;
        }
        let nearby = find_in_window(index, criteria, pass.window);
        find_nearest(index, criteria, nearby.into_iter()).map(|target| target.invocation)
    };
    let get_start = |row: usize| rows[row].criteria.times[0].map_or(0, |time| time.start);
    let is_eligible = |&row: &usize| rows[row].criteria.has_amount;
    let mut batches = Vec::new();
    for similar_rows in group_by_key(open_rows.iter().copied().filter(is_eligible), get_batch_key) {
        for close_rows in similar_rows.chunk_by(|&a, &b| get_start(b) - get_start(a) <= SAME_TIME) {
            if close_rows.len() > 1 {
                batches.extend(group_by_key(close_rows.iter().copied(), get_invocation));
            }
        }
    }
    batches.retain(|batch| batch.len() > 1);
    batches
}

/// An inexact sum is weak evidence. It is not used if its event occurred again, or if most rows fit separate texts.
fn may_book_several_texts(group: &RowGroup, rows: &[LedgerRow], index: &TargetIndex, candidates: &Candidates) -> bool {
    let Some(&text) = candidates.find_fitting(group.amount, group.rounding).first() else { return false };
    let text = &index.targets[text];
    let mut others = candidates.targets.iter().map(|&other| &index.targets[other]);
    if others.any(|other| other.invocation != text.invocation && other.event == text.event) {
        return true;
    }
    let mut bookings: Vec<_> = group.rows.iter().map(|&row| rows[row].booking).collect();
    // The largest row goes first, because the fewest texts can hold it.
    bookings.sort_by(|a, b| b.original.total_cmp(&a.original));
    let mut separate_texts = HashSet::default();
    for booking in bookings {
        let fitting = candidates.find_fitting(booking.original, booking.figures.amount.grain);
        let unused = fitting.into_iter().find(|text| !separate_texts.contains(text));
        separate_texts.extend(unused);
    }
    separate_texts.len() * 2 > group.rows.len()
}

/// Returns no runs unless every row is in one.
fn split_into_runs(batch: &[usize], rows: &[LedgerRow], candidates: &Candidates) -> Vec<RowGroup> {
    let mut runs = Vec::new();
    let mut start = 0;
    let mut amount = 0.0;
    for (position, &row) in batch.iter().enumerate() {
        amount += rows[row].booking.original;
        let rounding = rows[row].booking.figures.amount.grain * (position + 1 - start) as f64;
        if !candidates.find_fitting(amount, rounding).is_empty() {
            runs.push(RowGroup::new(&batch[start..=position], rows));
            start = position + 1;
            amount = 0.0;
        }
    }
    if start == batch.len() { runs } else { Vec::new() }
}
