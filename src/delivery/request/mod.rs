//! The request as the last word. Newer releases record each request, and that outranks every rule.
//!
//! `sent` puts together what each request added. This file holds each draft against the first request that should have
//! carried it, `presence` says how much of a text is there, and `markers` reports the cuts that no draft explains.

mod markers;
mod presence;
mod sent;

use super::anchor::Anchor;
use super::draft::Draft;
use super::judge::Judge;
use crate::client::cut_markers::MiddleCut;
use crate::model::{Cause, Outcome, Source};
use crate::text::search::{contains, find};
use crate::transcript::entry::Body;
use crate::transcript::joined::Node;
use foldhash::HashMap;
use presence::Presence;
use sent::Sent;

/// A shorter text, in bytes, can stand in a request by chance.
const SHORTEST_TELLING_TEXT: usize = 80;
/// How far before its text the client names a hook's event, in bytes.
const LONGEST_LEAD: usize = 200;

pub fn hold_against(judge: &Judge, drafts: &mut Vec<Draft>) {
    markers::mark_unexplained_endings(judge, drafts);
    // With a record missing, a request would seem to lack what it held.
    if !judge.has_request_records || judge.transcript.has_gap || judge.transcript.faults.may_hide_a_record() {
        return;
    }
    let requests = sent::each_request(judge);
    let mut waiting = HashMap::<Node, Vec<usize>>::default();
    for (at, draft) in drafts.iter().enumerate() {
        if !matches!(judge.transcript.entries[draft.entry].body, Body::SystemPrompt(_) | Body::Compaction(_)) {
            waiting.entry(Anchor::node_of(draft, judge)).or_default().push(at);
        }
    }
    for request in &requests {
        let due: Vec<usize> = request.nodes.iter().filter_map(|node| waiting.remove(node)).flatten().collect();
        let presence = Presence::of(request);
        for &at in &due {
            if drafts[at].is_sent() {
                confirm(judge, &mut drafts[at], request, &presence);
            }
        }
        for &at in &due {
            if was_sent_after_all(&drafts[at], request, due.iter().map(|other| &drafts[*other])) {
                drafts[at].whole();
                (drafts[at].kept, drafts[at].row.recovered, drafts[at].row.in_request) = (None, None, Some(true));
            }
        }
    }
    let unexplained = markers::unexplained(judge, drafts, &requests);
    drafts.extend(unexplained);
}

/// Corrects a draft whose text the rules would send and the request lacks.
fn confirm(judge: &Judge, draft: &mut Draft, request: &Sent, presence: &Presence) {
    if let Some(result) = judge.result(draft.entry, draft.row.place) {
        draft.row.in_request = Some(true);
        // The client adds reminders to a result and regroups its blocks, which changes its length a little.
        let is_shorter = |bytes: usize| bytes + 64 + result.json_bytes / 20 < result.json_bytes;
        if let Some((part, _)) = request.result_of(result.call).filter(|(_, bytes)| is_shorter(*bytes))
            && result.is_only_text
            && draft.row.outcome == Outcome::Whole
        {
            let text = draft.arrived().to_owned();
            // Where the scan has not kept the result's text, it is read again.
            let remains = if text.is_empty() { Some(MiddleCut::default()) } else { presence.remains_of(&text) };
            if let Some(remains) = remains {
                lacking(draft, &remains);
                draft.received(part);
            }
        }
        return;
    }
    if draft.arrived().trim().is_empty() {
        return;
    }
    let is_stand_in_there = draft.stand_in.as_ref().is_some_and(|sent| presence.remains_of(sent).is_none());
    let arrived = draft.arrived().to_owned();
    match (!is_stand_in_there).then(|| presence.remains_of(&arrived)).flatten() {
        None => draft.row.in_request = Some(true),
        Some(_) if request.has_rows_as_messages && judge.transcript.entries[draft.entry].is_message => {}
        Some(remains) => lacking(draft, &remains),
    }
}

fn lacking(draft: &mut Draft, remains: &MiddleCut) {
    let kept = [remains.head, remains.tail].concat();
    draft.row.in_request = Some(false);
    if kept.is_empty() {
        draft.nothing(Cause::NotInRequest, true);
    } else {
        draft.cut(&kept, &kept, Cause::NotInRequest);
        draft.kept_tail = remains.tail.len();
    }
}

/// Whether the request holds all of a hook's text that the rules would not send, and no other text explains that.
fn was_sent_after_all<'d>(draft: &Draft, request: &Sent, mut others: impl Iterator<Item = &'d Draft>) -> bool {
    let row = &draft.row;
    let is_denied =
        row.source == Source::Hook && row.outcome != Outcome::Whole && row.cause != Some(Cause::AlreadyInContext);
    let (Some(text), Some(event), true) = (draft.emitted.as_deref(), row.event.as_deref(), is_denied) else {
        return false;
    };
    let follows_its_event = |part: &str| {
        let lead = |at: usize| &part[part.floor_char_boundary(at.saturating_sub(LONGEST_LEAD))..at];
        find(part, text).is_some_and(|at| lead(at).contains(event) && !lead(at).contains("failed"))
    };
    text.len() >= SHORTEST_TELLING_TEXT
        && request.parts().any(|part| follows_its_event(&part.text))
        && !others.any(|other| contains(other.stand_in.as_deref().unwrap_or(other.arrived()), text))
}
