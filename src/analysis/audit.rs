//! The audit: how many sessions lost what, from which hook, in which project.
//!
//! It uses only the rows that the fastest scan makes, so that an export gives the same audit.

use super::arms::{Arm, SessionVerdict};
use super::audit_lists::{HookRow, OtherCutRow};
use super::finding::{Finding, Weight};
use super::judged::Judged;
use crate::client::release::Release;
use crate::model::{Outcome, ProblemKind, Recovered, Session, Source, Tables, Text};
use crate::text::time::Time;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// What was lost, and where. It serializes as `shortfall audit --format json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// The figures over all projects.
    pub summary: AuditSummary,
    pub(crate) hooks: Vec<HookRow>,
    pub(crate) other_cuts: Vec<OtherCutRow>,
    /// From the one with the most sessions that lost a text.
    pub projects: Vec<ProjectSummary>,
    /// Previews of tool results, which are routine and so no findings.
    pub tools: ToolPreviews,
    /// From the gravest.
    pub findings: Vec<Finding>,
}

/// Sessions, by what became of their hooks' texts.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct SessionCounts {
    /// All of them.
    pub sessions: u64,
    /// Their release does not record what hooks print.
    pub sessions_not_observable: u64,
    /// A hook's preview was in their context.
    pub sessions_previewed: u64,
    /// And the rest was never read in full.
    pub sessions_preview_only: u64,
    /// A hook's text was lost in any way.
    pub sessions_with_hook_loss: u64,
    /// A hook's text was cut, with no saved file.
    pub sessions_cut: u64,
}

/// The figures of an audit's headline.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditSummary {
    /// Over all projects.
    #[serde(flatten)]
    pub counts: SessionCounts,
    /// How many projects have a session.
    pub projects: u64,
    /// When the first session started.
    pub first_time: Option<Time>,
    /// When the last record was written.
    pub last_time: Option<Time>,
    /// Hook texts that were meant for the model, and did not arrive whole.
    pub hook_losses: u64,
    /// Hook texts whose outcome no record shows.
    pub hook_texts_unknown: u64,
    /// Some input was unreadable or in an unknown shape, so the figures may be too low.
    pub incomplete: bool,
    /// How much of it was unreadable.
    pub skipped_lines_and_files: u64,
    /// The releases that wrote records in an unknown shape.
    pub unknown_shape_releases: BTreeSet<Text>,
    /// Sessions in which a text of another source was lost, such as a skill's. A tool's marked cut does not count.
    pub sessions_with_other_loss: u64,
    /// Their release does not record cuts to memory and to MCP tools' descriptions.
    pub sessions_without_prompt_records: u64,
    /// The sessions' newest release, if its limits are neither built in nor probed.
    pub unmeasured_release: Option<Text>,
}

/// One project's sessions.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ProjectSummary {
    /// Its path, or the user's alias.
    pub project: Option<Text>,
    /// Its sessions.
    #[serde(flatten)]
    pub counts: SessionCounts,
}

/// How many tool results were previewed, and how many of those the model read later.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ToolPreviews {
    /// All of them.
    pub previewed: u64,
    /// Those read in full.
    pub read_back_whole: u64,
    /// Those read in part.
    pub read_back_part: u64,
}

/// The worst that can be said, and of hooks' texts first, from the worst.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conclusion {
    Previewed,
    /// In each session with a loss, a text was cut.
    Cut,
    CutOrVanished,
    Vanished,
    /// As in a subagent whose parent was not read.
    LostOutsideTheSessions,
    /// No hook lost a text, and another source did.
    OtherLoss,
    /// The user has accepted every loss and doubt.
    OnlyAccepted,
    NoSession,
    NotObservable,
    /// No loss is proven, and one may be hidden.
    NoLossSeen {
        observable_sessions: u64,
    },
    AllClear {
        observable_sessions: u64,
    },
}

impl Audit {
    pub(crate) fn of(judged: &Judged) -> Self {
        let projects = count_by_project(&judged.sessions);
        let (of_hooks, others): (Vec<_>, Vec<_>) =
            judged.findings.iter().partition(|found| found.owner.source == Source::Hook);
        Self {
            summary: AuditSummary::of(judged, &projects),
            hooks: of_hooks.into_iter().map(|found| HookRow::of(found, &judged.limits.installed)).collect(),
            other_cuts: others.into_iter().filter(|found| found.weight == Weight::Loss).map(OtherCutRow::of).collect(),
            projects,
            tools: ToolPreviews::of(judged.tables),
            findings: judged.findings.clone(),
        }
    }

    pub(crate) fn conclusion(&self) -> Conclusion {
        let (summary, counts) = (&self.summary, &self.summary.counts);
        let observable_sessions = counts.sessions - counts.sessions_not_observable;
        let may_hide_a_loss =
            summary.incomplete || summary.hook_texts_unknown > 0 || self.open().any(|found| found.may_hide_a_loss);
        let has_accepted_loss =
            self.findings.iter().any(|found| found.accepted && (found.weight == Weight::Loss || found.may_hide_a_loss));
        let is_a_hooks_cut = |found: &Finding| found.owner.source == Source::Hook && found.arrived_in_part();
        if !self.has_hook_loss() && self.has_any_loss() {
            Conclusion::OtherLoss
        } else if !self.has_any_loss() && has_accepted_loss {
            Conclusion::OnlyAccepted
        } else if counts.sessions_previewed + counts.sessions_cut > 0 && !self.open().any(is_a_hooks_cut) {
            // The sessions' counts include accepted losses, which must not take the headline from an open one.
            Conclusion::CutOrVanished
        } else if counts.sessions_previewed > 0 {
            Conclusion::Previewed
        } else if counts.sessions_cut > 0 {
            if counts.sessions_cut == counts.sessions_with_hook_loss {
                Conclusion::Cut
            } else {
                Conclusion::CutOrVanished
            }
        } else if counts.sessions_with_hook_loss > 0 {
            Conclusion::Vanished
        } else if summary.hook_losses > 0 {
            Conclusion::LostOutsideTheSessions
        } else if counts.sessions == 0 {
            Conclusion::NoSession
        } else if observable_sessions == 0 {
            Conclusion::NotObservable
        } else if may_hide_a_loss {
            Conclusion::NoLossSeen { observable_sessions }
        } else {
            Conclusion::AllClear { observable_sessions }
        }
    }

    /// The findings that the user has not accepted.
    pub(crate) fn open(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|found| !found.accepted)
    }

    pub(crate) fn has_hook_loss(&self) -> bool {
        self.findings.iter().any(|found| found.is_open_loss() && found.owner.source == Source::Hook)
    }

    pub(crate) fn has_any_loss(&self) -> bool {
        self.findings.iter().any(Finding::is_open_loss)
    }

    /// They stand first among the projects.
    pub(crate) fn projects_with_a_loss(&self) -> usize {
        self.projects.partition_point(|row| row.counts.sessions_with_hook_loss > 0)
    }
}

impl AuditSummary {
    fn of(judged: &Judged, projects: &[ProjectSummary]) -> Self {
        use ProblemKind::{InvalidLine, OverLimit, TornLine, UnknownShape, Unreadable};
        let tables = judged.tables;
        let mut counts = SessionCounts::default();
        judged.sessions.iter().for_each(|verdict| counts.add(verdict));
        let hook_texts = || judged.histories.values().flat_map(|history| &history.texts);
        let problems = || tables.problems.iter();
        let skipped = problems().filter(|row| matches!(row.kind, Unreadable | TornLine | InvalidLine | OverLimit));
        let skipped: u64 = skipped.map(|row| row.faults()).sum();
        let unknown_shapes = problems().filter(|row| row.kind == UnknownShape);
        let releases: BTreeSet<Text> =
            unknown_shapes.map(|row| row.release.clone().unwrap_or("unknown".into())).collect();
        let other_losses =
            judged.findings.iter().filter(|found| found.is_open_loss() && found.owner.source != Source::Hook);
        let with_other_loss: BTreeSet<&Text> = other_losses.flat_map(|found| &found.evidence.session_ids).collect();
        let lacks_prompt_records = |row: &&Session| {
            row.release.as_deref().and_then(Release::parse).is_some_and(|release| release < Release::RECORDS_PROMPT)
        };
        let newest_release = tables.sessions.iter().filter_map(|row| Release::parse(row.release.as_deref()?)).max();
        let unmeasured_release = newest_release.filter(|release| *release > judged.limits.newest_measured);
        Self {
            unmeasured_release: unmeasured_release.map(|release| release.to_string().into()),
            counts,
            projects: projects.iter().filter(|row| row.project.is_some()).count() as u64,
            first_time: tables.sessions.iter().filter_map(|row| row.start).min(),
            last_time: tables.sessions.iter().filter_map(|row| row.last_time).max(),
            hook_losses: hook_texts().filter(|row| row.is_loss).count() as u64,
            hook_texts_unknown: hook_texts().filter(|row| row.outcome == Outcome::Unknown).count() as u64,
            incomplete: skipped > 0 || !releases.is_empty(),
            skipped_lines_and_files: skipped,
            unknown_shape_releases: releases,
            sessions_with_other_loss: tables
                .sessions
                .iter()
                .filter(|row| with_other_loss.contains(&row.session_id))
                .count() as u64,
            sessions_without_prompt_records: tables.sessions.iter().filter(lacks_prompt_records).count() as u64,
        }
    }
}

fn count_by_project(sessions: &[SessionVerdict]) -> Vec<ProjectSummary> {
    let mut by_project = BTreeMap::<_, SessionCounts>::new();
    for verdict in sessions {
        by_project.entry(&verdict.session.repository).or_default().add(verdict);
    }
    let mut projects: Vec<_> =
        by_project.into_iter().map(|(project, counts)| ProjectSummary { project: project.clone(), counts }).collect();
    projects.sort_by_key(|row| Reverse((row.counts.sessions_with_hook_loss, row.counts.sessions)));
    projects
}

impl SessionCounts {
    fn add(&mut self, verdict: &SessionVerdict) {
        let has = |outcome| verdict.losses.iter().any(|text| text.outcome == outcome);
        self.sessions += 1;
        self.sessions_not_observable += u64::from(!verdict.session.observable);
        self.sessions_previewed += u64::from(has(Outcome::Preview));
        self.sessions_preview_only += u64::from(verdict.arm == Arm::Preview);
        self.sessions_with_hook_loss += u64::from(verdict.arm.has_loss());
        self.sessions_cut += u64::from(has(Outcome::Cut));
    }
}

impl ToolPreviews {
    fn of(tables: &Tables) -> Self {
        let mut tools = Self::default();
        for row in tables.deliveries.iter().filter(|row| row.source == Source::Tool && row.outcome == Outcome::Preview)
        {
            tools.previewed += 1;
            tools.read_back_whole += u64::from(row.recovered == Some(Recovered::Whole));
            tools.read_back_part += u64::from(row.recovered == Some(Recovered::Part));
        }
        tools
    }

    pub(crate) fn read_back(&self) -> u64 {
        self.read_back_whole + self.read_back_part
    }
}
