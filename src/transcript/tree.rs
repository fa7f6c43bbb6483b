//! Which records each request carried: its ancestors, back to the last compaction.

use super::entry::{Body, Entry, Preserved};
use super::joined::{Node, Transcript};
use super::key::Key;
use crate::model::Text;
use crate::model::chains::parents_first;
use foldhash::{HashMap, HashSet};

#[derive(Default)]
pub struct Tree {
    pub parents: Vec<Option<Node>>,
    /// Every node, each after its parent.
    pub order: Vec<Node>,
    /// Each compaction, with the earlier nodes that it kept.
    pub compactions: Vec<(Node, Vec<Node>)>,
}

impl Tree {
    pub fn build(transcript: &Transcript) -> Self {
        let Transcript { entries, node_of_entry, node_of_uuid: by_uuid, .. } = transcript;
        let mut tree = Self { parents: vec![None; entries.len()], ..Self::default() };
        // Each agent's last record. It is looked up only when the agent changes.
        let (mut latest, mut last) = (HashMap::<Option<&Text>, Node>::default(), None::<(&Entry, Node)>);
        let mut kept = HashSet::default();
        for (entry, (at, &node)) in entries.iter().zip((0..).zip(node_of_entry)) {
            if entry.uuid.is_none() {
                continue;
            }
            let before = last.replace((entry, node));
            let previous = before.and_then(|(before, its_node)| {
                if before.origin.agent == entry.origin.agent {
                    return Some(its_node);
                }
                latest.insert(before.origin.agent.as_ref(), its_node);
                latest.get(&entry.origin.agent.as_ref()).copied()
            });
            if node != at {
                continue;
            }
            let node_of = |uuid: Key| {
                before
                    .filter(|(before, _)| before.uuid == Some(uuid))
                    .map(|(_, node)| node)
                    .or_else(|| by_uuid.get(&uuid).copied())
            };
            tree.parents[at as usize] = match (&entry.body, entry.parent.map(node_of)) {
                (Body::Compaction(preserved), _) => {
                    let nodes = tree.preserved(preserved, by_uuid);
                    kept = nodes.iter().copied().collect();
                    tree.compactions.push((at, nodes));
                    None
                }
                (_, Some(Some(parent))) if !kept.contains(&parent) => Some(parent),
                (_, None) if !entry.origin.is_mirror => None,
                // The parent is torn, unwritten or behind a compaction. The client went on from its last record.
                _ => previous,
            };
        }
        tree.order = parents_first(&mut tree.parents);
        tree
    }

    fn preserved(&self, preserved: &Preserved, by_uuid: &HashMap<Key, Node>) -> Vec<Node> {
        let mut nodes: Vec<Node> = preserved.listed.iter().filter_map(|uuid| by_uuid.get(uuid).copied()).collect();
        if let (true, Some((head, tail))) = (nodes.is_empty(), preserved.head_and_tail) {
            let chain: Vec<Node> = self.ancestors(by_uuid.get(&tail).copied()).take(self.parents.len()).collect();
            let length = chain.iter().position(|node| Some(node) == by_uuid.get(&head)).map_or(0, |at| at + 1);
            nodes.extend(&chain[..length]);
        }
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    /// `start` and the nodes above it.
    pub fn ancestors(&self, start: Option<Node>) -> impl Iterator<Item = Node> {
        std::iter::successors(start, |node| self.parents[*node as usize])
    }

    /// Whether each compaction from `node` on to `later` kept it.
    pub fn outlasts_compactions(&self, node: Node, later: Node) -> bool {
        self.compactions.iter().all(|(boundary, kept)| !(node..later).contains(boundary) || kept.contains(&node))
    }

    /// The nodes that a request made after `last` would carry.
    pub fn context_after(&self, last: Option<Node>) -> HashSet<Node> {
        let chain: HashSet<Node> = self.ancestors(last).collect();
        let kept =
            self.compactions.iter().filter(|(boundary, _)| chain.contains(boundary)).flat_map(|(_, nodes)| nodes);
        kept.chain(&chain).copied().collect()
    }
}
