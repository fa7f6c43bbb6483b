//! A text that arrived whole and has nothing to tell but its size, as nearly all tools' results and skills' descriptions.

use super::placed::Placed;
use crate::client::tools::{CALLING_TOOLS, SUBAGENT_TOOLS};
use crate::delivery::anchor::Anchor;
use crate::model::{Delivery, DeliveryId, Outcome, SkillOwner, Source, Text, TokenBasis};
use crate::spend::carry::CarryCost;
use crate::text::time::Time;
use std::mem::take;

pub struct PlainText {
    pub placed: Placed<DeliveryId, Anchor>,
    /// An index into the scan's kinds, once its file has joined the others.
    pub kind: u32,
    pub session_id: Text,
    pub time: Option<Time>,
    /// 0 if its kind has no `token_basis`.
    pub tokens: u64,
    pub cost_usd: f64,
    pub carriers: Carriers,
}

/// Whether any of the requests that carried a text are priced, and whether any are not.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Carriers {
    pub are_priced: bool,
    pub are_unpriced: bool,
}

impl PlainText {
    /// For a row that [`is_plain`].
    pub fn take_from(row: &mut Delivery, placed: Placed<DeliveryId, Anchor>) -> (Kind, Self) {
        let kind = Kind {
            source: row.source,
            label: take(&mut row.label),
            plugin: row.plugin.take(),
            marketplace: row.marketplace.take(),
            path: row.path.take(),
            skill_owner: row.skill_owner,
            token_basis: row.token_basis,
        };
        let (session_id, tokens) = (take(&mut row.session_id), row.received_tokens.unwrap_or(0));
        (
            kind,
            Self { placed, kind: 0, session_id, time: row.time, tokens, cost_usd: 0.0, carriers: Carriers::default() },
        )
    }

    pub fn set_cost(&mut self, cost: CarryCost) {
        self.cost_usd = cost.cost_usd;
        self.carriers =
            Carriers { are_priced: cost.requests > cost.unpriced_requests, are_unpriced: cost.unpriced_requests > 0 };
    }
}

/// The columns that a sum of plain texts keeps.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Kind {
    pub source: Source,
    pub label: Text,
    pub plugin: Option<Text>,
    pub marketplace: Option<Text>,
    pub path: Option<Text>,
    pub skill_owner: Option<SkillOwner>,
    pub token_basis: Option<TokenBasis>,
}

pub fn is_plain(row: &Delivery) -> bool {
    // Each of these calls is held against the side calls and the subagents of its own session.
    let calls_a_model = || CALLING_TOOLS.iter().chain(&SUBAGENT_TOOLS).any(|tool| *row.label == **tool);
    let is_common = row.source == Source::Skill || (row.source == Source::Tool && !calls_a_model());
    let has_arrived = row.outcome == Outcome::Whole && !row.awaits_request;
    let has_one_size = row.emitted_tokens == row.received_tokens && row.received_units.is_some();
    let stands_alone = row.reads_back.is_none() && row.saved_path.is_none() && row.flaw.is_none();
    is_common && has_arrived && has_one_size && stands_alone && row.name.as_ref() == Some(&row.label)
}
