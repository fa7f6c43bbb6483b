//! The line for the user's screen. Each piece of news is told once in a session.

use super::context::Context;
use super::plan::{Plan, Rescue};
use super::state::State;
use crate::analysis::detector::Case;
use crate::analysis::detectors::first_match;
use crate::client::models::vocabulary;
use crate::delivery::rescue::part::MESSAGE_OPENING;
use crate::model::{Delivery, Outcome};
use crate::spend::prices::Prices;
use crate::text::escape::terminal_line;
use crate::text::time::Time;
use crate::text::tokens::{Estimate, Vocabulary};
use crate::text::units::units;
use crate::text::words::{grouped, grouped_or_unknown, shortened, some_of, usd};
use crate::transcript::key::key;
use std::time::SystemTime;

const MOST_SENTENCES: usize = 3;
const MOST_SENDERS: usize = 3;

pub fn line(sentences: Vec<String>) -> String {
    let (shown, more) = sentences.split_at(sentences.len().min(MOST_SENTENCES));
    let more = if more.is_empty() { String::new() } else { format!(" `shortfall audit` has {} more.", more.len()) };
    terminal_line(&format!("{MESSAGE_OPENING}{}{more}", shown.join(" "))).into_owned()
}

pub fn note_plan(plan: &Plan, context: &Context, state: &mut State) {
    let is_untold = |rescue: &&Rescue| {
        is_news(if rescue.left_out_units > 0 { "past the budget" } else { "rescued" }, rescue.row, state)
    };
    let untold: Vec<&Rescue> = plan.rescues.iter().filter(is_untold).collect();
    if !untold.is_empty() {
        state.to_tell.push(of_rescues(&untold, state.model.as_deref()));
    }
    if let Some(error) = context.config_error.as_ref().filter(|_| state.told.insert(key("config").get())) {
        let error = format!("{error:#}").split_whitespace().collect::<Vec<_>>().join(" ");
        state.to_tell.push(format!("It used its defaults, since it cannot read {}.", shortened(&error, 300)));
    }
}

fn of_rescues(rescues: &[&Rescue], model: Option<&str>) -> String {
    let senders: Vec<String> = rescues.iter().map(|rescue| rescue.row.hook_in_words()).collect();
    let preview = format!("The model got only a preview from {}", some_of(&senders, MOST_SENDERS));
    let sent: String = rescues.iter().map(|rescue| rescue.sent.as_str()).collect();
    let amount = format!("{} units, {}", grouped(units(&sent)), cost(&sent, model));
    match rescues.iter().map(|rescue| rescue.left_out_units).sum() {
        0 => format!("{preview}. Sent the rest: {amount}."),
        left_out => format!(
            "{preview}. Sent {amount}, and left out {} that are past the budget. \
            Shorten the text, or raise `budget_units` under `[rescue]` in shortfall.toml.",
            grouped(left_out)
        ),
    }
}

fn cost(text: &str, model: Option<&str>) -> String {
    let estimate = Estimate::of(text).get(model.and_then(vocabulary).unwrap_or(Vocabulary::Newer));
    let tokens = (estimate / 100.0).round() as u64 * 100;
    let prices = Prices::default();
    let dollars = model.and_then(|model| prices.of(model)).map(|price| {
        let (first, later) = price.of_cached_tokens(tokens);
        format!(" ({}, then {} a request)", usd(first), usd(later))
    });
    format!("about {} tokens{}", grouped(tokens), dollars.unwrap_or_default())
}

/// The losses since the session's start that no part can mend.
pub fn note_other_losses(context: &Context, started: Option<SystemTime>, state: &mut State) {
    let policy = &context.config.rescue;
    for text in &context.texts {
        let row = &text.row;
        let is_mended = row.can_be_rescued() && text.text.is_some();
        if !row.is_loss || is_mended || row.time < started.map(Time::from) || policy.exempts(row) {
            continue;
        }
        // A preview whose text is gone gets the advice for its author.
        let row = &Delivery { outcome: if row.can_be_rescued() { Outcome::Cut } else { row.outcome }, ..row.clone() };
        let case = Case {
            text: row,
            limits: context.limits,
            installed: context.limits,
            has_rescue: true,
            beside: &[],
            reader_is_author: false,
        };
        let Some(detector) = first_match(&case) else { continue };
        let is_accepted = context.config.accepted.iter().any(|entry| entry.covers(detector.name, row));
        if !is_accepted && is_news(detector.name, row, state) {
            let (size, advice) = (grouped_or_unknown(row.size()), (detector.advise)(&case));
            let loss = format!("The text of {} ({size} units) was lost, and cannot be rescued", row.hook_in_words());
            state.to_tell.push(format!("{loss}: {}. {}", advice.explanation, advice.fix));
        }
    }
}

/// A sender can be unknown at a session's start and known later, so its text counts too.
fn is_news(kind: &str, row: &Delivery, state: &mut State) -> bool {
    let is_new_sender = state.told.insert(key(&format!("{kind} {:?}", row.hook_id())).get());
    is_new_sender && row.text_hash.as_ref().is_none_or(|hash| state.told.insert(key(&format!("{kind} {hash}")).get()))
}
