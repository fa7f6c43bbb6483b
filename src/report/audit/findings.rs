//! How much room each finding gets. A loss has a block, a warning a short one, and each kind of note a line.

use super::view::View;
use super::{hooks, other_cuts};
use crate::analysis::finding::{Finding, Weight};
use crate::analysis::topics::{self, Topic};
use crate::client::release::Release;
use crate::model::{Cause, Source};
use crate::report::document::{Document, Tone};
use crate::report::titles::finding_title;
use crate::text::words::{counted, shortened, some_of};

/// With more losses and warnings than this, the first screen gives only the worst a block.
const MOST_BLOCKS: usize = 8;
const MOST_LINES: usize = 5;
const LONGEST_NAME_IN_A_NOTE: usize = 20;

pub fn add(document: &mut Document, view: &View) {
    let topics = topics::of(view.audit.open());
    let (graver, notes) = topics.split_at(topics.partition_point(|topic| topic.first().weight != Weight::Note));
    let room = view.shown(if graver.len() > MOST_BLOCKS { 1 } else { MOST_BLOCKS });
    let (in_blocks, rest) = graver.split_at(graver.len().min(room));
    in_blocks.iter().for_each(|topic| add_block(document, topic, view));
    let (in_lines, left_out) = rest.split_at(rest.len().min(MOST_LINES));
    document.list(in_lines.iter().map(line));
    if !rest.is_empty() {
        let losses = left_out.iter().filter(|topic| topic.first().weight == Weight::Loss).count();
        let counts = [(losses, "more loss"), (left_out.len() - losses, "more warning")];
        let more: Vec<String> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(*count, noun)).collect();
        let more = if more.is_empty() { String::new() } else { format!(", and {}", more.join(" and ")) };
        document.paragraph(Tone::Warning, format!("`shortfall audit --all` has these in full{more}."));
    }
    add_notes(document, notes, view);
}

pub fn add_block(document: &mut Document, topic: &Topic, view: &View) {
    let first = topic.first();
    let tone = if first.weight == Weight::Loss { Tone::Bad } else { Tone::Warning };
    let facts =
        if first.owner.source == Source::Hook { hooks::facts(first, view) } else { other_cuts::facts(topic, view) };
    document.finding(tone, title(topic), facts);
}

pub fn add_notes(document: &mut Document, notes: &[Topic], view: &View) {
    document.list(notes.iter().map(|topic| note(topic, view)).chain(accepted(view)).chain(hidden_cuts(view)));
}

pub fn title(topic: &Topic) -> String {
    let first = topic.first();
    match (topic.findings.len(), first.owner.source) {
        (count @ 2.., Source::Skill) if first.cause == Some(Cause::OverBudget) => {
            format!("{count} skill descriptions were crowded out of the listing")
        }
        (1, _) => format!("{} {}", finding_title(first), first.headline),
        (count, Source::Memory) => format!("{count} memory indexes {}", first.headline),
        (count, Source::McpInstructions) => format!("the instructions of {count} MCP servers {}", first.headline),
        (count, source) => format!("{count} {} {}", source.plural(), first.headline),
    }
}

pub fn line(topic: &Topic) -> String {
    format!("{}, in {}. {}", title(topic), counted(topic.sessions(), "session"), short_fix(topic))
}

pub fn short_fix<'a>(topic: &Topic<'a>) -> &'a str {
    let found = topic.latest();
    match found.gist {
        _ if found.is_for_the_author => "Update the plugin, or tell its author.",
        Some(gist) => gist,
        None => &found.fix,
    }
}

fn note(topic: &Topic, view: &View) -> String {
    let name = |found: &&Finding| match &found.owner.plugin {
        Some(plugin) if found.owner.source == Source::Hook => format!("{} (plugin {plugin})", found.owner.label),
        _ => shortened(&found.owner.label, view.shown(LONGEST_NAME_IN_A_NOTE)),
    };
    let mut names: Vec<String> = topic.findings.iter().map(name).collect();
    names.dedup();
    // As many as leave the line short.
    let lengths = names.iter().scan(0, |length, name| Some(*length + name.len()).inspect(|sum| *length = *sum));
    let shown = lengths.take_while(|length| *length <= view.shown(LONGEST_NAME_IN_A_NOTE * 2)).count().max(1);
    let first = topic.first();
    format!("{} {}. {}", first.headline, some_of(&names, shown), first.gist.unwrap_or(&first.fix))
}

fn accepted(view: &View) -> Option<String> {
    let titles: Vec<String> = view.audit.findings.iter().filter(|found| found.accepted).map(finding_title).collect();
    (!titles.is_empty()).then(|| format!("Accepted in shortfall.toml: {}.", some_of(&titles, view.shown(2))))
}

fn hidden_cuts(view: &View) -> Option<String> {
    let (sessions, since) = (view.audit.summary.sessions_without_prompt_records, Release::RECORDS_PROMPT);
    (sessions > 0).then(|| {
        format!("Releases before {since} hide cuts to memory and MCP tools ({}).", counted(sessions, "session"))
    })
}
