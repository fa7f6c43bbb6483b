//! The client refused a hook's reply. It held no text for the model, but whatever else it said had no effect.

use super::sending::how_to_mend_reply;
use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "hook-refused",
    weight: Weight::Warning,
    headline: "had a reply refused, with no text in it",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.cause.is_some_and(Cause::is_refusal)
}

fn advise(case: &Case) -> Advice {
    how_to_mend_reply(case, case.text.cause)
}
