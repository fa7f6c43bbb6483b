//! What a row says about its hooks beside their name: the event, and how many it sums.

use super::booking::Sum;
use super::columns::Columns;
use super::headings;
use super::hook_totals::HookTotals;
use crate::client::events::known_events;
use crate::ledger::names::{key, words};
use crate::ledger::options::Role;
use crate::ledger::sheet::{Record, Sheet};
use foldhash::HashMap;

pub struct HookColumns {
    /// Those that may name the event, likeliest first.
    events: Vec<usize>,
    hook_count: Option<usize>,
    /// The amounts that are named as a total.
    totals: Vec<usize>,
    events_by_key: HashMap<String, &'static str>,
}

impl HookColumns {
    pub fn of(sheet: &Sheet, columns: &Columns) -> Self {
        let named = |names: &'static str| names.split(' ').filter_map(|name| sheet.find_attribute(name));
        let is_total =
            |column: &usize| words(&sheet.columns[*column].name).iter().any(|word| headings::is_word_for_a_sum(word));
        Self {
            events: named("hook_event hook_event_name event").chain(columns.of(Role::Label).iter().copied()).collect(),
            hook_count: named("num_hooks n_hooks hook_count hooks_count hooks_run").next(),
            totals: columns.of(Role::Amount).iter().copied().filter(is_total).collect(),
            events_by_key: known_events().map(|event| (key(event), event)).collect(),
        }
    }

    /// In any spelling, and with or without a matcher, as in `SessionStart:startup`.
    pub fn event(&self, record: &Record) -> Option<&'static str> {
        let mut texts = self.events.iter().filter_map(|&column| record.text(column));
        texts.find_map(|text| self.events_by_key.get(&key(text.split(':').next()?)).copied())
    }

    /// `amount` is the column that the record books.
    pub fn sum(&self, record: &Record, amount: usize, telemetry: Option<&HookTotals>) -> Option<Sum> {
        let hooks = self.hook_count.and_then(|column| record.text(column)?.parse().ok());
        let channel = telemetry.and_then(|totals| totals.channel(amount));
        (hooks.is_some() || channel.is_some() || self.totals.contains(&amount)).then_some(Sum { hooks, channel })
    }
}
