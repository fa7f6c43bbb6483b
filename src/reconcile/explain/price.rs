//! What the transcripts' tokens cost, and how a bill may have come to another price for them.

use crate::model::Request;
use crate::reconcile::charges::Charge;
use crate::reconcile::rates::{Rates, Terms};
use crate::spend::prices::Prices;
use crate::text::words::percent;

/// Older price lists charge more above this many tokens: twice for input, and half as much again for output.
const LONG_PROMPT: u64 = 200_000;
/// A 5-minute cache write's price, as a share of a 1-hour write's.
const SHORT_WRITE: f64 = 1.25 / 2.0;

/// What each kind of token cost in `charges` on average, or else what the list says of `model`.
pub fn average_rates(charges: &[&Charge], model: Option<&str>, prices: &Prices) -> Rates {
    let listed = model.and_then(|model| Rates::listed(model, &Terms::default(), prices)).unwrap_or_default();
    let priced = || charges.iter().filter_map(|charge| charge.request).filter(|row| row.cost_usd.is_some());
    let rate = |kind: usize, listed: f64| {
        let (tokens, usd) =
            priced().map(|row| by_kind(row)[kind]).fold((0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        if tokens == 0 { listed } else { usd / tokens as f64 }
    };
    Rates {
        input: rate(0, listed.input),
        cache_write: rate(1, listed.cache_write),
        cache_read: rate(2, listed.cache_read),
        output: rate(OUTPUT, listed.output),
        ..listed
    }
}

const OUTPUT: usize = 3;

/// The tokens and the dollars of input, cache writes, cache reads and output.
fn by_kind(row: &Request) -> [(u64, f64); 4] {
    let written = row.cache_write_5m_cost_usd.zip(row.cache_write_1h_cost_usd).map(|(short, long)| short + long);
    [
        (row.input_tokens, row.input_cost_usd),
        (row.cache_creation_input_tokens, written),
        (row.cache_read_input_tokens, row.cache_read_cost_usd),
        (row.output_tokens, row.output_cost_usd),
    ]
    .map(|(tokens, usd)| (tokens, usd.unwrap_or(0.0)))
}

/// What a way of pricing adds to one request's list price.
type Surcharge = fn(&Request, &Prices) -> f64;

const WAYS: [(Surcharge, &str); 5] = [
    (
        |row, _| (SHORT_WRITE - 1.0) * row.cache_write_1h_cost_usd.unwrap_or(0.0),
        "1-hour cache writes at the 5-minute price",
    ),
    (past_the_threshold, "a surcharge on each request's tokens past 200,000"),
    (on_a_long_prompt, "a surcharge on the requests with over 200,000 tokens"),
    (without_the_regions_tenth, "US-only inference without its extra tenth"),
    (without_fast_mode, "fast mode at the standard price"),
];

fn surcharge(row: &Request, share_of: impl Fn(u64) -> f64) -> f64 {
    let kinds = by_kind(row).into_iter().enumerate();
    kinds.map(|(kind, (tokens, usd))| usd * share_of(tokens) * if kind == OUTPUT { 0.5 } else { 1.0 }).sum()
}

fn past_the_threshold(row: &Request, _: &Prices) -> f64 {
    surcharge(row, |tokens| tokens.saturating_sub(LONG_PROMPT) as f64 / tokens.max(1) as f64)
}

fn on_a_long_prompt(row: &Request, _: &Prices) -> f64 {
    surcharge(row, |_| f64::from(row.prompt_tokens() > LONG_PROMPT))
}

fn without_the_regions_tenth(row: &Request, prices: &Prices) -> f64 {
    without(row, &Terms { inference_geo: row.inference_geo.as_deref().map(Into::into), ..Terms::default() }, prices)
}

fn without_fast_mode(row: &Request, prices: &Prices) -> f64 {
    without(row, &Terms { speed: row.speed.as_deref().map(Into::into), ..Terms::default() }, prices)
}

/// Takes off what `terms` add to the price of a request's tokens.
fn without(row: &Request, terms: &Terms, prices: &Prices) -> f64 {
    let output = |terms: &Terms| Some(Rates::listed(&row.model, terms, prices)?.output).filter(|rate| *rate > 0.0);
    let share = output(&Terms::default()).zip(output(terms)).map_or(1.0, |(plain, own)| plain / own);
    (share - 1.0) * by_kind(row).iter().map(|(_, usd)| usd).sum::<f64>()
}

/// Says how `billed` came of the tokens in `held`, which cost `listed`. A way is named only if it gives that very amount.
pub fn evidence(held: &[&Charge], billed: f64, listed: f64, tolerance: f64, prices: &Prices) -> String {
    if billed == 0.0 {
        return "the bill charges nothing for these tokens".to_owned();
    }
    let sum = |surcharge: Surcharge| {
        held.iter().filter_map(|charge| charge.request).map(|row| surcharge(row, prices)).sum::<f64>()
    };
    let ways: Vec<(f64, &str)> = WAYS.iter().map(|(way, name)| (sum(*way), *name)).filter(|way| way.0 != 0.0).collect();
    // Each bit of `choice` takes one of the ways.
    for choice in 1..1_u32 << ways.len() {
        let chosen = || ways.iter().enumerate().filter(|(bit, _)| choice >> bit & 1 == 1).map(|(_, way)| way);
        if (listed + chosen().map(|(usd, _)| usd).sum::<f64>() - billed).abs() <= tolerance {
            return chosen().map(|(_, name)| *name).collect::<Vec<_>>().join(", and ");
        }
    }
    let side = if billed > listed { "over" } else { "under" };
    format!("the bill's tokens at {} {side} the list price", percent((billed - listed).abs(), listed))
}
