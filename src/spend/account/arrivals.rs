//! What came into the context between one request and the next.

use super::item::{Arrival, Certainty, Item};
use super::senders::{Senders, as_units};
use crate::delivery::anchor::Anchor;
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::model::{Part, Position, Sender, Source};
use crate::spend::requests::Answer;
use crate::text::lines::newlines;
use crate::text::tokens::{Vocabulary, tool_result_framing};
use crate::transcript::entry::Body;
use crate::transcript::joined::Node;
use foldhash::{HashMap, HashSet, HashSetExt};

/// The words that the client puts around a hook's text or a file.
const WRAPPING: f64 = 25.0;
const LINE_NUMBER: f64 = 2.5;
/// A reply is not weighed, since the API mostly has: this is its JSON's bytes for a token, in each vocabulary.
const BYTES_A_TOKEN: [f64; 2] = [3.4, 2.7];

#[derive(Default)]
pub struct Gap {
    /// `None` at the start of a context.
    pub previous: Option<u32>,
    pub arrivals: Vec<Arrival>,
    /// The results that a record says were cleared.
    pub cleared: Vec<Item>,
    /// About how much of the replies among the arrivals is thinking.
    pub thinking: i64,
}

impl Gap {
    /// Takes `tokens` from the replies that arrived.
    pub fn drop_thinking(&mut self, mut tokens: i64, senders: &[Sender]) {
        for Arrival { item, .. } in &mut self.arrivals {
            let own = if senders[item.sender as usize].part == Part::Replies { item.tokens.min(tokens) } else { 0 };
            (item.tokens, tokens) = (item.tokens - own, tokens - own);
        }
    }
}

pub struct Arrivals<'a, 'e> {
    judge: &'a Judge<'e>,
    drafts: &'a [Draft],
    answers: &'a [Answer<'e>],
    answer_at: Vec<Option<u32>>,
    /// The drafts that were sent, in the order of their nodes.
    sent: Vec<(Node, u32)>,
    cleared: HashMap<Node, Vec<u32>>,
    /// The entries whose text is a draft's.
    with_a_draft: HashSet<usize>,
    /// For each response, the bytes of all its lines, and whether one is thinking.
    replies: Vec<(u64, bool)>,
}

impl<'a, 'e> Arrivals<'a, 'e> {
    pub fn new(judge: &'a Judge<'e>, drafts: &'a [Draft], anchors: &[Anchor], answers: &'a [Answer<'e>]) -> Self {
        let transcript = judge.transcript;
        let mut answer_at = vec![None; transcript.entries.len()];
        (0..).zip(answers).for_each(|(at, answer)| answer_at[answer.node as usize] = Some(at));
        let mut replies = vec![(0, false); answers.len()];
        let mut seen = HashSet::with_capacity(transcript.entries.len() / 2);
        for (entry, node) in transcript.entries.iter().zip(&transcript.node_of_entry) {
            // A file can hold one record twice.
            if let (Body::Response(line), Some(at)) = (&entry.body, answer_at[*node as usize])
                && entry.uuid.is_none_or(|uuid| seen.insert(uuid))
            {
                let (bytes, has_thinking) = &mut replies[at as usize];
                (*bytes, *has_thinking) = (*bytes + u64::from(line.visible_bytes), *has_thinking || line.has_thinking);
            }
        }
        let (mut sent, mut cleared, mut with_a_draft) =
            (Vec::new(), HashMap::<_, Vec<_>>::default(), HashSet::default());
        // What stands in the system prompt or among the tools is in the head's pieces.
        for (at, anchor) in (0..).zip(anchors).filter(|(_, anchor)| !anchor.outlasts_compactions) {
            let Some(node) = anchor.node else { continue };
            sent.push((node, at));
            anchor.cleared_at.inspect(|node| cleared.entry(*node).or_default().push(at));
            let entry = drafts[at as usize].entry;
            if !transcript.entries[entry].pieces.is_empty() && transcript.entries[entry].results().is_empty() {
                with_a_draft.insert(entry);
            }
        }
        sent.sort_unstable();
        Self { judge, drafts, answers, answer_at, sent, cleared, with_a_draft, replies }
    }

    /// The answer at a node, if the API counted an input for it.
    pub fn request_at(&self, node: Node) -> Option<u32> {
        self.answer_at[node as usize].filter(|at| self.answers[*at as usize].prompt_tokens() > 0)
    }

    /// Goes up from a request's node to the request before it, or to the start of the context.
    pub fn before(&self, request: Node, vocabulary: Vocabulary, senders: &mut Senders) -> Gap {
        let (tree, mut gap) = (self.judge.tree(), Gap::default());
        for node in tree.ancestors(tree.parents[request as usize]) {
            self.add(node, vocabulary, senders, &mut gap);
            gap.previous = self.request_at(node);
            if gap.previous.is_some() {
                break;
            }
            if matches!(self.judge.transcript.entries[node as usize].body, Body::Compaction(_)) {
                let kept = tree.compactions.iter().filter(|(boundary, _)| *boundary == node).flat_map(|(_, kept)| kept);
                kept.for_each(|kept| self.add(*kept, vocabulary, senders, &mut gap));
            }
        }
        gap
    }

    fn add(&self, node: Node, vocabulary: Vocabulary, senders: &mut Senders, gap: &mut Gap) {
        if let Some(answer) = self.answer_at[node as usize] {
            self.add_reply(answer, vocabulary, senders, gap);
        }
        let from = self.sent.partition_point(|(at, _)| *at < node);
        for (_, draft) in self.sent[from..].iter().take_while(|(at, _)| *at == node) {
            gap.arrivals.push(of_draft(&self.drafts[*draft as usize], vocabulary, senders));
        }
        let pieces = &self.judge.transcript.entries[node as usize].pieces;
        if !pieces.is_empty() && !self.with_a_draft.contains(&(node as usize)) {
            gap.arrivals.extend(pieces.iter().map(|piece| senders.of_piece(piece, Position::New, vocabulary)));
        }
        for draft in self.cleared.get(&node).into_iter().flatten() {
            gap.cleared.push(of_draft(&self.drafts[*draft as usize], vocabulary, senders).item);
        }
    }

    fn add_reply(&self, answer: u32, vocabulary: Vocabulary, senders: &mut Senders, gap: &mut Gap) {
        let (bytes, has_thinking) = self.replies[answer as usize];
        let visible = (bytes as f64 / BYTES_A_TOKEN[vocabulary as usize]) as i64;
        // A line that was written while the response streamed has counted only its first few tokens.
        let billing = self.answers[answer as usize].billing().filter(|billing| billing.is_final);
        let (tokens, certainty) = match billing.map(|billing| billing.tokens.output as i64) {
            Some(output) if output >= visible / 4 => (output, Certainty::Counted),
            _ if has_thinking => (visible, Certainty::OpenEnded),
            _ => (visible, Certainty::Estimated),
        };
        gap.thinking += if has_thinking { (tokens - visible).max(0) } else { 0 };
        let item = Item { tokens, ..senders.item(Part::Replies, "replies", Position::New) };
        gap.arrivals.push(Arrival { item, certainty });
    }
}

fn of_draft(draft: &Draft, vocabulary: Vocabulary, senders: &mut Senders) -> Arrival {
    let row = &draft.row;
    let own = row.received_tokens.map(|tokens| tokens as f64);
    let own = own.or_else(|| Some(draft.received_tokens?.get(vocabulary)));
    let around = match row.source {
        Source::Tool => tool_result_framing(vocabulary),
        // Its line in the listing opens with its name.
        Source::Skill => row.label.len() as f64 / BYTES_A_TOKEN[vocabulary as usize] + 2.0,
        // The client numbers a file's lines.
        Source::Mention => WRAPPING + newlines(draft.arrived()) as f64 * LINE_NUMBER,
        _ => WRAPPING,
    };
    let (units, tokens) = (as_units(row.received_units.unwrap_or(0)), (own.unwrap_or(0.0) + around).round() as i64);
    Arrival {
        item: Item { sender: senders.of_delivery(row), position: Position::New, units, tokens },
        certainty: if own.is_none() || draft.has_other_blocks { Certainty::OpenEnded } else { Certainty::Estimated },
    }
}
