//! Requests, tokens and prices, and what each text cost.
//!
//! `requests` makes a row of each API response, at the list `prices`. `token_counts` gives each delivery its tokens,
//! measured where `growth` can isolate them. `carry` then charges each text for every request that held it, at the
//! `rates` of the place where it stood in that request's prompt.
//!
//! The `account` divides all of each request's input, and `item_costs` all of its cost. `side_calls` adds what left no
//! response, and `rebuilds` finds what was written to the cache twice.

pub mod account;
pub mod carry;
mod growth;
pub mod item_costs;
pub mod prices;
mod rates;
pub mod rebuilds;
pub mod requests;
pub mod side_calls;
pub mod token_counts;
