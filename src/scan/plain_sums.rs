//! Keeps the many texts that arrived whole in little memory, for a caller that only adds them up.
//!
//! Until they are priced, each is a small [`PlainText`]. Then all that are alike become one row.

use super::one_file::ScannedFile;
use super::plain_text::{Carriers, Kind, PlainText};
use crate::model::filter::Filter;
use crate::model::sums::{Exact, add, in_usd};
use crate::model::{Delivery, DeliveryId, Outcome, Text};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::mem::take;

#[derive(Default)]
pub struct PlainTexts {
    kinds: Vec<Kind>,
    place_of_kind: HashMap<Kind, u32>,
    /// In the order in which the files joined, until [`line_up_with`](Self::line_up_with).
    pub by_file: Vec<Vec<PlainText>>,
}

impl PlainTexts {
    /// Adds the next file's.
    pub fn add(&mut self, texts: Vec<(Kind, PlainText)>) {
        let mut own = Vec::with_capacity(texts.len());
        for (kind, text) in texts {
            let kind = *self.place_of_kind.entry(kind).or_insert_with_key(|kind| {
                self.kinds.push(kind.clone());
                self.kinds.len() as u32 - 1
            });
            own.push(PlainText { kind, ..text });
        }
        self.by_file.push(own);
    }

    /// Puts the texts in the order of `files`. Each one that has a copy becomes a row again, since copies are settled
    /// among the `rows`.
    pub fn line_up_with(&mut self, files: &mut [ScannedFile], rows: &mut Vec<Delivery>) {
        if self.kinds.is_empty() {
            return;
        }
        let with_a_copy = self.ids_with_a_copy(files);
        let mut by_number = take(&mut self.by_file);
        let has_a_copy = |text: &mut PlainText| with_a_copy.contains(&text.placed.key);
        let mut copied: Vec<Vec<PlainText>> =
            by_number.par_iter_mut().map(|texts| texts.extract_if(.., has_a_copy).collect()).collect();
        self.by_file = files.iter().map(|file| take(&mut by_number[file.number])).collect();

        // From the last file on, each one's rows move back far enough to leave room for the new ones.
        let mut end = rows.len() + copied.iter().map(Vec::len).sum::<usize>();
        rows.resize_with(end, Delivery::default);
        let mut last_first = Vec::from_iter(files);
        last_first.sort_by_key(|file| Reverse(file.number));
        for file in last_first {
            let (texts, own) = (take(&mut copied[file.number]), file.facts.deliveries.len());
            let start = end - own - texts.len();
            (0..own).rev().for_each(|at| rows.swap(file.first_delivery + at, start + at));
            for (row, text) in rows[start + own..].iter_mut().zip(texts) {
                *row = self.row_of(&text, text.tokens);
                file.facts.deliveries.push(text.placed);
            }
            (file.first_delivery, end) = (start, start);
        }
    }

    fn ids_with_a_copy(&self, files: &[ScannedFile]) -> HashSet<DeliveryId> {
        let of_rows = files.iter().flat_map(|file| &file.facts.deliveries);
        let all = of_rows.chain(self.by_file.iter().flatten().map(|text| &text.placed));
        let mut ids: Vec<DeliveryId> = all.map(|placed| placed.key).collect();
        ids.par_sort_unstable();
        ids.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect()
    }

    /// A row for each sum, in the session of its first text. The texts must be priced.
    pub fn into_sums<'p>(self, project_of: impl Fn(&Text) -> Option<&'p Text>, filter: &Filter) -> Vec<Delivery> {
        let mut by_project = HashMap::<Option<&Text>, HashMap<Alike, Sum>>::default();
        for texts in self.by_file.iter().flat_map(|texts| texts.chunk_by(|a, b| a.session_id == b.session_id)) {
            let sums = by_project.entry(project_of(&texts[0].session_id)).or_default();
            for text in texts {
                let is_in_period = filter.keeps_span(text.time, text.time);
                let alike = Alike { kind: text.kind, is_in_period, carriers: text.carriers };
                let sum = sums.entry(alike).or_insert(Sum { first: text, texts: 0, tokens: 0, cost: None });
                (sum.texts, sum.tokens) = (sum.texts + 1, sum.tokens + text.tokens);
                add(&mut sum.cost, Some(text.cost_usd));
            }
        }
        let row = |Sum { first, texts, tokens, cost }| Delivery {
            others_in_sum: texts - 1,
            cost_usd: in_usd(cost),
            // One request stands for all that are priced, and one for the others.
            requests: u64::from(first.carriers.are_priced) + u64::from(first.carriers.are_unpriced),
            unpriced_requests: u64::from(first.carriers.are_unpriced),
            ..self.row_of(first, tokens)
        };
        let rows = by_project.into_values().flat_map(HashMap::into_values).map(row).collect();
        // The caller need not wait until so many texts are freed.
        rayon::spawn(move || drop(self));
        rows
    }

    fn row_of(&self, text: &PlainText, tokens: u64) -> Delivery {
        let Kind { source, label, plugin, marketplace, path, skill_owner, token_basis } =
            self.kinds[text.kind as usize].clone();
        Delivery {
            delivery_id: text.placed.key,
            session_id: text.session_id.clone(),
            time: text.time,
            source,
            name: Some(label.clone()),
            label,
            plugin,
            marketplace,
            path,
            skill_owner,
            outcome: Outcome::Whole,
            token_basis,
            emitted_tokens: token_basis.map(|_| tokens),
            received_tokens: token_basis.map(|_| tokens),
            // A sum only asks whether these two are known.
            line: Some(0),
            received_units: Some(0),
            ..Delivery::default()
        }
    }
}

/// A project's texts are added up only if they fall in the same group of every view.
#[derive(PartialEq, Eq, Hash)]
struct Alike {
    kind: u32,
    is_in_period: bool,
    carriers: Carriers,
}

struct Sum<'t> {
    first: &'t PlainText,
    texts: u32,
    tokens: u64,
    cost: Option<Exact>,
}
