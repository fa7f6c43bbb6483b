//! A hook's reply held a text for the model, and the client did not take it: for its place, or for another field.

use super::sending::{how_to_mend_reply, reply_for};
use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::client::events::{STOP_EVENTS, takes_context};
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "hook-bad-reply",
    weight: Weight::Loss,
    headline: "vanished with no notice",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    use Cause::{BadJsonShape, InvalidField, Overridden, PromptBlocked, Stopped};
    case.text.is_loss
        && matches!(case.text.cause, Some(BadJsonShape | InvalidField | Stopped | PromptBlocked | Overridden))
}

fn advise(case: &Case) -> Advice {
    let event = case.event();
    if case.text.cause == Some(Cause::BadJsonShape)
        && STOP_EVENTS.contains(&event)
        && !takes_context(event, case.limits.release)
    {
        let reply = reply_for(event);
        return Advice::edit(
            case,
            format!("Only newer releases take {reply}. Older ones need exit code 2, with the text on stderr."),
        );
    }
    how_to_mend_reply(case, case.text.cause)
}
