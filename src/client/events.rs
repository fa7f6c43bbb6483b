//! The events that hooks run on, and what each passes to the model.
//!
//! `hook_schema` names the events. The lists here are measured, so an event that is new in the schema is in none of them.

use super::hook_schema::SCHEMA;
use super::release::Release;
use std::time::Duration;

pub const SESSION_START: &str = "SessionStart";
pub const USER_PROMPT_SUBMIT: &str = "UserPromptSubmit";
pub const PRE_TOOL_USE: &str = "PreToolUse";
pub const POST_TOOL_BATCH: &str = "PostToolBatch";
pub const PERMISSION_REQUEST: &str = "PermissionRequest";
pub const PRE_COMPACT: &str = "PreCompact";
/// What these print stands in the output of `/compact`. They take no reply with a text.
pub const COMPACTION_EVENTS: [&str; 2] = [PRE_COMPACT, "PostCompact"];
/// After these the model is not asked again, unless a hook objects.
pub const STOP_EVENTS: [&str; 2] = ["SubagentStop", "Stop"];
pub const PRE_MODEL_SWITCH: &str = "PreModelSwitch";
pub const PRE_SKILL_SHELL_COMMAND: &str = "PreSkillShellCommand";
pub const WORKTREE_CREATE: &str = "WorktreeCreate";
/// Hooks on these events replace the client's own creation and deletion of a worktree.
pub const WORKTREE_EVENTS: [&str; 2] = [WORKTREE_CREATE, "WorktreeRemove"];
/// The events of one tool call. Only there does a hook's `if` mean anything.
pub const TOOL_EVENTS: [&str; 6] = [
    PRE_TOOL_USE,
    "PostToolUse",
    "PostToolUseFailure",
    PERMISSION_REQUEST,
    "PermissionDenied",
    PRE_SKILL_SHELL_COMMAND,
];
/// Why a session starts, which a SessionStart hook's matcher chooses from.
pub const SESSION_SOURCES: [&str; 5] = ["startup", "resume", "clear", "compact", "fork"];

/// The events on which plain stdout reaches the model.
const TAKE_STDOUT: [&str; 4] = [SESSION_START, USER_PROMPT_SUBMIT, "UserPromptExpansion", "PostModelSwitch"];
/// The other events that take `additionalContext` in every release.
const TAKE_CONTEXT: [&str; 5] = [PRE_TOOL_USE, "PostToolUse", "PostToolUseFailure", POST_TOOL_BATCH, "SubagentStart"];
/// The events that take neither. On Notification and Setup, `additionalContext` is valid but the client discards it.
const TAKE_NOTHING: [&str; 22] = [
    "ConfigChange",
    "CwdChanged",
    "DirectoryAdded",
    "Elicitation",
    "ElicitationResult",
    "FileChanged",
    "InstructionsLoaded",
    "Interrupt",
    "MessageDisplay",
    "Notification",
    "PermissionDenied",
    PERMISSION_REQUEST,
    PRE_MODEL_SWITCH,
    PRE_SKILL_SHELL_COMMAND,
    "SessionEnd",
    "Setup",
    "StopFailure",
    "TaskCompleted",
    "TaskCreated",
    "TeammateIdle",
    WORKTREE_CREATE,
    "WorktreeRemove",
];
/// The events on which the client discards the reply of an async hook. On all others it sends that reply's texts.
pub const DISCARD_ASYNC_REPLIES: [&str; 2] = ["Interrupt", "MessageDisplay"];
/// The events on which exit code 2 blocks an action, and tells the model why.
const TAKE_OBJECTIONS: [&str; 5] = [PRE_TOOL_USE, "PostToolUse", "PostToolUseFailure", "Stop", "SubagentStop"];

/// The events whose hooks can block the user's prompt.
pub const PROMPT_EVENTS: [&str; 2] = [USER_PROMPT_SUBMIT, "UserPromptExpansion"];
/// The other events on which `"continue": false` drops the reply's texts. Elsewhere they go with the next request.
pub const DROP_ON_A_STOP: [&str; 2] = ["PostToolUse", "SubagentStop"];
/// An objection on these ends the turn or the compaction, and the model reads it with the next prompt.
pub const TELL_OBJECTIONS_LATER: [&str; 2] = ["PostToolBatch", PRE_COMPACT];

pub fn takes_stdout(event: &str) -> bool {
    TAKE_STDOUT.contains(&event)
}

pub fn takes_context(event: &str, release: Release) -> bool {
    if STOP_EVENTS.contains(&event) {
        return release >= Release::SENDS_STOP_CONTEXT;
    }
    adds_context(event)
}

/// The events after which the model is asked anyway, and to which hooks often add a text.
pub fn adds_context(event: &str) -> bool {
    takes_stdout(event) || TAKE_CONTEXT.contains(&event)
}

pub fn takes_objections(event: &str) -> bool {
    TAKE_OBJECTIONS.contains(&event)
}

/// The cap on a block's reason, in UTF-16 units, on the events that truncate it to its start.
pub fn get_block_reason_cap(event: &str) -> Option<u64> {
    match event {
        PRE_SKILL_SHELL_COMMAND => Some(500),
        PRE_MODEL_SWITCH => Some(2_000),
        _ => None,
    }
}

/// Whether a hook that the client waits for can add a text of its own to the context, in the newest release.
pub fn passes_text(event: &str) -> bool {
    !TAKE_NOTHING.contains(&event)
}

/// Whether it is known what `event` passes to the model. If not, only a transcript's records give a verdict.
pub fn is_measured(event: &str) -> bool {
    list_measured_events().any(|measured| measured == event)
}

fn list_measured_events() -> impl Iterator<Item = &'static str> {
    TAKE_STDOUT.into_iter().chain(TAKE_CONTEXT).chain(STOP_EVENTS).chain(COMPACTION_EVENTS).chain(TAKE_NOTHING)
}

/// On the other events a hook runs whatever its matcher says.
pub fn has_matcher(event: &str) -> bool {
    let events_without_matcher = [
        USER_PROMPT_SUBMIT,
        POST_TOOL_BATCH,
        "Stop",
        "TaskCreated",
        "TaskCompleted",
        "TeammateIdle",
        "CwdChanged",
        "MessageDisplay",
    ];
    !events_without_matcher.contains(&event) && !WORKTREE_EVENTS.contains(&event)
}

/// For a command hook without a `timeout`.
pub fn default_time_limit(event: &str) -> Duration {
    match event {
        USER_PROMPT_SUBMIT | PRE_MODEL_SWITCH | "PostModelSwitch" => Duration::from_secs(30),
        "MessageDisplay" => Duration::from_secs(10),
        "SessionEnd" => Duration::from_millis(1_500),
        _ => Duration::from_secs(600),
    }
}

/// The schema's events. A measured event stays known if the SDK drops it, since older transcripts still have it.
pub fn known_events() -> impl Iterator<Item = &'static str> {
    let unmeasured_events = SCHEMA.events.iter().map(String::as_str).filter(|event| !is_measured(event));
    list_measured_events().chain(unmeasured_events)
}
