//! Tells a fork from its parent. It copies the parent's records with their times, so other evidence must.

use super::one_file::FileFacts;
use crate::model::Text;
use crate::text::time::Time;
use crate::transcript::key::Key;
use foldhash::{HashMap, HashMapExt};
use std::cmp::Reverse;

/// A transcript's first record and its session: the same in each backup of the file.
pub type Identity = (Option<Key>, Option<Text>);

pub fn identity(facts: &FileFacts) -> Identity {
    (facts.first_record, facts.sessions.first().map(|part| part.id.clone()))
}

/// Sorts a parent before its forks.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Age {
    copied_at: Option<Time>,
    names_a_parent: bool,
    /// Failing all else, the one that went its own way first was there first.
    first_own_response: Option<Time>,
}

/// The longest copy of a transcript speaks for the shorter ones, which hold less evidence.
pub fn ages<'a>(files: impl ExactSizeIterator<Item = &'a FileFacts>) -> HashMap<Identity, Age> {
    let mut longest = HashMap::<Identity, &FileFacts>::with_capacity(files.len());
    for facts in files {
        let known = longest.entry(identity(facts)).or_insert(facts);
        *known = std::cmp::min_by_key(*known, facts, |facts| (Reverse(facts.size), &facts.path));
    }
    let mut families = HashMap::<Option<Key>, Vec<&FileFacts>>::with_capacity(longest.len());
    let mut ages = HashMap::with_capacity(longest.len());
    longest.into_values().for_each(|facts| families.entry(facts.first_record).or_default().push(facts));
    for family in families.values() {
        let mut holders = HashMap::<Option<Key>, u32>::default();
        let rivals = |facts: &&'a FileFacts| if family.len() > 1 { &facts.responses[..] } else { &[] };
        for (record, _) in family.iter().flat_map(rivals) {
            *holders.entry(*record).or_default() += 1;
        }
        for facts in family {
            let own = rivals(facts).iter().find(|(record, _)| holders.get(record) == Some(&1));
            let first_own_response = own.and_then(|(_, time)| *time);
            let age = Age { copied_at: facts.copied_at, names_a_parent: facts.names_a_parent, first_own_response };
            ages.insert(identity(facts), age);
        }
    }
    ages
}
