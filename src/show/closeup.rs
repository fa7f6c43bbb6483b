//! A delivery with the text that arrived, and the text that did not.

use crate::analysis::detector::Case;
use crate::analysis::detectors;
use crate::analysis::evidence::Related;
use crate::analysis::finding::Weight;
use crate::analysis::limits::SessionLimits;
use crate::model::column::Columns;
use crate::model::{Cause, Delivery, DeliveryId, Outcome, SavedStatus, Section, Tables};
use crate::scan::{self, DeliveryText};
use crate::system::files::path_from_text;
use crate::text::units::prefix;
use crate::transcript::saved;
use anyhow::Result;
use foldhash::{HashMap, HashSet};
use serde::Serialize;

#[derive(Serialize)]
pub struct Closeup<'a> {
    pub delivery: Columns<'a, Delivery>,
    pub sections: Vec<Columns<'a, Section>>,
    /// Each is null where the evidence does not hold it.
    pub arrived_text: Option<String>,
    pub lost_text: Option<String>,
    /// For a loss or a warning.
    #[serde(skip)]
    pub fix: Option<String>,
}

impl<'a> Closeup<'a> {
    /// Only files that this scan found are opened: a path in an export may lead anywhere.
    pub fn of_all(tables: &'a Tables, rows: &[&'a Delivery], limits: &SessionLimits) -> Result<Vec<Self>> {
        let mut texts = recorded_texts(tables, rows)?;
        let related = Related::of(tables);
        let closeup = |row: &&'a Delivery| {
            let case = Case { beside: related.beside(row), ..limits.case(row) };
            Self::of(tables, row, texts.remove(&row.delivery_id), &case)
        };
        Ok(rows.iter().map(closeup).collect())
    }

    fn of(tables: &'a Tables, row: &'a Delivery, recorded: Option<DeliveryText>, case: &Case) -> Self {
        let from_saved_file = || {
            let text = saved_text(tables, row)?;
            let (kept, lost) = text.split_at(prefix(&text, row.kept_units?).len());
            Some((kept.to_owned(), Some(lost.to_owned())))
        };
        let (arrived, lost) = match recorded {
            // A transcript alone does not tell that no request, in any fork, carried the text.
            Some(text) if row.cause == Some(Cause::NoRequest) => Some((String::new(), text.emitted)),
            Some(text) => Some((text.arrived, text.lost)),
            None => from_saved_file(),
        }
        .unzip();
        let lost = if row.outcome == Outcome::Whole { Some(String::new()) } else { lost.flatten() };
        Self {
            delivery: Columns(row),
            sections: tables.sections_of(row.delivery_id).iter().map(Columns).collect(),
            arrived_text: arrived.filter(|text| row.outcome != Outcome::Unknown || !text.is_empty()),
            lost_text: lost,
            fix: detectors::first_match(case)
                .filter(|detector| detector.weight != Weight::Note)
                .map(|detector| (detector.advise)(case).fix),
        }
    }
}

fn recorded_texts(tables: &Tables, rows: &[&Delivery]) -> Result<HashMap<DeliveryId, DeliveryText>> {
    let mut texts = HashMap::default();
    let wanted: HashSet<_> = rows.iter().filter(|row| row.line.is_some()).map(|row| &row.file).collect();
    for file in tables.read_files.iter().filter(|file| wanted.contains(file)) {
        texts.extend(scan::texts(&path_from_text(file))?.into_iter().map(|text| (text.delivery.delivery_id, text)));
    }
    Ok(texts)
}

fn saved_text(tables: &Tables, row: &Delivery) -> Option<String> {
    let holds_it = |status| matches!(status, SavedStatus::Recorded | SavedStatus::OnlyEvidence);
    let file =
        tables.saved_files.iter().find(|file| file.delivery_id == Some(row.delivery_id) && holds_it(file.status))?;
    tables.read_files.contains(&file.path).then(|| saved::read_text(&path_from_text(&file.path)).ok())?
}
