//! A release number, and the releases in which something changed.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(pub u32, pub u32, pub u32);

impl Release {
    /// The first release that saves an oversized hook text and sends a preview.
    pub const CAPS_HOOKS: Self = Self(2, 1, 89);
    /// The first release known to write hooks' output to the transcript.
    pub const RECORDS_HOOKS: Self = Self(2, 1, 97);
    /// The first release that counts the skill listing in terminal columns, not in units.
    pub const LISTS_BY_COLUMNS: Self = Self(2, 1, 88);
    /// The first release that has the event PostToolBatch.
    pub const HAS_TOOL_BATCHES: Self = Self(2, 1, 118);
    /// The first release that sends the `additionalContext` of Stop and SubagentStop hooks.
    pub const SENDS_STOP_CONTEXT: Self = Self(2, 1, 163);
    /// The first release measured to send all of an async hook's long reply.
    pub const SENDS_LONG_ASYNC_REPLIES: Self = Self(2, 1, 150);
    /// The first release that drops output which opens as a JSON object and is none.
    pub const REFUSES_BROKEN_JSON: Self = Self(2, 1, 248);
    /// The first release that reads an async hook's reply of several lines.
    pub const READS_INDENTED_ASYNC_REPLIES: Self = Self(2, 1, 295);
    /// The first release measured to read a hook's `onFailure`.
    pub const HAS_ON_FAILURE: Self = Self(2, 1, 295);
    /// The first release measured to record the memory index and the tools' descriptions that it sends.
    pub const RECORDS_PROMPT: Self = Self(2, 1, 270);
    /// The first release measured to record each request.
    pub const RECORDS_REQUESTS: Self = Self(2, 1, 300);
    /// The first release measured to read `CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH`.
    pub const HAS_MCP_CAP_SETTING: Self = Self(2, 1, 280);
    /// The first release measured to record the hooks that run on a subagent's tool calls.
    pub const RECORDS_SUBAGENT_TOOL_HOOKS: Self = Self(2, 1, 280);
    /// The first release that reads `skillListingMaxDescChars` and `skillListingBudgetFraction`.
    pub const HAS_SKILL_SETTINGS: Self = Self(2, 1, 105);
    /// The first release measured to send the skill listing again after a compaction.
    pub const LISTS_AFTER_COMPACTION: Self = Self(2, 1, 332);
    /// The first release measured to cut a PreCompact hook's output.
    pub const CUTS_PRE_COMPACT: Self = Self(2, 1, 332);
    /// The first release measured to cut the text with which a hook objects.
    pub const CUTS_OBJECTIONS: Self = Self(2, 1, 332);
    /// The first release measured to join a description's lines and escape its angle brackets.
    pub const ESCAPES_DESCRIPTIONS: Self = Self(2, 1, 358);
    /// The first release measured to tell the model of an async hook's exit code 2, with its stderr.
    pub const SENDS_ASYNC_OBJECTIONS: Self = Self(2, 1, 358);
    /// The first release that shortens the descriptions of an overfull skill listing again, and says so in a footer.
    pub const ADDS_LISTING_FOOTER: Self = Self(2, 1, 359);
    /// The first release that reads a matcher with commas or spaces as a list.
    pub const READS_MATCHER_LISTS: Self = Self(2, 1, 191);
    /// The first release that reads a repository's local settings from its subfolders and worktrees.
    pub const READS_ROOT_LOCAL_SETTINGS: Self = Self(2, 1, 211);
    /// The first release that skips a `CLAUDE.md` or an import for its size.
    pub const SKIPS_LARGE_INSTRUCTIONS: Self = Self(2, 1, 196);
    /// The first release that finds an import with punctuation behind its path.
    pub const TRIMS_IMPORTS: Self = Self(2, 1, 339);
    /// The first release that gives the newer models a window of a million tokens without `[1m]`.
    pub const LARGE_WINDOWS: Self = Self(2, 1, 285);
    /// The first release measured in which `sonnet` names a model of the newer vocabulary.
    pub const NEWER_SONNET: Self = Self(2, 1, 238);
    /// The same for `haiku`.
    pub const NEWER_HAIKU: Self = Self(2, 1, 358);

    /// Reads `2.1.238`, whatever follows the third number.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.trim().split(|c: char| !c.is_ascii_digit()).map(|part| part.parse().ok());
        Some(Self(numbers.next()??, numbers.next()??, numbers.next()??))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.0, self.1, self.2)
    }
}
