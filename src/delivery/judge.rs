//! What each source's verdicts are made from: one transcript, and what lies around it.

use super::cache::Cache;
use super::project::Project;
use crate::client::folders::SavedName;
use crate::client::limits::Limits;
use crate::client::notice::Notice;
use crate::client::release::Release;
use crate::model::Text;
use crate::transcript::Detail;
use crate::transcript::discover::TranscriptFile;
use crate::transcript::entry::hook::HookRecord;
use crate::transcript::entry::tool::{Call, ToolResult};
use crate::transcript::entry::{Body, Entry};
use crate::transcript::file_names::session_id;
use crate::transcript::joined::{Node, Transcript};
use crate::transcript::key::Key;
use crate::transcript::tree::Tree;
use foldhash::HashSet;
use std::sync::{Arc, OnceLock};

/// Fewer drafts than this are not worth a second thread.
pub const DRAFTS_TO_A_THREAD: usize = 1_024;

pub struct Judge<'e> {
    pub file: &'e TranscriptFile,
    pub transcript: &'e Transcript,
    pub cache: &'e Cache,
    pub detail: Detail,
    /// Built when it is first needed: an audit seldom needs it.
    tree: OnceLock<Tree>,
    /// Each hook record once, though a file can hold it twice.
    pub hooks: Vec<(usize, &'e HookRecord)>,
    /// For a record that names no session.
    fallback_session: Text,
    first_cwd: Option<&'e Text>,
    rendering_releases: HashSet<Option<Release>>,
    /// The client wrote down each request that it sent.
    pub has_request_records: bool,
}

impl<'e> Judge<'e> {
    pub fn new(file: &'e TranscriptFile, transcript: &'e Transcript, cache: &'e Cache, detail: Detail) -> Self {
        let entries = &transcript.entries;
        let (mut hooks, mut rendering_releases) = (Vec::new(), HashSet::default());
        for (at, entry) in entries.iter().enumerate() {
            hooks.extend(entry.hook().filter(|_| transcript.node_of_entry[at] as usize == at).map(|hook| (at, hook)));
            if entry.is_rendered {
                rendering_releases.insert(entry.origin.release);
            }
        }
        let named = entries.iter().find_map(|entry| entry.origin.session.clone());
        Self {
            fallback_session: named.unwrap_or_else(|| session_id(&file.path).into()),
            first_cwd: entries.iter().find_map(|entry| entry.origin.cwd.as_ref()),
            tree: OnceLock::new(),
            rendering_releases,
            has_request_records: entries.iter().any(|entry| matches!(entry.body, Body::Request(_))),
            hooks,
            file,
            transcript,
            cache,
            detail,
        }
    }

    /// The last record of a subagent's thread, or of the main one, and the nodes that its next request would carry.
    pub fn present_context(&self, agent: Option<&str>) -> (Option<usize>, HashSet<Node>) {
        let is_in_thread = |entry: &Entry| {
            entry.origin.agent.as_deref() == agent && entry.uuid.is_some() && !matches!(entry.body, Body::Quiet)
        };
        let last = self.transcript.entries.iter().rposition(is_in_thread);
        (last, self.tree().context_after(last.map(|at| self.transcript.node_of_entry[at])))
    }

    pub fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Tree::build(self.transcript))
    }

    pub fn into_tree(self) -> Tree {
        self.tree.into_inner().unwrap_or_else(|| Tree::build(self.transcript))
    }

    pub fn session(&self, entry: usize) -> &Text {
        self.transcript.entries[entry].origin.session.as_ref().unwrap_or(&self.fallback_session)
    }

    /// The subagent, if this is the transcript of one.
    pub fn agent(&self) -> Option<&'e str> {
        self.transcript.entries.iter().find(|entry| entry.uuid.is_some())?.origin.agent.as_deref()
    }

    pub fn project(&self, entry: usize) -> Arc<Project> {
        self.cache
            .project(self.file.config.as_ref(), self.first_cwd.or(self.transcript.entries[entry].origin.cwd.as_ref()))
    }

    /// Those of the release that wrote the entry.
    pub fn limits(&self, entry: usize) -> Limits {
        self.cache.limits.of(self.transcript.entries[entry].origin.release)
    }

    pub fn call(&self, call: Key) -> Option<&'e Call> {
        self.transcript.calls.get(&call)
    }

    /// The tool result at `place` among the blocks of an entry.
    pub fn result(&self, entry: usize, place: u32) -> Option<&'e ToolResult> {
        let results = self.transcript.entries[entry].results();
        results.get(results.binary_search_by_key(&place, |result| result.place).ok()?)
    }

    pub fn marks_what_it_sends(&self, entry: usize) -> bool {
        self.rendering_releases.contains(&self.transcript.entries[entry].origin.release)
    }

    pub fn read_saved(&self, recorded_path: &str, entry: usize) -> Option<String> {
        self.cache.saved.find(recorded_path, self.session(entry))?.read().ok()?
    }

    /// The text behind a notice. Two hooks can be given one file, so it is held against the notice.
    pub fn saved_text(&self, notice: &Notice, entry: usize) -> Option<String> {
        let text = self.read_saved(notice.path, entry)?;
        if notice.stands_for(&text) {
            return Some(text);
        }
        // A copy through Windows may have changed the line ends.
        Some(text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n")).filter(|text| notice.stands_for(text))
    }

    /// Whether the client wrote a notice, where no record holds the sender's own text to compare.
    pub fn is_clients_own(&self, notice: &Notice, entry: usize) -> bool {
        notice.has_full_preview(&self.limits(entry)) || SavedName::of(notice.path).session == Some(self.session(entry))
    }

    /// Whether a notice's file is in the session's folder, or for a fork among the saved files at all.
    pub fn is_saved_by_this_session(&self, notice: &Notice, entry: usize) -> bool {
        let session = self.session(entry);
        SavedName::of(notice.path).session == Some(session) || self.cache.saved.find(notice.path, session).is_some()
    }
}
