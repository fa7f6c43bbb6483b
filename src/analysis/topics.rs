//! Findings that are told together. Forty skills that one budget crowds out are one thing to put right.

use super::finding::{Finding, Weight};
use crate::model::{Source, Text};
use foldhash::HashSet;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// One hook's finding, or all findings of one kind that have one fix.
pub struct Topic<'a> {
    /// From the largest. Never empty.
    pub findings: Vec<&'a Finding>,
}

impl<'a> Topic<'a> {
    pub fn first(&self) -> &'a Finding {
        self.findings[0]
    }

    pub fn latest(&self) -> &'a Finding {
        self.findings.iter().rev().max_by_key(|found| found.evidence.last_time).copied().unwrap_or(self.first())
    }

    pub fn sessions(&self) -> u64 {
        self.findings.iter().flat_map(|found| &found.evidence.session_ids).collect::<HashSet<_>>().len() as u64
    }

    pub fn projects(&self) -> Vec<&'a Text> {
        let mut seen = HashSet::default();
        self.findings
            .iter()
            .flat_map(|found| &found.evidence.projects)
            .filter(|project| seen.insert(*project))
            .collect()
    }

    /// How many of its findings each plugin has, from the one with most.
    pub fn plugins(&self) -> Vec<(&'a Text, usize)> {
        let mut counts = BTreeMap::<&Text, usize>::new();
        self.findings
            .iter()
            .filter_map(|found| found.owner.plugin.as_ref())
            .for_each(|it| *counts.entry(it).or_default() += 1);
        let mut plugins: Vec<_> = counts.into_iter().collect();
        plugins.sort_by_key(|(_, count)| Reverse(*count));
        plugins
    }

    fn lost_units(&self) -> u64 {
        self.findings.iter().map(|found| found.evidence.total_lost_units).sum()
    }
}

/// The gravest first, and of one weight the largest. `findings` are in that order too.
pub fn of<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Topic<'a>> {
    let (mut topics, mut places) = (Vec::<Topic>::new(), BTreeMap::new());
    for (number, found) in findings.enumerate() {
        let stands_alone = found.owner.source == Source::Hook && found.weight != Weight::Note;
        let author = found.owner.plugin.as_ref().filter(|_| found.is_for_the_author && found.weight != Weight::Note);
        let kind = (found.detector, found.owner.source, found.cause, author, stands_alone.then_some(number));
        let place = *places.entry(kind).or_insert(topics.len());
        match topics.get_mut(place) {
            Some(topic) => topic.findings.push(found),
            None => topics.push(Topic { findings: vec![found] }),
        }
    }
    topics.sort_by_key(|topic| (topic.first().weight, Reverse(topic.lost_units())));
    topics
}
