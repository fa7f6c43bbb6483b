//! The audit's `hooks` and `other_cuts`: its findings again, in the flat shapes that its JSON and CSV promise.

use super::finding::{Finding, Weight};
use crate::client::limits::Limits;
use crate::client::parts::parts_needed;
use crate::model::{Cause, DeliveryId, Outcome, SkillOwner, Source, Text};
use crate::text::time::Time;
use serde::Serialize;

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    /// Previewed, or cut.
    Previewed,
    Vanished,
    Warning,
    NearCap,
    Hint,
}

#[derive(Clone, Debug, Serialize)]
pub struct HookRow {
    kind: Kind,
    label: Text,
    event: Option<Text>,
    cause: Option<Cause>,
    explanation: String,
    command: Option<Text>,
    command_is_inferred: bool,
    projects: Vec<Text>,
    sessions_affected: u64,
    sessions_ran: u64,
    latest_units: Option<u64>,
    largest_units: Option<u64>,
    size_is_rounded: bool,
    cap_units: Option<u64>,
    arrived_share: Option<f64>,
    total_lost_units: u64,
    first_time: Option<Time>,
    last_time: Option<Time>,
    still_happening: Option<bool>,
    projects_still_affected: u64,
    lost_headings: Vec<Text>,
    lost_lines: Option<u64>,
    first_lost_line: Option<u64>,
    parts_needed: Option<u64>,
    fix: String,
    delivery_id: Option<DeliveryId>,
    plugin: Option<Text>,
}

impl HookRow {
    pub fn of(finding: &Finding, installed: &Limits) -> Self {
        let kind = match finding.weight {
            Weight::Loss if finding.arrived_in_part() => Kind::Previewed,
            Weight::Loss => Kind::Vanished,
            Weight::Warning if finding.detector == "hook-near-cap" => Kind::NearCap,
            Weight::Warning => Kind::Warning,
            Weight::Note => Kind::Hint,
        };
        let Finding { owner, evidence, cause, explanation, fix, .. } = finding.clone();
        let parts_for = |size| parts_needed(size, installed.hook_cap.unwrap_or(u64::MAX));
        Self {
            kind,
            label: owner.label,
            event: owner.event,
            cause,
            explanation,
            command: owner.name,
            command_is_inferred: owner.name_is_inferred,
            projects: evidence.projects,
            sessions_affected: evidence.sessions_affected,
            sessions_ran: evidence.sessions_ran.unwrap_or(0),
            latest_units: evidence.latest_units,
            largest_units: evidence.largest_units,
            size_is_rounded: evidence.size_is_rounded,
            // This list has a number here even for a release without a cap.
            cap_units: evidence.cap_units.or(Limits::default().hook_cap),
            arrived_share: evidence.arrived_share,
            total_lost_units: evidence.total_lost_units,
            first_time: evidence.first_time,
            last_time: evidence.last_time,
            still_happening: evidence.still_happening,
            projects_still_affected: evidence.projects_still_affected,
            lost_headings: evidence.lost_headings,
            lost_lines: evidence.lost_lines,
            first_lost_line: evidence.first_lost_line,
            parts_needed: evidence.latest_units.filter(|_| finding.arrived_in_part()).map(parts_for),
            fix,
            delivery_id: evidence.delivery_id,
            plugin: owner.plugin,
        }
    }
}

/// One skill, file or server. The figures are of its latest cut.
#[derive(Clone, Debug, Serialize)]
pub struct OtherCutRow {
    source: Source,
    name: Text,
    label: Text,
    project: Option<Text>,
    skill_owner: Option<SkillOwner>,
    outcome: Outcome,
    cause: Option<Cause>,
    explanation: String,
    sessions: u64,
    last_time: Option<Time>,
    emitted_units: Option<u64>,
    kept_units: Option<u64>,
    emitted_tokens: Option<u64>,
    received_tokens: Option<u64>,
    lost_lines: Option<u64>,
    fix: String,
    delivery_id: DeliveryId,
    plugin: Option<Text>,
}

impl OtherCutRow {
    pub fn of(finding: &Finding) -> Self {
        let latest = &finding.evidence.latest;
        // The audit's scan counts no other texts' tokens, and an export must give the same audit.
        let has_tokens = latest.source.is_standing();
        Self {
            source: latest.source,
            name: latest.name.clone().unwrap_or_else(|| latest.label.clone()),
            label: latest.label.clone(),
            project: latest.repository.clone(),
            skill_owner: latest.skill_owner,
            outcome: latest.outcome,
            cause: latest.cause,
            explanation: finding.explanation.clone(),
            sessions: finding.evidence.sessions_affected,
            last_time: latest.time,
            emitted_units: latest.emitted_units,
            kept_units: latest.kept_units,
            emitted_tokens: latest.emitted_tokens.filter(|_| has_tokens),
            received_tokens: latest.received_tokens.filter(|_| has_tokens),
            lost_lines: latest.lost_lines,
            fix: finding.fix.clone(),
            delivery_id: latest.delivery_id,
            plugin: latest.plugin.clone(),
        }
    }
}
