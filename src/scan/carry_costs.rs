//! Gives each delivery the requests that carried it, in all transcripts that hold it.

use super::one_file::ScannedFile;
use super::options::Options;
use super::placed::Placed;
use super::plain_sums::PlainTexts;
use super::plain_text::PlainText;
use crate::model::{Delivery, DeliveryId, Request};
use crate::spend::carry::{self, Carrier, CarryCost, SentText};
use foldhash::HashMap;
use rayon::prelude::*;

/// All files' requests, before the copies are dropped.
pub struct Pricing<'a> {
    /// The originals first.
    pub files: &'a [ScannedFile],
    pub requests: &'a [Request],
    /// For each row, the index of its original.
    pub first_request: &'a [usize],
    pub first_delivery: &'a [usize],
    pub options: &'a Options,
}

impl Pricing<'_> {
    /// Returns the part of each cost that is from requests which the caller does not know yet.
    pub fn add_to(&self, deliveries: &mut [Delivery], plain: &mut PlainTexts) -> HashMap<DeliveryId, CarryCost> {
        self.copies().for_each(|(copy, first)| deliveries[copy].received_tokens = deliveries[first].received_tokens);
        let by_file = self.files.par_iter().zip(self.rows_by_file(deliveries)).zip(&mut plain.by_file).with_max_len(8);
        let by_file: Vec<_> = by_file.map(|((file, rows), plain)| self.in_file(file, rows, plain)).collect();
        // Sums are made in the files' order, so that they come out the same on any number of threads.
        for (copy, first) in self.copies() {
            let [copy, row] = deliveries.get_disjoint_mut([copy, first]).expect("a copy is not its original");
            row.requests += copy.requests;
            row.unpriced_requests += copy.unpriced_requests;
            row.last_request_time = row.last_request_time.max(copy.last_request_time);
            row.cost_usd = row.cost_usd.zip(copy.cost_usd).map(|(own, more)| own + more);
        }
        deliveries.par_iter_mut().for_each(forget_unknown_cost);
        let mut of_new_requests = HashMap::<_, CarryCost>::default();
        by_file.iter().flatten().for_each(|(id, cost)| of_new_requests.entry(*id).or_default().add(cost));
        of_new_requests
    }

    /// The index of each copy, and of its original.
    fn copies(&self) -> impl Iterator<Item = (usize, usize)> {
        let rows = self.files.iter().flat_map(|file| (file.first_delivery..).take(file.facts.deliveries.len()));
        rows.map(|at| (at, self.first_delivery[at])).filter(|(at, first)| at != first)
    }

    fn rows_by_file<'d>(&self, mut deliveries: &'d mut [Delivery]) -> Vec<&'d mut [Delivery]> {
        let mut by_file: Vec<&mut [Delivery]> = self.files.iter().map(|_| Default::default()).collect();
        let mut files: Vec<_> = self.files.iter().zip(&mut by_file).collect();
        files.sort_by_key(|(file, _)| file.first_delivery);
        for (file, rows) in files {
            (*rows, deliveries) = std::mem::take(&mut deliveries).split_at_mut(file.facts.deliveries.len());
        }
        by_file
    }

    /// Prices the file's `rows`, and returns what the requests that are not known yet cost each.
    fn in_file(
        &self,
        file: &ScannedFile,
        rows: &mut [Delivery],
        plain: &mut [PlainText],
    ) -> Vec<(DeliveryId, CarryCost)> {
        let Options { filter, aliases, known_requests, stored_requests, .. } = self.options;
        let carrier = |(placed, at): (&Placed<_, _>, usize)| {
            let request = &self.requests[self.first_request[at]];
            let is_original = self.first_request[at] == at;
            let is_in_period =
                filter.keeps_span(request.time, request.time) || stored_requests.contains(&request.message_id);
            let is_counted = is_original && is_in_period && filter.keeps_project(request.project.as_ref(), aliases);
            Carrier { node: placed.place, request, is_counted }
        };
        let mut carriers: Vec<Carrier> = file.facts.requests.iter().zip(file.first_request..).map(carrier).collect();
        let text = |(placed, row): (&Placed<_, _>, &Delivery)| SentText {
            anchor: placed.place,
            tokens: row.received_tokens.unwrap_or(0) as f64,
        };
        let of_plain = plain.iter().map(|text| SentText { anchor: text.placed.place, tokens: text.tokens as f64 });
        let texts: Vec<SentText> = file.facts.deliveries.iter().zip(&*rows).map(text).chain(of_plain).collect();
        let costs = carry::costs(&file.facts.tree, &carriers, &texts);
        plain.iter_mut().zip(&costs[rows.len()..]).for_each(|(text, cost)| text.set_cost(*cost));
        for (row, cost) in rows.iter_mut().zip(costs) {
            (row.requests, row.unpriced_requests) = (cost.requests, cost.unpriced_requests);
            (row.last_request_time, row.cost_usd) = (cost.last_time, Some(cost.cost_usd));
        }
        if known_requests.is_empty() {
            return Vec::new();
        }
        for carrier in &mut carriers {
            carrier.is_counted &= !known_requests.contains(&carrier.request.message_id);
        }
        rows.iter().map(|row| row.delivery_id).zip(carry::costs(&file.facts.tree, &carriers, &texts)).collect()
    }
}

pub fn forget_unknown_cost(row: &mut Delivery) {
    let is_unknown = if row.requests == 0 {
        row.received_units.is_none()
    } else {
        row.requests == row.unpriced_requests || row.received_tokens.is_none()
    };
    row.cost_usd.take_if(|_| is_unknown);
}
