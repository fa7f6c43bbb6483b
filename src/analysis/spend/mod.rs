//! The bill, where it went, and what could be changed.
//!
//! `bill` adds requests up, in all or in `groups`, and `missing` counts what they lack. `parts` and `owners` add up the
//! context items' `sender_sums`, and `text_cost` the deliveries. `changes` reads those for advice. `timeline`
//! has the parts over time, `periods` says which two are compared, and `pairs` sets their rows side by side.

mod bill;
mod changes;
mod groups;
mod missing;
mod owners;
mod pairs;
mod parts;
mod periods;
mod sender_sums;
mod text_cost;
mod timeline;

pub use bill::Bill;
pub use changes::{Change, ChangeKind};
pub use groups::{BillGroup, Period};
pub use missing::Missing;
pub use owners::OwnerCost;
pub use pairs::{NamedCost, Pair, pair_up};
pub use parts::{PartCost, RebuildCost};
pub use periods::{Periods, USUAL_DAYS};
pub use text_cost::TextCost;
pub use timeline::{PeriodBill, Timeline};

use crate::model::{HookId, Part, Request, Source, Tables, Text};
use crate::spend::prices::Prices;
use crate::text::time::{Time, Zone};
use groups::Cells;
use serde::Serialize;
use std::collections::BTreeSet;
use text_cost::TextsForTheModel;

/// What was billed, and what for. It serializes as `shortfall spend --format json` prints it.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Spend {
    /// The date of the built-in list prices.
    pub prices_date: String,
    /// The user's file that extends them.
    pub prices_file: Option<String>,
    /// All requests, and the side calls.
    pub billed: Bill,
    /// Their tokens are counted, and their cost is in no figure.
    pub unpriced_models: BTreeSet<Text>,
    /// What carrying all deliveries cost.
    pub carried_usd: Option<f64>,
    /// Output, prompts, the system prompt, tool definitions, and texts whose cost is unknown.
    pub rest_usd: Option<f64>,
    /// The bill of each day, in order.
    pub by_day: Vec<BillGroup>,
    /// The bill of each project, from the dearest.
    pub by_project: Vec<BillGroup>,
    /// The bill of each model, from the dearest.
    pub by_model: Vec<BillGroup>,
    /// The bill of each session, from the dearest.
    pub by_session: Vec<BillGroup>,
    /// The texts of each hook, tool, skill, file and server, from the dearest.
    pub senders: Vec<SenderCost>,
    /// The texts of each kind.
    pub sources: Vec<TextGroup<Source>>,
    /// The texts of each project, from the dearest.
    pub projects: Vec<TextGroup<Option<Text>>>,
    /// The parts of `billed.total_usd`, from the dearest. They add up to it.
    pub parts: Vec<PartCost>,
    /// Something has no price, or is `missing`.
    pub total_is_lower_bound: bool,
    /// What is known to have been billed, and is in no figure.
    pub missing: Missing,
    /// Those from an export of format 1. Their input is unexplained, and their rebuilds are not known.
    pub requests_without_parts: u64,
    /// What was written to the cache again, by cause. These dollars are in the parts too.
    pub rebuilds: Vec<RebuildCost>,
    /// From the one that would have saved most, to the one that would have added most.
    pub changes: Vec<Change>,
    /// Each plugin's hooks, skills, subagents and servers together, from the dearest text.
    pub by_plugin: Vec<OwnerCost>,
    /// Each skill's description and body, from the dearest.
    pub by_skill: Vec<OwnerCost>,
    /// Each MCP server's tools, instructions and results, from the dearest.
    pub by_mcp: Vec<OwnerCost>,
    /// Each kind of subagent, from the dearest work.
    pub by_agent: Vec<OwnerCost>,
    /// The bill of each ISO week, in order.
    pub by_week: Vec<BillGroup>,
    /// The bill of each month, in order.
    pub by_month: Vec<BillGroup>,
    /// The bill of each machine that an export names, from the dearest.
    pub by_machine: Vec<BillGroup>,
}

/// A period's spend, with that of the period before it.
#[derive(Serialize)]
pub struct Comparison {
    #[serde(flatten)]
    pub spend: Spend,
    /// No transcript of the period is taken to be missing. Unless both periods are covered, the change is unknown.
    pub is_covered: bool,
    pub before: EarlierPeriod,
}

#[derive(Serialize)]
pub struct EarlierPeriod {
    pub since: Time,
    pub until: Time,
    pub is_covered: bool,
    #[serde(flatten)]
    pub spend: Spend,
}

/// The texts of one hook, tool, skill, file or server.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SenderCost {
    /// What kind of sender it is.
    pub source: Source,
    /// Its short name, or the user's alias.
    pub label: Text,
    /// A hook's event.
    pub event: Option<Text>,
    /// What they cost.
    #[serde(flatten)]
    pub texts: TextCost,
    /// The plugin that it is from, where that is known.
    pub plugin: Option<Text>,
    /// That plugin's marketplace, which is at times all that is known.
    pub marketplace: Option<Text>,
}

impl SenderCost {
    pub(crate) fn id(&self) -> HookId {
        let Self { label, event, plugin, marketplace, .. } = self.clone();
        HookId { label, event, plugin, marketplace }
    }
}

/// The texts of one source or project.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TextGroup<Name> {
    /// The source or the project.
    pub name: Name,
    /// What they cost.
    #[serde(flatten)]
    pub texts: TextCost,
}

impl Spend {
    /// Days are those of `zone`.
    pub(crate) fn of(tables: &Tables, zone: Zone) -> Self {
        let mut spend = Self { prices_date: Prices::date().to_owned(), ..Self::default() };
        let senders = sender_sums::of(tables);
        rayon::scope(|scope| {
            scope.spawn(|_| {
                let by_text = |owners: Vec<OwnerCost>| dearest_first(owners, |owner| owner.text_usd);
                spend.by_plugin = by_text(owners::plugins(tables, &senders));
                spend.by_skill = by_text(owners::skills(tables, &senders));
                spend.by_mcp = by_text(owners::mcp_servers(tables, &senders));
                spend.by_agent = dearest_first(by_text(owners::agents(tables, &senders)), |agent| agent.work_usd);
            });
            scope.spawn(|_| {
                spend.rebuilds = dearest_first(parts::rebuilds(&tables.requests), |rebuild| rebuild.cost_usd);
                spend.requests_without_parts = tables.requests.iter().filter(|row| !row.has_items()).count() as u64;
            });
            scope.spawn(|_| (spend.unpriced_models, spend.missing) = (unpriced_models(tables), Missing::of(tables)));

            let cells = Cells::of(tables, zone);
            let mut billed = cells.total();
            // That a total was seen makes the side calls' cost 0, and not unknown.
            let empty_totals = tables.side_calls.iter().filter(|call| call.cost_usd == Some(0.0));
            empty_totals.for_each(|call| billed.add_side_call(call));
            spend.billed = billed.finish();
            let bill = spend.billed.cost_usd;
            let (by_sender, by_project, by_source) = (&mut spend.senders, &mut spend.projects, &mut spend.sources);
            scope.spawn(move |_| {
                let texts = TextsForTheModel::of(tables, bill);
                (*by_sender, *by_project) = rayon::join(|| cost_by_sender(&texts), || cost_by_project(&texts));
                *by_source = cost_by_source(&texts);
            });

            let dearest = |groups: Vec<BillGroup>| dearest_first(groups, |group| group.billed.total_usd);
            spend.by_day = cells.by_period(Period::Day);
            spend.by_week = cells.by_period(Period::Week);
            spend.by_month = cells.by_period(Period::Month);
            spend.by_model = dearest(cells.by_name(|cell| Some(cell.model)));
            spend.by_project = dearest(cells.by_name(|cell| cell.project));
            spend.by_session = dearest(cells.by_name(|cell| Some(cell.session)));
            spend.by_machine = dearest(cells.by_name(|cell| cell.machine));
            spend.parts = dearest_first(parts::of(tables, &senders, &spend.billed), |part| part.cost_usd);
        });
        let changes = changes::of(tables, &senders, &spend.by_plugin, &spend.by_mcp, &spend.rebuilds);
        spend.changes = dearest_first(changes, |change| Some(change.saved_usd));
        spend.total_is_lower_bound = !spend.unpriced_models.is_empty() || spend.missing != Missing::default();
        let carried = spend.sources.iter().filter_map(|source| source.texts.cost_usd).fold(0.0, |sum, cost| sum + cost);
        spend.carried_usd = spend.billed.cost_usd.map(|bill| bill.min(carried));
        spend.rest_usd = spend.billed.cost_usd.zip(spend.carried_usd).map(|(bill, carried)| bill - carried);
        spend
    }

    pub(crate) fn senders_of(&self, source: Source) -> impl Iterator<Item = &SenderCost> {
        self.senders.iter().filter(move |sender| sender.source == source)
    }

    /// What these parts cost together.
    pub(crate) fn cost_of(&self, parts: &[Part]) -> f64 {
        parts::cost_of(&self.parts, parts)
    }

    /// What the rebuilds of all causes cost. `None` if none has a price.
    pub(crate) fn rebuilds_usd(&self) -> Option<f64> {
        self.rebuilds.iter().filter_map(|rebuild| rebuild.cost_usd).reduce(|sum, cost| sum + cost)
    }

    /// One count, over the texts of every source.
    pub(crate) fn total(&self, count: fn(&TextCost) -> u64) -> u64 {
        self.sources.iter().map(|source| count(&source.texts)).sum()
    }
}

fn cost_by_sender(texts: &TextsForTheModel) -> Vec<SenderCost> {
    let senders = texts.cost_by(|row| (row.source, &row.label, &row.event, &row.plugin, &row.marketplace));
    let senders = senders.map(|((source, label, event, plugin, marketplace), texts)| {
        let (plugin, marketplace) = (plugin.clone(), marketplace.clone());
        SenderCost { source, label: label.clone(), event: event.clone(), texts, plugin, marketplace }
    });
    dearest_first(senders, |sender| sender.texts.cost_usd)
}

fn cost_by_project(texts: &TextsForTheModel) -> Vec<TextGroup<Option<Text>>> {
    let projects = texts.cost_by(|row| &row.repository).map(|(name, texts)| TextGroup { name: name.clone(), texts });
    dearest_first(projects, |project| project.texts.cost_usd)
}

fn cost_by_source(texts: &TextsForTheModel) -> Vec<TextGroup<Source>> {
    texts.cost_by(|row| row.source).map(|(name, texts)| TextGroup { name, texts }).collect()
}

/// What has no price comes last.
fn dearest_first<T>(rows: impl IntoIterator<Item = T>, cost: impl Fn(&T) -> Option<f64>) -> Vec<T> {
    let mut rows: Vec<T> = rows.into_iter().collect();
    rows.sort_by(|a, b| cost(b).unwrap_or(f64::MIN).total_cmp(&cost(a).unwrap_or(f64::MIN)));
    rows
}

fn unpriced_models(tables: &Tables) -> BTreeSet<Text> {
    let of_request = |row: &Request| {
        let advisor = row.advisor_model.clone().filter(|_| row.advisor_cost_usd.is_none());
        row.cost_usd.is_none().then(|| row.model.clone()).into_iter().chain(advisor)
    };
    let of_calls = tables.side_calls.iter().filter(|call| call.cost_usd.is_none()).map(|call| call.model.clone());
    tables.requests.iter().flat_map(of_request).chain(of_calls).collect()
}
