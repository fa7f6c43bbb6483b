//! What it cost to carry some deliveries, and to read their saved files back.

use crate::model::sums::{Exact, add, by_key, in_usd};
use crate::model::{Cause, Delivery, DeliveryId, Outcome, Tables, TokenBasis};
use foldhash::HashMap;
use serde::Serialize;
use std::hash::Hash;

/// The tokens of some deliveries, and what the requests that carried them paid for those.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct TextCost {
    /// How many there are.
    pub deliveries: u64,
    /// Those whose tokens are unknown, and in none of the sums.
    pub deliveries_uncounted: u64,
    /// The tokens of the whole texts.
    pub emitted_tokens: u64,
    /// Some text's whole size is unknown, and counts as what was received of it.
    pub emitted_is_lower_bound: bool,
    /// The tokens of what stood in their place, and of the parts that `rescue` sent.
    pub received_tokens: u64,
    /// The part of `received_tokens` that was measured; the rest is estimated.
    pub measured_tokens: u64,
    /// Tool results that read these texts' saved files. They count here, not for their tool.
    pub read_back_tokens: u64,
    /// What carrying those results cost.
    pub read_back_usd: Option<f64>,
    /// Carrying the texts and what was read back.
    pub cost_usd: Option<f64>,
    /// Some of the carrying has no known cost, and is left out.
    pub cost_is_lower_bound: bool,
    /// `cost_usd` as a share of the whole bill, from 0 to 1.
    pub share_of_bill: Option<f64>,
    /// Previews that, with their read-back, cost more than the whole text would have.
    pub previews_dearer_than_whole: u64,
}

/// A [`TextCost`] while it is added up. Its dollars are kept apart, as exact sums.
#[derive(Default)]
struct TextCostSum {
    counts: TextCost,
    cost: Option<Exact>,
    read_back: Option<Exact>,
}

impl TextCostSum {
    /// `readers` are the tool results that read the row's saved file, and the parts that rescued it.
    fn add(&mut self, row: &Delivery, readers: &[&Delivery]) {
        let counts = &mut self.counts;
        let is_partly_unknown = |row: &Delivery| row.unpriced_requests > 0 || row.cost_usd.is_none();
        let mut read_back = None;
        for reader in readers {
            let (cost, tokens) = if reader.is_rescue_part() {
                (&mut self.cost, &mut counts.received_tokens)
            } else {
                (&mut read_back, &mut counts.read_back_tokens)
            };
            add(cost, reader.cost_usd);
            *tokens += reader.received_tokens.unwrap_or(0);
            counts.cost_is_lower_bound |= is_partly_unknown(reader);
        }
        let read_back_usd = in_usd(read_back);
        let texts = 1 + u64::from(row.others_in_sum);
        counts.deliveries += texts;
        counts.cost_is_lower_bound |= is_partly_unknown(row);
        add(&mut self.cost, row.cost_usd);
        add(&mut self.cost, read_back_usd);
        add(&mut self.read_back, read_back_usd);
        let Some(received) = row.received_tokens else {
            counts.deliveries_uncounted += texts;
            return;
        };
        counts.received_tokens += received;
        counts.emitted_tokens += row.emitted_tokens.unwrap_or(received);
        counts.emitted_is_lower_bound |= row.emitted_tokens.is_none() && row.outcome != Outcome::Whole;
        counts.measured_tokens += if row.token_basis == Some(TokenBasis::Measured) { received } else { 0 };
        if let (Outcome::Preview, Some(cost), Some(read_back), Some(emitted)) =
            (row.outcome, row.cost_usd, read_back_usd, row.emitted_tokens)
        {
            counts.previews_dearer_than_whole += u64::from(cost + read_back > cost * emitted as f64 / received as f64);
        }
    }

    fn finish(self, bill: Option<f64>) -> TextCost {
        // "At least nothing" would read as free.
        let cost_usd = in_usd(self.cost).filter(|cost| *cost > 0.0 || !self.counts.cost_is_lower_bound);
        let share_of_bill = cost_usd.zip(bill.filter(|bill| *bill > 0.0)).map(|(cost, bill)| cost / bill);
        TextCost { read_back_usd: in_usd(self.read_back), cost_usd, share_of_bill, ..self.counts }
    }
}

/// The deliveries that were meant for the model, each with the tool results that read it back.
pub struct TextsForTheModel<'a> {
    rows: Vec<&'a Delivery>,
    readers: HashMap<DeliveryId, Vec<&'a Delivery>>,
    bill: Option<f64>,
}

impl<'a> TextsForTheModel<'a> {
    pub fn of(tables: &'a Tables, bill: Option<f64>) -> Self {
        let saved = tables.deliveries.iter().filter(|row| row.recovered.is_some() && row.reads_back.is_none());
        let mut readers: HashMap<_, Vec<_>> = saved.map(|row| (row.delivery_id, Vec::new())).collect();
        let mut rows = Vec::with_capacity(tables.deliveries.len());
        for row in &tables.deliveries {
            let is_ignored =
                row.is_without_text() || matches!(row.cause, Some(Cause::WrongChannel | Cause::AsyncDropped));
            match row.reads_back.and_then(|id| readers.get_mut(&id)) {
                Some(readers) => readers.push(row),
                None if row.is_loss || !is_ignored => rows.push(row),
                None => {}
            }
        }
        Self { rows, readers, bill }
    }

    /// In the keys' order.
    pub fn cost_by<K: Copy + Hash + Ord>(
        &self,
        key: impl Fn(&'a Delivery) -> K,
    ) -> impl Iterator<Item = (K, TextCost)> {
        let add = |sum: &mut TextCostSum, row: &Delivery| {
            sum.add(row, row.recovered.and_then(|_| self.readers.get(&row.delivery_id)).map_or(&[], Vec::as_slice))
        };
        by_key(self.rows.iter().copied(), key, add).into_iter().map(|(key, sum)| (key, sum.finish(self.bill)))
    }
}
