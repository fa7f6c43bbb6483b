//! Divides one cell's difference among its reasons.
//!
//! Tokens come first: `subset` finds which of the cell's requests the bill holds. What is then left is their output's
//! count and their `price`. Whatever has no such evidence is [`Reason::Unknown`].

mod price;
mod subset;

use super::bill::{Agent, Kind, Line, NO_MODEL};
use super::cells::Cell;
use super::charges::{Charge, ChargeKind, usage_of, usd_of};
use super::rates::Rates;
use super::row::{Explanation, Reason, rounded};
use super::usage::Usage;
use crate::model::Text;
use crate::spend::prices::Prices;
use crate::text::time::Zone;
use crate::text::words::{counted, some_of};
use std::collections::BTreeMap;

/// Less than this is the noise of adding floats.
const NOISE: f64 = 1e-8;

pub struct Explainer<'a> {
    pub kind: Kind,
    pub prices: &'a Prices,
    /// For the times in the evidence.
    pub zone: Zone,
}

/// The part of a cell that is still to be explained, and the explanations of the rest.
struct Open<'a> {
    lines: Vec<&'a Line>,
    charges: Vec<&'a Charge<'a>>,
    /// The bill's dollars less the transcripts'.
    left: f64,
    found: Vec<Explanation>,
}

impl<'a> Open<'a> {
    fn add(&mut self, reason: Reason, usd: f64, evidence: impl Into<String>) {
        // Use that has no price differs too, though by no known amount.
        let has_no_amount = matches!(reason, Reason::Unpriced | Reason::NoTranscript | Reason::NotInBill);
        if usd.abs() >= NOISE || has_no_amount {
            self.found.push(Explanation { reason, usd: rounded(usd), evidence: evidence.into() });
        }
        self.left -= usd;
    }

    fn close(&mut self, reason: Reason, evidence: impl Into<String>) {
        self.add(reason, self.left, evidence);
    }

    /// Tokens that differ, or cannot be read, are worth a mention even where the dollars agree.
    fn close_with_tokens(&mut self, reason: Reason, evidence: String) {
        self.found.push(Explanation { reason, usd: rounded(self.left), evidence });
    }

    /// Sets aside the charges that the bill is known to lack.
    fn lacks(&mut self, is_lacking: impl Fn(&Charge) -> bool, reason: Reason, evidence: &str) {
        let lacking: Vec<&Charge> = self.charges.extract_if(.., |charge| is_lacking(charge)).collect();
        if !lacking.is_empty() {
            self.add(reason, -usd_of(&lacking), evidence);
        }
    }

    fn billed(&self) -> f64 {
        self.lines.iter().filter_map(|line| line.usd).sum()
    }

    fn rounding(&self) -> f64 {
        self.lines.iter().map(|line| line.rounding).sum::<f64>() + 1e-6
    }

    fn is_unpriced(&self) -> bool {
        self.lines.iter().any(|line| line.usd.is_none()) || self.charges.iter().any(|charge| charge.usd.is_none())
    }
}

impl Explainer<'_> {
    pub fn explain(&self, cell: &Cell) -> Vec<Explanation> {
        let mut open = Open { lines: cell.lines.clone(), charges: cell.charges.clone(), left: 0.0, found: Vec::new() };
        open.left = open.billed() - usd_of(&open.charges);
        if self.kind == Kind::Ccusage {
            let leaves_no_response = |it: &Charge| matches!(it.kind, ChargeKind::SideCalls | ChargeKind::WebSearches);
            open.lacks(leaves_no_response, Reason::SideCalls, "ccusage counts only the tokens of responses");
        }
        if cell.lines.iter().any(|line| line.is_unreadable) {
            open.close_with_tokens(Reason::Unknown, "a row of the bill cannot be read".to_owned());
        } else if let Some((reason, evidence)) =
            cell.known.clone().filter(|_| open.lines.is_empty() || open.charges.is_empty())
        {
            open.close(reason, evidence);
        } else if open.lines.is_empty() {
            open.lacks(
                |charge| charge.is_from_progress && self.kind == Kind::Ccusage,
                Reason::NotInBill,
                subset::FROM_PROGRESS,
            );
            open.lacks(|_| true, Reason::NotInBill, "the bill has no such row");
        } else if open.charges.is_empty() {
            let (reason, evidence) = why_only_billed(cell);
            open.close(reason, evidence);
        } else if cell.billed_usage().is_some() {
            self.by_tokens(cell, &mut open);
        } else {
            by_dollars(&mut open);
        }
        open.found
    }

    fn by_tokens(&self, cell: &Cell, open: &mut Open) {
        set_other_keys_aside(open);
        let billed: Usage = open.lines.iter().filter_map(|line| line.usage).sum();
        let rates = price::average_rates(&open.charges, cell.key.model.as_deref(), self.prices);
        let may_repeat = self.kind == Kind::Ccusage;
        let subset = cell.known.is_none().then(|| subset::find(billed, &open.charges, may_repeat, self.zone)).flatten();
        let Some(subset) = subset else {
            let surplus = billed - usage_of(&open.charges);
            let (reason, evidence) = cell.known.clone().unwrap_or_else(|| (Reason::Unknown, token_gap(surplus, cell)));
            // Where the row names no model, the surplus may be of any, so its worth says nothing of the price.
            if cell.key.model.is_none() && open.billed() != 0.0 {
                return open.close_with_tokens(reason, evidence);
            }
            return other_tokens(open, surplus, rates, (reason, evidence), self.prices);
        };
        subset.differences.into_iter().for_each(|part| open.add(part.reason, part.usd, part.evidence));
        open.charges = subset.held;
        let output = Usage { output: billed.output - usage_of(&open.charges).output, ..Usage::default() };
        let evidence = format!("the same prompts, with {} in the bill", more_or_fewer(output.output, "output token"));
        if output.output != 0 && cell.key.model.is_none() {
            return other_tokens(open, output, rates, (Reason::OutputCount, evidence), self.prices);
        }
        open.add(Reason::OutputCount, rates.cost(output, 0), evidence);
        same_tokens(open, self.prices);
    }
}

fn why_only_billed(cell: &Cell) -> (Reason, String) {
    let is_claudes = cell.key.model.as_ref().is_none_or(|model| model.starts_with("claude"));
    match &cell.lines[0].agent {
        _ if cell.key.model.as_deref() == Some(NO_MODEL) => {
            (Reason::Unknown, "the bill gives it to no model".to_owned())
        }
        Agent::Other(agent) => (Reason::OtherAgent, format!("the use of {agent}")),
        Agent::SharedWith(agent) if !is_claudes => (Reason::OtherAgent, format!("the use of {agent}")),
        _ => (Reason::NoTranscript, "no transcript has a request here".to_owned()),
    }
}

/// Where one API key's tokens are the transcripts', the other keys are someone else's.
fn set_other_keys_aside(open: &mut Open) {
    let mut by_key = BTreeMap::<&Text, i64>::new();
    for (key, line) in open.lines.iter().filter_map(|line| Some((line.api_key.as_ref()?, *line))) {
        *by_key.entry(key).or_default() += line.usage.map_or(0, Usage::prompt_tokens);
    }
    let own_tokens = usage_of(&open.charges).prompt_tokens();
    let Some((&own, _)) = by_key.iter().find(|(_, tokens)| **tokens == own_tokens && by_key.len() > 1) else { return };
    let before = open.billed();
    open.lines.retain(|line| line.api_key.as_ref() == Some(own));
    let others: Vec<&Text> = by_key.into_keys().filter(|key| *key != own).collect();
    let evidence = format!("the transcripts are the API key {own}; this is {}", some_of(&others, 3));
    open.add(Reason::NoTranscript, before - open.billed(), evidence);
}

fn same_tokens(open: &mut Open, prices: &Prices) {
    if open.is_unpriced() {
        return open.close(Reason::Unpriced, "the same tokens, of a model that has no list price");
    }
    take_discount(open);
    if open.left.abs() <= open.rounding() {
        return open.close(Reason::Rounding, "the bill's amounts are rounded");
    }
    let billed = open.billed() - open.lines.iter().map(|line| line.over_list_usd).sum::<f64>();
    let evidence = price::evidence(&open.charges, billed, billed - open.left, open.rounding(), prices);
    open.close(Reason::Price, evidence);
}

/// The worth of `surplus` is an estimate, so the price is blamed only for more than that estimate could be off by.
fn other_tokens(open: &mut Open, surplus: Usage, rates: Rates, (reason, evidence): (Reason, String), prices: &Prices) {
    take_discount(open);
    let [input, cache_write, cache_read] = surplus.prompt().map(i64::abs);
    let size = rates.cost(Usage { input, cache_write, cache_read, output: surplus.output.abs() }, 0);
    let (worth, billed) = (rates.cost(surplus, 0), open.billed());
    let has_rates = !open.is_unpriced() && open.charges.iter().all(|charge| charge.request.is_some());
    if has_rates && (billed == 0.0 || (open.left - worth).abs() > size + open.rounding()) {
        open.add(reason, worth, evidence);
        let evidence = price::evidence(&open.charges, billed, billed - open.left, open.rounding(), prices);
        return open.close(Reason::Price, evidence);
    }
    open.close_with_tokens(reason, evidence);
}

fn by_dollars(open: &mut Open) {
    if open.is_unpriced() {
        return open.close(Reason::Unknown, "the bill gives no tokens, and the model has no list price");
    }
    take_discount(open);
    if open.left.abs() <= open.rounding() {
        open.close(Reason::Rounding, "the bill's amounts are rounded");
    } else {
        open.close(Reason::Unknown, "the bill gives no tokens to compare");
    }
}

fn take_discount(open: &mut Open) {
    let over_list = open.lines.iter().map(|line| line.over_list_usd).sum();
    open.add(Reason::Price, over_list, "the bill's cost_usd differs from its own list_price_usd");
}

fn token_gap(surplus: Usage, cell: &Cell) -> String {
    let (prompt, output) =
        (more_or_fewer(surplus.prompt_tokens(), "prompt token"), more_or_fewer(surplus.output, "output token"));
    let shared = match &cell.lines[0].agent {
        Agent::SharedWith(agent) => format!("; the row also holds the use of {agent}"),
        _ => String::new(),
    };
    format!("the bill has {prompt} and {output}{shared}")
}

/// `2 more output tokens`.
fn more_or_fewer(count: i64, noun: &str) -> String {
    match count {
        0 => format!("as many {noun}s"),
        _ => counted(count.unsigned_abs(), &format!("{} {noun}", if count > 0 { "more" } else { "fewer" })),
    }
}
