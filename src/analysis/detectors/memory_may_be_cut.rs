//! The memory index is too long, and the release leaves no trace of cutting it.

use super::memory_cut::how_to_shorten;
use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::{Outcome, Source};

pub const DETECTOR: Detector = Detector {
    name: "memory-may-be-cut",
    weight: Weight::Warning,
    headline: "may have been cut",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.source == Source::Memory && case.text.outcome == Outcome::Unknown
}

fn advise(case: &Case) -> Advice {
    how_to_shorten(case).because("it is too long, and this release does not record the cut")
}
