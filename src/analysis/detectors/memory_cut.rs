//! A memory index lost its last lines.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Source;
use crate::text::words::grouped_or_unknown;

pub const DETECTOR: Detector = Detector {
    name: "memory-cut",
    weight: Weight::Loss,
    headline: "lost its last lines",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.source == Source::Memory && case.text.is_loss
}

fn advise(case: &Case) -> Advice {
    how_to_shorten(case)
}

pub fn how_to_shorten(case: &Case) -> Advice {
    let [lines, units] = [case.installed.memory_lines, case.installed.memory_size].map(grouped_or_unknown);
    Advice::new(case, format!("Keep MEMORY.md within {lines} lines and {units} units, and move detail to topic files."))
}
