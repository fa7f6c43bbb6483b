//! What the requests paid for each context item. A request's input cost is divided among all that it holds, in full.
//!
//! A prompt is cache reads, then cache writes, then uncached input. It is also the tools, then the system prompt, then
//! the earlier messages, then the new ones. Laying one over the other gives each position its price for a token.

use super::rates::Prompt;
use crate::model::chains::Chains;
use crate::model::{Position, Request, Tables};
use rayon::prelude::*;

const IN_ORDER: [Position; 4] = [Position::Tools, Position::System, Position::Earlier, Position::New];
/// Prices are added as whole numbers, so that the order of the rows changes no sum.
const STEPS_TO_A_DOLLAR: f64 = 1e21;

/// One figure for each position.
type ByPosition<T> = [T; 4];

/// Fills in each item's `carried_tokens` and `cost_usd`, for the requests that the tables hold now.
pub fn price(tables: &mut Tables) {
    if tables.context_items.is_empty() {
        return;
    }
    let chains = Chains::of(tables);
    let items = tables.context_items.iter().zip(&chains.request_of_item);
    let sizes = items.filter_map(|(item, request)| Some(((*request)? as usize, item.position, item.tokens)));
    let costs = TokenCosts::of(&tables.requests, &chains.previous, &chains.order, sizes);
    for (item, request) in tables.context_items.iter_mut().zip(chains.request_of_item) {
        (item.carried_tokens, item.cost_usd) =
            request.map_or((0, 0.0), |at| costs.of_item(at as usize, item.position, item.tokens));
    }
}

/// What a token that comes with a request costs, in that request and in all that go on from it.
pub struct TokenCosts {
    /// How many requests those are.
    requests: Vec<i64>,
    prices: Vec<ByPosition<i128>>,
}

impl TokenCosts {
    /// `previous` and `order` are as in [`Chains`]. Each of `items` is a request's index, a position and its tokens.
    pub fn of(
        requests: &[Request],
        previous: &[Option<u32>],
        order: &[u32],
        items: impl Iterator<Item = (usize, Position, i64)>,
    ) -> Self {
        let mut held = vec![ByPosition::<i64>::default(); requests.len()];
        items.for_each(|(at, position, tokens)| held[at][position as usize] += tokens);
        for at in order.iter().map(|at| *at as usize) {
            let before = previous[at].map(|previous| held[previous as usize]).unwrap_or_default();
            IN_ORDER.iter().for_each(|it| held[at][it.later() as usize] += before[*it as usize]);
        }
        let mut prices: Vec<_> =
            requests.par_iter().zip(held).map(|(row, held)| prices_of_a_token(row, held)).collect();
        // Going back, each request passes on what it and all later ones pay. What is new to it is earlier to those.
        let (mut requests, new, earlier) = (vec![1; prices.len()], Position::New as usize, Position::Earlier as usize);
        for at in order.iter().rev().map(|at| *at as usize) {
            let Some(previous) = previous[at].map(|previous| previous as usize) else { continue };
            let mut later = prices[at];
            later[new] = later[earlier];
            prices[previous].iter_mut().zip(later).for_each(|(own, more)| *own += more);
            requests[previous] += requests[at];
        }
        Self { requests, prices }
    }

    /// The tokens that were carried, and their cost.
    pub fn of_item(&self, request: usize, position: Position, tokens: i64) -> (i64, f64) {
        let price = self.prices[request][position as usize];
        (tokens.saturating_mul(self.requests[request]), tokens as f64 * price as f64 / STEPS_TO_A_DOLLAR)
    }
}

/// In this request alone.
fn prices_of_a_token(request: &Request, held: ByPosition<i64>) -> ByPosition<i128> {
    let (mut prices, mut start) = (ByPosition::default(), 0.0);
    let Some(prompt) = Prompt::of(request) else { return prices };
    for position in IN_ORDER.into_iter().filter(|position| held[*position as usize] != 0) {
        let tokens = held[position as usize] as f64;
        let cost = prompt.cost_up_to(start + tokens) - prompt.cost_up_to(start);
        (prices[position as usize], start) = ((cost / tokens * STEPS_TO_A_DOLLAR) as i128, start + tokens);
    }
    prices
}
