//! `verify`'s answer for one session, and its list of all.

use super::document::{Document, Grid, Tone};
use crate::client::folders::base_name;
use crate::preflight::verify::{Answer, Arrival, Arrived, Tally};
use crate::text::time::Zone;
use crate::text::units::prefix;
use crate::text::words::{counted, grouped, grouped_or_unknown, percent};

/// Enough of an id for `--session`.
const SHORT_ID: u64 = 8;

pub fn sentence(name: &str, answer: &Answer) -> String {
    format!("{name} is {}: {}.", if answer.whole { "whole" } else { "not whole" }, answer.reason)
}

pub fn answer(name: &str, answer: &Answer) -> Document {
    let mut document = Document::default();
    document.paragraph(if answer.whole { Tone::Good } else { Tone::Bad }, sentence(name, answer));
    document
}

pub fn arrivals(name: &str, arrivals: &[Arrival], zone: Zone) -> Document {
    let mut document = Document::default();
    let Some(first) = arrivals.first() else {
        document.paragraph(Tone::Plain, "No sessions were found.");
        return document;
    };
    let tally = Tally::of(arrivals);
    document.paragraph(
        Tone::Plain,
        format!(
            "{name} ({}) arrived whole in {} of {}, and in part in {}.",
            counted(first.text_units, "unit"),
            grouped(tally.whole),
            counted(arrivals.len(), "session"),
            grouped(tally.part),
        ),
    );
    let row = |arrival: &Arrival| {
        let is_gone = arrival.arrived == Arrived::Whole && !arrival.whole;
        [
            prefix(&arrival.session_id, SHORT_ID).to_owned(),
            zone.minute(arrival.start_time),
            arrival.project.as_deref().map_or("unknown", base_name).to_owned(),
            if is_gone { "whole, now gone" } else { arrival.arrived.as_str() }.to_owned(),
            grouped_or_unknown(arrival.arrived_units),
            arrival.arrived_units.map(|units| percent(units as f64, arrival.text_units as f64)).unwrap_or_default(),
        ]
    };
    let grid = Grid::new(&["session", "start", "project", "arrived"], &["units", "share"]);
    document.grid(grid.with_rows(arrivals.iter().map(row)));
    if tally.unknown > 0 {
        document.paragraph(Tone::Muted, "Unknown: the release did not record hooks, or the transcript is gone.");
    }
    document
}
