//! What a cell could be, before its file's conventions are known.

use super::numbers::Readings;
use super::times::{self, Stamp};
use crate::ledger::options::DateOrder;

/// The time under either order of day and month.
pub fn any_time(text: &str) -> Option<Stamp> {
    times::parse(text, DateOrder::Dmy).or_else(|| times::parse(text, DateOrder::Mdy))
}

pub fn is_time(text: &str) -> bool {
    any_time(text).is_some()
}

pub fn is_number_or_time(text: &str) -> bool {
    Readings::of(text).is_some() || is_time(text)
}
