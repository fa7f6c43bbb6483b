//! A hook printed plain text where the client passes none to the model. Mostly that is a formatter's chatter.

use super::sending::{ONLY_CONTEXT_ARRIVES, how_to_send_context};
use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::{Cause, Channel};

pub const DETECTOR: Detector = Detector {
    name: "hook-ignored-stdout",
    weight: Weight::Note,
    headline: "Ignored stdout of",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.cause == Some(Cause::WrongChannel) && case.text.channel == Some(Channel::Stdout)
}

fn advise(case: &Case) -> Advice {
    how_to_send_context(case).in_short(ONLY_CONTEXT_ARRIVES)
}
