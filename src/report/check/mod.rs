//! `check`'s findings: for a person, and as a note from a hook.
//!
//! `examined` adds what was looked at. `github` and `sarif` are the formats for CI, and share their `wording`.
//! `page` is the limits as a form for a browser.

mod examined;
pub mod github;
pub mod page;
pub mod sarif;
mod wording;

pub use examined::add_examined;

use super::document::{Document, Grid, Tone, known_facts};
use crate::preflight::check::{Threshold, Violation};
use crate::text::escape::terminal_line;
use crate::text::units::units;
use crate::text::words::{counted, shortened};
use serde_json::{Value, json};
use wording::{amount, figures};

/// The note is itself a hook's output, and is paid for in every request.
const LONGEST_NOTE_UNITS: u64 = 1_000;
const LONGEST_NOTE_MESSAGE: usize = 160;
const ON_ITS_LAST_RUN: &str = "on its last run. To try a fix, start a new session or add --run-hooks";

/// Empty when there are no findings.
pub fn findings(findings: &[Violation]) -> Document {
    let mut document = Document::default();
    for finding in findings {
        let place = finding.line.map_or_else(|| finding.place.clone(), |line| format!("{}:{line}", finding.place));
        let limit = amount(finding.limit, finding.unit)
            .zip(amount(finding.first_failing_value, finding.exact_unit))
            .map(|(limit, first)| format!("{limit}; first fails at {first}"));
        let facts = [
            ("place", Some(shortened(&place, 300))),
            ("script", finding.script.as_deref().filter(|script| *script != place).map(str::to_owned)),
            ("set in", finding.declared_in.as_deref().map(str::to_owned)),
            ("seen", finding.recorded_at.map(|_| ON_ITS_LAST_RUN.to_owned())),
            ("value", finding.value_in_words()),
            ("limit", limit),
            ("fix", Some(finding.fix.clone())),
        ];
        document.finding(Tone::Bad, format!("{}: {}", finding.rule, finding.message), known_facts(facts));
    }
    document
}

pub fn thresholds(thresholds: &[Threshold]) -> Document {
    let row = |threshold: &Threshold| {
        let cell = |number, unit| amount(number, unit).unwrap_or_else(|| "-".to_owned());
        let first = cell(threshold.first_failing_value, threshold.exact_unit);
        [threshold.rule.to_owned(), cell(threshold.limit, threshold.unit), first]
    };
    let mut document = Document::default();
    document.grid(Grid::new(&["rule"], &["limit", "first failing value"]).with_rows(thresholds.iter().map(row)));
    document
}

/// Empty when there are no findings.
pub fn note(findings: &[Violation]) -> String {
    if findings.is_empty() {
        return String::new();
    }
    let count = counted(findings.len(), "problem");
    let mut note = format!("shortfall found {count} in this project. `shortfall check` gives places and fixes.\n");
    for (shown, finding) in findings.iter().enumerate() {
        let message = shortened(&terminal_line(&finding.message), LONGEST_NOTE_MESSAGE);
        let line = format!("- {}: {message}{}\n", finding.rule, figures(finding));
        if units(&note) + units(&line) > LONGEST_NOTE_UNITS {
            return note + &format!("- and {} more\n", findings.len() - shown);
        }
        note += &line;
    }
    note
}

/// A hook's reply with the note for the model, and one line for the user. `None` when there are no findings.
pub fn reply(findings: &[Violation], event: &str) -> Option<Value> {
    let first = shortened(&terminal_line(&findings.first()?.message), LONGEST_NOTE_MESSAGE);
    let (count, lead) = (counted(findings.len(), "problem"), if findings.len() > 1 { ". The first" } else { "" });
    Some(json!({
        "systemMessage": format!("shortfall found {count}{lead}: {first} Run `shortfall check` for places and fixes."),
        "hookSpecificOutput": {"hookEventName": event, "additionalContext": note(findings)},
    }))
}
