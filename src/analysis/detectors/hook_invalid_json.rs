//! A hook's reply held a text for the model, and was not one valid JSON object by itself.

use super::sending::how_to_mend_reply;
use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "hook-invalid-json",
    weight: Weight::Loss,
    headline: "vanished with no notice",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.is_loss
        && matches!(case.text.cause, Some(Cause::InvalidJson | Cause::SeveralJsonDocuments | Cause::TextAroundJson))
}

fn advise(case: &Case) -> Advice {
    how_to_mend_reply(case, case.text.cause)
}
