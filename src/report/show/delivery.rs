//! A delivery: its text with the cut marked, and the evidence.

use crate::analysis::causes;
use crate::model::column::Columns;
use crate::model::{Attribution, Channel, Delivery, Outcome, Recovered, Section, TokenBasis};
use crate::report::document::{Document, Grid, Tone, known_facts};
use crate::report::titles::{delivery_title, plugin_in_words, quotation};
use crate::show::Closeup;
use crate::text::escape::terminal_line;
use crate::text::time::Zone;
use crate::text::words::{counted, grouped, grouped_or_unknown, usd};

pub fn document(closeup: &Closeup, zone: Zone) -> Document {
    let (row, mut document) = (closeup.delivery.0, Document::default());
    document.finding(
        tone(row),
        format!("{}: {}", delivery_title(row), verdict(row)),
        facts(row, closeup.fix.clone(), zone),
    );
    document.verbatim(Tone::Plain, evidence(row));
    if !closeup.sections.is_empty() {
        let section = |Columns(section): &Columns<Section>| {
            let arrival = match section.outcome {
                Outcome::Whole => "arrived",
                Outcome::Cut => "cut",
                _ => "lost",
            };
            [section.heading.to_string(), arrival.to_owned(), grouped(section.line), grouped(section.units())]
        };
        document.grid(
            Grid::new(&["Section", "Outcome"], &["Line", "Units"]).with_rows(closeup.sections.iter().map(section)),
        );
    }
    if let Some(text) = closeup.arrived_text.as_ref().filter(|text| !text.is_empty()) {
        document.verbatim(Tone::Plain, text);
    }
    match closeup.lost_text.as_deref() {
        Some("") => {}
        Some(lost) => {
            let kept = grouped(row.kept_units.unwrap_or(0));
            let lost_its_middle = row.outcome == Outcome::Cut && row.channel == Some(Channel::Stderr);
            let place = if lost_its_middle { "in its middle".to_owned() } else { format!("after {kept} units") };
            document.paragraph(Tone::Bad, format!("---- cut {place}: what follows did not arrive ----"));
            document.verbatim(Tone::Muted, lost.strip_prefix('\n').unwrap_or(lost));
        }
        None if row.outcome == Outcome::Unknown || row.is_without_text() => {}
        None => document.paragraph(Tone::Bad, "---- cut: no file here holds the missing text ----"),
    }
    document
}

fn tone(row: &Delivery) -> Tone {
    match row.outcome {
        Outcome::Whole => Tone::Good,
        _ if row.is_loss => Tone::Bad,
        _ => Tone::Warning,
    }
}

fn verdict(row: &Delivery) -> String {
    let what = match row.outcome {
        Outcome::Whole if row.is_rescue_part() => return "a part that `rescue` sent arrived whole".to_owned(),
        Outcome::Whole => return "arrived whole".to_owned(),
        Outcome::Preview if row.is_rescued() => "a preview arrived, and the rest was rescued",
        Outcome::Preview if row.rescued_units > Some(0) => "a preview arrived, and some of the rest was rescued",
        Outcome::Preview => "only a preview arrived",
        Outcome::Cut => "it was cut",
        Outcome::Nothing => "nothing arrived",
        Outcome::Unknown => "unknown",
    };
    format!("{what} ({})", causes::explanation(row))
}

/// Paths are not wrapped, so that they can be copied.
fn evidence(row: &Delivery) -> String {
    let record = match row.line {
        Some(line) => format!("{}:{line}", terminal_line(&row.file)),
        None => "none: the saved file is the only evidence".to_owned(),
    };
    let read = match row.recovered {
        _ if row.rescued_units > Some(0) => "",
        Some(Recovered::None) => " (never read)",
        Some(Recovered::Part) => " (read in part)",
        Some(Recovered::Whole) => " (read in full)",
        None => "",
    };
    let saved = row.saved_path.as_ref().map(|path| format!("\nsaved   {}{read}", terminal_line(path)));
    format!("record  {record}{}", saved.unwrap_or_default())
}

fn facts(row: &Delivery, fix: Option<String>, zone: Zone) -> Vec<(&'static str, String)> {
    let known_by = match row.attribution {
        Some(Attribution::Recorded) => "the transcript names it",
        Some(Attribution::InferredFromSettings) => "inferred: today's settings leave no other candidate",
        Some(Attribution::InferredFromText) => "inferred: it sent the same text earlier in the session",
        None => "no record names it, and the settings do not single one out",
    };
    let emitted = row.emitted_units.map(grouped).or(row.stated_size.map(|size| format!("about {}", grouped(size))));
    let units = [
        emitted.unwrap_or("unknown".to_owned()),
        grouped_or_unknown(row.kept_units),
        grouped_or_unknown(row.received_units),
    ];
    let basis = if row.token_basis == Some(TokenBasis::Measured) { "measured" } else { "estimated" };
    let subagent = row.agent_id.as_ref().map(|agent| format!(", subagent {agent}")).unwrap_or_default();
    let (quote_name, quote) = quotation(row, true).unzip();
    let facts = [
        ("id", Some(row.delivery_id.to_string())),
        ("sender", Some(format!("{} ({known_by})", row.name.as_deref().unwrap_or("unknown")))),
        (quote_name.unwrap_or_default(), quote),
        ("plugin", plugin_in_words(row)),
        ("command", row.command.as_deref().map(str::to_owned)),
        ("file", row.path.as_deref().map(str::to_owned)),
        ("set in", row.declared_in.as_deref().map(str::to_owned)),
        (
            "request",
            row.in_request.map(|holds| {
                format!("the client's record {} it", if holds { "confirms" } else { "lacks some or all of" })
            }),
        ),
        ("channel", row.channel.map(|channel| channel.to_string())),
        ("session", Some(format!("{}{subagent}, {}", row.session_id, zone.minute(row.time)))),
        ("project", row.project.as_deref().map(str::to_owned)),
        ("units", Some(format!("{} emitted, {} kept, {} received in its place", units[0], units[1], units[2]))),
        (
            "tokens",
            row.received_tokens.map(|tokens| {
                format!("{} emitted, {} received ({basis})", grouped_or_unknown(row.emitted_tokens), grouped(tokens))
            }),
        ),
        (
            "carried",
            row.line.map(|_| {
                format!(
                    "by {}{}",
                    counted(row.requests, "request"),
                    row.cost_usd.map(|cost| format!(", for {}", usd(cost))).unwrap_or_default()
                )
            }),
        ),
        ("fix", fix),
    ];
    known_facts(facts)
}
