//! What one token of each kind costs, for pricing a sum of many requests.

use super::usage::Usage;
use crate::spend::prices::Prices;
use crate::transcript::entry::response::{Billing, Tokens};

/// USD for one token.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rates {
    pub input: f64,
    pub cache_write: f64,
    pub cache_write_1h: f64,
    pub cache_read: f64,
    pub output: f64,
}

/// What, besides its model, sets the price of a request.
#[derive(Default)]
pub struct Terms {
    pub speed: Option<String>,
    pub inference_geo: Option<String>,
    /// The least size of one prompt. A sum's own size says nothing of whether its prompts were long.
    pub prompt_tokens: u64,
}

impl Rates {
    /// `None` for a model without a price.
    pub fn listed(model: &str, terms: &Terms, prices: &Prices) -> Option<Self> {
        // One token of each kind, in a prompt of the given size.
        let input = terms.prompt_tokens.max(1);
        let billing = Billing {
            tokens: Tokens { input, output: 1, cache_write: 2, cache_write_1h: 1, cache_read: 1 },
            speed: terms.speed.as_deref().map(|speed| speed.to_lowercase().into()),
            inference_geo: terms.inference_geo.as_deref().map(Into::into),
            ..Billing::default()
        };
        let cost = prices.cost(model, &billing)?;
        Some(Self {
            input: cost.input / input as f64,
            cache_write: cost.cache_write_5m,
            cache_write_1h: cost.cache_write_1h,
            cache_read: cost.cache_read,
            output: cost.output,
        })
    }

    /// `for_an_hour` is the part of the cache writes that is kept so long.
    pub fn cost(&self, usage: Usage, for_an_hour: i64) -> f64 {
        usage.input as f64 * self.input
            + (usage.cache_write - for_an_hour) as f64 * self.cache_write
            + for_an_hour as f64 * self.cache_write_1h
            + usage.cache_read as f64 * self.cache_read
            + usage.output as f64 * self.output
    }
}
