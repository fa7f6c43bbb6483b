//! A hook's only text went to stderr, which is for people. Mostly that is a log.

use super::sending::{ONLY_CONTEXT_ARRIVES, how_to_send_context, is_its_only_text};
use crate::analysis::detector::{Advice, Case, Detector};
use crate::analysis::finding::Weight;
use crate::client::events::takes_context;
use crate::model::{Cause, Channel};

pub const DETECTOR: Detector = Detector {
    name: "hook-ignored-stderr",
    weight: Weight::Note,
    headline: "Unsent stderr of",
    matches,
    advise,
    is_worth_telling: is_its_only_text,
};

fn matches(case: &Case) -> bool {
    case.text.cause == Some(Cause::WrongChannel)
        && case.text.channel == Some(Channel::Stderr)
        && takes_context(case.event(), case.installed.release)
}

fn advise(case: &Case) -> Advice {
    how_to_send_context(case).in_short(ONLY_CONTEXT_ARRIVES)
}
