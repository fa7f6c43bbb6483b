//! A hook with `"onFailure": "block"` failed. The client blocked the action, and dropped the hook's reply.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Flaw;

pub const DETECTOR: Detector = Detector {
    name: "hook-failure-blocked",
    weight: Weight::Warning,
    headline: "failed, and so blocked the action",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.flaw == Some(Flaw::FailureBlocked)
}

fn advise(case: &Case) -> Advice {
    Advice::edit(case, "Make it exit 0 within its `timeout`, with a valid reply or none. To block on purpose, exit 2.")
        .because("with `\"onFailure\": \"block\"`, an error, a timeout or an invalid reply blocks")
}
