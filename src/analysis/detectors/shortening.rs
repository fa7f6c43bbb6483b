//! Advice on bringing a hook's text within its cap.

use crate::analysis::detector::{Advice, Case};
use crate::client::events::{SESSION_START, get_block_reason_cap, takes_context};
use crate::client::limits::{Limits, NOTIFICATION_CAP, OBJECTION_CAP, SMALLEST_RESULT_CAP};
use crate::client::parts::parts_needed;
use crate::client::plugins::MOD_CONTEXT_CAP;
use crate::model::{Channel, Delivery};
use crate::text::words::grouped;

/// A block's text and a tool's output have caps of their own.
pub fn cap_of(text: &Delivery, limits: &Limits) -> Option<u64> {
    match text.channel {
        Some(Channel::Stderr) if text.is_async == Some(true) => Some(NOTIFICATION_CAP),
        Some(Channel::Stderr) => Some(text.event.as_deref().and_then(get_block_reason_cap).unwrap_or(OBJECTION_CAP)),
        Some(Channel::ToolOutput) => Some(SMALLEST_RESULT_CAP),
        _ if text.is_mod == Some(true) => Some(MOD_CONTEXT_CAP),
        _ => limits.hook_cap,
    }
}

/// `limit` is the client's cap, or a lower budget of the user's.
pub fn how_to_keep_within(limit: u64, case: &Case) -> Advice {
    Advice::edit(case, format!("Keep {}", within(limit, case)))
}

/// What its author can do, from a small letter on.
pub fn shorten_or_split(limit: u64, case: &Case) -> String {
    format!("keep {}", within(limit, case))
}

fn within(limit: u64, case: &Case) -> String {
    let (text, event) = (case.text, case.text.event.as_deref().unwrap_or(SESSION_START));
    let shorten = format!("it within {} units", grouped(limit));
    if text.is_mod == Some(true) {
        return format!("each string in `context` within {} units. Several strings all arrive.", grouped(limit));
    }
    if !takes_context(event, case.installed.release) || text.channel == Some(Channel::InitialMessage) {
        return format!("{shorten}.");
    }
    let parts = text.size().map_or(2, |size| parts_needed(size, limit));
    if case.is_someone_elses() {
        // A command here would invite its user to change files that the next update replaces.
        return format!("{shorten}, or ship it in {parts} parts, as `shortfall fit --help` shows under `--out`.");
    }
    let flag = if event == SESSION_START { String::new() } else { format!(" --event {event}") };
    let out = if text.is_from_a_plugin() { " --out parts" } else { "" };
    format!(
        "{shorten}, or send it in {parts} parts: `shortfall fit FILE{flag}{out} --print-settings` prints the hook entries."
    )
}
