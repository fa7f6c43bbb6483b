//! The texts that hooks sent toward the model and that no row books.

use super::index::TargetIndex;
use super::intervals::Interval;
use super::pairs::Pairs;
use super::rows::{LedgerRow, Scope};
use super::targets::MAX_HOOK_DURATION;
use crate::model::{Delivery, Source};
use foldhash::HashSet;

/// Each is returned with whether it is in the ledger's period and projects.
pub fn find_unbooked<'a>(rows: &[LedgerRow], pairs: &Pairs, index: &TargetIndex<'a>) -> Vec<(&'a Delivery, bool)> {
    let mut sessions = HashSet::default();
    let mut times: Vec<Interval> = rows.iter().flat_map(|row| row.criteria.get_times()).collect();
    let mut unbooked = Vec::new();
    for text in &index.targets[..index.text_count] {
        if !pairs.is_free(text) {
            sessions.insert(text.session);
            times.extend(text.delivery.line.map(|_| text.interval));
        } else if text.delivery.source == Source::Hook && text.delivery.is_whole_or_lost() {
            unbooked.push(text);
        }
    }
    for row in rows {
        if let Scope::Sessions { start, end } = row.criteria.scope {
            sessions.extend(start..end);
        }
    }
    let mut repositories: HashSet<usize> = rows.iter().filter_map(|row| row.repository).collect();
    repositories.extend(sessions.iter().map(|&session| index.sessions.sessions[session].repository));
    let period = times.into_iter().reduce(Interval::merge_with).map(|period| period.add_margin(MAX_HOOK_DURATION));
    let with_coverage = unbooked.into_iter().map(|text| {
        // A ledger of several projects is assumed to cover all projects.
        let is_in_project =
            repositories.len() != 1 || text.repository.is_some_and(|repository| repositories.contains(&repository));
        let is_in_period = period.is_some_and(|period| period.overlaps_with(text.interval));
        (text.delivery, sessions.contains(&text.session) || (is_in_project && is_in_period))
    });
    with_coverage.collect()
}
