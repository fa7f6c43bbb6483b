//! What the transcripts tell of their sessions.

use crate::client::folders::repository;
use crate::client::release::Release;
use crate::delivery::judge::Judge;
use crate::model::{Session, Text};
use crate::text::time::Time;
use crate::transcript::discover::path_text;
use crate::transcript::entry::Body;
use crate::transcript::file_names::is_subagent_file;
use std::sync::Arc;

/// One file's part of a session.
#[derive(Clone, Default)]
pub struct SessionPart {
    pub id: Text,
    pub file: Text,
    pub cwd: Option<Text>,
    start: Option<Time>,
    end: Option<Time>,
    oldest: Option<Release>,
    newest: Option<Release>,
    has_hook_records: bool,
    compactions: u64,
    /// It holds the session's own records, not only a subagent's.
    pub is_main: bool,
}

fn least<T: Ord>(a: Option<T>, b: Option<T>) -> Option<T> {
    a.into_iter().chain(b).min()
}

pub fn parts(judge: &Judge) -> Vec<SessionPart> {
    let (file, is_subagent) = (path_text(&judge.file.path), is_subagent_file(&judge.file.path));
    let mut parts: Vec<SessionPart> = Vec::new();
    let mut places = foldhash::HashMap::default();
    let mut start = 0;
    for run in judge.transcript.entries.chunk_by(|a, b| Arc::ptr_eq(&a.origin, &b.origin)) {
        let (id, origin) = (judge.session(start), &run[0].origin);
        start += run.len();
        let times = || run.iter().filter_map(|entry| entry.time);
        let counted = || run.iter().filter(|entry| origin.session.is_some() || entry.time.is_some());
        if counted().next().is_none() {
            continue;
        }
        let place = if parts.last().is_some_and(|part| part.id == *id) {
            parts.len() - 1
        } else {
            *places.entry(id).or_insert(parts.len())
        };
        if place == parts.len() {
            parts.push(SessionPart { id: id.clone(), file: file.clone(), ..SessionPart::default() });
        }
        let part = &mut parts[place];
        if part.cwd.is_none() {
            part.cwd = origin.cwd.clone();
        }
        (part.start, part.end) = (least(part.start, times().min()), part.end.max(times().max()));
        (part.oldest, part.newest) = (least(part.oldest, origin.release), part.newest.max(origin.release));
        part.has_hook_records = part.has_hook_records
            || counted().any(|entry| matches!(&entry.body, Body::Hook(hook) if hook.shows_output()));
        let is_main = !is_subagent && origin.agent.is_none();
        part.compactions +=
            counted().filter(|entry| is_main && matches!(entry.body, Body::Compaction(_))).count() as u64;
        part.is_main |= is_main;
    }
    parts
}

impl SessionPart {
    /// `self` is the better witness, and keeps its file and working directory.
    pub fn join(&mut self, other: &Self) {
        self.cwd = self.cwd.take().or_else(|| other.cwd.clone());
        (self.start, self.end) = (least(self.start, other.start), self.end.max(other.end));
        (self.oldest, self.newest) = (least(self.oldest, other.oldest), self.newest.max(other.newest));
        self.has_hook_records |= other.has_hook_records;
        self.compactions = self.compactions.max(other.compactions);
    }

    pub fn to_row(&self) -> Session {
        Session {
            session_id: self.id.clone(),
            project: self.cwd.clone(),
            repository: self.cwd.as_deref().map(|cwd| repository(cwd).into()),
            start: self.start,
            last_time: self.end,
            release: self.newest.map(|release| release.to_string().into()),
            observable: self.has_hook_records || self.oldest >= Some(Release::RECORDS_HOOKS),
            compactions: self.compactions,
            file: self.file.clone(),
        }
    }
}
