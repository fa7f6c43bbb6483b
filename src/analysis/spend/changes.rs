//! What could be changed, and what that would have done to the bill.

use super::owners::OwnerCost;
use super::parts::RebuildCost;
use super::sender_sums::SenderSum;
use crate::model::sums::{Exact, add, by_key, in_usd};
use crate::model::{Delivery, DeliveryId, Flaw, Part, RebuildCause, Tables, Text};
use crate::text::escape::shell_word;
use crate::text::keyword::keywords;
use crate::text::words::counted;
use foldhash::{HashMap, HashSet};
use serde::Serialize;

keywords! {
    /// What a change is about.
    ChangeKind {
        /// A plugin whose skills, subagents and tools were carried and never used.
        UnusedPlugin = "unused_plugin",
        /// An MCP server that was carried and never called.
        UnusedMcpServer = "unused_mcp_server",
        /// A hook's text that was sent twice.
        SentTwice = "sent_twice",
        /// Cache rebuilds of one cause.
        Rebuilds = "rebuilds",
        /// A hook's text that arrived only in part. Sending all of it costs more.
        DeliverWhole = "deliver_whole",
    }
}

/// One thing that could be changed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What it is about.
    pub kind: ChangeKind,
    /// The plugin, the server, the hook's label or the cause.
    pub name: Text,
    /// What it would have saved. Negative where it would have raised the bill.
    pub saved_usd: f64,
    /// What happened and what to do, for people. The wording may change.
    pub advice: String,
    /// The advice's two halves.
    #[serde(skip)]
    pub(crate) problem: String,
    #[serde(skip)]
    pub(crate) fix: String,
    /// A hook's plugin.
    #[serde(skip)]
    pub(crate) plugin: Option<Text>,
}

impl Change {
    fn new(kind: ChangeKind, name: Text, saved_usd: f64, problem: String, fix: &str) -> Self {
        Self { kind, name, saved_usd, advice: format!("{problem}. {fix}"), problem, fix: fix.to_owned(), plugin: None }
    }
}

pub fn of(
    tables: &Tables,
    senders: &[SenderSum],
    plugins: &[OwnerCost],
    servers: &[OwnerCost],
    rebuilds: &[RebuildCost],
) -> Vec<Change> {
    let mut changes = unused_plugins(tables, senders, plugins);
    changes.extend(unused_servers(senders, servers, &changes));
    changes.extend(sent_twice(tables));
    changes.extend(rebuilds.iter().filter_map(of_rebuilds));
    changes.extend(deliver_whole(tables));
    changes.retain(|change| change.saved_usd != 0.0);
    changes
}

/// A plugin with nothing but hooks has nothing to invoke.
fn unused_plugins(tables: &Tables, senders: &[SenderSum], plugins: &[OwnerCost]) -> Vec<Change> {
    let offers = |parts: &[Part]| -> HashSet<&Text> {
        senders
            .iter()
            .filter_map(|(sender, _)| sender.plugin.as_ref().filter(|_| parts.contains(&sender.part)))
            .collect()
    };
    let (invokable, with_hooks) =
        (offers(&[Part::Skills, Part::Agents, Part::ToolDefinitions]), offers(&[Part::Hooks]));
    // Any plugin's subagent may be among those whose kind is not known.
    let has_unknown_agents = tables.requests.iter().any(|row| row.agent_id.is_some() && row.agent_type.is_none());
    let may_be_used = if has_unknown_agents { offers(&[Part::Agents]) } else { HashSet::default() };
    let change = |plugin: &OwnerCost| {
        let name = plugin.name.as_ref().filter(|name| invokable.contains(name) && !may_be_used.contains(name))?;
        let hooks = if with_hooks.contains(name) { ", and its hooks too" } else { "" };
        let problem = format!("The plugin {name} was carried, and none of its skills, subagents or tools was used");
        let fix = format!("`claude plugin disable {}` turns it off{hooks}.", shell_word(name));
        Some(Change::new(ChangeKind::UnusedPlugin, name.clone(), plugin.text_usd?, problem, &fix))
    };
    plugins.iter().filter(|plugin| !plugin.is_used).filter_map(change).collect()
}

fn unused_servers(senders: &[SenderSum], servers: &[OwnerCost], unused_plugins: &[Change]) -> Vec<Change> {
    let is_of_one = |plugin: &Text| unused_plugins.iter().any(|change| change.name == *plugin);
    let of_plugins = senders.iter().filter(|(sender, _)| sender.plugin.as_ref().is_some_and(is_of_one));
    let counted_already: HashSet<&Text> = of_plugins.filter_map(|(sender, _)| sender.mcp_server.as_ref()).collect();
    let change = |server: &OwnerCost| {
        let name = server.name.clone().filter(|name| !counted_already.contains(name))?;
        let problem = format!("The MCP server {name} was carried and never called");
        Some(Change::new(ChangeKind::UnusedMcpServer, name, server.text_usd?, problem, "Turn it off in /mcp."))
    };
    servers.iter().filter(|server| !server.is_used).filter_map(change).collect()
}

fn sent_twice(tables: &Tables) -> Vec<Change> {
    let copies = tables.deliveries.iter().filter(|row| row.flaw == Some(Flaw::SentTwice));
    let (problem, fix) = ("sent a text that another had sent already", "`shortfall audit` says which to remove.");
    by_hook(copies, |row| row.cost_usd, ChangeKind::SentTwice, problem, fix)
}

fn deliver_whole(tables: &Tables) -> Vec<Change> {
    let mut spent_on_the_rest = HashMap::<DeliveryId, f64>::default();
    for (id, cost) in tables.deliveries.iter().filter_map(|row| row.reads_back.zip(row.cost_usd)) {
        *spent_on_the_rest.entry(id).or_default() += cost;
    }
    let saved = |row: &Delivery| {
        let (cost, received) = (row.cost_usd?, row.received_tokens.filter(|tokens| *tokens > 0)?);
        let whole = cost * row.emitted_tokens? as f64 / received as f64;
        Some(cost + spent_on_the_rest.get(&row.delivery_id).unwrap_or(&0.0) - whole)
    };
    let cut = tables.deliveries.iter().filter(|row| row.is_hook_output() && row.is_loss && row.arrived_in_part());
    let (problem, fix) = ("arrived only in part", "`shortfall audit` says how to deliver it whole.");
    by_hook(cut, saved, ChangeKind::DeliverWhole, problem, fix)
}

fn by_hook<'t>(
    texts: impl Iterator<Item = &'t Delivery>,
    saved: impl Fn(&Delivery) -> Option<f64>,
    kind: ChangeKind,
    problem: &str,
    fix: &str,
) -> Vec<Change> {
    let sums = by_key(texts, |row| (&row.label, &row.plugin), |sum: &mut Option<Exact>, row| add(sum, saved(row)));
    let change = |((label, plugin), sum): ((&Text, &Option<Text>), _)| {
        let hook =
            plugin.as_ref().map_or_else(|| label.to_string(), |plugin| format!("{label} of the plugin {plugin}"));
        let change = Change::new(kind, label.clone(), in_usd(sum)?, format!("The hook {hook} {problem}"), fix);
        Some(Change { plugin: plugin.clone(), ..change })
    };
    sums.into_iter().filter_map(change).collect()
}

fn of_rebuilds(rebuilds: &RebuildCost) -> Option<Change> {
    let (when, fix) = match rebuilds.cause {
        RebuildCause::Expired => {
            ("after it had run out", "Finish a task before a long break, and start the next with /clear.")
        }
        RebuildCause::ModelChanged => ("after a change of model", "Choose the model at a session's start."),
        RebuildCause::ToolsChanged => {
            ("after the tools changed", "Turn MCP servers and plugins on or off between sessions.")
        }
        RebuildCause::SystemChanged => {
            ("after the system prompt changed", "Start a new session after an upgrade or a change of settings.")
        }
        // The client changes earlier messages by itself, so the user has nothing to change.
        RebuildCause::MessagesChanged | RebuildCause::Unknown => return None,
    };
    let problem = format!("{} wrote the cache again {when}", counted(rebuilds.requests, "request"));
    Some(Change::new(ChangeKind::Rebuilds, rebuilds.cause.as_str().into(), rebuilds.cost_usd?, problem, fix))
}
