//! One thing that is wrong: how grave it is, whose it is, why, how it is known, and what to do.

use crate::model::{Cause, Delivery, DeliveryId, Outcome, SkillOwner, Source, Text};
use crate::text::keyword::keywords;
use crate::text::time::Time;
use foldhash::HashSet;
use serde::Serialize;

keywords! {
    /// How grave a finding is, from the gravest.
    Weight {
        /// A text that was meant for the model did not arrive whole.
        Loss = "loss",
        /// Text may be missing, or soon will be.
        Warning = "warning",
        /// Worth knowing, and often as its author meant it.
        Note = "note",
    }
}

/// All cases of one kind of trouble that have one owner.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The kind of trouble, such as `hook-over-cap`.
    pub detector: &'static str,
    /// How grave it is.
    pub weight: Weight,
    /// Whose text it is.
    pub owner: Owner,
    /// What arrived in the latest case.
    pub outcome: Outcome,
    /// Why that was not all of the text.
    pub cause: Option<Cause>,
    /// The cause, for people. The wording may change.
    pub explanation: String,
    /// The figures behind it.
    pub evidence: Evidence,
    /// What to do, for people. The wording may change.
    pub fix: String,
    /// The user's `shortfall.toml` accepts it, so it fails no check.
    pub accepted: bool,
    #[serde(skip)]
    pub(crate) headline: &'static str,
    #[serde(skip)]
    pub(crate) gist: Option<&'static str>,
    #[serde(skip)]
    pub(crate) is_for_the_author: bool,
    /// Text may be missing, though no loss is proven. That rules out an all-clear.
    #[serde(skip)]
    pub(crate) may_hide_a_loss: bool,
}

/// The sender of a finding's texts.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Owner {
    /// What kind of sender it is.
    pub source: Source,
    /// Its short name, or the user's alias.
    pub label: Text,
    /// A hook's event.
    pub event: Option<Text>,
    /// The hook's command with its secrets masked, or the skill, file or server.
    pub name: Option<Text>,
    /// No record gives `name`.
    pub name_is_inferred: bool,
    /// Whose skill it is.
    pub skill_owner: Option<SkillOwner>,
    /// The plugin that it is from, where that is known.
    pub plugin: Option<Text>,
    /// That plugin's version in the latest case.
    pub plugin_version: Option<Text>,
    /// That plugin's marketplace, which is at times all that is known.
    pub marketplace: Option<Text>,
    /// The real path of a hook's script, or of a skill's file.
    pub path: Option<Text>,
    /// The file that declares the hook.
    pub declared_in: Option<Text>,
    /// The command behind a `statusMessage` that stands in `name`.
    pub command: Option<Text>,
}

impl Owner {
    pub(crate) fn of(text: &Delivery) -> Self {
        let Delivery {
            source,
            label,
            event,
            name,
            skill_owner,
            plugin,
            plugin_version,
            marketplace,
            path,
            declared_in,
            command,
            ..
        } = text.clone();
        let name_is_inferred = text.is_inferred();
        Self {
            source,
            label,
            event,
            name,
            name_is_inferred,
            skill_owner,
            plugin,
            plugin_version,
            marketplace,
            path,
            declared_in,
            command,
        }
    }
}

/// A hook's latest text in one project, be it whole or not.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ProjectSize {
    /// Its path, or the user's alias.
    pub project: Text,
    /// The text's size.
    pub units: u64,
}

/// How much of a full skill listing one plugin takes.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ListingShare {
    /// Null for the user's own skills and the client's.
    pub plugin: Option<Text>,
    /// How many skills it has there.
    pub skills: u64,
    /// The size of their descriptions, as they were sent.
    pub units: u64,
}

/// What the transcripts show of a finding. Sizes are UTF-16 units, and null is unknown.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The latest case. A hook that failed before it printed has no delivery.
    pub delivery_id: Option<DeliveryId>,
    /// From the most affected.
    pub projects: Vec<Text>,
    /// The sessions that had a case.
    pub sessions_affected: u64,
    /// For a hook, the sessions in which it left any record. A silent run leaves none.
    pub sessions_ran: Option<u64>,
    /// When the first case was.
    pub first_time: Option<Time>,
    /// When the latest case was.
    pub last_time: Option<Time>,
    /// In some project, the hook's latest run was such a case.
    pub still_happening: Option<bool>,
    /// In how many projects that is so.
    pub projects_still_affected: u64,
    /// The size of the latest case.
    pub latest_units: Option<u64>,
    /// The size of the largest.
    pub largest_units: Option<u64>,
    /// The latest size is a notice's rounded one.
    pub size_is_rounded: bool,
    /// For a hook, the cap on its channel, in the release of the latest case.
    pub cap_units: Option<u64>,
    /// How much arrived, from 0 to 1, over all cases whose size is known.
    pub arrived_share: Option<f64>,
    /// What did not arrive, over the same cases.
    pub total_lost_units: u64,
    /// The headings that the latest case lost.
    pub lost_headings: Vec<Text>,
    /// How many of its lines did not arrive whole.
    pub lost_lines: Option<u64>,
    /// The number of the first of them, from 1.
    pub first_lost_line: Option<u64>,
    /// The client's own words for why it refused the latest reply, or could not start the hook.
    pub reason: Option<Text>,
    /// For a hook, from the largest.
    pub sizes_by_project: Vec<ProjectSize>,
    /// For a skill that was crowded out: who takes the room, from the one that takes most.
    pub listing_shares: Vec<ListingShare>,
    /// The tokens of the second copies, or of the results that read a saved text back.
    pub extra_tokens: Option<u64>,
    /// What carrying those tokens cost, at list prices.
    pub extra_cost_usd: Option<f64>,
    /// The hook has, at some time, had a text for the model.
    #[serde(skip)]
    pub(crate) hook_sends_text: bool,
    #[serde(skip)]
    pub(crate) latest: Delivery,
    #[serde(skip)]
    pub(crate) session_ids: Vec<Text>,
    /// The `project` of each case, once. Never empty.
    #[serde(skip)]
    pub(crate) working_directories: HashSet<Option<Text>>,
}

impl Finding {
    /// A part of the text arrived: a preview, or what a cut left.
    pub(crate) fn arrived_in_part(&self) -> bool {
        self.evidence.latest.arrived_in_part()
    }

    /// It counts against a check.
    pub(crate) fn is_open_loss(&self) -> bool {
        self.weight == Weight::Loss && !self.accepted
    }
}
