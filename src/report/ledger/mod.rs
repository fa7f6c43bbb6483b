//! A corrected ledger, in words and tables: its `summary` under a `headline`, the rows to look at, and how it was read.

pub mod headline;
mod summary;

pub use summary::add_summary;

use super::document::{Document, Tone};
use crate::analysis::project_names::ProjectNames;
use crate::ledger::summary::Summary;
use crate::ledger::{Choices, Correction, Row, Status, Unit};
use crate::text::words::{counted, grouped, some_of};
use summary::{SHOWN, add_rest};

/// The whole of `shortfall ledger`.
pub fn document(correction: &Correction, summary: &Summary, projects: &ProjectNames) -> Document {
    let mut document = Document::default();
    add_summary(&mut document, summary, projects);
    if correction.unbooked_elsewhere > 0 {
        let texts = counted(correction.unbooked_elsewhere, "hook delivery");
        document.paragraph(Tone::Muted, format!("Outside the ledger's period or project, and not booked: {texts}."));
    }
    add_rows_to_look_at(&mut document, &correction.rows);
    document.heading("How it was read");
    for files in correction.files.chunk_by(|a, b| facts(a) == facts(b)) {
        let names: Vec<&str> = files.iter().map(|file| file.file.as_str()).collect();
        let rows = counted(files.iter().map(|file| file.rows).sum::<usize>(), "row");
        let others = match files.iter().map(|file| file.other_rows).sum::<usize>() {
            0 => String::new(),
            others => format!(", and {} of other kinds or left out", grouped(others as u64)),
        };
        document.finding(Tone::Plain, format!("{}: {rows}{others}", some_of(&names, 2)), facts(&files[0]));
    }
    document
}

/// The rows that the user can do something about.
fn add_rows_to_look_at(document: &mut Document, rows: &[Row]) {
    let remark = |row: &Row| match (row.status, &row.cost_problem) {
        (Status::Mismatch | Status::Ambiguous, _) => {
            Some(format!("{}:{} is {}: {}", row.file, row.line, row.status.name(), row.evidence))
        }
        (_, problem) => problem.as_ref().map(|problem| format!("{}:{}: {problem}", row.file, row.line)),
    };
    let remarks: Vec<String> = rows.iter().filter_map(remark).collect();
    if !remarks.is_empty() {
        document.heading("Rows to look at");
        document.list(remarks.iter().take(SHOWN).cloned());
        add_rest(document, remarks.len());
    }
}

/// For output that has no room for it.
pub fn choices_in_a_line(file: &Choices) -> String {
    let facts: Vec<String> = facts(file).iter().map(|(name, fact)| format!("{name}: {fact}")).collect();
    format!("{}: {}", file.file, facts.join("; "))
}

fn facts(file: &Choices) -> Vec<(&'static str, String)> {
    let format =
        file.table.as_ref().map_or_else(|| file.format.to_owned(), |table| format!("{}, table {table}", file.format));
    let columns = file.columns.iter().map(|(role, names)| format!("{}={}", role.name(), names.join("|")));
    let units = file.units.iter().map(|unit| match unit {
        Unit::Unknown => "not known; give it with --unit",
        unit => unit.name(),
    });
    let zone = file.timezone.as_deref().unwrap_or_default();
    let zone = match file.timezone_basis {
        Some("fitted") => format!("{zone}, which fits the transcripts"),
        Some("assumed") => format!("{zone} is assumed, but no time fits a transcript; try --timezone"),
        Some("ignored") => "neither UTC nor local, so times were not used; try --timezone".to_owned(),
        _ => zone.to_owned(),
    };
    let columns = columns.collect::<Vec<_>>().join(", ");
    let facts =
        [("format", format), ("columns", columns), ("unit", units.collect::<Vec<_>>().join(", ")), ("zone", zone)];
    facts.into_iter().filter(|(_, fact)| !fact.is_empty()).collect()
}
