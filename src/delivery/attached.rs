//! Deliveries of @-mentions, of the diffs of files that changed, and of background tasks' results.

use super::draft::Draft;
use super::judge::Judge;
use crate::client::cut_markers::{MiddleCut, any_markers};
use crate::client::folders::base_name;
use crate::model::{Cause, Source};
use crate::text::lines::newlines;
use crate::transcript::entry::Body;
use crate::transcript::entry::attached::{Attached, Omission};

pub fn judge(judge: &Judge, drafts: &mut Vec<Draft>) {
    let mut follows_compaction = false;
    for (at, entry) in judge.transcript.entries.iter().enumerate() {
        match &entry.body {
            Body::Compaction(_) => follows_compaction = true,
            Body::Prompt(_) | Body::Response(_) => follows_compaction = false,
            // After a compaction the client attaches the files that were read last, in the form of a mention.
            Body::Attached(text) if follows_compaction && text.source == Source::Mention => {}
            Body::Attached(text) => drafts.push(draft_of(judge, at, text)),
            _ => {}
        }
    }
}

fn draft_of(judge: &Judge, entry: usize, Attached { source, name, text, omission }: &Attached) -> Draft {
    let mut draft = Draft::new(*source, judge, entry, "attached", 0);
    draft.name(name.as_str().into(), base_name(name).into());
    let middle_cut = (*source == Source::TaskResult).then(|| MiddleCut::find(text)).flatten();
    match (*omission, middle_cut) {
        (Some(Omission::Everything), _) => draft.nothing(Cause::OverTokenLimit, true),
        (Some(Omission::End { kept_bytes, lost_lines }), _) => {
            let kept = &text[..kept_bytes];
            (draft.row.lost_lines, draft.row.first_lost_line) = (lost_lines, Some(newlines(kept) + 2));
            draft.cut(kept, text, if *source == Source::Mention { Cause::OverLineLimit } else { Cause::OverCap });
        }
        (None, Some(cut)) => {
            draft.row.emitted_units = cut.whole_units();
            draft.cut_in_the_middle(&cut, text);
        }
        (None, None) if *source == Source::Other => {
            draft.unexplained(any_markers(text).next().unwrap_or_default(), text)
        }
        (None, None) => draft.emitted(text).whole(),
    }
    draft
}
