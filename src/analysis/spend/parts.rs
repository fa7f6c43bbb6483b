//! The whole bill by its parts, and the cache rebuilds, which are a second view of some of the same dollars.

use super::bill::Bill;
use super::sender_sums::{SenderSum, add_sender};
use crate::model::sums::{Exact, ItemSum, add, by_key, in_usd};
use crate::model::{Part, RebuildCause, Request, Tables};
use crate::spend::prices::web_search_cost;
use serde::Serialize;
use std::collections::BTreeMap;

/// One part of the bill.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PartCost {
    /// Which part.
    pub part: Part,
    /// Its tokens, once for each request that held them.
    pub tokens: i64,
    /// What the priced requests paid for them. Null if none has a price.
    pub cost_usd: Option<f64>,
    /// Of `total_usd`, from 0 to 1.
    pub share_of_bill: Option<f64>,
}

/// The tokens that were written to the cache again, for one cause.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RebuildCost {
    /// Why.
    pub cause: RebuildCause,
    /// How many requests wrote them.
    pub requests: u64,
    /// How many they are.
    pub tokens: u64,
    /// What that cost over reading them.
    pub cost_usd: Option<f64>,
}

/// `billed` is of all the tables' requests and side calls.
pub fn of(tables: &Tables, senders: &[SenderSum], billed: &Bill) -> Vec<PartCost> {
    let sums = by_key(senders.iter(), |(sender, _)| sender.part, add_sender);
    completed(sums, tables.requests.iter().map(priced_web_searches).sum(), billed)
}

pub fn priced_web_searches(request: &Request) -> u64 {
    request.cost_usd.and(request.web_searches).unwrap_or(0)
}

pub fn cost_of(all: &[PartCost], wanted: &[Part]) -> f64 {
    all.iter().filter(|row| wanted.contains(&row.part)).filter_map(|row| row.cost_usd).fold(0.0, |sum, cost| sum + cost)
}

/// The `sums` of the context items, with the parts of the bill that are no item.
pub fn completed(mut sums: BTreeMap<Part, ItemSum>, web_searches: u64, billed: &Bill) -> Vec<PartCost> {
    // An export of format 1 has requests without items.
    let prompts = billed.new_input_tokens() + billed.cache_read_tokens;
    let without_items = prompts as i64 - sums.values().map(|sum| sum.tokens).sum::<i64>();
    if without_items != 0 {
        let input_usd = [billed.input_usd, billed.cache_write_5m_usd, billed.cache_write_1h_usd, billed.cache_read_usd];
        let of_items: f64 = sums.values().filter_map(|sum| in_usd(sum.cost)).sum();
        let rest = input_usd.into_iter().flatten().sum::<f64>() - of_items;
        sums.entry(Part::Unexplained).or_default().add(without_items, Some(rest));
    }
    sums.entry(Part::Output).or_default().add(billed.output_tokens as i64, billed.output_usd);

    let side_calls = sums.entry(Part::SideCalls).or_default();
    side_calls.add(billed.advisor_tokens as i64, billed.advisor_usd);
    side_calls.add(billed.side_call_tokens as i64, billed.side_calls_usd);
    side_calls.add(0, Some(web_search_cost(web_searches)));

    let row = |(part, sum): (Part, ItemSum)| {
        let cost_usd = billed.total_usd.map(|_| in_usd(sum.cost).unwrap_or(0.0));
        let share_of_bill = cost_usd.zip(billed.total_usd.filter(|total| *total > 0.0)).map(|(own, all)| own / all);
        PartCost { part, tokens: sum.tokens, cost_usd, share_of_bill }
    };
    sums.into_iter().map(row).filter(|row| row.tokens != 0 || row.cost_usd > Some(0.0)).collect()
}

pub fn rebuilds(requests: &[Request]) -> Vec<RebuildCost> {
    let add_request = |(count, tokens, cost): &mut (u64, u64, Option<Exact>), row: &Request| {
        (*count, *tokens) = (*count + 1, *tokens + row.rebuilt_tokens.unwrap_or(0));
        add(cost, row.rebuild_cost_usd);
    };
    let sums = by_key(requests.iter().filter(|row| row.rebuild_cause.is_some()), |row| row.rebuild_cause, add_request);
    let row = |(cause, (requests, tokens, cost))| {
        Some(RebuildCost { cause: cause?, requests, tokens, cost_usd: in_usd(cost) })
    };
    sums.into_iter().filter_map(row).collect()
}
