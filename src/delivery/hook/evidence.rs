//! The client's own account of what it sent, which outranks any rule.

use crate::client::cut_markers::{MiddleCut, cut_objection};
use crate::client::hook_errors::NO_ERROR;
use crate::client::hook_messages::find_blocking_failure;
use crate::client::notice::{self, Notice, opens_like_notice};
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::model::{Cause, Flaw, Outcome, Recovered};
use crate::text::search::{contains, find};
use crate::text::units::trim;

/// Judges by what the client passed on, and by what the hook printed if a record holds that.
pub fn compare(judge: &Judge, draft: &mut Draft, printed: Option<&str>, sent: &str) {
    let entry = draft.entry;
    let notice = Notice::parse(sent).filter(|notice| printed.is_some() || judge.is_clients_own(notice, entry));
    match (printed, notice) {
        (Some(printed), _) if printed == sent => draft.emitted(printed).whole(),
        (_, Some(notice)) => {
            if let Some(text) = printed.map(str::to_owned).or_else(|| judge.saved_text(&notice, entry)) {
                draft.emitted(text);
            }
            draft.previewed(&notice, sent, Cause::OverCap);
        }
        (None, None) if opens_like_notice(sent) && Notice::parse(sent).is_none() => draft.unknown(Cause::UnknownShape),
        (None, None) => draft.emitted(sent).whole(),
        (Some(printed), None) if contains(sent, printed) => draft.emitted(printed).whole(),
        (Some(printed), None) if printed.starts_with(sent) => draft.emitted(printed).cut(sent, sent, Cause::OverCap),
        (Some(printed), None) => draft.emitted(printed).unknown(Cause::UnknownShape),
    }
}

/// Judges the text with which a hook objected, as the client passed it on.
pub fn judge_objection(judge: &Judge, draft: &mut Draft, sent: &str) {
    if sent == NO_ERROR {
        draft.row.flaw = Some(Flaw::NoReason);
    }
    mark_blocking_failure(draft, sent);
    // A hook can relay a text that was cut before. The client's own cut has a notice, except in the background.
    let is_clients_own = |(_, notice): &(_, Option<Notice>)| notice.is_some() || draft.row.is_async == Some(true);
    let Some((cut, notice)) = cut_objection(sent).filter(is_clients_own) else { return draft.emitted(sent).whole() };
    let saved = notice.as_ref().and_then(|notice| judge.saved_text(notice, draft.entry));
    // The saved file may open with the hook's command.
    match saved.as_deref().and_then(|saved| Some(trim(&saved[find(saved, cut.head)?..]))) {
        Some(text) => _ = draft.emitted(text),
        None => draft.row.emitted_units = cut.whole_units(),
    }
    draft.cut_in_the_middle(&MiddleCut { tail: cut.tail.trim_end(), ..cut }, sent);
    if let Some(notice) = notice {
        draft.saved_at(&notice);
        draft.row.recovered = Some(Recovered::None);
    }
}

pub fn mark_blocking_failure(draft: &mut Draft, text: &str) {
    if let Some(error) = find_blocking_failure(text) {
        draft.row.flaw = Some(Flaw::FailureBlocked);
        draft.reason(error.lines().next().unwrap_or_default());
    }
}

/// Newer releases put what they sent in a record's `rendered` field.
pub fn hold_against_rendered(judge: &Judge, draft: &mut Draft, rendered: Option<&str>) {
    let Some(rendered) = rendered else {
        if draft.is_sent() && judge.marks_what_it_sends(draft.entry) {
            draft.nothing(Cause::NotRendered, true);
        }
        return;
    };
    if draft.row.outcome != Outcome::Whole || holds(rendered, draft.arrived()) {
        return;
    }
    match notice::within(rendered).and_then(|sent| Some((sent, Notice::parse(sent)?))) {
        Some((sent, notice)) if notice.previews(draft.arrived()) => draft.previewed(&notice, sent, Cause::OverCap),
        _ => draft.unknown(Cause::UnknownShape),
    }
}

/// The client escapes some markup and quotes some lines, which only adds to a text's letters.
fn holds(rendered: &str, text: &str) -> bool {
    let mut letters = rendered.chars();
    contains(rendered, text) || text.chars().filter(|c| c.is_alphanumeric()).all(|wanted| letters.any(|c| c == wanted))
}
