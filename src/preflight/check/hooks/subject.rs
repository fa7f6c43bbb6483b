//! A tool's name, a session's source or the like, for which the client would run a hook.

use crate::client::events::{PRE_SKILL_SHELL_COMMAND, SESSION_SOURCES, SESSION_START, TOOL_EVENTS, has_matcher};
use crate::setup::hooks::ConfiguredHook;

const TOOLS: [&str; 10] = ["Bash", "Read", "Edit", "Write", "Grep", "Glob", "Agent", "Skill", "WebFetch", "WebSearch"];

/// The field of an event's input that a matcher is held against, and its usual values.
pub fn field(event: &str) -> Option<(&'static str, &'static [&'static str])> {
    Some(match event {
        SESSION_START => ("source", &SESSION_SOURCES),
        PRE_SKILL_SHELL_COMMAND => ("tool_name", &["Bash", "PowerShell"]),
        _ if TOOL_EVENTS.contains(&event) => ("tool_name", &TOOLS),
        "PreCompact" | "PostCompact" => ("trigger", &["manual", "auto"]),
        "Setup" => ("trigger", &["init", "maintenance"]),
        "SubagentStart" | "SubagentStop" => ("agent_type", &["general-purpose"]),
        "UserPromptExpansion" => ("command_name", &["review"]),
        "SessionEnd" => ("reason", &["other", "clear", "logout", "prompt_input_exit"]),
        "Notification" => ("notification_type", &["idle_prompt", "permission_prompt"]),
        "StopFailure" => ("error", &["rate_limit"]),
        "PreModelSwitch" | "PostModelSwitch" => ("to_model", &["claude-sonnet-5", "claude-opus-5", "claude-haiku-4-5"]),
        "ConfigChange" => {
            ("source", &["project_settings", "user_settings", "local_settings", "policy_settings", "skills"])
        }
        "DirectoryAdded" => ("source", &["slash_command", "register_repo_root"]),
        "Elicitation" | "ElicitationResult" => ("mcp_server_name", &["example"]),
        // The matcher is held against the file's name, which `sample_input` makes into a path.
        "FileChanged" => ("file_path", &["example.txt"]),
        "InstructionsLoaded" => {
            ("load_reason", &["session_start", "nested_traversal", "path_glob_match", "include", "compact"])
        }
        "Interrupt" => ("source", &["user", "session", "system"]),
        _ => return None,
    })
}

/// Empty on an event without matchers. `None` if nothing was found that the hook's matcher accepts.
pub fn of(hook: &ConfiguredHook) -> Option<String> {
    let Some((_, usual)) = field(&hook.event).filter(|_| has_matcher(&hook.event)) else { return Some(String::new()) };
    let of_condition = condition(hook).map(|(tool, _)| tool);
    let candidates = of_condition.into_iter().chain(usual.iter().copied()).map(str::to_owned);
    candidates.chain(examples_of(&hook.matcher)).find(|value| !value.is_empty() && hook.matches(value))
}

/// The tool and the pattern in an `if` such as `Bash(git commit *)`.
pub fn condition(hook: &ConfiguredHook) -> Option<(&str, &str)> {
    let rule = hook.condition.as_deref()?;
    Some(rule.strip_suffix(')').and_then(|rule| rule.split_once('(')).unwrap_or((rule, "")))
}

/// A matcher may name a tool or an agent that only this project has, also by a pattern such as `mcp__docs__(get|put).*`.
fn examples_of(matcher: &str) -> impl Iterator<Item = String> {
    let spelled_out = matcher.replace(".*", "example").replace(".+", "example").replace("(?:", "(");
    let name = |choice: &str| choice.replace(['^', '$', '(', ')', '\\', ' '], "");
    spelled_out.split(['|', ',']).map(name).collect::<Vec<_>>().into_iter()
}
