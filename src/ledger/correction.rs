//! A whole ledger, judged: its rows with their verdicts, and the texts that no row books.

use super::choices::Choices;
use super::fingerprint::Fingerprints;
use super::matching;
use super::options::Options;
use super::reading::{Book, Entry, Figures};
use super::row::{Row, optional_time};
use crate::model::aliases::Aliases;
use crate::model::filter::Filter;
use crate::model::redact::stand_in;
use crate::model::{Delivery, DeliveryId, Tables, Text};
use crate::text::time::Time;
use anyhow::{Context, Result};
use foldhash::HashMap;
use serde::Serialize;

pub struct Correction {
    /// How each file was read.
    pub files: Vec<Choices>,
    /// Each booking, and each row that could not be read.
    pub rows: Vec<Row>,
    /// Texts that hooks sent during the ledger's period and that no row books.
    pub unbooked: Vec<Unbooked>,
    /// How many more there are before or after it, or in projects that it is not kept for.
    pub unbooked_elsewhere: usize,
    pub(super) books: Vec<Book>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Unbooked {
    pub delivery_id: DeliveryId,
    pub session_id: Text,
    #[serde(rename = "project")]
    pub repository: Option<Text>,
    #[serde(serialize_with = "optional_time")]
    pub time: Option<Time>,
    pub label: Text,
    pub emitted_units: Option<u64>,
    pub received_units: Option<u64>,
    pub received_tokens: Option<u64>,
}

impl Correction {
    pub fn narrow(&mut self, filter: &Filter) {
        let aliases = Aliases::default();
        self.rows.retain(|row| filter.keeps(row.repository.as_ref(), row.time, &aliases));
        self.unbooked.retain(|delivery| filter.keeps(delivery.repository.as_ref(), delivery.time, &aliases));
    }

    /// Hides the names that a report shows, as [`Tables::redact`] does.
    pub fn redact(&mut self) {
        for row in &mut self.rows {
            row.repository = row.repository.as_ref().map(|path| stand_in("project", path));
            row.label = row.label.as_ref().map(|label| stand_in("hook", label));
            row.plugin = row.plugin.as_ref().map(|plugin| stand_in("plugin", plugin));
        }
        for text in &mut self.unbooked {
            text.repository = text.repository.as_ref().map(|path| stand_in("project", path));
            text.label = stand_in("hook", &text.label);
        }
    }

    pub fn of(books: Vec<Book>, options: &Options, tables: &Tables) -> Result<Self> {
        let matched = matching::match_books(&books, tables, options.timezone)?;
        let mut adjustments = HashMap::<&str, Vec<&Figures>>::default();
        for entry in books.iter().flat_map(|book| &book.entries) {
            if let Entry::Adjustment(fingerprint, figures) = entry {
                adjustments.entry(fingerprint).or_default().push(figures);
            }
        }
        let read_tokens = tokens_read_back(tables);
        let (mut assessments, mut fingerprints) = (matched.assessments.iter(), Fingerprints::default());
        let (mut rows, mut number) = (Vec::new(), 0);
        for (at, book) in books.iter().enumerate() {
            let file = Text::from(book.path.display().to_string());
            for (index, (record, entry)) in book.sheet.records.iter().zip(&book.entries).enumerate() {
                number += u64::from(!matches!(entry, Entry::Total(_) | Entry::Caption));
                let row =
                    Row { row: number, file: file.clone(), line: record.line, place: (at, index), ..Row::default() };
                match entry {
                    Entry::Unreadable(reason) => rows.push(Row { evidence: reason.clone(), ..row }),
                    Entry::Booking(booking) => {
                        let assessment = assessments.next().context("a row was lost in matching")?;
                        let entries =
                            adjustments.get(fingerprints.of_next(booking).as_str()).map_or(&[][..], Vec::as_slice);
                        let read = |text: &&Delivery| read_tokens.get(&text.delivery_id).copied().unwrap_or(Some(0));
                        rows.push(row.judged(
                            booking,
                            assessment,
                            entries,
                            assessment.deliveries.iter().map(read).sum(),
                        ));
                    }
                    _ => {}
                }
            }
        }
        let covered = matched.unbooked.iter().filter(|(_, is_covered)| *is_covered);
        let unbooked: Vec<Unbooked> = covered.map(|(delivery, _)| Unbooked::from(*delivery)).collect();
        let unbooked_elsewhere = matched.unbooked.len() - unbooked.len();
        let own_rows = |at: usize| {
            &rows[rows.partition_point(|row| row.place.0 < at)..rows.partition_point(|row| row.place.0 <= at)]
        };
        let files =
            books.iter().enumerate().map(|(at, book)| Choices::of(book, own_rows(at), matched.clocks[at])).collect();
        Ok(Self { files, rows, unbooked, unbooked_elsewhere, books })
    }
}

/// For each saved file's delivery, the tokens of the results that read it; `None` if one is unknown.
fn tokens_read_back(tables: &Tables) -> HashMap<DeliveryId, Option<u64>> {
    let mut sums = HashMap::default();
    for (source, tokens) in tables.deliveries.iter().filter_map(|row| Some((row.reads_back?, row.received_tokens))) {
        let sum: &mut Option<u64> = sums.entry(source).or_insert(Some(0));
        *sum = sum.zip(tokens).map(|(sum, tokens)| sum + tokens);
    }
    sums
}

impl From<&Delivery> for Unbooked {
    fn from(delivery: &Delivery) -> Self {
        Self {
            delivery_id: delivery.delivery_id,
            session_id: delivery.session_id.clone(),
            repository: delivery.repository.clone(),
            time: delivery.time,
            label: delivery.label.clone(),
            emitted_units: delivery.emitted_units,
            received_units: delivery.received_units,
            received_tokens: delivery.received_tokens,
        }
    }
}
