//! A transcript's chunks, joined, and where its ids lead.

use super::chunk::{Chunk, Signs, usual_counts};
use super::entry::tool::Call;
use super::entry::{Body, Entry};
use super::faults::Faults;
use super::key::Key;
use foldhash::HashMap;
use std::num::NonZeroU32;

/// A node of the transcript's tree is an entry's index. All lines of one response are the node of its first line.
pub type Node = u32;

/// A transcript of more bytes than this is worth sharing among threads.
pub const LARGE_BYTES: u64 = 8 << 20;

#[derive(Default)]
pub struct Transcript {
    pub entries: Vec<Entry>,
    pub faults: Faults,
    pub signs: Signs,
    /// Its size, without any compression.
    pub bytes: u64,
    /// Only its two ends were read.
    pub has_gap: bool,
    pub node_of_entry: Vec<Node>,
    pub node_of_uuid: HashMap<Key, Node>,
    pub calls: HashMap<Key, Call>,
    /// The node at which a call's result left the context.
    pub cleared: HashMap<Key, Node>,
    /// With its input, where that has to tell two responses of one id apart.
    node_of_message: HashMap<Key, (Node, Option<NonZeroU32>)>,
    follows_a_response: bool,
    lines: u64,
}

impl Transcript {
    pub fn is_large(&self) -> bool {
        self.bytes > LARGE_BYTES
    }

    /// Makes room for a file of this size, since a table that grows is built anew.
    pub fn reserve(&mut self, bytes: u64) {
        let (entries, calls) = usual_counts(bytes);
        self.entries.reserve(entries);
        self.node_of_uuid.reserve(entries);
        self.node_of_message.reserve(calls);
        self.calls.reserve(calls);
    }

    /// Adds the chunk that follows, best while that is still in the processor's cache.
    pub fn append(&mut self, mut next: Chunk) {
        let before = self.entries.len();
        self.index(&next.entries);
        if self.lines == 0 && self.entries.capacity() == 0 {
            (self.entries, self.calls) = (next.entries, next.calls);
        } else {
            next.entries.iter_mut().for_each(|entry| entry.line += self.lines);
            self.entries.append(&mut next.entries);
            self.calls
                .extend(next.calls.into_iter().map(|(key, call)| (key, Call { entry: before + call.entry, ..call })));
        }
        self.faults.append(next.faults, self.lines);
        self.lines += next.lines;
        self.signs = self.signs.followed_by(next.signs);
    }

    fn index(&mut self, entries: &[Entry]) {
        self.node_of_entry.reserve(entries.len());
        self.node_of_uuid.reserve(entries.len());
        self.node_of_message.reserve(entries.len() / 3);
        for (at, entry) in (self.entries.len() as Node..).zip(entries) {
            let mut node = at;
            match &entry.body {
                Body::Response(response) => {
                    node = response.message.map_or(at, |message| self.node_of(message, response.unvouched_prompt, at));
                }
                Body::Cleared(calls) => calls.iter().for_each(|call| _ = self.cleared.entry(*call).or_insert(at)),
                _ => {}
            }
            self.follows_a_response = matches!(entry.body, Body::Response(_));
            self.node_of_entry.push(entry.uuid.map_or(node, |uuid| *self.node_of_uuid.entry(uuid).or_insert(node)));
        }
    }

    /// A line with a known id and another input, after some other record, is a new response from a gateway.
    fn node_of(&mut self, message: Key, prompt: Option<NonZeroU32>, at: Node) -> Node {
        let known = self.node_of_message.entry(message).or_insert((at, prompt));
        if !self.follows_a_response && prompt.zip(known.1).is_some_and(|(own, earlier)| own != earlier) {
            known.0 = at;
        }
        known.1 = prompt.or(known.1);
        known.0
    }
}
