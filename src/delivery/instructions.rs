//! Deliveries of standing texts: `CLAUDE.md` files, memory indexes, and MCP servers' instructions and tool descriptions.

use super::draft::Draft;
use super::judge::Judge;
use crate::client::cut_markers::cut_mcp_text;
use crate::client::folders::{PROJECTS, base_name, components};
use crate::client::memory::{self, CutMemory, MEMORY_INDEX, kept_of};
use crate::client::plugins::{plugin_of_server, plugin_of_tool};
use crate::client::release::Release;
use crate::model::{Cause, DeliveryId, Source};
use crate::setup::places::locate;
use crate::system::files::read_document;
use crate::text::time::Time;
use crate::text::units::trim;
use crate::transcript::discover::path_text;
use crate::transcript::entry::Body;
use crate::transcript::entry::document::Document;
use crate::transcript::file_names::is_subagent_file;
use crate::transcript::key::key;
use chrono::TimeDelta;
use foldhash::HashSet;
use std::path::{Path, PathBuf};

pub fn judge(judge: &Judge, drafts: &mut Vec<Draft>) {
    let (mut in_system_prompt, mut in_a_request, mut has_listed_tools) =
        (HashSet::default(), HashSet::default(), false);
    for (at, entry) in judge.transcript.entries.iter().enumerate() {
        match &entry.body {
            Body::Documents(documents) => {
                drafts.extend((0..).zip(documents).map(|(place, document)| draft_of(judge, at, place, document)));
            }
            // The client writes the system prompt down again and again. Each of its texts counts once.
            Body::SystemPrompt(prompt) => {
                let is_new =
                    |(_, document): &(u32, &'_ Document)| in_system_prompt.insert(identity(judge, at, document));
                for (place, document) in (0..).zip(&prompt.documents).filter(is_new) {
                    let mut draft = draft_of(judge, at, place, document);
                    draft.row.delivery_id = identity(judge, at, document);
                    // Some releases write their tools down only after the first request.
                    draft.is_there_from_the_start =
                        document.source == Source::Memory || (prompt.lists_all_tools && !has_listed_tools);
                    drafts.push(draft);
                }
                has_listed_tools |= prompt.lists_all_tools;
                let sent = prompt.documents.iter().filter(|_| prompt.is_of_a_request);
                in_a_request.extend(sent.map(|document| identity(judge, at, document)));
            }
            _ => {}
        }
    }
    for draft in drafts.iter_mut().filter(|draft| in_a_request.contains(&draft.row.delivery_id)) {
        draft.row.in_request = Some(true);
    }
    if !drafts.iter().any(|draft| draft.row.source == Source::Memory) {
        drafts.extend(unrecorded_memory(judge));
    }
}

/// Of a text in the system prompt, whichever record holds it. Exports store these, so the recipe must never change.
fn identity(judge: &Judge, entry: usize, document: &Document) -> DeliveryId {
    let context = key(&format!("{} {}", judge.session(entry), judge.agent().unwrap_or_default()));
    DeliveryId::new(context.get(), &document.name, key(&document.text).get())
}

fn draft_of(judge: &Judge, entry: usize, place: u32, Document { source, name, text }: &Document) -> Draft {
    let is_from_a_server = matches!(source, Source::McpInstructions | Source::ToolDescription);
    let mut draft = Draft::new(*source, judge, entry, "document", place);
    // The record of a request's tools does not name its subagent.
    draft.row.agent_id = draft.row.agent_id.or_else(|| judge.agent().map(Into::into));
    draft.name(name.as_str().into(), if is_from_a_server { name } else { base_name(name) }.into());
    if let Some(plugin) = plugin_of_server(name).or(plugin_of_tool(name)).filter(|_| is_from_a_server) {
        draft.row.plugin = Some(plugin.into());
        judge.project(entry).describe_plugin(&mut draft.row);
    }
    match (source, cut_mcp_text(text), CutMemory::parse(text)) {
        (_, Some(kept), _) if is_from_a_server => draft.cut(kept, text, Cause::OverCap),
        (Source::Memory, _, Some(cut)) => cut_memory(judge, &mut draft, &cut, text),
        _ => draft.emitted(text).whole(),
    }
    draft
}

/// Older releases cut the index with no trace. If it is too long, and has not changed since the session, it may have been.
fn unrecorded_memory(judge: &Judge) -> Option<Draft> {
    let entries = &judge.transcript.entries;
    let first = entries.iter().position(|entry| entry.uuid.is_some())?;
    if entries[first].origin.release? >= Release::RECORDS_PROMPT || is_subagent_file(&judge.file.path) {
        return None;
    }
    let file = judge.file.path.parent()?.join("memory").join(MEMORY_INDEX);
    let changed = Time::from(file.metadata().ok()?.modified().ok()?);
    // A session's last turn may still write to its memory.
    let ended = entries.iter().rev().find_map(|entry| entry.time)? + TimeDelta::minutes(1);
    let index = (changed <= ended).then(|| counted_text(&file))??;
    let limits = judge.limits(first);
    if kept_of(trim(&index), limits.memory_lines, limits.memory_size) == trim(&index) {
        return None;
    }
    let mut draft = Draft::new(Source::Memory, judge, first, "unrecorded_memory", 0);
    (draft.row.name, draft.row.label) = (Some(path_text(&file)), MEMORY_INDEX.into());
    draft.emitted(trim(&index)).unknown(Cause::NoRecord);
    Some(draft)
}

fn cut_memory(judge: &Judge, draft: &mut Draft, cut: &CutMemory, received: &str) {
    let kept_lines = cut.kept.lines().count() as u64;
    (draft.row.stated_size, draft.row.lost_lines, draft.row.first_lost_line) =
        (cut.stated_size, cut.lost_lines, Some(kept_lines + 1));
    // The index on disk tells what was lost, if it has not changed since.
    let is_same = |index: &str| {
        index.starts_with(cut.kept)
            && Some(index.lines().count() as u64) == cut.lost_lines.map(|lost| kept_lines + lost)
    };
    let on_disk = draft.row.name.as_deref().and_then(|recorded| index_on_disk(judge, recorded));
    if let Some(index) = on_disk.as_deref().map(trim).filter(|index| is_same(index)) {
        draft.emitted(index);
    }
    draft.cut(cut.kept, received, if cut.stated_size.is_some() { Cause::OverCap } else { Cause::OverLineLimit });
}

/// What the client counts of the index today. A worktree's lies in its repository's folder, not beside the transcript.
fn index_on_disk(judge: &Judge, recorded: &str) -> Option<String> {
    let is_plain = |name: &&str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let named = judge.file.config.as_ref().zip(components(recorded).nth_back(2).filter(is_plain));
    let named = named.map(|(config, folder)| config.join(PROJECTS).join(folder));
    let of_projects = named.as_deref().into_iter().chain(judge.file.path.parent()).map(|folder| folder.join("memory"));
    // A subagent's lies in a folder of its own.
    let of_agent = recorded.strip_suffix(MEMORY_INDEX).filter(|folder| folder.contains("agent-memory"));
    let folders: Vec<PathBuf> = match of_agent {
        Some(folder) => Vec::from_iter(locate(folder, judge.file.config.as_deref())),
        None => of_projects.collect(),
    };
    folders.iter().find_map(|folder| counted_text(&folder.join(MEMORY_INDEX)))
}

fn counted_text(index: &Path) -> Option<String> {
    let file = read_document(index).ok()?;
    Some(memory::counted_text(&file))
}
