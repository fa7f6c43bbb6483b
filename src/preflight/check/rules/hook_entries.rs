//! Hooks that the client never runs, for a fault in their entries.

use super::hooks::violation;
use super::rule::Rule;
use crate::analysis::detector::Advice;
use crate::client::events::{SESSION_SOURCES, SESSION_START, adds_context};
use crate::client::hook_entries::Fault;
use crate::client::release::Release;
use crate::preflight::check::project::Project;
use crate::preflight::check::violation::Violation;
use anyhow::Result;

pub const RULE: Rule =
    Rule { name: "hook-entry", summary: "The client never runs a hook.", limits: |_| Vec::new(), check };

fn check(project: &Project) -> Result<Vec<Violation>> {
    let mut found = Vec::new();
    // To the audit, such a hook is one that was never seen.
    for (hook, fault) in project.hooks.faulty.iter().filter(|(hook, _)| !project.accepts("hook-never-seen", hook)) {
        let case = project.case(hook);
        let (reason, fix) = reason_and_fix(*fault, case.event());
        let message = format!("The client never runs {}: {reason}.", hook.hook_in_words());
        let fix = Advice::edit(&case, fix).fix;
        let event = if let Fault::MisspeltEvent(meant) = fault { meant } else { case.event() };
        if adds_context(event) && !fault.leaves_it_clear() {
            found.push(violation(project, hook, message, fix));
        } else {
            project.warn(format!("{message} {fix}"));
        }
    }
    Ok(found)
}

fn reason_and_fix(fault: Fault, event: &str) -> (String, String) {
    let (reason, fix) = match fault {
        Fault::NoHooksKey => ("its file has no `hooks` key", r#"Put the events inside {"hooks": {…}}."#.to_owned()),
        Fault::NoGroup => {
            ("it stands directly in the event's list", r#"Put the entry inside {"hooks": […]}."#.to_owned())
        }
        Fault::NoType => ("its entry has no `type`", r#"Add "type": "command" to the entry."#.to_owned()),
        Fault::InvalidField(field) => {
            let kind = match field {
                "timeout" => "a number of seconds above 0, without quotes",
                "async" => "true or false, without quotes",
                _ => "one string, with | between names",
            };
            return (format!("its `{field}` is not valid"), format!("Make `{field}` {kind}."));
        }
        Fault::MisspeltEvent(meant) => ("no event has that name", format!("Write the event as {meant}.")),
        Fault::ConditionWithoutTool => (
            "`if` matches only a tool call, and this event has none",
            "Remove `if`, and test the condition in the command.".to_owned(),
        ),
        Fault::MatchesNothing if event == SESSION_START => (
            "its matcher matches no way that a session starts",
            format!("Remove the matcher, or choose from {}.", SESSION_SOURCES.join("|")),
        ),
        Fault::MatchesNothing => (
            "its matcher is not a valid regular expression",
            "Write names with | between them, or a regular expression, with .* for any text.".to_owned(),
        ),
        Fault::MatcherList => (
            "this release does not read its matcher as a list",
            format!("Put only | between the names, or use Claude Code {} or later.", Release::READS_MATCHER_LISTS),
        ),
    };
    (reason.to_owned(), fix)
}
