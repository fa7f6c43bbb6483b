//! A hook blocked a prompt. The client drops all that hooks printed for it, and keeps no record of that.

use super::sending::how_to_mend_reply;
use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "hook-blocked-prompt",
    weight: Weight::Warning,
    headline: "blocked a prompt",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.cause == Some(Cause::PromptBlocked)
}

fn advise(case: &Case) -> Advice {
    how_to_mend_reply(case, case.text.cause)
}
