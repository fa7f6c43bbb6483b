//! Tables with every verdict worked out, for the summaries to count.

use super::arms::{self, SessionVerdict};
use super::finding::Finding;
use super::findings;
use super::history::{self, Histories, Identity};
use super::limits::SessionLimits;
use crate::model::accepted::Accepted;
use crate::model::{Tables, Text};

pub struct Judged<'a> {
    pub tables: &'a Tables,
    pub limits: &'a SessionLimits,
    pub histories: Histories<'a>,
    pub findings: Vec<Finding>,
    pub sessions: Vec<SessionVerdict<'a>>,
}

impl<'a> Judged<'a> {
    /// The tables must be sorted.
    pub fn new(tables: &'a Tables, limits: &'a SessionLimits) -> Self {
        let histories = history::of_each_hook(tables, Identity::Label);
        let findings = findings::find(tables, &histories, limits);
        let sessions = arms::of_each_session(tables, &histories, &findings);
        Self { tables, limits, histories, findings, sessions }
    }

    pub fn accepting(mut self, accepted: &[Accepted]) -> Self {
        for found in &mut self.findings {
            let entries = || accepted.iter().filter(|entry| entry.covers(found.detector, &found.evidence.latest));
            let is_accepted_in = |project: &Option<Text>| entries().any(|entry| entry.covers_project(project.as_ref()));
            found.accepted = found.evidence.working_directories.iter().all(is_accepted_in);
        }
        self
    }
}
