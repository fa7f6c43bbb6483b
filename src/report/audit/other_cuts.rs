//! The facts about findings of the other sources: skills, memory, mentions and MCP servers.

use super::view::View;
use crate::analysis::finding::{Finding, ListingShare};
use crate::analysis::topics::Topic;
use crate::model::{Outcome, Source};
use crate::report::document::known_facts;
use crate::report::titles::{plugin_in_words, quotation, what_arrived};
use crate::text::words::{counted, grouped, part_of, shortened, some_of};

pub fn facts(topic: &Topic, view: &View) -> Vec<(&'static str, String)> {
    let (first, latest, is_alone) = (topic.first(), topic.latest(), topic.findings.len() == 1);
    let text = &first.evidence.latest;
    let (quote_name, quote) = quotation(text, view.quotes_text).unzip();
    let each: Vec<String> =
        topic.findings.iter().map(|found| format!("{} ({})", name(found, view), arrival(found))).collect();
    let file =
        text.path.as_ref().or(text.name.as_ref().filter(|_| matches!(text.source, Source::Memory | Source::Mention)));
    let projects: Vec<&str> = topic.projects().into_iter().map(|project| view.names.get(Some(project))).collect();
    let excerpt = text.lost_excerpt.as_ref().filter(|_| view.quotes_text && is_alone);
    known_facts([
        ("why", Some(first.explanation.clone())),
        (quote_name.unwrap_or_default(), quote),
        ("which", (!is_alone).then(|| some_of(&each, view.shown(3)))),
        ("arrived", (is_alone && first.outcome != Outcome::Unknown).then(|| arrival(first))),
        ("plugin", if is_alone { plugin_in_words(text) } else { plugins(topic, view) }),
        ("room", room(&latest.evidence.listing_shares, view)),
        ("file", file.filter(|_| is_alone).map(|path| path.to_string())),
        ("sessions", Some(format!("{}, in {}", grouped(topic.sessions()), some_of(&projects, view.shown(3))))),
        ("lost", excerpt.map(|lost| format!("\"{}\"", shortened(lost, 60)))),
        ("fix", Some(latest.fix.clone())),
    ])
}

/// Every project's memory index has the same name.
fn name(found: &Finding, view: &View) -> String {
    let text = &found.evidence.latest;
    match text.source {
        Source::Memory => format!("{} of {}", text.label, view.names.get(text.repository.as_ref())),
        _ => text.label.to_string(),
    }
}

fn arrival(found: &Finding) -> String {
    let text = &found.evidence.latest;
    match (text.outcome, text.lost_lines.filter(|_| matches!(text.source, Source::Memory | Source::Mention))) {
        (Outcome::Nothing | Outcome::Unknown, _) => what_arrived(text).to_owned(),
        (_, Some(lines)) => format!("{} lost", counted(lines, "line")),
        _ => {
            let tokens = text.received_tokens.filter(|_| text.source == Source::Skill);
            let tokens = tokens.map(|tokens| format!(", {} tokens", part_of(Some(tokens), text.emitted_tokens)));
            format!("cut to {} units{}", part_of(text.kept_units, text.emitted_units), tokens.unwrap_or_default())
        }
    }
}

fn plugins(topic: &Topic, view: &View) -> Option<String> {
    let counts: Vec<String> = topic.plugins().iter().map(|(plugin, count)| format!("{count} of {plugin}")).collect();
    (!counts.is_empty()).then(|| some_of(&counts, view.shown(5)))
}

/// Who takes the listing's budget.
fn room(shares: &[ListingShare], view: &View) -> Option<String> {
    let in_words = |share: &ListingShare| {
        let owner = share.plugin.as_deref().unwrap_or("your own and the built-in");
        format!("{owner} ({}, {} units)", counted(share.skills, "skill"), grouped(share.units))
    };
    let takers: Vec<String> = shares.iter().filter(|share| share.units > 0).map(in_words).collect();
    (!takers.is_empty()).then(|| format!("taken by {}", some_of(&takers, view.shown(3))))
}
