//! What a check looked at, and what it could not.

use crate::model::Outcome;
use crate::preflight::check::{Basis, Examined, ExaminedHook};
use crate::report::document::{Document, Tone};
use crate::text::words::{counted, shortened, some_of};
use std::collections::BTreeSet;

const PLUGINS_NAMED: usize = 8;

/// `command` is the check as the user gave it, with its folder.
pub fn add_examined(document: &mut Document, examined: &Examined, command: &str) {
    let counts = [
        counted(examined.settings_files.len(), "settings file"),
        counted(examined.plugins.len(), "plugin"),
        counted(examined.skills, "skill"),
        counted(examined.instruction_files, "instruction file"),
        counted(examined.sessions, "recent session"),
    ];
    let (unjudged, judged): (Vec<_>, Vec<_>) = examined.hooks.iter().partition(|hook| hook.basis == Basis::Nothing);
    let (release, hooks) = (&examined.release, counted(judged.len(), "hook"));
    document.paragraph(Tone::Plain, format!("Examined for Claude Code {release}: {} and {hooks}.", counts.join(", ")));
    let files = examined.settings_files.iter().map(|file| file.display().to_string());
    let plugins =
        (!examined.plugins.is_empty()).then(|| format!("plugins: {}", some_of(&examined.plugins, PLUGINS_NAMED)));
    document.list(files.chain(plugins).chain(judged.into_iter().map(hook_line)));

    if unjudged.is_empty() && examined.gaps.is_empty() {
        return;
    }
    document.paragraph(Tone::Warning, "Not examined:");
    document.list(unjudged.iter().copied().map(hook_line).chain(examined.gaps.iter().cloned()));
    let events: BTreeSet<&str> = unjudged.iter().filter(|hook| hook.awaits_a_run).map(|hook| &*hook.event).collect();
    if !events.is_empty() {
        let events = Vec::from_iter(events).join(",");
        document.paragraph(
            Tone::Plain,
            format!("To execute the hooks that were not run: `{command} --run-hooks --events {events}`"),
        );
    }
}

fn hook_line(hook: &ExaminedHook) -> String {
    let name = Some(&*hook.label).filter(|label| !label.is_empty()).or(hook.command.as_deref());
    let name = name.map(|name| format!(" {}", shortened(name, 60))).unwrap_or_default();
    let plugin = hook.plugin.as_ref().map(|plugin| format!(" of the plugin {plugin}")).unwrap_or_default();
    let size = hook.units.map_or_else(|| "its text".to_owned(), |units| counted(units, "unit"));
    let result = match (hook.basis, hook.outcome) {
        (Basis::Transcript, _) => Some("judged from transcripts".to_owned()),
        (Basis::Run, None) => Some("run, and it printed no text".to_owned()),
        (Basis::Run, Some(Outcome::Whole)) => Some(format!("run, and {size} would arrive")),
        (Basis::Run, Some(Outcome::Nothing)) => Some(format!("run, and {size} would not arrive")),
        (Basis::Run, Some(_)) => Some(format!("run, and {size} would arrive only in part")),
        _ => None,
    };
    let facts: Vec<String> = result.into_iter().chain(hook.note.clone()).collect();
    format!("{} hook{name}{plugin}: {}", hook.event, facts.join("; "))
}
