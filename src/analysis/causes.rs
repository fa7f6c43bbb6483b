//! Each cause in words.

use crate::model::{Cause, Channel, Delivery, Outcome};

/// Completes "It did not arrive whole: …".
pub fn explanation(row: &Delivery) -> &'static str {
    match row.cause.unwrap_or(Cause::NoRecord) {
        Cause::OverCap => "over the cap",
        Cause::OverBudget => "over the shared budget",
        Cause::OverTokenLimit => "over the token limit",
        Cause::OverLineLimit => "over the line limit",
        Cause::WrongChannel if row.channel == Some(Channel::Stdout) => "plain stdout is ignored here",
        Cause::WrongChannel => "shown to the user, not to the model",
        Cause::BadJsonShape => "the JSON has the wrong shape",
        Cause::InvalidJson => "the output is not valid JSON",
        Cause::UnknownJsonKey => "the client does not read that JSON key",
        Cause::HookFailed => "the hook failed",
        Cause::TimedOut => "the hook timed out or was interrupted",
        Cause::AsyncDropped => "the client dropped the async hook's output",
        Cause::AlreadyInContext => "already in the context",
        Cause::NotRendered => "the client did not send it",
        Cause::NoRecord => "no record says what became of it",
        Cause::UnknownShape => "its record has an unknown shape",
        Cause::InvalidField => "the client refused the reply for an invalid field",
        Cause::SeveralJsonDocuments => "the hook printed more than one JSON document",
        Cause::TextAroundJson => "the hook printed other text beside its JSON reply",
        Cause::NotExecutable => "the hook may not be executed",
        Cause::NotFound => "the hook's program was not found",
        Cause::CouldNotStart => "the client could not start the hook",
        Cause::Stopped => "`\"continue\": false` can drop the context in the same reply",
        Cause::NoRequest => "no request followed it",
        Cause::NotInRequest => "the client's own record of the request lacks it",
        Cause::Unexplained => "no rule explains the marker in it",
        Cause::Compacted if row.outcome == Outcome::Nothing => "a compaction left it out",
        Cause::Compacted => "a compaction cut it",
        Cause::InvalidFrontMatter => "the client cannot read its front matter",
        Cause::StructuredContent => "its `structuredContent` was sent in place of its text",
        Cause::PromptBlocked => "a blocked prompt takes every hook's text with it, and its reason is for the user",
        Cause::Overridden => "another hook replaced the same output, and finished later",
        Cause::UnsupportedType => "only a command hook can send text at a session's start",
        Cause::LeftOut => "it has outgrown its hook entries, so `fit` left out the rest",
        Cause::NeverSeen => "no transcript has a record of it",
    }
}
