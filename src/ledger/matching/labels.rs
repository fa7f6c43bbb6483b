//! Compares a row's label with the name of the hook, tool or file that sent a text.

use crate::ledger::names::{is_among, key, words};
use crate::model::Source;
use crate::text::secrets;
use foldhash::{HashMap, HashSet};
use std::cell::RefCell;

/// Words of a command that do not distinguish hooks.
const STOP_WORDS: &str =
    "sh bash zsh py python python3 js mjs cjs ts node bun rb ps1 exe md hook hooks claude project dir";
/// Labels that rule out no hook, even if one has that name.
const GENERIC_LABELS: &str = "inject injection injected context load emit output hook";
/// A longer command is an inline script, which can contain any word.
const MAX_COMMAND_LENGTH: usize = 200;

/// From the most to the least similar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Similarity {
    Equal,
    /// One name contains the words of the other.
    Similar,
    /// The label is the hook's event.
    Event,
    Unrelated,
    /// The label is similar to another hook's name, so only an exact size matches.
    Conflicting,
    /// The label is another hook's name, or another event.
    Excluded,
}

struct Name {
    words: Vec<String>,
    key: String,
}

impl Name {
    fn new(text: &str) -> Self {
        let mut words = words(text);
        if words.iter().any(|word| !is_among(word, STOP_WORDS)) {
            words.retain(|word| !is_among(word, STOP_WORDS));
        }
        Self { key: words.concat(), words }
    }

    fn is_subset_of(&self, other: &Self) -> bool {
        !self.words.is_empty() && self.words.iter().all(|word| other.words.contains(word))
    }
}

struct Sender {
    label: Name,
    command: Option<Name>,
    event: String,
    source: Source,
    has_recorded_name: bool,
}

/// A sender's source, label, command and event.
type SenderKey<'a> = (Source, &'a str, Option<&'a str>, Option<&'a str>);

/// The ledger's labels and the transcripts' senders, each identified by its index.
#[derive(Default)]
pub struct Labels<'a> {
    labels: Vec<Name>,
    label_indexes: HashMap<&'a str, usize>,
    label_keys: HashSet<String>,
    senders: Vec<Sender>,
    sender_indexes: HashMap<SenderKey<'a>, Option<usize>>,
    hooks_by_repository: HashMap<usize, HashSet<usize>>,
    sender_names: HashSet<String>,
    events: HashSet<String>,
    /// By label, sender and repository.
    cache: RefCell<HashMap<(usize, usize, usize), Similarity>>,
}

impl<'a> Labels<'a> {
    pub fn add_label(&mut self, text: &'a str) -> usize {
        *self.label_indexes.entry(text).or_insert_with(|| {
            // The senders' commands are masked, and a label may be such a command.
            let name = Name::new(&secrets::mask(text));
            self.label_keys.insert(name.key.clone());
            self.labels.push(name);
            self.labels.len() - 1
        })
    }

    /// Returns `None` for a sender that is not a hook and that no label names, so add all labels first.
    pub fn add_sender(&mut self, sender_key: SenderKey<'a>, repository: usize) -> Option<usize> {
        let (source, label, command, event) = sender_key;
        let index = (*self.sender_indexes.entry(sender_key).or_insert_with(|| {
            let label = Name::new(label);
            let is_booked = self.label_keys.contains(&label.key) || self.label_keys.contains(&key(source.as_str()));
            if source != Source::Hook && !is_booked {
                return None;
            }
            self.events.extend(event.map(key));
            self.sender_names.insert(label.key.clone());
            self.senders.push(Sender {
                label,
                command: command.filter(|command| command.len() <= MAX_COMMAND_LENGTH).map(Name::new),
                event: key(event.unwrap_or_default()),
                source,
                has_recorded_name: command.is_some(),
            });
            Some(self.senders.len() - 1)
        }))?;
        if source == Source::Hook {
            self.hooks_by_repository.entry(repository).or_default().insert(index);
        }
        Some(index)
    }

    pub fn is_event(&self, label: usize) -> bool {
        self.events.contains(&self.labels[label].key)
    }

    /// Whether the label is the name of any sender or event.
    pub fn is_known_name(&self, label: usize) -> bool {
        self.is_event(label) || self.sender_names.contains(&self.labels[label].key)
    }

    pub fn get_similarity(&self, label: Option<usize>, sender: usize, repository: usize) -> Similarity {
        let Some(label) = label else {
            let is_hook = self.senders[sender].source == Source::Hook;
            return if is_hook { Similarity::Unrelated } else { Similarity::Excluded };
        };
        *self.cache.borrow_mut().entry((label, sender, repository)).or_insert_with(|| {
            let similarity = self.compare_names(label, sender);
            if similarity != Similarity::Unrelated {
                return similarity;
            }
            if self.is_event(label) {
                return Similarity::Excluded;
            }
            // A text without a recorded name may come from the hook that the label names.
            if is_among(&self.labels[label].key, GENERIC_LABELS) || !self.senders[sender].has_recorded_name {
                return Similarity::Unrelated;
            }
            let other_hooks = self.hooks_by_repository.get(&repository).into_iter().flatten();
            match other_hooks.map(|&other| self.compare_names(label, other)).min() {
                Some(Similarity::Equal) => Similarity::Excluded,
                Some(Similarity::Similar) => Similarity::Conflicting,
                _ => Similarity::Unrelated,
            }
        })
    }

    fn compare_names(&self, label: usize, sender: usize) -> Similarity {
        let label = &self.labels[label];
        let sender = &self.senders[sender];
        let is_in_command = sender.command.as_ref().is_some_and(|command| label.is_subset_of(command));
        let is_similar = is_in_command || label.is_subset_of(&sender.label) || sender.label.is_subset_of(label);
        match sender.source {
            Source::Hook if label.key.is_empty() => Similarity::Unrelated,
            _ if label.key == sender.label.key => Similarity::Equal,
            Source::Hook if label.key == sender.event => Similarity::Event,
            Source::Hook if is_similar => Similarity::Similar,
            Source::Hook => Similarity::Unrelated,
            source if label.key == key(source.as_str()) => Similarity::Similar,
            _ => Similarity::Excluded,
        }
    }
}
