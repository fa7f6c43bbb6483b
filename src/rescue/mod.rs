//! `shortfall rescue`: a hook that sends the model what the previews of other hooks' texts left out.
//!
//! Several entries run side by side at each start, on each prompt and after each batch of tool calls. The first to get the lock on the
//! `state` begins the `firing`, and looks at the `session`'s `news`.
//! Only if those call for it does it read the `context` from the transcript, and
//! from the saved files that are `unrecorded` there. It then makes a `plan` of replies, leaving out the
//! lines that are `unchanged`, and a `message` for the user. Each entry takes one reply.
//!
//! The transcript says what a context holds, so a resume, a fork, a rewind or a blocked prompt needs no rule of its own.
//! The state only bridges the moments in which the transcript lags. `install` writes the entries.

mod context;
mod firing;
pub mod install;
mod message;
mod news;
mod plan;
mod session;
mod state;
mod unchanged;
mod unrecorded;

use crate::client::events::{POST_TOOL_BATCH, SESSION_START, USER_PROMPT_SUBMIT};
use crate::preflight::hook_input::HookInput;
use anyhow::{Context as _, Result};
use context::Context;
use firing::Firing;
use serde_json::json;
use session::Session;
use state::{Opening, Progress, State, Store};

/// Should a release record parts in a way that is not known, each would seem lost. This ends the sending again.
const MOST_BUDGETS_HANDED_OUT: u64 = 4;

/// What the hook prints, if anything.
pub fn answer(input: &HookInput) -> Result<Option<String>> {
    let event = input.hook_event_name.as_deref().unwrap_or_default();
    if ![SESSION_START, USER_PROMPT_SUBMIT, POST_TOOL_BATCH].contains(&event) {
        return Ok(None);
    }
    let session = Session::of(input).context("the hook's input names no session")?;
    let (store, mut state) = Store::lock(&session)?;
    let mut progress = state.contexts.remove(session.context_name()).unwrap_or_default();
    let context = if event == SESSION_START {
        state.model = input.model.as_str().map(str::to_owned).or(state.model);
        at_a_start(input, &session, &store, &mut progress)?
    } else {
        before_a_request(input, &session, &store, &mut progress)?
    };
    if let Some(context) = context {
        fill_queue(context, &session, &mut state, &mut progress);
    }

    let mut reply = json!({});
    if let Some(text) = progress.queue.pop_front() {
        reply["hookSpecificOutput"] = json!({"hookEventName": event, "additionalContext": text});
    }
    // The user does not see what a subagent's hook says.
    if session.agent.is_none() && !state.to_tell.is_empty() {
        reply["systemMessage"] = message::line(std::mem::take(&mut state.to_tell)).into();
    }
    state.contexts.insert(session.context_name().to_owned(), progress);
    store.save(&state)?;
    Ok((reply != json!({})).then(|| reply.to_string()))
}

/// A start's texts are sent with the next prompt. But a compaction in the middle of a turn goes straight on to a request.
fn at_a_start(input: &HookInput, session: &Session, store: &Store, progress: &mut Progress) -> Result<Option<Context>> {
    if progress.firing == Some(input.fingerprint) && progress.opening.as_ref().is_some_and(Opening::is_under_way) {
        return Ok(None);
    }
    let opening = Opening::of(input);
    progress.start(opening.clone(), input.fingerprint);
    store.tidy();
    if !opening.is_compaction() {
        return Ok(None);
    }
    let mut context = Context::read(session)?;
    let files = unrecorded::of_compaction(session, &opening, &context);
    context.compact();
    context.texts.extend(unrecorded::texts(session, &files, &context));
    Ok(Some(context))
}

/// The context, if anything has happened that calls for reading it.
fn before_a_request(
    input: &HookInput,
    session: &Session,
    store: &Store,
    progress: &mut Progress,
) -> Result<Option<Context>> {
    let firing = Firing::begin(input, session, progress);
    let news = news::since_last_look(session, progress)?;
    if news.has_compaction && session.agent.is_some() {
        progress.forget_parts();
    }
    if !(firing.has_parts_to_confirm || news.calls_for_a_reading || !firing.files.is_empty()) {
        return Ok(None);
    }
    let mut context = Context::read(session)?;
    let opening = firing.opening.as_ref();
    if opening.is_some_and(Opening::is_compaction) && !news.has_compaction {
        context.compact();
    }
    let mut unrecorded = unrecorded::texts(session, &firing.files, &context);
    // A fork holds its parent's parts, which only its transcript will show.
    if opening.is_some_and(Opening::may_be_a_fork) && session.transcript_bytes() == 0 {
        let sent_elsewhere = store.texts_of_other_sessions();
        unrecorded.retain(|text| !sent_elsewhere.iter().any(|hash| text.row.text_hash.as_deref() == Some(hash)));
    }
    context.texts.extend(unrecorded);
    Ok(Some(context))
}

fn fill_queue(mut context: Context, session: &Session, state: &mut State, progress: &mut Progress) {
    context.labels.extend(progress.in_flight.iter().cloned());
    state.model = context.model.take().or(state.model.take());
    let plan = plan::of(&context);
    message::note_plan(&plan, &context, state);
    message::note_other_losses(&context, progress.started, state);
    let most = context.config.rescue.budget().saturating_mul(MOST_BUDGETS_HANDED_OUT);
    if !plan.labels.is_empty() && progress.handed_out_units <= most {
        state.remember_sent(&plan.labels);
        progress.hand_out(plan.replies, plan.labels, session.transcript_bytes());
    }
}
