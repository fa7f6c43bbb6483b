//! The spend in words.
//!
//! This file has the headline, and chooses the tables `by` the breakdown. `bill` has those of whole requests, `owners` those of plugins and
//! the like, and `texts` those of deliveries. `comparison` sets two periods side by side.

pub mod bill;
mod by;
pub mod comparison;
pub mod owners;
pub mod texts;

pub use by::{By, Rows};

use super::document::{Document, Tone};
use crate::analysis::project_names::ProjectNames;
use crate::analysis::spend::{Change, Spend};
use crate::text::words::{counted, some_of, usd};

const MOST_CHANGES: usize = 3;
const TOP: usize = 5;

pub fn headline(spend: &Spend) -> String {
    let at_least = if spend.total_is_lower_bound { "at least " } else { "" };
    match spend.billed.total_usd {
        Some(total) => format!("{} cost {at_least}{} {}.", what_was_billed(spend), usd(total), at_which_prices(spend)),
        None if spend.billed.requests == 0 => "No requests.".to_owned(),
        None => format!("{}, none to a model with a list price.", counted(spend.billed.requests, "request")),
    }
}

pub fn what_was_billed(spend: &Spend) -> String {
    let side_calls = if spend.billed.side_calls_usd > Some(0.0) { " and their side calls" } else { "" };
    format!("{}{side_calls}", counted(spend.billed.requests, "request"))
}

pub fn at_which_prices(spend: &Spend) -> String {
    let own_prices = spend.prices_file.as_ref().map(|file| format!(" and those in {file}")).unwrap_or_default();
    format!("at the list prices of {}{own_prices}", spend.prices_date)
}

pub fn document(spend: &Spend, by: Option<By>, names: &ProjectNames) -> Document {
    let mut document = Document::default();
    document.paragraph(Tone::Plain, headline(spend));
    if spend.billed.requests == 0 && spend.senders.is_empty() {
        return document;
    }
    warn_of_unpriced(spend, &mut document);
    let Some(by) = by else { return overview(spend, document, names) };
    match by.rows(spend) {
        Rows::Parts => {
            document.grid(bill::parts(spend));
            bill::add_rebuilds(spend, &mut document);
        }
        Rows::Owners(owners) => owners::add(by, owners, &mut document),
        Rows::Senders(source) => texts::add_senders(spend, source, &mut document),
        Rows::Groups(groups) => document.grid(bill::groups(by, groups, names)),
    }
    if matches!(by.rows(spend), Rows::Parts | Rows::Owners(_)) {
        add_caveats(spend, &mut document);
    }
    document
}

fn overview(spend: &Spend, mut document: Document, names: &ProjectNames) -> Document {
    document.grid(bill::parts(spend));
    add_changes(&spend.changes, &mut document);
    bill::add_rebuilds(spend, &mut document);
    document.grid(bill::kinds(&spend.billed));
    for (by, groups) in [(By::Model, &spend.by_model), (By::Project, &spend.by_project)] {
        let (shown, more) = groups.split_at(groups.len().min(TOP));
        document.grid(bill::groups(by, shown, names));
        if !more.is_empty() {
            document.paragraph(
                Tone::Muted,
                format!("{} more: `shortfall spend --by {}`", more.len(), by.title().to_lowercase()),
            );
        }
    }
    add_caveats(spend, &mut document);
    document
        .paragraph(Tone::Muted, "For each sender: `shortfall spend --by plugin`, or skill, mcp, agent, hook or tool.");
    document
}

/// `changes` are from the one that saves most.
fn add_changes(changes: &[Change], document: &mut Document) {
    let savings = changes.iter().filter(|change| change.saved_usd > 0.0).take(MOST_CHANGES);
    let savings = savings.map(|change| format!("Saves {}: {}", usd(change.saved_usd), change.advice));
    let raises = changes.iter().rev().filter(|change| change.saved_usd < 0.0).take(MOST_CHANGES);
    let lines: Vec<String> =
        savings.chain(raises.map(|it| format!("Adds {}: {}", usd(-it.saved_usd), it.advice))).collect();
    if !lines.is_empty() {
        document.heading("Worth changing");
        document.list(lines);
    }
}

pub fn warn_of_unpriced(spend: &Spend, document: &mut Document) {
    if !spend.unpriced_models.is_empty() {
        let models = some_of(&spend.unpriced_models.iter().collect::<Vec<_>>(), usize::MAX);
        document.paragraph(Tone::Warning, format!("No price for {models}: the tokens are counted, and the cost is in no figure here. Add prices with --prices FILE."));
    }
}

pub fn add_caveats(spend: &Spend, document: &mut Document) {
    let missing = [(spend.missing.side_calls, "side call"), (spend.missing.subagents, "subagent")];
    let missing: Vec<String> =
        missing.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun)).collect();
    if !missing.is_empty() {
        document.paragraph(
            Tone::Muted,
            format!("The total lacks {}, whose cost no transcript holds.", missing.join(" and ")),
        );
    }
    if spend.missing.unreadable_transcripts > 0 {
        let count = spend.missing.unreadable_transcripts;
        let paths = if count == 1 {
            "a transcript or directory".to_owned()
        } else {
            format!("{count} transcripts or directories")
        };
        document.paragraph(Tone::Warning, format!("The total lacks {paths} that could not be read."));
    }
    if spend.requests_without_parts > 0 {
        let old = counted(spend.requests_without_parts, "request");
        let text = format!(
            "An export of format 1 does not know the parts or the rebuilds of its {old}: that input is unexplained."
        );
        document.paragraph(Tone::Warning, text);
    }
}
