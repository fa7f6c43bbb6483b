//! What `show` and `context` print.
//!
//! `timeline` is a session as a table of what was sent and what arrived. `delivery` is one text, with its cut marked and
//! its evidence.
//! `context` is one request's input, by part, plugin and sender.

pub mod context;
pub mod delivery;
pub mod timeline;
