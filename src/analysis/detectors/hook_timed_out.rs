//! A hook was cancelled. The client keeps none of its output, so what it had to say is not known.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "hook-timed-out",
    weight: Weight::Warning,
    headline: "timed out or was interrupted",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.cause == Some(Cause::TimedOut)
}

fn advise(case: &Case) -> Advice {
    Advice::edit(case, "Raise the hook's `timeout`, or move the slow work out of it.")
}
