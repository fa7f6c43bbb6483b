//! An MCP server's instructions lost their end.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::client::release::Release;
use crate::model::Source;

pub const DETECTOR: Detector = Detector {
    name: "mcp-instructions-cut",
    weight: Weight::Loss,
    headline: "arrived only in part",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.source == Source::McpInstructions && case.text.is_loss
}

fn advise(case: &Case) -> Advice {
    how_to_raise_the_cap(case)
}

/// One setting moves the cap of a server's instructions and of its tools' descriptions.
pub fn how_to_raise_the_cap(case: &Case) -> Advice {
    // No record has the whole size.
    let cap = case.text.kept_units.unwrap_or(0).max(4_096).next_multiple_of(1_024) * 4;
    let setting = format!("CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH to {cap} or more, under `env` in your settings.");
    let since = Release::HAS_MCP_CAP_SETTING;
    if case.installed.release < since {
        Advice::new(case, format!("With Claude Code {since} or later, set {setting}"))
    } else {
        Advice::new(case, format!("Set {setting}"))
    }
}
