//! PreCompact and PostCompact hooks. They leave no record, but the output of `/compact` quotes them to the model.

use crate::client::cut_markers::MiddleCut;
use crate::client::hook_errors::{Complaint, own_error};
use crate::client::hook_messages::{CompactionReport, find_refused_reply};
use crate::client::hook_output::{HookOutput, Payload};
use crate::client::limits::OBJECTION_CAP;
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::model::{Cause, Channel, Source};
use crate::text::units::units;
use crate::text::words::last_line;

pub fn drafts(judge: &Judge, entry: usize, reports: &[CompactionReport]) -> Vec<Draft> {
    (0..).zip(reports).filter_map(|(place, report)| draft_of(judge, entry, place, report)).collect()
}

fn draft_of(judge: &Judge, entry: usize, place: u32, report: &CompactionReport) -> Option<Draft> {
    let mut draft = Draft::new(Source::Hook, judge, entry, "compaction", place);
    let name = judge.cache.hook_name(&report.command.as_str().into());
    draft.name(name.command, name.label);
    (draft.row.event, draft.row.is_async) = (Some(report.event.into()), Some(false));
    if report.has_failed {
        judge_failure(&mut draft, report);
    } else if HookOutput::parse(&report.text, report.event).is_empty() {
        return None;
    } else if let Some((kept, size)) = report.cut() {
        (draft.row.channel, draft.row.emitted_units) = (Some(Channel::Stdout), size);
        draft.cut(kept, &report.text, Cause::OverCap);
    } else if let Some(cut) = MiddleCut::find(&report.text).filter(|_| units(&report.text) >= OBJECTION_CAP) {
        (draft.row.channel, draft.row.emitted_units) = (Some(Channel::Stdout), cut.whole_units());
        draft.cut_in_the_middle(&cut, &report.text);
    } else {
        draft.row.channel = Some(Channel::Stdout);
        draft.emitted(&report.text).whole();
    }
    Some(draft)
}

fn judge_failure(draft: &mut Draft, report: &CompactionReport) {
    // The report gives no exit code, so each that a shell uses for a failure to start is tried.
    let complaint = [126, 127].into_iter().find_map(|code| Complaint::parse(&report.text, code));
    let reply = HookOutput::parse(find_refused_reply(&report.text).unwrap_or_default(), report.event);
    if let Some(Payload::Context(text) | Payload::ContextWithoutEvent(text) | Payload::MisplacedContext(text)) =
        &reply.payload
    {
        draft.row.channel = Some(Channel::AdditionalContext);
        draft.emitted(text).nothing(Cause::BadJsonShape, true);
    } else {
        draft.nothing(complaint.as_ref().map_or(Cause::HookFailed, |complaint| complaint.cause), false);
    }
    // The model gets the error in the text's place.
    draft.received(&report.text);
    match (complaint, own_error(&report.text)) {
        (Some(complaint), _) => draft.reason(complaint.words),
        (None, Some(error)) => draft.quote(last_line(error)),
        _ => {}
    }
}
