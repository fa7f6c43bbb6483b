//! Which texts come from one firing of an event, and which of those repeat another.

use crate::client::events::SESSION_START;
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::model::{Channel, Flaw, Text};
use crate::transcript::entry::Body;
use crate::transcript::key::Key;
use foldhash::HashSet;

/// A shorter text is an acknowledgement that many hooks share.
const SHORTEST_REPEAT: u64 = 100;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Firing {
    event: Option<Text>,
    agent: Option<Text>,
    turn: usize,
    id: Option<Key>,
}

/// The entries with which a new turn starts.
pub struct Firings(Vec<usize>);

impl Firings {
    pub fn new(judge: &Judge) -> Self {
        let (mut starts, mut last_start) = (Vec::new(), None);
        for (at, entry) in judge.transcript.entries.iter().enumerate() {
            let starts_turn = match &entry.body {
                Body::Prompt(_) | Body::Command(_) | Body::Response(_) | Body::Compaction(_) => true,
                // A resume can follow a compaction or another resume with nothing in between.
                Body::Hook(hook) if &*hook.event == SESSION_START && hook.output().is_some() => {
                    let start = (&hook.subject, hook.firing);
                    last_start.replace(start).is_some_and(|last| last != start)
                }
                _ => false,
            };
            starts.extend(starts_turn.then_some(at));
        }
        Self(starts)
    }

    pub fn of(&self, draft: &Draft) -> Firing {
        let row = &draft.row;
        // SessionStart's record of the context has another id than those of its hooks.
        let id = draft.call.filter(|_| row.event.as_deref() != Some(SESSION_START));
        let turn = self.0.partition_point(|start| *start <= draft.entry);
        Firing { event: row.event.clone(), agent: row.agent_id.clone(), turn, id }
    }

    /// `drafts` are in the order of their records.
    pub fn mark_texts_sent_twice(&self, drafts: &mut [Draft]) {
        let mut sent = HashSet::default();
        for draft in drafts.iter_mut().filter(|draft| could_be_a_repeat(draft)) {
            if !sent.insert((self.of(draft), draft.row.text_hash.clone())) {
                draft.row.flaw = Some(Flaw::SentTwice);
            }
        }
    }
}

/// The client itself sends some objections twice, and one async hook's replies can arrive together.
fn could_be_a_repeat(draft: &Draft) -> bool {
    let row = &draft.row;
    draft.is_sent()
        && row.text_hash.is_some()
        && row.emitted_units >= Some(SHORTEST_REPEAT)
        && row.channel != Some(Channel::Stderr)
        && row.is_async != Some(true)
}
