//! A hook's text was lost in a way that no other detector knows. It stands after them, so that no loss goes untold.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Source;

pub const DETECTOR: Detector = Detector {
    name: "hook-not-sent",
    weight: Weight::Loss,
    headline: "vanished with no notice",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.source == Source::Hook && case.text.is_loss
}

fn advise(case: &Case) -> Advice {
    Advice::new(case, "Run `shortfall probe` to see what this release sends.")
}
