//! The tokens that a request wrote to the cache though the request before it had them there, and why.

use super::account::Step;
use super::prices::Prices;
use super::requests::Answer;
use crate::client::models::canonical;
use crate::model::{RebuildCause, Request};
use chrono::TimeDelta;

const SHORT_LIFE: TimeDelta = TimeDelta::minutes(5);
const LONG_LIFE: TimeDelta = TimeDelta::hours(1);

/// `rows` and `steps` have one for each of `answers`; a response without usage has no row.
pub fn mark(rows: &mut [Option<Request>], answers: &[Answer], steps: &[Step], prices: &Prices) {
    let mut lives = vec![SHORT_LIFE; rows.len()];
    for (at, (answer, step)) in answers.iter().zip(steps).enumerate() {
        let previous = step.previous.map(|previous| previous as usize);
        let inherited = previous.map_or(SHORT_LIFE, |previous| lives[previous]);
        let Some(row) = &rows[at] else { continue };
        lives[at] = match (row.cache_creation_input_tokens, row.cache_creation_1h_input_tokens) {
            (0, _) => inherited,
            (_, 0) => SHORT_LIFE,
            _ => LONG_LIFE,
        };
        let before = previous.and_then(|previous| rows[previous].as_ref());
        let tokens = before.map_or(0, |before| rebuilt_tokens(before, row));
        let cause = before.filter(|_| tokens > 0).map(|before| cause(before, row, answer, step, inherited));
        let cost = answer.billing().and_then(|billing| prices.cost_over_reading(&row.model, billing, tokens));
        if let Some(row) = &mut rows[at] {
            (row.rebuilt_tokens, row.rebuild_cost_usd, row.rebuild_cause) = (Some(tokens), cost, cause);
        }
    }
}

fn rebuilt_tokens(before: &Request, request: &Request) -> u64 {
    let was_cached = before.cache_read_input_tokens + before.cache_creation_input_tokens;
    was_cached.saturating_sub(request.cache_read_input_tokens).min(request.cache_creation_input_tokens)
}

/// The API's own word comes first. A cache that had run out would have been written again whatever else changed.
fn cause(before: &Request, request: &Request, answer: &Answer, step: &Step, life: TimeDelta) -> RebuildCause {
    let idle = request.time.zip(before.time).map(|(now, then)| now - then);
    let signs = [
        (canonical(&before.model) != canonical(&request.model), RebuildCause::ModelChanged),
        (idle.is_some_and(|idle| idle > life), RebuildCause::Expired),
        (step.tools_changed, RebuildCause::ToolsChanged),
        (step.system_changed, RebuildCause::SystemChanged),
        (step.messages_changed, RebuildCause::MessagesChanged),
    ];
    let by_signs = || signs.into_iter().find_map(|(is_there, cause)| is_there.then_some(cause));
    answer.billing().and_then(|billing| billing.cache_miss).or_else(by_signs).unwrap_or(RebuildCause::Unknown)
}
