//! The settings declare an `http` or `mcp_tool` hook for a session's start, where neither sends anything.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "hook-unsupported-type",
    weight: Weight::Warning,
    headline: "cannot send anything",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.cause == Some(Cause::UnsupportedType)
}

fn advise(case: &Case) -> Advice {
    Advice::edit(case, "Move it to UserPromptSubmit, or make it a `command` hook that fetches the text and prints it.")
}
