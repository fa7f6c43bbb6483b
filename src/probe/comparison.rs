//! The measured limits beside the built-in ones.

use super::experiments::Readings;
use super::gauge::Reading;
use super::sample::Unit;
use super::search::Bound;
use crate::client::limits::Limits;
use crate::client::release::Release;
use crate::text::words::grouped;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Same,
    Differs,
    /// The search gave no answer.
    Unknown,
}

#[derive(Debug, Serialize)]
pub struct Limit {
    pub name: &'static str,
    /// `None` if no limit was found.
    pub value: Option<u64>,
    pub unit: Option<Unit>,
    pub expected: Option<u64>,
    pub expected_unit: Option<Unit>,
    pub status: Status,
    /// What becomes of a text above the limit, or why there is no value. For people to read.
    pub note: Option<String>,
}

impl Limit {
    fn new(name: &'static str, reading: Reading, expected: Option<u64>, expected_unit: Unit) -> Self {
        let (value, note) = match reading.bound {
            Bound::At(value) => (Some(value), reading.above.map(str::to_owned)),
            Bound::NoneUpTo(size) => (None, Some(format!("whole at {}", grouped(size)))),
            Bound::Unknown(reason) => (None, Some(reason.to_owned())),
        };
        let expected_unit = expected.map(|_| expected_unit);
        let status = match reading.bound {
            Bound::Unknown(_) => Status::Unknown,
            _ if (value, reading.unit) == (expected, expected_unit) => Status::Same,
            _ => Status::Differs,
        };
        Self { name, value, unit: reading.unit, expected, expected_unit, status, note }
    }
}

pub fn compare(found: Readings, release: Release) -> Vec<Limit> {
    let built_in = Limits::built_in(release);
    let description = |name, reading| Limit::new(name, reading, built_in.skill_description, Unit::Utf16);
    let listing_unit = if release < Release::LISTS_BY_COLUMNS { Unit::Utf16 } else { Unit::Chars };
    vec![
        Limit::new("hook_cap", found.hook_cap, built_in.hook_cap, Unit::Utf16),
        Limit::new("hook_cap_stdout", found.hook_cap_stdout, built_in.hook_cap, Unit::Utf16),
        Limit::new("hook_preview", found.hook_preview, built_in.hook_preview, Unit::Utf16),
        Limit::new("hook_notice_kb", found.hook_notice_kb, built_in.hook_cap.map(|_| 1024), Unit::Utf16),
        description("skill_description", found.skill_description),
        description("skill_dense", found.skill_dense),
        description("skill_long_name", found.skill_long_name),
        description("skill_when_to_use", found.skill_when_to_use),
        Limit::new("skill_listing", found.skill_listing, built_in.skill_listing, listing_unit),
        Limit::new("memory_lines", found.memory_lines, built_in.memory_lines, Unit::Lines),
        Limit::new("memory_size", found.memory_size, built_in.memory_size, Unit::Utf16),
        Limit::new("bash_output", found.bash_output, built_in.bash_output_bytes, Unit::Bytes),
    ]
}
