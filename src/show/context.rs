//! What one request of a session held, by part, plugin and sender.

use crate::model::chains::Chains;
use crate::model::{Delivery, Outcome, Part, Request, Sender, Session, Source, Tables, Text};
use crate::text::time::Time;
use anyhow::{Context as _, Result, ensure};
use foldhash::HashSet;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Which of the session's own requests.
#[derive(Clone, Copy)]
pub enum At {
    /// From 1.
    Number(usize),
    Last,
}

#[derive(Serialize)]
pub struct Context {
    pub session_id: Text,
    pub project: Option<Text>,
    /// From 1, of `requests`. Subagents' requests do not count.
    pub request: usize,
    pub requests: usize,
    pub message_id: Text,
    pub time: Option<Time>,
    pub model: Text,
    /// The request's input, as the API counted it. The items add up to it.
    pub tokens: u64,
    /// From the largest part, and in each from the largest item.
    pub items: Vec<Item>,
    /// The texts that were meant for it, and did not arrive whole.
    pub cuts: Vec<Cut>,
}

#[derive(Serialize)]
pub struct Item {
    pub part: Part,
    pub label: Text,
    pub plugin: Option<Text>,
    pub mcp_server: Option<Text>,
    /// Null where no record holds a text.
    pub units: Option<i64>,
    pub tokens: i64,
    /// Of the request's input, from 0 to 1.
    pub share: f64,
}

#[derive(Serialize)]
pub struct Cut {
    pub source: Source,
    pub label: Text,
    pub plugin: Option<Text>,
    pub outcome: Outcome,
    /// Null where the whole text's size is not known.
    pub lost_units: Option<u64>,
}

impl Context {
    /// The tables must be sorted.
    pub fn of(tables: &Tables, session: &Session, at: At) -> Result<Self> {
        let is_own =
            |row: &Request| row.session_id == session.session_id && row.agent_id.is_none() && row.prompt_tokens() > 0;
        let own: Vec<usize> = (0..tables.requests.len()).filter(|at| is_own(&tables.requests[*at])).collect();
        let (id, count) = (&session.session_id, own.len());
        ensure!(count > 0, "session {id} made no request of its own");
        let number = if let At::Number(number) = at { number } else { count };
        let index = *own.get(number - 1).with_context(|| format!("--at {number}: session {id} has only {count}"))?;
        let request = &tables.requests[index];
        ensure!(
            request.has_items(),
            "session {id} is from an export of format 1, which does not know what a request held"
        );

        let chains = Chains::of(tables);
        let chain = std::iter::successors(Some(index as u32), |at| chains.previous[*at as usize]);
        let first = chain.last().map_or(request, |first| &tables.requests[first as usize]);
        // What was lost before the request that precedes this context is of another context.
        let since = own.iter().map(|at| tables.requests[*at].time).rfind(|time| *time < first.time).flatten();
        Ok(Self {
            session_id: id.clone(),
            project: session.repository.clone(),
            request: number,
            requests: count,
            message_id: request.message_id.clone(),
            time: request.time,
            model: request.model.clone(),
            tokens: request.prompt_tokens(),
            items: items(tables, &chains, index),
            cuts: cuts(tables, session, since, request.time),
        })
    }

    /// From the largest.
    pub fn tokens_by_plugin(&self) -> Vec<(&Text, i64)> {
        let mut sums = BTreeMap::<&Text, i64>::new();
        for item in &self.items {
            item.plugin.iter().for_each(|plugin| *sums.entry(plugin).or_default() += item.tokens);
        }
        let mut sums = Vec::from_iter(sums);
        sums.sort_by_key(|(_, tokens)| Reverse(*tokens));
        sums
    }

    /// Each part's items, with their tokens together.
    pub fn parts(&self) -> impl Iterator<Item = (&[Item], i64)> {
        self.items.chunk_by(|a, b| a.part == b.part).map(|items| (items, items.iter().map(|item| item.tokens).sum()))
    }
}

fn items(tables: &Tables, chains: &Chains, request: usize) -> Vec<Item> {
    let (mut by_sender, mut by_part) = (BTreeMap::<Sender, (i64, i64)>::new(), BTreeMap::<Part, i64>::new());
    for item in chains.held_by(request as u32, &chains.own_items(tables)) {
        let sum = by_sender.entry(item.sender()).or_default();
        *sum = (sum.0 + item.units, sum.1 + item.tokens);
        *by_part.entry(item.part).or_default() += item.tokens;
    }
    let all = tables.requests[request].prompt_tokens() as f64;
    let item = |(Sender { part, label, plugin, mcp_server }, (units, tokens))| {
        let units = Some(units).filter(|units| *units > 0);
        Item { part, label, plugin, mcp_server, units, tokens, share: tokens as f64 / all }
    };
    let mut items: Vec<Item> = by_sender.into_iter().map(item).filter(|item| item.tokens != 0).collect();
    items.sort_by_key(|item| (Reverse(by_part[&item.part]), item.part, Reverse(item.tokens)));
    items
}

fn cuts(tables: &Tables, session: &Session, since: Option<Time>, until: Option<Time>) -> Vec<Cut> {
    let copies = tables.copies.iter().filter(|copy| copy.session_id == session.session_id);
    let inherited: HashSet<_> = copies.map(|copy| copy.delivery_id).collect();
    let is_own = |row: &&Delivery| row.session_id == session.session_id || inherited.contains(&row.delivery_id);
    // A tool's description is recorded after the request, at times, and stays for all later ones.
    let is_in_it = |row: &&Delivery| match row.source {
        Source::ToolDescription => true,
        _ => since < row.time && row.time <= until,
    };
    let lost = tables.deliveries.iter().filter(|row| row.is_loss && !row.source.is_routine() && row.agent_id.is_none());
    let cut = |row: &Delivery| Cut {
        source: row.source,
        label: row.label.clone(),
        plugin: row.plugin.clone(),
        outcome: row.outcome,
        lost_units: row.size().map(|_| row.lost_units()),
    };
    let mut cuts: Vec<Cut> = lost.filter(is_own).filter(is_in_it).map(cut).collect();
    cuts.sort_by_key(|cut| Reverse(cut.lost_units));
    cuts
}
