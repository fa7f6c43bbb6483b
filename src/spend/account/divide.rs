//! Divides a measured number of tokens among what arrived. The items always add up to it exactly.

use super::item::{Arrival, Certainty, Item, tokens_of};
use std::ops::RangeInclusive;

/// The true size of a text, against its estimate. Outside this, something else came or went too.
const BELIEVABLE: RangeInclusive<f64> = 0.4..=1.6;
/// For the markup around messages, which no record shows.
const FRAMING: i64 = 150;
/// What estimates are usually off by, at most.
const USUAL_ERROR: f64 = 0.12;

pub fn expected(arrivals: &[Arrival]) -> i64 {
    arrivals.iter().map(|arrival| arrival.item.tokens).sum()
}

fn counted(arrivals: &[Arrival]) -> i64 {
    arrivals.iter().filter(|arrival| arrival.certainty == Certainty::Counted).map(|arrival| arrival.item.tokens).sum()
}

/// A smaller growth means that something left the context.
pub fn least_believable(arrivals: &[Arrival]) -> i64 {
    let estimated = expected(arrivals) - counted(arrivals);
    (counted(arrivals) + (estimated as f64 * BELIEVABLE.start()) as i64 - FRAMING).max(0)
}

/// How far below what is expected a growth usually stays.
pub fn slack(arrivals: &[Arrival]) -> i64 {
    ((expected(arrivals) - counted(arrivals)) as f64 * USUAL_ERROR) as i64 + 20
}

/// What the estimates cannot account for goes to what is open-ended, or else to `rest`. It is never spread over the others.
pub fn by_estimates(total: i64, arrivals: &[Arrival], rest: Item) -> Vec<Item> {
    let (counted, expected) = (counted(arrivals), expected(arrivals));
    let estimated = expected - counted;
    let has = |certainty| arrivals.iter().any(|arrival| arrival.certainty == certainty);
    let is_believable = total - counted <= (estimated as f64 * BELIEVABLE.end()) as i64 + FRAMING;
    let weight: fn(&Arrival) -> i64 = if total < counted {
        |arrival| arrival.item.tokens
    } else if has(Certainty::OpenEnded) && total > expected + slack(arrivals) {
        |arrival| i64::from(arrival.certainty == Certainty::OpenEnded)
    } else if is_believable && estimated > 0 {
        |arrival| i64::from(arrival.certainty != Certainty::Counted) * arrival.item.tokens
    } else {
        |_| 0
    };
    let changes = shares(total - expected, arrivals.iter().map(weight));
    let mut items = Vec::with_capacity(arrivals.len() + 1);
    items.extend(arrivals.iter().zip(changes).map(|(it, change)| Item { tokens: it.item.tokens + change, ..it.item }));
    items.push(Item { tokens: total - tokens_of(&items), ..rest });
    items
}

/// For a total that is known to hold more than what arrived.
pub fn leaving_a_rest(total: i64, arrivals: &[Arrival], rest: Item) -> Vec<Item> {
    if total <= expected(arrivals) {
        return by_estimates(total, arrivals, rest);
    }
    arrivals.iter().map(|arrival| arrival.item).chain([Item { tokens: total - expected(arrivals), ..rest }]).collect()
}

/// Whole numbers in the ratios of `weights` that add up to `total`. All are 0 if the weights are.
pub fn shares(total: i64, weights: impl Iterator<Item = i64> + Clone) -> impl Iterator<Item = i64> {
    let sum = weights.clone().map(i128::from).sum::<i128>().max(1);
    let (mut so_far, mut given) = (0, 0);
    weights.map(move |weight| {
        so_far += i128::from(weight);
        let due = (i128::from(total) * so_far / sum) as i64;
        due - std::mem::replace(&mut given, due)
    })
}
