//! The columns and the rows that book requests to the API, in a bill or among a ledger's own.

use super::headings::{self, RequestTokens};
use crate::ledger::names::{is_among, key, words};
use crate::ledger::options::{Options, Role};
use crate::ledger::sheet::{Record, added};
use crate::ledger::telemetry::EVENT_NAME;
use crate::ledger::unit::Unit;
use crate::text::words::some_of;

/// Columns that only a bill has, where it gives each kind of token a row.
const KINDS_OF_USE: &str = "tokentype usagetype costtype";
/// Words that show an amount to be the size of a hook's text.
const OF_A_TEXT: &str = "inject injected injection emitted hook hooks additional";

#[derive(Debug)]
pub struct Requests {
    /// What shows that the file has requests, for a message.
    pub sign: String,
    /// A row that fills one of these books a request.
    marks: Vec<usize>,
    /// The sizes of texts, which a row may give beside its session's usage.
    pub text_sizes: Vec<usize>,
}

impl Requests {
    /// `None` if no column is about requests. `mapped_amounts` are the columns that `--map amount=` names.
    pub fn of(names: &[&str], mapped_amounts: &[usize], options: &Options) -> Option<Self> {
        let columns = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..names.len()).filter(|&at| !names[at].starts_with(added::PREFIX) && test(names[at])).collect()
        };
        let has = |test: &dyn Fn(&str) -> bool| !columns(test).is_empty();
        let counts = |kind| has(&|name| headings::request_tokens(name) == Some(kind));
        let has_model = has(&|name| words(name).iter().any(|word| is_among(word, "model models")));
        let has_hook = has(&headings::names_a_hook);
        let is_amount = |name: &str| headings::has_role(name, Role::Amount, options);
        let is_money = |name: &str| headings::unit_in(name) == Some(Unit::Money);
        let is_kind_of_use = |name: &str| is_among(&key(name), KINDS_OF_USE);

        let [input, output, cache] = [RequestTokens::Input, RequestTokens::Output, RequestTokens::Cache].map(counts);
        // A hook that shortens a text has an input and an output too.
        let (marks, sign) = if (cache && (input || output)) || (input && output && (has_model || !has_hook)) {
            (columns(&|name| headings::request_tokens(name).is_some()), "it has")
        } else if has(&is_kind_of_use) && has_model && !has_hook {
            (columns(&is_kind_of_use), "it divides a model's use by")
        } else if has_model && !has(&headings::could_name_a_sender) && !has(&|name| names_a_size(name, options)) {
            (columns(&is_money), "it names a model and no hook, and has only")
        } else {
            return None;
        };
        let is_text_size = |name: &str| {
            let says = |list: &str| words(name).iter().any(|word| is_among(word, list));
            let is_usage = headings::request_tokens(name).is_some() || is_money(name);
            is_amount(name) && !is_usage && (says(OF_A_TEXT) || (has_hook && !says("total totals usage")))
        };
        let marked: Vec<&str> = marks.iter().map(|&at| names[at]).collect();
        let sign = format!("{sign} {}", some_of(&marked, 3));
        let mut text_sizes = columns(&is_text_size);
        // Except in a known bill, the meaning of these columns is a guess, which `--map` overrides.
        if !has(&is_column_of_known_bill) {
            text_sizes.extend(mapped_amounts);
        }
        (!marks.is_empty()).then_some(Self { sign, marks, text_sizes })
    }

    pub fn is_request(&self, record: &Record) -> bool {
        record.first(&self.marks).is_some()
    }

    /// Whether a row has only a request to book.
    pub fn is_only_a_request(&self, record: &Record) -> bool {
        self.is_request(record) && record.first(&self.text_sizes).is_none()
    }

    /// Whether a column is no amount of a ledger, since some request fills it.
    pub fn is_usage(&self, column: usize, records: &[&Record]) -> bool {
        !self.text_sizes.contains(&column)
            && records.iter().any(|record| record.text(column).is_some() && self.is_request(record))
    }
}

/// The Console's exports, the client's telemetry and ccusage's reports each have one of these.
fn is_column_of_known_bill(name: &str) -> bool {
    let field = name.rsplit('.').next().unwrap_or(name);
    key(name) == "usagedateutc" || name == EVENT_NAME || is_among(field, "cacheCreationTokens cacheCreationInputTokens")
}

fn names_a_size(name: &str, options: &Options) -> bool {
    let is_size = |unit| unit != Unit::Money;
    headings::has_role(name, Role::Amount, options) && headings::unit_in(name).is_none_or(is_size)
}
