//! A session's timeline as a table.

use crate::analysis::causes;
use crate::model::{Delivery, Outcome, Recovered, Source, Text};
use crate::report::document::{Document, Grid, Tone};
use crate::report::titles::{delivery_title, short_id};
use crate::show::{Event, TextRun, Timeline};
use crate::text::escape::terminal_line;
use crate::text::time::{Time, Zone};
use crate::text::words::{counted, grouped, shortened};
use foldhash::HashMap;
use std::collections::BTreeSet;

/// Runs of whole tool results and skills take one line each, unless `shows_all`.
pub fn document(timeline: &Timeline, zone: Zone, shows_all: bool) -> Document {
    let (session, mut document) = (timeline.session.0, Document::default());
    let release = session.release.as_deref().unwrap_or("unknown");
    let caveat = if session.observable { "" } else { ", which does not record what hooks print" };
    let facts = vec![
        ("project", session.project.as_deref().unwrap_or("unknown").to_owned()),
        ("time", format!("{} to {}", zone.minute(session.start), zone.minute(session.last_time))),
        ("release", format!("{release}{caveat}")),
    ];
    document.finding(Tone::Plain, format!("Session {}", session.session_id), facts);
    document.verbatim(Tone::Plain, format!("record  {}", terminal_line(&session.file)));
    document.grid(grid(&timeline.events(shows_all), zone));

    let mut note = "Sizes are UTF-16 units. For one text: `shortfall show ID`.".to_owned();
    if timeline.is_fork() {
        note += " * marks a text taken over from the session that this one forked.";
    }
    if timeline.compactions.is_empty() && session.compactions > 0 {
        let compactions = counted(session.compactions, "compaction");
        note += &format!(" It had {compactions}, not shown: an export does not say when.");
    }
    document.paragraph(Tone::Muted, note);
    document
}

fn grid(events: &[Event], zone: Zone) -> Grid {
    let firsts = events.iter().filter_map(|event| if let Event::Texts(run) = event { Some(run.first) } else { None });
    let distinctions = distinctions(firsts);
    let line = |event: &Event| match event {
        Event::Texts(run) => line_of_texts(run, &distinctions, zone),
        Event::Compaction(compaction) => {
            let (time, text) = (clock(compaction.time, zone), receiver(&compaction.agent_id) + "-- compaction --");
            [time, text, String::new(), String::new(), String::new(), String::new()]
        }
    };
    Grid::new(&["Time", "Text", "Outcome"], &["Sent", "Arrived", "Id"]).with_rows(events.iter().map(line))
}

/// Where two senders have one title: for the name of each, the words in which it differs from the others'.
fn distinctions<'a>(rows: impl Iterator<Item = &'a Delivery>) -> HashMap<&'a str, String> {
    let mut by_title = HashMap::<String, BTreeSet<&str>>::default();
    for row in rows.filter(|row| row.source != Source::Tool) {
        by_title.entry(delivery_title(row)).or_default().extend(full_name(row));
    }
    let parts = |name: &'a str| name.split([' ', '/', '\\', '"']).filter(|part| !part.is_empty());
    let mut distinctions = HashMap::default();
    for names in by_title.values().filter(|names| names.len() > 1) {
        let mut holders = HashMap::<&str, usize>::default();
        let distinct_parts = names.iter().flat_map(|name| parts(name).collect::<BTreeSet<_>>());
        distinct_parts.for_each(|part| *holders.entry(part).or_default() += 1);
        for name in names {
            let own: Vec<&str> = parts(name).filter(|part| holders[part] < names.len()).collect();
            distinctions.extend((!own.is_empty()).then(|| (*name, format!(" [{}]", shortened(&own.join(" "), 40)))));
        }
    }
    distinctions
}

fn full_name(row: &Delivery) -> Option<&str> {
    row.command.as_deref().or(row.name.as_deref())
}

fn line_of_texts(run: &TextRun, distinctions: &HashMap<&str, String>, zone: Zone) -> [String; 6] {
    let first = run.first;
    let (text, id) = match (run.count, first.source) {
        (1, _) => (
            delivery_title(first) + full_name(first).and_then(|name| distinctions.get(name)).map_or("", String::as_str),
            short_id(first.delivery_id),
        ),
        (count, Source::Skill) => (counted(count, "skill"), String::new()),
        (count, source) => (format!("{} {}", grouped(count as u64), source.plural()), String::new()),
    };
    let outcome = match run.recovered {
        _ if first.is_rescued() => "rescued",
        _ if first.is_rescue_part() && first.outcome == Outcome::Whole => "rescue's part",
        Some(Recovered::Part) if first.rescued_units > Some(0) => "part rescued",
        Some(Recovered::Whole) => "read back",
        Some(Recovered::Part) => "part read",
        _ => first.outcome.as_str(),
    };
    let mut outcome = format!("{outcome}{}", if run.is_inherited { "*" } else { "" });
    if matches!(first.outcome, Outcome::Nothing | Outcome::Unknown) {
        outcome += &format!(": {}", causes::explanation(first));
    }
    let [sent, arrived] = [run.sent_units, run.kept_units].map(|units| units.map_or("?".to_owned(), grouped));
    // A saved file alone does not say when it was sent.
    [clock(first.line.and(first.time), zone), receiver(&first.agent_id) + &text, outcome, sent, arrived, id]
}

fn clock(time: Option<Time>, zone: Zone) -> String {
    time.map(|time| zone.wall_clock(time).format("%H:%M").to_string()).unwrap_or_default()
}

fn receiver(agent: &Option<Text>) -> String {
    agent.as_ref().map(|agent| format!("subagent {agent:.4}: ")).unwrap_or_default()
}
