//! The words for what the client did with a text. Forecasts and the tables' rows share them.

use crate::text::keyword::keywords;

keywords! {
    /// How a hook printed its text.
    Channel {
        /// Plain standard output.
        Stdout = "stdout",
        /// `additionalContext` in JSON.
        AdditionalContext = "additional_context",
        /// `systemMessage` in JSON.
        SystemMessage = "system_message",
        /// Standard error, or the reason for a block, a refusal or a stop.
        Stderr = "stderr",
        /// `initialUserMessage` in JSON.
        InitialMessage = "initial_message",
        /// `updatedToolOutput` in JSON, which replaces a tool's result.
        ToolOutput = "tool_output",
        /// A part that `shortfall rescue` sent of the hook's previewed text.
        Rescue = "rescue",
    }
}

keywords! {
    /// What arrived of a text.
    Outcome {
        /// The transcript does not show what arrived.
        Unknown = "unknown",
        /// All of it.
        Whole = "whole",
        /// A notice with its start, and the path of a saved file.
        Preview = "preview",
        /// Its start, or its start and its end.
        Cut = "cut",
        /// None of it.
        Nothing = "nothing",
    }
}

keywords! {
    /// Why a text did not arrive whole.
    Cause {
        /// It was over the limit for one text of its kind.
        OverCap = "over_cap",
        /// It shared a budget with others: all skills, or one turn's tool results.
        OverBudget = "over_budget",
        /// A tool's result was over the token limit.
        OverTokenLimit = "over_token_limit",
        /// The memory index had too many lines.
        OverLineLimit = "over_line_limit",
        /// This channel does not reach the model on this event.
        WrongChannel = "wrong_channel",
        /// The hook's JSON held `additionalContext` in the wrong place, or named the wrong event.
        BadJsonShape = "bad_json_shape",
        /// The hook's output opened as JSON and was not valid.
        InvalidJson = "invalid_json",
        /// The hook's JSON held the text under a key that the client does not read.
        UnknownJsonKey = "unknown_json_key",
        /// The hook exited with an error.
        HookFailed = "hook_failed",
        /// The hook timed out or was interrupted.
        TimedOut = "timed_out",
        /// The client dropped an async hook's output.
        AsyncDropped = "async_dropped",
        /// The same text was in the context already.
        AlreadyInContext = "already_in_context",
        /// The release marks what it sends, and did not mark this.
        NotRendered = "not_rendered",
        /// No record says what became of it.
        NoRecord = "no_record",
        /// Its record has a shape that this version does not know.
        UnknownShape = "unknown_shape",
        /// The client refused the hook's reply for one invalid field.
        InvalidField = "invalid_field",
        /// The hook printed more than one JSON document.
        SeveralJsonDocuments = "several_json_documents",
        /// The hook printed other text beside its reply, so the client did not read that.
        TextAroundJson = "text_around_json",
        /// The hook's program may not be executed.
        NotExecutable = "not_executable",
        /// The hook's program or script is not there.
        NotFound = "not_found",
        /// The client could not start the hook for another reason.
        CouldNotStart = "could_not_start",
        /// The hook stopped the turn, which drops the context in the same reply.
        Stopped = "stopped",
        /// No request followed it.
        NoRequest = "no_request",
        /// The rules would send it, and the client's record of the request lacks it.
        NotInRequest = "not_in_request",
        /// It has a marker or a notice that no rule explains.
        Unexplained = "unexplained",
        /// A compaction cut it, or left it out.
        Compacted = "compacted",
        /// The client could not read the skill's front matter.
        InvalidFrontMatter = "invalid_front_matter",
        /// An MCP result's `structuredContent` was sent in place of its text.
        StructuredContent = "structured_content",
        /// A hook blocked the prompt, which drops every hook's text for it.
        PromptBlocked = "prompt_blocked",
        /// Another hook's `updatedToolOutput` took its place.
        Overridden = "overridden",
        /// A hook of its type sends nothing on its event.
        UnsupportedType = "unsupported_type",
        /// `shortfall fit` had too few hook entries for the text, and left out the rest.
        LeftOut = "left_out",
        /// Only in a finding: the settings declare the hook, and no transcript has a record of it.
        NeverSeen = "never_seen",
    }
}

impl Cause {
    /// The hook never ran.
    pub(crate) fn is_failure_to_start(self) -> bool {
        matches!(self, Self::NotExecutable | Self::NotFound | Self::CouldNotStart)
    }

    /// The client would not take what the hook printed for a reply.
    pub(crate) fn is_refusal(self) -> bool {
        use Cause::{BadJsonShape, InvalidField, InvalidJson, SeveralJsonDocuments, TextAroundJson};
        matches!(self, BadJsonShape | InvalidField | InvalidJson | SeveralJsonDocuments | TextAroundJson)
    }
}

keywords! {
    /// What is wrong with a hook's text, though it was sent.
    Flaw {
        /// A reply was sent as raw JSON, because other text stood beside it.
        TextAroundJson = "text_around_json",
        /// The same, because it was one of several JSON documents.
        SeveralJsonDocuments = "several_json_documents",
        /// The same, because it was not valid JSON.
        InvalidJson = "invalid_json",
        /// Another hook had just sent the same text.
        SentTwice = "sent_twice",
        /// The hook blocked with an empty stderr, so the client's own words stand for its reason.
        NoReason = "no_reason",
        /// It is the client's error for a hook with `"onFailure": "block"`, in place of the hook's reply.
        FailureBlocked = "failure_blocked",
    }
}

impl Flaw {
    /// What the same mistake is called where it makes the client drop the text.
    pub(crate) fn as_cause(self) -> Option<Cause> {
        match self {
            Self::TextAroundJson => Some(Cause::TextAroundJson),
            Self::SeveralJsonDocuments => Some(Cause::SeveralJsonDocuments),
            Self::InvalidJson => Some(Cause::InvalidJson),
            Self::SentTwice | Self::NoReason | Self::FailureBlocked => None,
        }
    }
}

impl Channel {
    /// Whether a long text on it goes to the model as a preview, and into a file as the hook printed it.
    pub(crate) fn is_saved_as_printed(self) -> bool {
        matches!(self, Self::Stdout | Self::AdditionalContext | Self::InitialMessage)
    }
}
