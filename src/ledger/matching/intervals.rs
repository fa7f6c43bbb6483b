//! Intervals of times or amounts, and an index that finds the ones that overlap a query.

use std::collections::BTreeMap;

/// Both ends are included. Times are milliseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub start: i64,
    pub end: i64,
}

impl Interval {
    pub const UNBOUNDED: Self = Self { start: i64::MIN / 4, end: i64::MAX / 4 };

    pub fn from_point(value: i64) -> Self {
        Self { start: value, end: value }
    }

    pub fn add_margin(self, margin: i64) -> Self {
        Self { start: self.start - margin, end: self.end + margin }
    }

    pub fn merge_with(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn overlaps_with(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

/// Entries are grouped by length, rounded up to a power of two, so that a long interval slows no search for short ones.
#[derive(Default)]
pub struct IntervalIndex(BTreeMap<i64, Vec<(Interval, usize)>>);

impl IntervalIndex {
    pub fn new(mut entries: Vec<(Interval, usize)>) -> Self {
        entries.sort_by_key(|(interval, _)| interval.start);
        let mut index = Self::default();
        for (interval, value) in entries {
            let max_length = interval.end.abs_diff(interval.start).next_power_of_two() as i64;
            index.0.entry(max_length).or_default().push((interval, value));
        }
        index
    }

    pub fn find_overlapping(&self, query: Interval) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(move |(max_length, entries)| {
            let first = entries.partition_point(|(interval, _)| interval.start < query.start - max_length);
            let nearby = entries[first..].iter().take_while(move |(interval, _)| interval.start <= query.end);
            nearby.filter(move |(interval, _)| interval.end >= query.start).map(|(_, value)| *value)
        })
    }
}
