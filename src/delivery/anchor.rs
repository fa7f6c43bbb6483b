//! Where a delivery stands in its transcript's tree.

use super::draft::Draft;
use super::judge::Judge;
use crate::transcript::entry::Body;
use crate::transcript::joined::Node;

#[derive(Clone, Copy, Default)]
pub struct Anchor {
    /// `None` if nothing was sent.
    pub node: Option<Node>,
    /// Where a tool's result left the context.
    pub cleared_at: Option<Node>,
    /// It is not in the conversation, so no compaction takes it away.
    pub outlasts_compactions: bool,
}

impl Anchor {
    pub fn of(draft: &Draft, judge: &Judge) -> Self {
        let entries = &judge.transcript.entries;
        if matches!(entries[draft.entry].body, Body::SystemPrompt(_)) {
            return Self::in_system_prompt(draft, judge);
        }
        let result = draft.call.filter(|_| !entries[draft.entry].results().is_empty());
        Self {
            node: draft.is_sent().then(|| Self::node_of(draft, judge)),
            cleared_at: result.and_then(|call| judge.transcript.cleared.get(&call).copied()),
            outlasts_compactions: false,
        }
    }

    /// What belongs to a tool call is sent with every request that follows the call, even from a side branch.
    pub fn node_of(draft: &Draft, judge: &Judge) -> Node {
        let entry = draft.call.and_then(|call| judge.call(call)).map_or(draft.entry, |call| call.entry);
        judge.transcript.node_of_entry[entry]
    }

    fn in_system_prompt(draft: &Draft, judge: &Judge) -> Self {
        let entries = &judge.transcript.entries;
        let latest = entries[..=draft.entry].iter().rposition(|entry| entry.uuid.is_some());
        let latest = latest.map(|at| judge.transcript.node_of_entry[at]);
        let node = if draft.is_there_from_the_start { judge.tree().ancestors(latest).last() } else { latest };
        Self { node, cleared_at: None, outlasts_compactions: true }
    }
}
