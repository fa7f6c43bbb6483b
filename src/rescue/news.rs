//! A glance at the records that are new since the last run. This is all that a healthy session pays for.

use super::session::Session;
use super::state::Progress;
use crate::client::events::takes_stdout;
use crate::client::fate::{Exit, HookRun, fates};
use crate::client::hook_output::HookOutput;
use crate::client::limits::{Limits, OBJECTION_CAP};
use crate::client::notice::opens_like_notice;
use crate::transcript::entry::Body;
use crate::transcript::entry::hook::{HookRecord, RecordKind};
use crate::transcript::key::key;
use crate::transcript::live::records_in;
use anyhow::{Context, Result};

/// More than this is new only on the first run in an old session. Of that, only the end is looked at.
const MOST_NEW_BYTES: u64 = 4 << 20;
const END_BYTES: u64 = 256 << 10;

#[derive(Default)]
pub struct News {
    /// The context may lack a text.
    pub calls_for_a_reading: bool,
    pub has_compaction: bool,
}

pub fn since_last_look(session: &Session, progress: &mut Progress) -> Result<News> {
    let (mut news, mut from, size) = (News::default(), progress.read_bytes, session.transcript_bytes());
    if size == from || size == 0 {
        return Ok(news);
    }
    if size < from || size - from > MOST_NEW_BYTES {
        from = size.saturating_sub(END_BYTES);
        news.calls_for_a_reading = !session.saved_texts(&session.folder).is_empty();
    }
    let (records, end) =
        records_in(&session.transcript, from..size).with_context(|| session.transcript.display().to_string())?;
    progress.read_bytes = end;
    for entry in records.entries.iter().filter(|entry| !entry.origin.is_mirror) {
        news.calls_for_a_reading |= match &entry.body {
            Body::Hook(hook) => is_a_preview(hook) || (may_be_a_loss(hook) && progress.looked_into.insert(id_of(hook))),
            // After a rewind, a prompt hangs from an earlier record, and the parts behind that one are gone.
            Body::Prompt(_) => progress.handed_out_units > 0 && entry.parent.map(u64::from) != progress.last_record,
            _ => false,
        };
        news.has_compaction |= matches!(entry.body, Body::Compaction(_));
        progress.last_record = entry.uuid.map(u64::from).or(progress.last_record);
    }
    Ok(news)
}

fn is_a_preview(hook: &HookRecord) -> bool {
    match &hook.kind {
        RecordKind::Success { content, .. } => opens_like_notice(content) && takes_stdout(&hook.event),
        RecordKind::Contexts(texts) => texts.iter().any(|text| opens_like_notice(text)),
        RecordKind::InitialMessage(_) => true,
        _ => false,
    }
}

/// Only a guess: the verdict is the scan's.
fn may_be_a_loss(hook: &HookRecord) -> bool {
    let loses = |stdout: &HookOutput, code| {
        let run = HookRun { exit: Exit::Code(code), ..HookRun::printing(&hook.event, stdout) };
        fates(run, &Limits::default()).iter().any(|fate| fate.is_loss)
    };
    match &hook.kind {
        RecordKind::Success { output, .. } => loses(output, 0),
        RecordKind::Failure(failure) => {
            loses(&failure.output, failure.exit_code) || (failure.complaint.is_some() && !failure.output.is_empty())
        }
        RecordKind::Async(reply) => {
            reply.sent.payload != reply.printed.payload || loses(&reply.sent, 0) || reply.dropped_size > Some(0)
        }
        RecordKind::Blocked(text) | RecordKind::Rewake(text) => text.len() as u64 > OBJECTION_CAP,
        RecordKind::NotApplied(_) | RecordKind::Compaction(_) => true,
        _ => false,
    }
}

fn id_of(hook: &HookRecord) -> u64 {
    key(&format!("{} {:?}", hook.event, hook.command)).get()
}
