//! Which entries under `hooks` the client runs: their matchers, and the faults for which it passes one over.

use super::events::{SESSION_SOURCES, SESSION_START, TOOL_EVENTS, has_matcher, is_measured, known_events};
use super::release::Release;
use regex::Regex;
use serde_json::Value;

/// Why the client never runs a hook.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// A plugin's hooks file has the events at its top.
    NoHooksKey,
    /// The entry stands directly in the event's list.
    NoGroup,
    NoType,
    /// This field has a value of the wrong kind.
    InvalidField(&'static str),
    /// The event that was meant.
    MisspeltEvent(&'static str),
    /// It has an `if`, on an event without a tool call.
    ConditionWithoutTool,
    MatchesNothing,
    /// This release does not read the matcher as a list.
    MatcherList,
}

impl Fault {
    /// Whether the entry still says all that is needed to judge the hook as its author meant it.
    pub fn leaves_it_clear(self) -> bool {
        self == Self::NoType
    }
}

pub fn entry_fault(event: &str, group: &Value, entry: &Value) -> Option<Fault> {
    let is_invalid = |value: Option<&Value>, is_valid: fn(&Value) -> bool| value.is_some_and(|value| !is_valid(value));
    let meant = known_events().find(|known| known.eq_ignore_ascii_case(event));
    let has_condition = entry["if"].as_str().is_some_and(|rule| !rule.is_empty());
    if let Some(meant) = meant.filter(|meant| *meant != event) {
        Some(Fault::MisspeltEvent(meant))
    } else if group.get("hooks").is_none() {
        Some(Fault::NoGroup)
    } else if is_invalid(group.get("matcher"), Value::is_string) {
        Some(Fault::InvalidField("matcher"))
    } else if is_invalid(entry.get("timeout"), |seconds| seconds.as_f64().is_some_and(|seconds| seconds > 0.0)) {
        Some(Fault::InvalidField("timeout"))
    } else if is_invalid(entry.get("async"), Value::is_boolean) {
        Some(Fault::InvalidField("async"))
    } else if has_condition && is_measured(event) && !TOOL_EVENTS.contains(&event) {
        Some(Fault::ConditionWithoutTool)
    } else {
        entry.get("type").is_none().then_some(Fault::NoType)
    }
}

pub fn matcher_fault(event: &str, matcher: &str, release: Release) -> Option<Fault> {
    if !has_matcher(event) {
        None
    } else if is_broken_pattern(matcher)
        || (event == SESSION_START && !SESSION_SOURCES.iter().any(|source| matches(matcher, source)))
    {
        Some(Fault::MatchesNothing)
    } else {
        // An older release takes such a list for a pattern, in which a name with a comma or a space matches nothing.
        let is_unread = is_list(matcher) && matcher.split('|').all(|name| name.contains([',', ' ']));
        (is_unread && release < Release::READS_MATCHER_LISTS).then_some(Fault::MatcherList)
    }
}

/// `subject` is a tool's name, a session's source, or whatever else the event is matched by.
pub fn matches(matcher: &str, subject: &str) -> bool {
    if matcher.is_empty() || matcher == "*" {
        true
    } else if is_list(matcher) {
        matcher.split(['|', ',']).any(|name| name.trim() == subject)
    } else {
        Regex::new(matcher).map_or_else(|_| !is_broken_pattern(matcher), |pattern| pattern.is_match(subject))
    }
}

fn is_list(matcher: &str) -> bool {
    matcher.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '|' | ',' | ' '))
}

/// JavaScript has look-arounds, more escapes and bare braces, so a pattern with one of those gets the benefit of the doubt.
fn is_broken_pattern(matcher: &str) -> bool {
    let may_be_javascript = matcher.contains("(?") || matcher.contains(['\\', '{', '[']);
    matcher != "*" && !is_list(matcher) && !may_be_javascript && Regex::new(matcher).is_err()
}
