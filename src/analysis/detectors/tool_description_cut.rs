//! The description of an MCP server's tool lost its end.

use super::mcp_instructions_cut::how_to_raise_the_cap;
use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Source;

pub const DETECTOR: Detector = Detector {
    name: "tool-description-cut",
    weight: Weight::Loss,
    headline: "arrived only in part",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.source == Source::ToolDescription && case.text.is_loss
}

fn advise(case: &Case) -> Advice {
    how_to_raise_the_cap(case)
}
