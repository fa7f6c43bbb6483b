//! A part from `fit` can arrive whole while the text that it belongs to does not. That is a cut like any other.

use crate::client::parts::{find_footer, find_incomplete_texts};
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::model::{Cause, Channel, Outcome};
use crate::text::units::units;
use foldhash::HashSet;

/// The drafts must have their verdicts and `awaits_request`.
pub fn mark_omissions(judge: &Judge, drafts: &mut [Draft]) {
    let is_context =
        |draft: &&mut Draft| matches!(draft.row.channel, Some(Channel::Stdout | Channel::AdditionalContext));
    let failed_rows = drafts.iter().map(|draft| &draft.row).filter(|row| row.is_without_text());
    let failed_events: HashSet<_> = failed_rows.map(|row| row.event.clone()).collect();
    let mut hook_drafts: Vec<&mut Draft> = drafts.iter_mut().filter(is_context).collect();
    let texts: Vec<&str> =
        hook_drafts.iter().map(|draft| draft.emitted.as_deref().unwrap_or(draft.arrived())).collect();
    let incomplete_indexes = find_incomplete_texts(&texts);

    for (index, draft) in hook_drafts.iter_mut().enumerate().filter(|(_, draft)| draft.row.outcome == Outcome::Whole) {
        // A missing part proves nothing if it may be unreadable or still to come. One that failed has its own finding.
        let lacks_a_part = incomplete_indexes.contains(&index)
            && !judge.transcript.faults.may_hide_a_record()
            && !draft.row.awaits_request
            && draft.row.is_async != Some(true)
            && !failed_events.contains(&draft.row.event);
        let footer = find_footer(draft.arrived()).filter(|footer| footer.ends_the_text || draft.row.is_fitted());
        if footer.is_none() && !lacks_a_part {
            continue;
        }
        let printed = draft.emitted.take().unwrap_or_default();
        draft.cut(&printed, &printed, Cause::LeftOut);
        // No record has the size of the whole text.
        draft.row.emitted_units = None;
        draft.row.emitted_bytes = None;
        draft.emitted_tokens = None;
        if let Some(footer) = footer {
            draft.row.kept_units = Some(units(&printed[..footer.byte_offset]));
            draft.row.first_lost_line = Some(footer.first_line);
            draft.row.lost_lines = Some(footer.last_line.saturating_sub(footer.first_line) + 1);
        }
    }
}
