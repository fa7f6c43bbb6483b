//! A hook's JSON held its only text under a key that the client does not read.

use super::sending::how_to_send_context;
use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::client::events::{PRE_TOOL_USE, takes_objections};
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "hook-unknown-key",
    weight: Weight::Loss,
    headline: "vanished with no notice",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.is_loss && case.text.cause == Some(Cause::UnknownJsonKey)
}

fn advise(case: &Case) -> Advice {
    let (event, mut advice) = (case.event(), how_to_send_context(case));
    // A block's reason is as easily put in the wrong place.
    if event == PRE_TOOL_USE {
        advice.fix +=
            r#". To refuse the call, put "permissionDecision": "deny" and "permissionDecisionReason" in there."#;
    } else if takes_objections(event) {
        advice.fix += r#". To block, print {"decision": "block", "reason": "…"}"#;
    }
    advice
}
