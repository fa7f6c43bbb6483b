//! What one token of a delivery costs in one request.
//!
//! A prompt is cache reads, then cache writes, then uncached input. What a request carries for the first time is the
//! prompt's end, and what it carries again lies between that and the system prompt. Each is priced by its own part of
//! the prompt, so an expired cache shows, and the texts' costs stay within the bill.

use crate::model::Request;

/// The deliveries' tokens in the context at one node.
#[derive(Clone, Copy, Default)]
pub struct ContextTokens {
    pub all: f64,
    /// Those that no request has carried yet.
    pub new: f64,
    /// The size of the last request's prompt.
    pub previous_prompt: Option<f64>,
    /// The tokens before any delivery: the system prompt and the tools.
    pub opening: Option<f64>,
}

/// USD for one token.
#[derive(Clone, Copy, Default)]
pub struct Rates {
    pub first_time: f64,
    pub again: f64,
}

impl Rates {
    /// `None` for a request without a price.
    pub fn of(request: &Request, context: ContextTokens) -> Option<Self> {
        let prompt = Prompt::of(request)?;
        let end = request.prompt_tokens() as f64;
        let old = (context.all - context.new).max(0.0);
        // A growth far below the new texts' size means that something else left the context.
        let growth =
            context.previous_prompt.map(|previous| end - previous).filter(|growth| *growth >= context.new / 2.0);
        let new_start = (end - growth.unwrap_or(context.new)).max(0.0);
        let old_start = context.opening.unwrap_or(new_start).min(new_start - old).max(0.0);
        Some(Self {
            first_time: prompt.rate(new_start, end, context.new),
            again: prompt.rate(old_start, new_start, old),
        })
    }
}

/// The tokens and the cost of a prompt's three parts, in order.
pub struct Prompt([(u64, f64); 3]);

impl Prompt {
    pub fn of(request: &Request) -> Option<Self> {
        Some(Self([
            (request.cache_read_input_tokens, request.cache_read_cost_usd?),
            (request.cache_creation_input_tokens, request.cache_write_5m_cost_usd? + request.cache_write_1h_cost_usd?),
            (request.input_tokens, request.input_cost_usd?),
        ]))
    }

    /// For texts of `tokens` that lie from `start` to `end`. If they are estimated at more than fits there, they share
    /// what that place cost.
    fn rate(&self, start: f64, end: f64, tokens: f64) -> f64 {
        (self.cost_up_to(end) - self.cost_up_to(start)) / (end - start).max(tokens).max(1.0)
    }

    pub fn cost_up_to(&self, end: f64) -> f64 {
        let (mut start, mut cost) = (0.0, 0.0);
        for (tokens, part_cost) in self.0 {
            let tokens = tokens as f64;
            cost += part_cost * (end - start).clamp(0.0, tokens) / tokens.max(1.0);
            start += tokens;
        }
        cost
    }
}
