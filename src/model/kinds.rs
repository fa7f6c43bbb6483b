//! The words that the tables' columns hold.

use crate::text::keyword::keywords;

keywords! {
    /// What kind of text a delivery is.
    Source {
        /// A hook's output.
        Hook = "hook",
        /// A tool's result.
        Tool = "tool",
        /// A skill's description, in the listing of skills.
        Skill = "skill",
        /// The auto-memory index.
        Memory = "memory",
        /// A `CLAUDE.md` or a rules file.
        Instructions = "instructions",
        /// An MCP server's instructions.
        McpInstructions = "mcp_instructions",
        /// The body of a skill or a command, when it is invoked or after a compaction.
        SkillBody = "skill_body",
        /// The description of an MCP server's tool.
        ToolDescription = "tool_description",
        /// A file or a folder that the user named with `@`.
        Mention = "mention",
        /// The diff of a file that changed on disk.
        FileChange = "file_change",
        /// The notification of a background task or agent, with its result.
        TaskResult = "task_result",
        /// A text that no rule knows, and that bears the mark of a cut.
        Other = "other",
    }
}

impl Source {
    /// A text that the user or a plugin wrote for the model, other than a hook's. A cut in one is a finding.
    pub(crate) fn is_standing(self) -> bool {
        self != Self::Hook && !self.is_routine()
    }

    /// The model is told of a cut in such a text, and can ask for the rest.
    pub(crate) fn is_routine(self) -> bool {
        matches!(self, Self::Tool | Self::FileChange | Self::TaskResult)
    }

    /// What stands before its name in a sentence.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::McpInstructions => "MCP server",
            Self::SkillBody => "body of skill",
            Self::ToolDescription => "description of",
            Self::FileChange => "change to",
            Self::TaskResult => "result of",
            Self::Other => "text of",
            _ => self.as_str(),
        }
    }

    /// What several of its texts are called.
    pub(crate) fn plural(self) -> &'static str {
        match self {
            Self::Hook => "hooks",
            Self::Tool => "tool results",
            Self::Skill => "skill descriptions",
            Self::Memory => "memory",
            Self::Instructions => "instructions",
            Self::McpInstructions => "MCP instructions",
            Self::SkillBody => "skill bodies",
            Self::ToolDescription => "MCP tool descriptions",
            Self::Mention => "@-mentions",
            Self::FileChange => "file changes",
            Self::TaskResult => "background results",
            Self::Other => "other texts",
        }
    }
}

keywords! {
    /// How much of a saved file the model read later.
    Recovered {
        /// Nothing beyond the preview.
        None = "none",
        /// Some of the rest.
        Part = "part",
        /// All of the rest.
        Whole = "whole",
    }
}

keywords! {
    /// How a delivery's `name` is known.
    Attribution {
        /// A record names it.
        Recorded = "recorded",
        /// Inferred: the hook settings leave one candidate.
        InferredFromSettings = "inferred_from_settings",
        /// Inferred: a named hook sent the same text in this session.
        InferredFromText = "inferred_from_text",
    }
}

keywords! {
    /// How a token count is known.
    TokenBasis {
        /// From the text.
        Estimated = "estimated",
        /// From the growth in the API's own counts.
        Measured = "measured",
    }
}

keywords! {
    /// Whose skill a listed skill is.
    SkillOwner {
        /// Its file is in the user's or the project's `.claude` folder.
        User = "user",
        /// A plugin's.
        Plugin = "plugin",
    }
}

keywords! {
    /// What a saved file is to the deliveries.
    SavedStatus {
        /// A record ties it to its delivery.
        Recorded = "recorded",
        /// No record names it, so the file itself makes the delivery.
        OnlyEvidence = "only_evidence",
        /// A record names it, but it holds some other text.
        Differs = "differs",
        /// It is not text, such as a PDF or an image.
        NotText = "not_text",
        /// It could not be read, or leads out of the root.
        Unreadable = "unreadable",
    }
}

keywords! {
    /// What could not be read.
    ProblemKind {
        /// A file or folder; nothing in it was read.
        Unreadable = "unreadable",
        /// A line that ends before its record does.
        TornLine = "torn_line",
        /// A line that is not a JSON object.
        InvalidLine = "invalid_line",
        /// A line past a stated limit.
        OverLimit = "over_limit",
        /// A line with bytes that are not UTF-8. It was read without them.
        InvalidUtf8 = "invalid_utf8",
        /// A token count that no API gives. The response was left out.
        InvalidUsage = "invalid_usage",
        /// A type of record that this version does not know; listed once a file.
        UnknownRecord = "unknown_record",
        /// A hook, notice or message record in a shape that this version does not know.
        UnknownShape = "unknown_shape",
    }
}
