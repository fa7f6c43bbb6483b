//! Advice that several detectors share: how a hook gets a text to the model.

use crate::analysis::detector::{Advice, Case};
use crate::analysis::finding::Finding;
use crate::client::events::{COMPACTION_EVENTS, STOP_EVENTS, is_measured, takes_context};
use crate::client::release::Release;
use crate::model::{Cause, Channel};

/// For a note, which must fit a line and may be about a plugin.
pub const ONLY_CONTEXT_ARRIVES: &str = "To send it: additionalContext.";

pub fn reply_for(event: &str) -> String {
    format!(r#"{{"hookSpecificOutput": {{"hookEventName": "{event}", "additionalContext": "…"}}}}"#)
}

pub fn how_to_send_context(case: &Case) -> Advice {
    let event = case.event();
    let fix = if takes_context(event, case.installed.release) {
        format!("Print {}", reply_for(event))
    } else if STOP_EVENTS.contains(&event) {
        let (reply, since) = (reply_for(event), Release::SENDS_STOP_CONTEXT);
        format!("Exit with code 2, and the text on stderr. From release {since} on, it can instead print {reply}")
    } else if COMPACTION_EVENTS.contains(&event) {
        let reply = reply_for("SessionStart");
        format!("{event} takes no context. Run the hook on SessionStart with the matcher `compact`, and print {reply}")
    } else if is_measured(event) {
        format!("{event} takes no context. Send it from SessionStart or UserPromptSubmit.")
    } else {
        format!("It is not known whether {event} takes context. SessionStart and UserPromptSubmit do.")
    };
    Advice::edit(case, fix)
}

/// For output that the client cannot take as a reply, for this `cause`.
pub fn how_to_mend_reply(case: &Case, cause: Option<Cause>) -> Advice {
    let (event, text) = (case.event(), case.text);
    let fix = match cause {
        _ if text.is_loss && text.channel != Some(Channel::Stderr) && !takes_context(event, case.installed.release) => {
            return how_to_send_context(case);
        }
        Some(Cause::TextAroundJson) => "Print nothing but the reply: remove the stray line, or send it to stderr. \
            If the hook does not print it, a shell profile or a launcher does."
            .to_owned(),
        Some(Cause::SeveralJsonDocuments) => {
            "Print one JSON object only: remove the others, or send them to stderr.".to_owned()
        }
        Some(Cause::InvalidJson) => {
            "Build the reply with a JSON library, so that quotes and line ends are escaped.".to_owned()
        }
        Some(Cause::InvalidField) if text.channel == Some(Channel::ToolOutput) => {
            "Give `updatedToolOutput` the shape of the `tool_response` in the hook's input.".to_owned()
        }
        Some(Cause::InvalidField) => {
            let field = text.reason.as_deref().and_then(|reason| reason.split_once(": ")).map(|(field, _)| field);
            let field = field
                .filter(|field| !field.contains([' ', '(']))
                .map_or("the field".to_owned(), |it| format!("`{it}`"));
            format!("Leave {field} out of the reply, or give it a valid value. No field may be null.")
        }
        Some(Cause::Stopped) => "Put the text in `stopReason`, or leave out `\"continue\": false`.".to_owned(),
        Some(Cause::PromptBlocked) => format!(
            "To tell the model something, let the prompt pass and print {}. A guard that is meant to block can be \
            accepted in shortfall.toml.",
            reply_for(event)
        ),
        Some(Cause::Overridden) => "Let one hook make both changes: each gets the tool's own output.".to_owned(),
        _ if text.is_without_text() || matches!(text.channel, Some(Channel::Stderr | Channel::InitialMessage)) => {
            format!(r#"Give `hookSpecificOutput` the field "hookEventName": "{event}"."#)
        }
        _ => return how_to_send_context(case),
    };
    Advice::edit(case, fix)
}

/// A message for the user is as its author meant it, if the hook has another text for the model.
pub fn is_its_only_text(finding: &Finding, _: &[Finding]) -> bool {
    !finding.evidence.hook_sends_text
}
