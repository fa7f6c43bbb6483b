//! What a session's first request holds, and how much of it is each plugin's, MCP server's and skill's.

use crate::analysis::spend::{OwnerCost, Spend};
use crate::model::chains::Chains;
use crate::model::{ContextItem, Part, Position, Request, Tables, Text};
use foldhash::{HashMap, HashSet};
use std::cmp::Reverse;

pub struct Opening {
    /// Those whose first request is known.
    pub sessions: u64,
    /// The input of that request, as the API counted it.
    pub mean_tokens: u64,
    /// Each is from the largest.
    pub plugins: Vec<OwnerShare>,
    pub mcp_servers: Vec<OwnerShare>,
    pub skills: Vec<OwnerShare>,
}

pub struct OwnerShare {
    /// Over all requests.
    pub cost: OwnerCost,
    /// The sessions that opened with some text of its.
    pub sessions: u64,
    /// In each of those.
    pub mean_tokens: u64,
}

impl Opening {
    /// The tables must be sorted. `None` if they hold no session's first request.
    pub fn of(tables: &Tables, spend: &Spend) -> Option<Self> {
        let own_items = Chains::of(tables).own_items(tables);
        let mut seen = HashSet::default();
        let (requests, items): (Vec<&Request>, Vec<&[&ContextItem]>) = (tables.requests.iter().zip(&own_items))
            .filter(|(row, _)| row.agent_id.is_none() && row.prompt_tokens() > 0 && seen.insert(&row.session_id))
            .filter(|(row, items)| starts_from_nothing(row, items))
            .map(|(row, items)| (row, items.as_slice()))
            .unzip();
        let sessions = requests.len() as u64;
        let tokens: u64 = requests.iter().map(|row| row.prompt_tokens()).sum();
        (sessions > 0).then(|| Self {
            sessions,
            mean_tokens: mean(tokens, sessions),
            plugins: shares(&items, &spend.by_plugin, |item| item.plugin.as_ref()),
            mcp_servers: shares(&items, &spend.by_mcp, |item| item.mcp_server.as_ref()),
            skills: shares(&items, &spend.by_skill, |item| (item.part == Part::Skills).then_some(&item.label)),
        })
    }
}

/// A fork's first request goes on from earlier work, and so does the first that `--since` leaves of an older session.
fn starts_from_nothing(request: &Request, items: &[&ContextItem]) -> bool {
    let is_earlier_work = |item: &&ContextItem| item.position == Position::Earlier || item.part == Part::Summaries;
    request.has_items() && request.previous_message_id.is_none() && !items.iter().any(is_earlier_work)
}

fn shares(
    first_requests: &[&[&ContextItem]],
    owners: &[OwnerCost],
    owner_of: fn(&ContextItem) -> Option<&Text>,
) -> Vec<OwnerShare> {
    let mut sums = HashMap::<&Text, (HashSet<usize>, i64)>::default();
    for (session, items) in first_requests.iter().enumerate() {
        for (owner, tokens) in items.iter().filter_map(|item| Some((owner_of(item)?, item.tokens))) {
            let (sessions, sum) = sums.entry(owner).or_default();
            sessions.insert(session);
            *sum += tokens;
        }
    }
    let share = |cost: &OwnerCost| {
        let (sessions, tokens) = sums.get(cost.name.as_ref()?)?;
        let sessions = sessions.len() as u64;
        Some(OwnerShare { cost: cost.clone(), sessions, mean_tokens: mean((*tokens).try_into().ok()?, sessions) })
    };
    let mut shares: Vec<OwnerShare> = owners.iter().filter_map(share).collect();
    shares.sort_by_key(|share| Reverse(share.mean_tokens));
    shares
}

fn mean(sum: u64, count: u64) -> u64 {
    (sum + count / 2) / count
}
