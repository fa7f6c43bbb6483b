//! The previews that no record shows. At a session's first prompt only the saved files exist, and older releases never
//! record the hooks on a subagent's tools.
//!
//! A file is taken only where nothing but a text for this context can be in it. Any other waits for its record.

use super::context::{Context, HookText};
use super::session::{PAUSE, Session, modified};
use super::state::Opening;
use crate::client::events::{PRE_TOOL_USE, SESSION_START, USER_PROMPT_SUBMIT, takes_stdout};
use crate::client::folders::HookFileName;
use crate::client::notice::preview_units;
use crate::delivery::draft::Draft;
use crate::delivery::hook::attribution::attribute;
use crate::delivery::hook::phrases::holders;
use crate::delivery::label;
use crate::delivery::project::{Project, Sender};
use crate::model::{Channel, Delivery, Outcome, Source};
use crate::preflight::hook_input::ToolCall;
use crate::transcript::discover::path_text;
use crate::transcript::saved::SavedOnDisk;
use std::thread;
use std::time::{Duration, Instant};

/// The events whose hooks can save a text between a start and the first prompt. `Setup`'s plain output is ignored.
const OPENING_EVENTS: &[&str] = &[SESSION_START, USER_PROMPT_SUBMIT, "Setup"];
const EVENTS_AROUND_A_CALL: &[&str] = &[PRE_TOOL_USE, "PostToolUse", "PostToolUseFailure"];
const WAIT_FOR_OTHER_HOOKS: Duration = Duration::from_secs(5);

/// A saved file, and what is known of the hook that printed it.
pub struct File {
    saved: SavedOnDisk,
    events: &'static [&'static str],
    /// What the hook's matcher was held against: the start's source, or the tool.
    subject: Option<String>,
}

/// The files that were saved since the start.
pub fn of_opening(session: &Session, opening: &Opening) -> Vec<File> {
    let mut files = session.saved_texts(&session.folder);
    let temporary = opening.temporary_id.as_ref().map(|id| session.folder.with_file_name(id));
    // A folder with a transcript beside it is another session's.
    if let Some(folder) = temporary.filter(|it| *it != session.folder && !it.with_extension("jsonl").exists()) {
        files.extend(session.saved_texts(&folder));
    }
    // A hook that runs beside this one may have made its file, and not yet filled it.
    files.retain(|file| file.size > 0 && modified(&file.path) >= Some(opening.time));
    // Subagents save into the same folder.
    let is_shared = !files.is_empty() && session.has_subagent_at_work(opening.time);
    let is_of_the_start = |file: &SavedOnDisk| {
        HookFileName::parse(&file.name()).is_some_and(|name| match name.event {
            Some(event) => OPENING_EVENTS.contains(&event),
            None => !is_shared && !name.is_of_a_tool_call,
        })
    };
    let file = |saved| File { saved, events: OPENING_EVENTS, subject: opening.source.clone() };
    files.into_iter().filter(is_of_the_start).map(file).collect()
}

/// The same, once the hooks beside this one have saved as many as were previewed at the last start.
pub fn of_compaction(session: &Session, opening: &Opening, before: &Context) -> Vec<File> {
    let project = before.cache.project(Some(&session.config), Some(&path_text(&session.project)));
    let runs_again = |sender: &&Sender| sender.hook.event == SESSION_START && sender.hook.matches("compact");
    let was_previewed = |sender: &&Sender| {
        let Some(own) = sender.as_row().filter(|row| !before.config.rescue.exempts(row)) else { return false };
        before.texts.iter().any(|text| text.row.can_be_rescued() && text.row.hook_id() == own.hook_id())
    };
    let (expected, start) = (project.candidates().filter(runs_again).filter(was_previewed).count(), Instant::now());
    loop {
        let mut files = of_opening(session, opening);
        files.retain(|file| !before.saved_names.contains(&file.saved.name()));
        if files.len() >= expected || start.elapsed() > WAIT_FOR_OTHER_HOOKS {
            return files;
        }
        thread::sleep(PAUSE);
    }
}

/// Those of `files` that are named after one of `calls`. Plain output never is.
pub fn of_calls(files: Vec<SavedOnDisk>, calls: &[ToolCall]) -> Vec<File> {
    let file = |saved: SavedOnDisk| {
        let name = saved.name();
        let call = calls.iter().find(|call| name.starts_with(&format!("hook-{}-", call.tool_use_id)))?;
        let is_context = HookFileName::parse(&name)?.channel == Some(Channel::AdditionalContext);
        is_context.then(|| File { saved, events: EVENTS_AROUND_A_CALL, subject: Some(call.tool_name.clone()) })
    };
    files.into_iter().filter_map(file).collect()
}

/// Those of `files` that no record names, each as the row that its record would give.
pub fn texts(session: &Session, files: &[File], context: &Context) -> Vec<HookText> {
    let project = context.cache.project(Some(&session.config), Some(&path_text(&session.project)));
    let unrecorded = files.iter().filter(|file| !context.saved_names.contains(&file.saved.name()));
    unrecorded.filter_map(|file| text_of(file, &project, context)).collect()
}

fn text_of(file: &File, project: &Project, context: &Context) -> Option<HookText> {
    let (name, text) = (HookFileName::parse(&file.saved.name())?, file.saved.read().ok()??);
    let row = Delivery {
        source: Source::Hook,
        event: name.event.map(Into::into),
        channel: name.channel,
        outcome: Outcome::Preview,
        is_loss: true,
        kept_units: Some(preview_units(&text, &context.limits)),
        saved_path: Some(path_text(&file.saved.path)),
        ..Delivery::default()
    };
    let mut draft = Draft { row, skips_tokens: true, ..Draft::default() };
    draft.emitted(text);

    let has_run = |sender: &&Sender| {
        let (hook, event) = (&sender.hook, sender.hook.event.as_str());
        let is_matched_by_subject = event == SESSION_START || EVENTS_AROUND_A_CALL.contains(&event);
        file.events.contains(&event)
            && name.event.is_none_or(|named| named == event)
            && file.subject.as_ref().filter(|_| is_matched_by_subject).is_none_or(|subject| hook.matches(subject))
            && !hook.is_async
    };
    let candidates: Vec<&Sender> = project.candidates().filter(has_run).collect();
    let holders = holders(&context.cache, &draft, &candidates);
    let senders = if holders.is_empty() { candidates } else { holders };
    let must_not_send = |sender: &&Sender| {
        let is_ignored = name.channel == Some(Channel::Stdout) && !takes_stdout(&sender.hook.event);
        is_ignored || sender.as_row().is_some_and(|row| context.config.rescue.exempts(&row))
    };
    if senders.iter().any(must_not_send) {
        return None;
    }
    match senders[..] {
        [only] => attribute(&mut draft.row, only),
        _ => draft.row.label = label::for_text(draft.arrived()).into(),
    }
    Some(HookText::of(draft))
}
