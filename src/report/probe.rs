//! What `probe` measured, beside what is built in.

use super::document::{Document, Grid, Tone};
use crate::probe::{CHANNELS, CrossCheck, Disagreement, Limit, Probed, Reach, Status, Unit};
use crate::text::words::{counted, grouped};

const SHOWN_DISAGREEMENTS: usize = 10;

pub fn document(probed: &Probed) -> Document {
    let mut document = Document::default();
    document.heading(format!("Limits of Claude Code {}, from {}", probed.client_version, counted(probed.runs, "run")));
    limits(&mut document, &probed.limits);
    document.heading("What reaches the model");
    channels(&mut document, &probed.channels);
    document.heading("Does shortfall read this release correctly?");
    audit(&mut document, &probed.audit);
    document
}

fn limits(document: &mut Document, limits: &[Limit]) {
    let row = |limit: &Limit| {
        let note = limit.note.clone().filter(|_| limit.value.is_some()).unwrap_or_default();
        [limit.name.to_owned(), measured(limit), size(limit.expected, limit.expected_unit), note]
    };
    document.grid(Grid::new(&["limit", "measured", "built in", "above it"], &[]).with_rows(limits.iter().map(row)));
    if limits.iter().any(|limit| limit.name == "skill_listing" && limit.unit == Some(Unit::Chars)) {
        document.paragraph(Tone::Muted, "In skill_listing a wide character, such as CJK, counts as two.");
    }
    let with_status = |status| limits.iter().filter(move |limit| limit.status == status);
    let differing: Vec<&str> = with_status(Status::Differs).map(|limit| limit.name).collect();
    if !differing.is_empty() {
        let advice = "With --save, the other commands use the measured values.";
        document.paragraph(Tone::Bad, format!("Not as built in: {}. {advice}", differing.join(", ")));
    }
    for limit in with_status(Status::Unknown) {
        let reason = limit.note.as_deref().unwrap_or_default();
        document.paragraph(Tone::Warning, format!("{} could not be measured: {reason}.", limit.name));
    }
    if with_status(Status::Same).count() == limits.len() {
        document.paragraph(Tone::Good, "Every limit is as built in.");
    }
}

fn measured(limit: &Limit) -> String {
    if limit.status == Status::Unknown { "unknown".to_owned() } else { size(limit.value, limit.unit) }
}

fn size(value: Option<u64>, unit: Option<Unit>) -> String {
    let unit = unit.map_or("(unit unknown)", Unit::as_str);
    value.map_or_else(|| "none".to_owned(), |value| format!("{} {unit}", grouped(value)))
}

fn channels(document: &mut Document, channels: &[Reach]) {
    let cell = |reach: &Reach| match (reach.arrives, reach.differs()) {
        (None, _) => "did not fire",
        (Some(true), false) => "yes",
        (Some(true), true) => "yes (built in: no)",
        (Some(false), false) => "no",
        (Some(false), true) => "no (built in: yes)",
    };
    let row = |event: &[Reach]| -> Vec<String> {
        [event[0].event].into_iter().chain(event.iter().map(cell)).map(str::to_owned).collect()
    };
    let grid = Grid::new(&["event", "stdout", "additionalContext", "systemMessage"], &[]);
    document.grid(grid.with_rows(channels.chunks(CHANNELS.len()).map(row)));
}

fn audit(document: &mut Document, audit: &CrossCheck) {
    let wrong = audit.disagreements.len();
    let verdicts = counted(audit.agreed + wrong as u64, "verdict");
    let (tone, answer) = match (audit.agreed, wrong) {
        (0, 0) => (Tone::Warning, "Unknown: its transcripts gave no verdict.".to_owned()),
        (_, 0) => (Tone::Good, format!("Yes: the {verdicts} from its transcripts all match the requests.")),
        _ => (Tone::Bad, format!("No: the requests contradict {wrong} of the {verdicts} from its transcripts.")),
    };
    document.paragraph(tone, answer);
    document.list(audit.disagreements.iter().take(SHOWN_DISAGREEMENTS).map(disagreement));
    if wrong > SHOWN_DISAGREEMENTS {
        document.paragraph(Tone::Muted, "--format json lists them all.");
    }
    if audit.no_verdict > 0 {
        let texts = counted(audit.no_verdict, "text");
        document.paragraph(Tone::Muted, format!("This release's transcripts do not show what became of {texts}."));
    }
}

fn disagreement(it: &Disagreement) -> String {
    let audited = match (it.audited_outcome, it.audited_kept_units) {
        (None, _) => "missed it".to_owned(),
        (Some(outcome), None) => format!("says {outcome}"),
        (Some(outcome), Some(kept)) => format!("says {outcome} ({} kept)", grouped(kept)),
    };
    let (size, kept) = (counted(it.emitted_units, "unit"), grouped(it.kept_units));
    format!("{} of {size}: the requests show {} ({kept} kept), and shortfall {audited}", it.text, it.outcome)
}
