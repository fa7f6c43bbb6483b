//! From one transcript's entries to its deliveries.
//!
//! A [`Judge`] holds the transcript and the scan's `cache`, with each `project`'s settings. Each source (`tool`, `hook`,
//! `skill`, `skill_body`, `instructions`, `attached`) goes through the entries and adds a [`Draft`] for each of its texts:
//! a row, with the texts that the row will not keep. Each draft is then held against its `request`. `rescue` and
//! `read_back` find the saved texts whose rest came later, and each draft is concluded.
//! `label` gives a hook its short name, `program` finds the word of its command that may be passed on, `sections`
//! lists what arrived under each heading, and `anchor` says where a text stands among the records.

pub mod anchor;
mod attached;
pub mod cache;
pub mod draft;
pub mod hook;
mod instructions;
pub mod judge;
pub mod label;
pub mod program;
pub mod project;
mod read_back;
mod request;
pub mod rescue;
mod sections;
mod skill;
mod skill_body;
mod tool;

use crate::client::events::SESSION_START;
use crate::model::{Cause, Outcome, Section};
use crate::transcript::discover::path_text;
use crate::transcript::entry::Body;
use draft::Draft;
use foldhash::{HashMap, HashSet, HashSetExt};
use judge::Judge;

/// Each adds the drafts of one source.
const SOURCES: [fn(&Judge, &mut Vec<Draft>); 6] =
    [tool::judge, hook::judge, skill::judge, skill_body::judge, instructions::judge, attached::judge];

/// Beside the tools' results.
const USUAL_OTHER_DRAFTS: usize = 128;

pub struct Verdicts {
    pub drafts: Vec<Draft>,
    /// Of the texts that were cut.
    pub sections: Vec<Section>,
    /// Some verdict turns on a tool's result whose text was not kept. That is rare, so the file is then read again.
    pub needs_all_texts: bool,
}

pub fn judge_all(judge: &Judge) -> Verdicts {
    // A draft is large, so the list should seldom have to move.
    let mut drafts = Vec::with_capacity(judge.transcript.calls.len() + USUAL_OTHER_DRAFTS);
    SOURCES.iter().for_each(|judge_source| judge_source(judge, &mut drafts));
    request::hold_against(judge, &mut drafts);
    let lacks_text = |draft: &Draft| draft.row.cause == Some(Cause::NotInRequest) && draft.emitted.is_none();
    let hooks_lines = read_back::lines_of_saved_hook_texts(&drafts);
    let needs_all_texts = read_back::may_miss_a_source(judge, &hooks_lines) || drafts.iter().any(lacks_text);
    mark_awaiting_a_request(judge, &mut drafts);
    hook::omissions::mark_omissions(judge, &mut drafts);
    rescue::credit(judge, &mut drafts);
    read_back::judge(judge, &mut drafts, &hooks_lines);

    let (mut sections, file) = (Vec::new(), path_text(&judge.file.path));
    let mut seen = HashSet::with_capacity(drafts.len());
    drafts.retain_mut(|draft| {
        // A file can hold one record twice.
        if !seen.insert(draft.row.delivery_id) {
            return false;
        }
        let row = &mut draft.row;
        (row.session_id, row.file) = (judge.session(draft.entry).clone(), file.clone());
        if let Some(found) = row.saved_path.as_ref().and_then(|path| judge.cache.saved.find(path, &row.session_id)) {
            row.saved_path = Some(path_text(&found.path));
        }
        draft.conclude(judge.cache, &mut sections);
        true
    });
    Verdicts { drafts, sections, needs_all_texts }
}

/// Marks the whole texts behind the last request of their context, and the previews there that are due for a rescue.
/// A compaction is a request too.
fn mark_awaiting_a_request(judge: &Judge, drafts: &mut [Draft]) {
    let entries = &judge.transcript.entries;
    let (mut last_response, mut last_compaction, mut last_recorded) = (HashMap::default(), None, None);
    for (at, entry) in entries.iter().enumerate().rev() {
        match &entry.body {
            Body::Response(_) if judge.transcript.node_of_entry[at] as usize == at => {
                last_response.entry(&entry.origin.agent).or_insert(at);
            }
            Body::Compaction(_) => last_compaction = last_compaction.or(Some(at)),
            Body::Request(_) => last_recorded = last_recorded.or(Some(at)),
            _ => {}
        }
    }
    for draft in drafts.iter_mut().filter(|draft| draft.row.outcome == Outcome::Whole || rescue::is_due(judge, draft)) {
        let entry = &entries[draft.entry];
        // A compaction's own SessionStart hooks are written before it, and their text lands after it.
        let compaction = last_compaction.filter(|_| draft.row.event.as_deref() != Some(SESSION_START));
        let last_request = last_response.get(&entry.origin.agent).copied().max(compaction).max(last_recorded);
        // A parent's copy of a subagent's records lacks its last response.
        let is_known_otherwise = entry.origin.is_mirror || matches!(entry.body, Body::SystemPrompt(_));
        draft.row.awaits_request = last_request < Some(draft.entry) && !is_known_otherwise;
    }
}
