//! A hook printed its text, and then exited with an error.

use super::starting::how_to_start;
use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "hook-failed",
    weight: Weight::Loss,
    headline: "vanished with no notice",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.is_loss && case.text.cause.is_some_and(|cause| cause == Cause::HookFailed || cause.is_failure_to_start())
}

fn advise(case: &Case) -> Advice {
    if case.text.cause.is_some_and(Cause::is_failure_to_start) {
        return how_to_start(case).because("the hook failed");
    }
    Advice::edit(case, "Mend what fails, and make it exit 0: the client drops what a failed hook printed.")
}
