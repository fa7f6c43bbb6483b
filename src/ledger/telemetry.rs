//! The names in Claude Code's own OpenTelemetry events.

/// The column for a log record's own time.
pub const TIME: &str = "time";
pub const EVENT_NAME: &str = "event.name";

/// The event that books one call to the API.
pub const REQUEST_EVENT: &str = "api_request";
/// The event that sums what all hooks of one hook event printed.
pub const HOOKS_EVENT: &str = "hook_execution_complete";

/// Those hooks' `additionalContext`, in UTF-16 units, before the cap and with any repeats.
pub const CONTEXT_SIZE: &str = "additional_context_chars";
/// The stdout of those that exited with 0, whether it was plain text or JSON.
pub const STDOUT_SIZE: &str = "stdout_chars";
/// Other texts that come in JSON, and so are a part of [`STDOUT_SIZE`].
pub const OTHER_SIZES: [&str; 2] = ["system_message_chars", "initial_user_message_chars"];
