//! Markers and notices that no rule explains: the sign of a cut that a newer release has added.

use super::sent::Sent;
use crate::client::cut_markers::any_markers;
use crate::client::limits::NEWEST_MEASURED;
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::model::{Attribution, Outcome, Source};
use crate::text::words::last_line;
use crate::transcript::entry::Body;
use foldhash::HashSet;
use std::cell::LazyCell;

/// On a release that was never measured, a text that ends in a marker is not whole unless its original says so.
pub fn mark_unexplained_endings(judge: &Judge, drafts: &mut [Draft]) {
    for draft in drafts {
        let (row, release) = (&draft.row, judge.transcript.entries[draft.entry].origin.release);
        let is_compared = row.source == Source::Hook && row.attribution == Some(Attribution::Recorded);
        if release <= Some(NEWEST_MEASURED) || row.outcome != Outcome::Whole || is_compared || row.source.is_routine() {
            continue;
        }
        let text = draft.arrived().to_owned();
        if let Some(marker) = any_markers(last_line(&text)).next() {
            draft.unexplained(marker, &text);
        }
    }
}

/// A draft for each marker among a request's reminders that no record of a text holds.
pub fn unexplained(judge: &Judge, drafts: &[Draft], requests: &[Sent]) -> Vec<Draft> {
    let explained = LazyCell::new(|| {
        let of_drafts = drafts.iter().flat_map(|draft| draft.emitted.iter().chain(&draft.stand_in));
        // A file that is attached again after a compaction has no draft.
        let attached = judge.transcript.entries.iter().filter_map(|entry| match &entry.body {
            Body::Attached(attached) => Some(&attached.text),
            _ => None,
        });
        of_drafts.chain(attached).flat_map(|text| any_markers(text)).collect::<HashSet<_>>()
    });
    let (mut found, mut searched, mut reported) = (Vec::new(), HashSet::default(), HashSet::default());
    for request in requests {
        let parts = request.messages.iter().filter(|message| searched.insert(message.hash)).flat_map(|it| &it.parts);
        let markers = parts.filter(|part| part.is_reminder).flat_map(|part| any_markers(&part.text));
        for (place, marker) in (0..).zip(markers).filter(|(_, it)| !explained.contains(it) && reported.insert(*it)) {
            let mut draft = Draft::new(Source::Other, judge, request.response, "marker", place);
            draft.row.label = "a request".into();
            draft.unexplained(marker, "");
            found.push(draft);
        }
    }
    found
}
