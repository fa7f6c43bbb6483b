//! A hook stopped the turn. On some events the client then drops the reply's context, and keeps no record of it.

use super::sending::how_to_mend_reply;
use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "hook-stopped",
    weight: Weight::Warning,
    headline: "may have lost text",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.cause == Some(Cause::Stopped)
}

fn advise(case: &Case) -> Advice {
    how_to_mend_reply(case, case.text.cause)
}
