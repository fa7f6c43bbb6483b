//! The client could not start a hook, so what it had to say is not known.

use super::starting::how_to_start;
use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "hook-could-not-start",
    weight: Weight::Warning,
    headline: "could not start",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.cause.is_some_and(Cause::is_failure_to_start)
}

fn advise(case: &Case) -> Advice {
    how_to_start(case)
}
