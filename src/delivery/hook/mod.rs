//! Deliveries of hooks.
//!
//! `record` makes the drafts of each kind of record, by the fate that `client` gives its output; a `failure`, an
//! `initial_message`, a `compaction` and the `tool_results` that hooks write each have a file. `evidence` holds a draft
//! against what the client says it sent. A text in a hook's JSON has two records, which `announcements` pairs.
//! `attribution` finds each text's hook in the settings, by its `firings` and its `phrases`. `runs` counts each hook's
//! runs, with or without a text. `omissions` finds what `fit` left out.

mod announcements;
pub mod attribution;
mod compaction;
mod evidence;
mod failure;
mod firings;
mod initial_message;
pub mod omissions;
pub mod phrases;
mod record;
pub mod runs;
pub mod tool_results;

use super::draft::Draft;
use super::judge::Judge;
use super::rescue;
use crate::model::{Cause, Source};
use crate::text::units::trim;
use crate::transcript::entry::hook::RecordKind;
use crate::transcript::joined::Node;
use announcements::Announcements;
use firings::Firings;
use foldhash::HashMap;
use record::RecordInFile;
use tool_results::Interventions;

/// The tools' drafts must be there already, since a hook may have written some of those.
pub fn judge(judge: &Judge, drafts: &mut Vec<Draft>) {
    let (mut announcements, interventions) = (Announcements::of(&judge.hooks), Interventions::of(judge));
    let is_a_hooks = |draft: &mut Draft| draft.row.source == Source::Tool && interventions.adopt(judge, draft);
    let mut own: Vec<Draft> = drafts.extract_if(.., is_a_hooks).collect();
    for &(entry, hook) in &judge.hooks {
        own.extend(drafts_of(&RecordInFile { judge, entry, hook }, &mut announcements, &interventions));
    }
    for text in announcements.unclaimed() {
        own.push(RecordInFile { judge, entry: text.entry, hook: text.hook }.never_followed_up(text));
    }
    own.extend(initial_message::drafts(judge));
    drafts.extend(rescue::take_parts(judge, &mut own));
    if own.is_empty() {
        return;
    }
    own.sort_by_key(|draft| draft.entry);
    mark_repeats(&mut own, judge);
    let firings = Firings::new(judge);
    firings.mark_texts_sent_twice(&mut own);
    attribution::infer(judge, &mut own, &firings);
    drafts.append(&mut own);
}

fn drafts_of(record: &RecordInFile, announcements: &mut Announcements, interventions: &Interventions) -> Vec<Draft> {
    match &record.hook.kind {
        RecordKind::Success { output, content, stderr } => {
            let unused = output.tool_output.as_ref().and_then(|json| interventions.unused_output(record, json));
            record.success(output, trim(content), trim(stderr)).into_iter().chain(unused).collect()
        }
        RecordKind::Contexts(texts) => record.contexts(texts, announcements),
        RecordKind::SystemMessage(shown) => vec![record.system_message(shown, announcements)],
        RecordKind::Failure(failure) => failure::drafts(record, failure),
        RecordKind::Cancelled => record.cancelled(),
        RecordKind::Blocked(text) | RecordKind::Rewake(text) => vec![record.objection(trim(text))],
        RecordKind::BlockedPrompt(reason) => vec![record.blocked_prompt(trim(reason))],
        RecordKind::Stopped(reason) => record.stopped(trim(reason)),
        RecordKind::Compaction(reports) => compaction::drafts(record.judge, record.entry, reports),
        RecordKind::Async(reply) => record.asynchronous(reply),
        RecordKind::Decided { .. } | RecordKind::NotApplied(_) | RecordKind::InitialMessage(_) => Vec::new(),
    }
}

/// On resume the client drops a text that the context holds already, and records only the hook's run.
fn mark_repeats(drafts: &mut [Draft], judge: &Judge) {
    let mut last_sent = HashMap::default();
    for draft in drafts {
        let Some(hash) = draft.row.text_hash.clone() else { continue };
        let (text, node) = ((draft.row.agent_id.clone(), hash), draft.entry as Node);
        if draft.is_sent() {
            last_sent.insert(text, node);
        } else if draft.row.cause == Some(Cause::NoRecord)
            && last_sent.get(&text).is_some_and(|sent| judge.tree().outlasts_compactions(*sent, node))
        {
            draft.nothing(Cause::AlreadyInContext, false);
        }
    }
}
