//! Picks the readings to hold against one saved text. Holding each against each would take quadratic time.

use super::reading::Reading;
use crate::client::folders::SavedName;
use crate::delivery::draft::Draft;
use crate::model::Source;
use crate::text::coverage::searched_lines;
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashMap;
use std::sync::OnceLock;

/// So many of the next readings are always tried, since one may have printed only a part of a line.
const NEAREST: usize = 4;
/// Of the readings that share a line with a text but do not name its file, only the first so many are tried.
const MOST_UNNAMED: usize = 64;

pub struct Candidates<'r> {
    by_saved_name: HashMap<&'r str, Vec<&'r Reading<'r>>>,
    with_wildcard: Unnamed<'r>,
    of_sources: Unnamed<'r>,
}

impl<'r> Candidates<'r> {
    pub fn new(readings: &'r [Reading<'r>], saved: impl Iterator<Item = &'r Draft>) -> Self {
        let mut readings = Vec::from_iter(readings);
        readings.sort_by_key(|reading| reading.draft.entry);
        let those = |keeps: fn(&Reading) -> bool| Unnamed {
            readings: readings.iter().copied().filter(|reading| keeps(reading)).collect(),
            by_line: OnceLock::new(),
        };
        Self {
            with_wildcard: those(|reading| reading.input.is_some_and(|input| input.as_json().contains('*'))),
            of_sources: those(|reading| reading.may_be_source),
            by_saved_name: by_saved_name(&readings, saved),
        }
    }

    /// The later readings whose call names the saved file, in order.
    pub fn that_name(&self, saved: &Draft) -> Vec<&'r Reading<'r>> {
        let named = self.by_saved_name.get(saved_name(saved)).map_or(&[][..], Vec::as_slice);
        later(named, saved).collect()
    }

    /// Those, and the ones that may have printed some of `text` without naming its file.
    pub fn that_may_hold(&self, saved: &Draft, text: &str) -> Vec<&'r Reading<'r>> {
        let mut found = self.that_name(saved);
        found.extend(self.with_wildcard.that_may_hold(saved, text));
        if saved.row.source == Source::Hook {
            found.extend(self.of_sources.that_may_hold(saved, text));
        }
        in_order(found)
    }
}

fn saved_name(saved: &Draft) -> &str {
    SavedName::of(saved.row.saved_path.as_deref().unwrap_or_default()).name
}

fn by_saved_name<'r>(
    readings: &[&'r Reading<'r>],
    saved: impl Iterator<Item = &'r Draft>,
) -> HashMap<&'r str, Vec<&'r Reading<'r>>> {
    let mut by_name = HashMap::<_, Vec<_>>::default();
    if readings.is_empty() {
        return by_name;
    }
    let names: Vec<&str> = saved.map(saved_name).filter(|name| !name.is_empty()).collect();
    // This kind is the quickest to build, and most sessions have little to search.
    let builder = AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(&names);
    let Ok(search) = builder else { return by_name };
    for reading in readings {
        let input = reading.input.map_or("", |input| input.as_json());
        for found in search.find_overlapping_iter(input) {
            add_once(by_name.entry(names[found.pattern()]).or_default(), reading);
        }
    }
    by_name
}

/// Readings that could be of any saved text.
struct Unnamed<'r> {
    readings: Vec<&'r Reading<'r>>,
    /// Most sessions have too few readings to need it.
    by_line: OnceLock<HashMap<&'r str, Vec<&'r Reading<'r>>>>,
}

impl<'r> Unnamed<'r> {
    fn that_may_hold(&self, saved: &Draft, text: &str) -> Vec<&'r Reading<'r>> {
        let mut found: Vec<_> = later(&self.readings, saved).take(NEAREST + 1).collect();
        if found.len() <= NEAREST {
            return found;
        }
        let by_line = self.by_line.get_or_init(|| self.index());
        // A line of the preview was there already.
        let unseen = text.lines().skip(saved.arrived().lines().count().saturating_sub(1));
        for readings in unseen.filter_map(|line| by_line.get(line.trim())) {
            found.extend(later(readings, saved).take(MOST_UNNAMED));
        }
        let mut found = in_order(found);
        found.truncate(MOST_UNNAMED);
        found
    }

    fn index(&self) -> HashMap<&'r str, Vec<&'r Reading<'r>>> {
        let mut by_line = HashMap::<_, Vec<_>>::default();
        for reading in &self.readings {
            searched_lines(reading.content().0).for_each(|line| add_once(by_line.entry(line).or_default(), reading));
        }
        by_line
    }
}

fn add_once<'r>(readings: &mut Vec<&'r Reading<'r>>, reading: &'r Reading<'r>) {
    if readings.last().is_none_or(|last| last.at != reading.at) {
        readings.push(reading);
    }
}

/// `readings` are in the order of their records.
fn later<'r>(readings: &[&'r Reading<'r>], saved: &Draft) -> impl Iterator<Item = &'r Reading<'r>> {
    let first = readings.partition_point(|reading| reading.draft.entry <= saved.entry);
    readings[first..].iter().copied().filter(|reading| reading.is_in_context_of(saved))
}

fn in_order<'r>(mut readings: Vec<&'r Reading<'r>>) -> Vec<&'r Reading<'r>> {
    readings.sort_by_key(|reading| (reading.draft.entry, reading.at));
    readings.dedup_by_key(|reading| reading.at);
    readings
}
