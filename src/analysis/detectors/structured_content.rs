//! An MCP tool gave `structuredContent`, which the client sends in place of the result's text. Most repeat the text there.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "mcp-structured-content",
    weight: Weight::Note,
    headline: "Only structuredContent came from",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.cause == Some(Cause::StructuredContent)
}

fn advise(case: &Case) -> Advice {
    Advice::new(case, "It must hold all text.")
}
