//! The messages in which the client passes a hook's text on, where no record of the hook holds it.

use super::events::{COMPACTION_EVENTS, USER_PROMPT_SUBMIT, known_events};
use super::hook_errors::split_blocking;
use regex::Regex;
use std::sync::LazyLock;

/// A hook's objection, taken out of the client's words around it.
#[derive(Debug, PartialEq)]
pub struct Objection<'a> {
    pub event: &'a str,
    /// The tool that it was about.
    pub subject: Option<&'a str>,
    /// Only a hook that objects by its exit code is named.
    pub command: Option<&'a str>,
    pub text: &'a str,
}

impl<'a> Objection<'a> {
    /// `PreToolUse:Bash hook error: …`, which stands in a tool's result.
    pub fn in_refusal(message: &'a str) -> Option<Self> {
        let (tool, rest) = message.strip_prefix("PreToolUse:")?.split_once(" hook error: ")?;
        (!tool.contains(char::is_whitespace)).then(|| Self::new("PreToolUse", Some(tool), rest))
    }

    /// `Stop hook feedback: …`, which the client writes as the user, or as the result of a task's tool.
    pub fn in_feedback(message: &'a str) -> Option<Self> {
        let after_event = |event| Some((event, message.strip_prefix(event)?.strip_prefix(" hook feedback:\n")?));
        known_events().find_map(after_event).map(|(event, rest)| Self::new(event, None, rest))
    }

    /// The notification with which an `asyncRewake` hook wakes the model. It is worded as Stop's on every event.
    pub fn in_notification(message: &'a str) -> Option<Self> {
        let (_, rest) =
            message.strip_prefix("<task-notification>")?.split_once("</task-notification>\n<system-reminder>\n")?;
        let (hook, text) = rest.strip_prefix("Stop hook blocking error from command \"")?.split_once("\": ")?;
        let (event, subject) = hook.split_once(':').map_or((hook, None), |(event, subject)| (event, Some(subject)));
        Some(Self { event, subject, command: None, text: text.trim_end().trim_end_matches("</system-reminder>") })
    }

    /// The notice that the user gets of a blocked prompt. It ends with that prompt, which is no text of the hook's.
    pub fn in_blocked_prompt(message: &'a str) -> Option<Self> {
        let rest = message.strip_prefix("UserPromptSubmit operation blocked by hook:")?.trim_start();
        let own = rest.split_once("\n\nOriginal prompt:").map_or(rest, |(own, _)| own);
        Some(Self::new(USER_PROMPT_SUBMIT, None, own))
    }

    /// What the client writes as the user when a hook answers a prompt with `"continue": false`.
    pub fn in_stopped_prompt(message: &'a str) -> Option<Self> {
        let rest = message.strip_prefix("Operation stopped by hook")?;
        let text = if rest.is_empty() { rest } else { rest.strip_prefix(": ")? };
        Some(Self { event: USER_PROMPT_SUBMIT, subject: None, command: None, text })
    }

    fn new(event: &'a str, subject: Option<&'a str>, rest: &'a str) -> Self {
        let (command, text) = split_blocking(rest).map_or((None, rest), |(command, text)| (Some(command), text));
        Self { event, subject, command, text }
    }
}

/// Whether the client made up the reason for a stop, because the hook gave none.
pub fn is_default_stop_reason(reason: &str) -> bool {
    let is_short = reason.len() < 60;
    is_short && (reason.starts_with("Execution stopped by ") || reason.ends_with(" hook prevented continuation"))
}

/// One hook's part of the output of `/compact`.
#[derive(Debug, PartialEq)]
pub struct CompactionReport {
    pub event: &'static str,
    pub command: String,
    pub has_failed: bool,
    /// What the hook printed, or why it failed.
    pub text: String,
}

impl CompactionReport {
    pub fn all_in(message: &str) -> Vec<Self> {
        static STYLE: LazyLock<Regex> = LazyLock::new(|| Regex::new("\x1b\\[2?2m").expect("the pattern is valid"));
        static OPENING: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m)(?:^|^Compacted )(P[a-z]+Compact) \[(.*?)\] (completed successfully|failed)(?:: |$)")
                .expect("the pattern is valid")
        });
        let Some(output) = message.strip_prefix("<local-command-stdout>") else { return Vec::new() };
        let output = STYLE.replace_all(output.trim_end_matches("</local-command-stdout>"), "");
        let openings: Vec<_> = OPENING.captures_iter(&output).filter(|_| output.starts_with("Compacted")).collect();
        let ends = openings.iter().skip(1).map(|next| next.get_match().start()).chain([output.len()]);
        let report = |(opening, end): (&regex::Captures, usize)| {
            let printed = &output[opening.get_match().end()..end];
            Some(Self {
                event: COMPACTION_EVENTS.into_iter().find(|event| *event == &opening[1])?,
                command: opening[2].to_owned(),
                has_failed: &opening[3] == "failed",
                // What follows a hook that printed nothing is the client's own.
                text: if opening[0].ends_with(": ") { printed.trim().to_owned() } else { String::new() },
            })
        };
        openings.iter().zip(ends).filter_map(report).collect()
    }

    /// What is left of the text if the client cut it, and its whole size.
    pub fn cut(&self) -> Option<(&str, Option<u64>)> {
        let (kept, last_line) = self.text.rsplit_once(&format!("\n\n[{} hook [", self.event))?;
        let (_, size) = last_line.rsplit_once("] output cut: ")?;
        Some((kept, size.split(' ').next()?.parse().ok()))
    }
}

/// The error behind a block by `"onFailure": "block"`. `None` for a text that the hook itself blocked with.
pub fn find_blocking_failure(text: &str) -> Option<&str> {
    let (first_line, error) = text.split_once('\n').unwrap_or((text, ""));
    let summary = first_line.strip_suffix("; blocking because onFailure is \"block\"")?;
    Some(if error.is_empty() { summary } else { error })
}

/// The reply that the client refused, as its `error` quotes it.
pub fn find_refused_reply(error: &str) -> Option<&str> {
    let (_, quoted) = error.split_once("The hook's output was: ").or_else(|| error.split_once("Full stdout: "))?;
    quoted.split("\n\nExpected schema:").next()
}
