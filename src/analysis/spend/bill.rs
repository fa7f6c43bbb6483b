//! What some requests were billed.

use crate::model::sums::{Exact, add, in_usd, join};
use crate::model::{Request, SideCall};
use serde::Serialize;

/// The tokens of some requests, and their cost at list prices. A cost is null where no request has a price.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Bill {
    /// How many there are.
    pub requests: u64,
    /// Those whose model or advisor has no price.
    pub unpriced_requests: u64,
    /// Input that was neither read from the cache nor written to it.
    pub input_tokens: u64,
    /// Output, thinking included.
    pub output_tokens: u64,
    /// Input written to the cache for five minutes.
    pub cache_write_5m_tokens: u64,
    /// Input written to the cache for an hour.
    pub cache_write_1h_tokens: u64,
    /// Input read from the cache.
    pub cache_read_tokens: u64,
    /// An advisor model's input and output.
    pub advisor_tokens: u64,
    /// The requests' whole cost.
    pub cost_usd: Option<f64>,
    /// The cost of `input_tokens`.
    pub input_usd: Option<f64>,
    /// The cost of `output_tokens`.
    pub output_usd: Option<f64>,
    /// The cost of `cache_write_5m_tokens`.
    pub cache_write_5m_usd: Option<f64>,
    /// The cost of `cache_write_1h_tokens`.
    pub cache_write_1h_usd: Option<f64>,
    /// The cost of `cache_read_tokens`.
    pub cache_read_usd: Option<f64>,
    /// The cost of `advisor_tokens`.
    pub advisor_usd: Option<f64>,
    /// The part of `cost_usd` that is from requests in fast mode.
    pub fast_mode_usd: Option<f64>,
    /// The input and output of the calls that left no response. They are in none of the figures above.
    pub side_call_tokens: u64,
    /// The cost of those calls.
    pub side_calls_usd: Option<f64>,
    /// `cost_usd` and `side_calls_usd` together.
    pub total_usd: Option<f64>,
}

impl Bill {
    /// Input that was not read from the cache.
    pub(crate) fn new_input_tokens(&self) -> u64 {
        self.input_tokens + self.cache_write_5m_tokens + self.cache_write_1h_tokens
    }

    pub(crate) fn tokens(&self) -> u64 {
        self.new_input_tokens()
            + self.output_tokens
            + self.cache_read_tokens
            + self.advisor_tokens
            + self.side_call_tokens
    }
}

/// A bill while it is added up. Its dollars are kept apart, as exact sums.
#[derive(Default)]
pub struct BillSum {
    counts: Bill,
    cost: Option<Exact>,
    input: Option<Exact>,
    output: Option<Exact>,
    cache_write_5m: Option<Exact>,
    cache_write_1h: Option<Exact>,
    cache_read: Option<Exact>,
    advisor: Option<Exact>,
    fast_mode: Option<Exact>,
    side_calls: Option<Exact>,
    total: Option<Exact>,
}

impl BillSum {
    pub fn add(&mut self, row: &Request) {
        let counts = &mut self.counts;
        counts.requests += 1;
        counts.unpriced_requests +=
            u64::from(row.cost_usd.is_none() || (row.advisor_model.is_some() && row.advisor_cost_usd.is_none()));
        counts.input_tokens += row.input_tokens;
        counts.output_tokens += row.output_tokens;
        counts.cache_write_5m_tokens +=
            row.cache_creation_input_tokens.saturating_sub(row.cache_creation_1h_input_tokens);
        counts.cache_write_1h_tokens += row.cache_creation_1h_input_tokens;
        counts.cache_read_tokens += row.cache_read_input_tokens;
        counts.advisor_tokens += row.advisor_input_tokens + row.advisor_output_tokens;
        add(&mut self.cost, row.cost_usd);
        add(&mut self.total, row.cost_usd);
        add(&mut self.input, row.input_cost_usd);
        add(&mut self.output, row.output_cost_usd);
        add(&mut self.cache_write_5m, row.cache_write_5m_cost_usd);
        add(&mut self.cache_write_1h, row.cache_write_1h_cost_usd);
        add(&mut self.cache_read, row.cache_read_cost_usd);
        add(&mut self.advisor, row.cost_usd.and(row.advisor_cost_usd));
        add(&mut self.fast_mode, row.cost_usd.filter(|_| row.speed.as_deref() == Some("fast")));
    }

    pub fn add_side_call(&mut self, call: &SideCall) {
        self.counts.side_call_tokens += call.input_tokens + call.output_tokens;
        add(&mut self.side_calls, call.cost_usd);
        // A total that holds nothing more must not make an unpriced bill look free.
        add(&mut self.total, call.cost_usd.filter(|cost| *cost > 0.0));
    }

    pub fn join(&mut self, other: &Self) {
        let (counts, more) = (&mut self.counts, &other.counts);
        counts.requests += more.requests;
        counts.unpriced_requests += more.unpriced_requests;
        counts.input_tokens += more.input_tokens;
        counts.output_tokens += more.output_tokens;
        counts.cache_write_5m_tokens += more.cache_write_5m_tokens;
        counts.cache_write_1h_tokens += more.cache_write_1h_tokens;
        counts.cache_read_tokens += more.cache_read_tokens;
        counts.advisor_tokens += more.advisor_tokens;
        counts.side_call_tokens += more.side_call_tokens;
        join(&mut self.cost, other.cost);
        join(&mut self.input, other.input);
        join(&mut self.output, other.output);
        join(&mut self.cache_write_5m, other.cache_write_5m);
        join(&mut self.cache_write_1h, other.cache_write_1h);
        join(&mut self.cache_read, other.cache_read);
        join(&mut self.advisor, other.advisor);
        join(&mut self.fast_mode, other.fast_mode);
        join(&mut self.side_calls, other.side_calls);
        join(&mut self.total, other.total);
    }

    pub fn finish(self) -> Bill {
        Bill {
            cost_usd: in_usd(self.cost),
            input_usd: in_usd(self.input),
            output_usd: in_usd(self.output),
            cache_write_5m_usd: in_usd(self.cache_write_5m),
            cache_write_1h_usd: in_usd(self.cache_write_1h),
            cache_read_usd: in_usd(self.cache_read),
            advisor_usd: in_usd(self.advisor),
            fast_mode_usd: in_usd(self.fast_mode),
            side_calls_usd: in_usd(self.side_calls),
            total_usd: in_usd(self.total),
            ..self.counts
        }
    }
}
