//! What each plugin, skill, MCP server and subagent cost: its text, and apart from that the work that was done under it.

use super::sender_sums::{SenderSum, add_sender};
use crate::model::sums::{Exact, ItemSum, add, by_key, in_usd};
use crate::model::{Delivery, LISTINGS_OWN_WORDS, Part, Request, Sender, Source, Tables, Text};
use foldhash::HashSet;
use serde::Serialize;

/// One plugin, skill, MCP server or kind of subagent.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OwnerCost {
    /// Null for the subagents whose kind no record gives.
    pub name: Option<Text>,
    /// Its texts' tokens, once for each request that held them.
    pub text_tokens: i64,
    /// What those requests paid for them.
    pub text_usd: Option<f64>,
    /// It was invoked or called. For a plugin: one of its skills, subagents or tools was.
    pub is_used: bool,
    /// The requests that were made under it.
    pub work_requests: u64,
    /// Their whole cost, which holds texts of every sender. So it does not add to `text_usd`.
    pub work_usd: Option<f64>,
}

/// How to find one kind of owner in each table. The outer `None` is a row that has none.
struct Kind {
    of_sender: fn(&Sender) -> Option<&Text>,
    of_request: fn(&Request) -> Option<Option<&Text>>,
    /// For a text that shows a use.
    of_use: fn(&Delivery) -> Option<&Text>,
}

pub fn plugins(tables: &Tables, senders: &[SenderSum]) -> Vec<OwnerCost> {
    let kind = Kind {
        of_sender: |sender| sender.plugin.as_ref(),
        of_request: |row| row.plugin.as_ref().map(Some),
        of_use: |row| row.plugin.as_ref().filter(|_| matches!(row.source, Source::SkillBody | Source::Tool)),
    };
    costs(tables, senders, &kind)
}

pub fn skills(tables: &Tables, senders: &[SenderSum]) -> Vec<OwnerCost> {
    let kind = Kind {
        of_sender: |sender| (sender.part == Part::Skills).then_some(&sender.label),
        of_request: |row| row.skill.as_ref().map(Some),
        of_use: |row| (row.source == Source::SkillBody).then_some(&row.label),
    };
    costs(tables, senders, &kind)
}

pub fn mcp_servers(tables: &Tables, senders: &[SenderSum]) -> Vec<OwnerCost> {
    costs(
        tables,
        senders,
        &Kind { of_sender: |sender| sender.mcp_server.as_ref(), of_request: |_| None, of_use: |_| None },
    )
}

pub fn agents(tables: &Tables, senders: &[SenderSum]) -> Vec<OwnerCost> {
    let kind = Kind {
        of_sender: |sender| {
            (sender.part == Part::Agents && *sender.label != *LISTINGS_OWN_WORDS).then_some(&sender.label)
        },
        of_request: |row| row.agent_id.as_ref().map(|_| row.agent_type.as_ref()),
        of_use: |_| None,
    };
    costs(tables, senders, &kind)
}

fn costs(tables: &Tables, senders: &[SenderSum], kind: &Kind) -> Vec<OwnerCost> {
    let mut texts = by_key(senders.iter(), |(sender, _)| (kind.of_sender)(sender), add_sender);
    texts.remove(&None);
    let add_request = |(count, cost): &mut (u64, Option<Exact>), row: &Request| {
        *count += 1;
        add(cost, row.cost_usd);
    };
    let requests = tables.requests.iter().filter(|row| (kind.of_request)(row).is_some());
    let work = by_key(requests, |row| (kind.of_request)(row).flatten(), add_request);
    work.keys().for_each(|name| _ = texts.entry(*name).or_default());

    let with_results = senders
        .iter()
        .filter(|(sender, _)| sender.part == Part::ToolResults)
        .filter_map(|(sender, _)| (kind.of_sender)(sender));
    let used: HashSet<&Text> = tables.deliveries.iter().filter_map(kind.of_use).chain(with_results).collect();
    let is_priced = tables.requests.iter().any(|row| row.cost_usd.is_some());
    let row = |(name, text): (Option<&Text>, ItemSum)| {
        let (work_requests, work_cost) = work.get(&name).copied().unwrap_or_default();
        OwnerCost {
            name: name.cloned(),
            text_tokens: text.tokens,
            text_usd: is_priced.then(|| in_usd(text.cost).unwrap_or(0.0)),
            is_used: work_requests > 0 || name.is_some_and(|name| used.contains(name)),
            work_requests,
            work_usd: in_usd(work_cost),
        }
    };
    texts.into_iter().map(row).collect()
}
