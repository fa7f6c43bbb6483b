//! List prices, and what one response costs at them.

use crate::client::models::{canonical, has_regional_price};
use crate::system::files::read_user_text;
use crate::transcript::entry::cost_state::Counts;
use crate::transcript::entry::response::{Billing, Tokens};
use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use serde::Deserialize;
use std::path::Path;
use std::sync::LazyLock;

static BUILT_IN: LazyLock<PriceList> =
    LazyLock::new(|| PriceList::parse(include_str!("../../data/prices.toml")).expect("the built-in prices are valid"));
const FAST_MODE: f64 = 2.0;
/// For inference in the US alone, and for a cloud provider's regional endpoint.
const REGIONAL: f64 = 1.1;
const WEB_SEARCH_USD: f64 = 0.01;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PriceFile {
    date: Option<String>,
    price: Vec<Price>,
}

/// USD for a million tokens.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    models: Vec<String>,
    input: f64,
    output: f64,
    cache_write_5m: f64,
    cache_write_1h: f64,
    cache_read: f64,
    long_prompt: Option<LongPrompt>,
    /// What fast mode multiplies the prices by, if not 2.
    fast_factor: Option<f64>,
}

impl Price {
    /// USD for writing this many tokens to the cache, and for reading them there.
    pub fn of_cached_tokens(&self, tokens: u64) -> (f64, f64) {
        let millions = tokens as f64 / 1e6;
        (millions * self.cache_write_5m, millions * self.cache_read)
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct LongPrompt {
    over_tokens: u64,
    factor: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Prices {
    /// The user's file that extends the built-in list.
    pub file: Option<String>,
    from_file: PriceList,
}

#[derive(Clone, Debug, Default)]
struct PriceList {
    date: Option<String>,
    by_model: HashMap<String, Price>,
}

/// USD for each kind of token in a response.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub input: f64,
    pub output: f64,
    pub cache_write_5m: f64,
    pub cache_write_1h: f64,
    pub cache_read: f64,
}

impl Cost {
    pub fn total(&self) -> f64 {
        self.input + self.output + self.cache_write_5m + self.cache_write_1h + self.cache_read
    }
}

impl PriceList {
    fn parse(text: &str) -> Result<Self> {
        let file: PriceFile = toml::from_str(text)?;
        let mut by_model = HashMap::default();
        for price in file.price {
            let factor = price.long_prompt.map_or(1.0, |long| long.factor);
            let figures = [
                price.input,
                price.output,
                price.cache_write_5m,
                price.cache_write_1h,
                price.cache_read,
                factor,
                price.fast_factor.unwrap_or(FAST_MODE),
            ];
            ensure!(
                figures.iter().all(|figure| (0.0..1e9).contains(figure)),
                "a price of {} is negative or absurd",
                price.models.join(", ")
            );
            by_model.extend(price.models.iter().map(|model| (canonical(model), price.clone())));
        }
        Ok(Self { date: file.date, by_model })
    }
}

impl Prices {
    /// The built-in prices, with those in `file` added or put in their place.
    pub fn extended(file: &Path) -> Result<Self> {
        let name = file.display().to_string();
        let from_file = read_user_text(file).map_err(Into::into).and_then(|text| PriceList::parse(&text));
        Ok(Self { from_file: from_file.with_context(|| name.clone())?, file: Some(name) })
    }

    /// Of the built-in list.
    pub fn date() -> &'static str {
        BUILT_IN.date.as_deref().expect("the built-in prices are dated")
    }

    pub fn of(&self, model: &str) -> Option<&Price> {
        let named = |name: &str| self.from_file.by_model.get(name).or_else(|| BUILT_IN.by_model.get(name));
        named(model).or_else(|| named(&canonical(model)))
    }

    /// `None` for a model without a price.
    pub fn cost(&self, model: &str, billing: &Billing) -> Option<Cost> {
        self.cost_as_billed(model, billing, &billing.tokens)
    }

    /// What writing `tokens` of a response's input to the cache cost, over reading them there.
    pub fn cost_over_reading(&self, model: &str, billing: &Billing, tokens: u64) -> Option<f64> {
        let all = billing.tokens;
        if tokens == 0 {
            return Some(0.0);
        }
        let written = self.cost(model, billing)?;
        // As a whole prompt, since a long one may have other prices.
        let read = self.cost_as_billed(model, billing, &Tokens { cache_read: all.prompt(), ..Tokens::default() })?;
        let to_write = (written.cache_write_5m + written.cache_write_1h) / all.cache_write as f64;
        Some(tokens as f64 * (to_write - read.cache_read / all.prompt() as f64))
    }

    /// For the sum of several calls, of which it is not known whether any was long or fast.
    pub fn cost_of_calls(&self, model: &str, counts: &Counts) -> Option<f64> {
        let plain = Price { long_prompt: None, ..self.of(model)?.clone() };
        Some(plain.cost(&counts.tokens, 1.0).total() + web_search_cost(counts.web_searches))
    }

    fn cost_as_billed(&self, model: &str, billing: &Billing, tokens: &Tokens) -> Option<Cost> {
        let price = self.of(model)?;
        let speed = if billing.speed.as_deref() == Some("fast") { price.fast_factor.unwrap_or(FAST_MODE) } else { 1.0 };
        Some(price.cost(tokens, speed * region(model, billing)))
    }

    /// `None` if there was no advisor, or it has no price.
    pub fn advisor_cost(&self, billing: &Billing) -> Option<f64> {
        let costs = billing
            .advisor_calls
            .iter()
            .map(|(model, tokens)| Some(self.of(model)?.cost(tokens, region(model, billing)).total()));
        costs.sum::<Option<f64>>().filter(|_| !billing.advisor_calls.is_empty())
    }
}

pub fn web_search_cost(searches: u64) -> f64 {
    searches as f64 * WEB_SEARCH_USD
}

fn region(model: &str, billing: &Billing) -> f64 {
    let is_us_only = billing.inference_geo.as_deref().is_some_and(|region| region.eq_ignore_ascii_case("us"));
    if is_us_only || has_regional_price(model) { REGIONAL } else { 1.0 }
}

impl Price {
    fn cost(&self, tokens: &Tokens, factor: f64) -> Cost {
        let long = self.long_prompt.filter(|long| tokens.prompt() > long.over_tokens).map_or(1.0, |long| long.factor);
        let at = |count: u64, price: f64| count as f64 * price * factor * long / 1e6;
        Cost {
            input: at(tokens.input, self.input),
            output: at(tokens.output, self.output),
            cache_write_5m: at(tokens.cache_write - tokens.cache_write_1h, self.cache_write_5m),
            cache_write_1h: at(tokens.cache_write_1h, self.cache_write_1h),
            cache_read: at(tokens.cache_read, self.cache_read),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each expected value is the cost that Claude Code 2.1.361 reported for these tokens.
    #[test]
    fn the_models_that_aliases_select_cost_what_the_client_reports() {
        for (model, cache_write, expected_usd) in [
            ("claude-sonnet-5-6", 24_123, 0.060_433_5),
            ("claude-opus-5-6", 23_828, 0.119_392),
            ("claude-haiku-5-5", 24_485, 0.003_066_925),
            ("claude-fable-5-2", 24_952, 0.250_024),
            ("claude-mythos-5-2", 24_777, 0.248_274),
        ] {
            let tokens = Tokens { input: 3, output: 12, cache_write, ..Tokens::default() };
            let cost = Prices::default().cost(model, &Billing { tokens, ..Billing::default() }).unwrap();
            assert!((cost.total() - expected_usd).abs() < 1e-12, "{model}: {cost:?}");
        }
    }
}
