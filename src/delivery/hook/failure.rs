//! The drafts of a hook that failed, or whose reply the client refused. The client's complaint outranks our rules.

use super::record::RecordInFile;
use crate::client::events::{adds_context, takes_context, takes_stdout};
use crate::client::fate::{Exit, Fate};
use crate::client::hook_output::Payload;
use crate::delivery::draft::{Draft, id_of};
use crate::model::{Cause, Channel};
use crate::text::words::last_line;
use crate::transcript::entry::hook::Failure;

pub fn drafts(record: &RecordInFile, failure: &Failure) -> Vec<Draft> {
    let expected = record.fates(Exit::Code(failure.exit_code), &failure.output, "");
    let mut drafts: Vec<Draft> = expected.iter().map(|fate| not_sent(record, failure, *fate)).collect();
    let event = &record.hook.event;
    let has_main_text = expected.iter().any(|fate| fate.channel != Some(Channel::SystemMessage));
    // After exit code 2 the record lacks the hook's stdout. A search that finds nothing also fails, with no error.
    let has_crashed = failure.error.is_some() && failure.objection.is_none() && adds_context(event);
    let broke_off = !has_main_text && (failure.complaint.is_some() || takes_stdout(event) || has_crashed);
    // In this record an objection is only shown to the user. One that blocks has a record of its own.
    let for_the_user = failure.objection.as_ref().or(failure.error.as_ref().filter(|_| !has_main_text && !broke_off));
    drafts.extend(for_the_user.map(|error| record.shown_to_the_user(Channel::Stderr, error)));
    if broke_off {
        let mut draft = record.draft(None);
        draft.nothing(failure.complaint.as_ref().map_or(Cause::HookFailed, |(cause, _)| *cause), false);
        // Exports of format 1 have this run as a text on stderr, and must not count it twice.
        if failure.is_worded_as_a_block && failure.objection.is_none() {
            draft.row.delivery_id = id_of(&record.judge.transcript.entries[record.entry], Channel::Stderr.as_str(), 0);
        }
        drafts.push(draft);
    }
    let is_explained = |draft: &&mut Draft| !matches!(draft.row.cause, Some(Cause::WrongChannel));
    drafts.iter_mut().filter(is_explained).for_each(|draft| explain(draft, failure));
    drafts
}

fn not_sent(record: &RecordInFile, failure: &Failure, expected: Fate) -> Draft {
    let complaint = failure.complaint.as_ref().map(|(cause, _)| *cause);
    let by_rule = expected.flaw.and_then(|flaw| flaw.as_cause());
    // After exit code 0, the client can only have refused the JSON.
    let by_exit_code = if failure.exit_code == 0 { Cause::InvalidField } else { Cause::HookFailed };
    let mut draft = record.not_sent(expected, &failure.output, by_rule.or(complaint).unwrap_or(by_exit_code));
    let row = &mut draft.row;
    match (&failure.output.payload, complaint) {
        _ if expected.channel == Some(Channel::SystemMessage) => {}
        (Some(Payload::Garbled(garbled)), _) => row.is_loss = garbled.holds_text,
        (Some(Payload::StrayKey { .. }), _) => {}
        (_, Some(cause)) if row.cause == Some(Cause::HookFailed) => row.cause = Some(cause),
        // A field that our rules do not know of.
        (Some(Payload::Context(_)), Some(Cause::InvalidField))
            if takes_context(&record.hook.event, record.judge.limits(record.entry).release) =>
        {
            row.cause = complaint
        }
        _ => {}
    }
    draft
}

fn explain(draft: &mut Draft, failure: &Failure) {
    match (&failure.complaint, &failure.output.invalid_field, &failure.error) {
        // Older releases do not say which field it was.
        (Some((_, words)), Some(field), _) if words.starts_with("(root)") => draft.reason(field),
        // The client's advice for that is to escape the text, which would not help.
        (Some(_), ..) if matches!(draft.row.cause, Some(Cause::SeveralJsonDocuments | Cause::TextAroundJson)) => {}
        (Some((_, words)), ..) => draft.reason(words),
        (None, _, Some(error)) if draft.row.quote.is_none() => draft.quote(last_line(error)),
        _ => {}
    }
}
