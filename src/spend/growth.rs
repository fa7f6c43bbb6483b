//! Measures a tool result's tokens by how much the prompt grew, where nothing else came between two responses.

use super::requests::Answer;
use crate::delivery::anchor::Anchor;
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::model::{Source, Text};
use crate::text::tokens::Vocabulary;
use crate::transcript::entry::Body;

/// Below this many units, the framing around a text outweighs it.
const SHORTEST_MEASURED: u64 = 300;

/// The tokens that one draft added to the prompt, with the framing around it.
pub struct Growth<'e> {
    pub draft: usize,
    pub model: &'e Text,
    pub tokens: f64,
}

/// What came between the last response and a node.
#[derive(Clone, Copy, Default)]
struct Gap {
    /// That response. `None` if there is none, or something of an unknown size came since.
    answer: Option<usize>,
    texts: u32,
    last_draft: usize,
    reminder_tokens: f64,
}

/// `anchors` has one for each of `drafts`.
pub fn measure<'e>(judge: &Judge, drafts: &[Draft], answers: &[Answer<'e>], anchors: &[Anchor]) -> Vec<Growth<'e>> {
    let mut gaps = what_each_node_adds(judge, answers, anchors);
    extend_down_the_tree(judge, &mut gaps);
    let before = |answer: &Answer| Some(gaps[judge.tree().parents[answer.node as usize]? as usize]);
    answers.iter().filter_map(|answer| growth_over(before(answer)?, answer, answers, drafts)).collect()
}

/// A response opens a gap. The results of its calls are anchored at its node.
fn what_each_node_adds(judge: &Judge, answers: &[Answer], anchors: &[Anchor]) -> Vec<Gap> {
    let mut gaps = vec![Gap::default(); judge.transcript.entries.len()];
    for (draft, anchor) in anchors.iter().enumerate() {
        if let Some(node) = anchor.node {
            let gap = &mut gaps[node as usize];
            gap.texts += 1;
            gap.last_draft = draft;
        }
    }
    for (at, answer) in answers.iter().enumerate() {
        gaps[answer.node as usize].answer = Some(at);
    }
    gaps
}

/// Every node but a response goes on with its parent's gap.
fn extend_down_the_tree(judge: &Judge, gaps: &mut [Gap]) {
    let tree = judge.tree();
    for node in tree.order.iter().map(|node| *node as usize) {
        let own = gaps[node];
        let mut gap = tree.parents[node].map_or_else(Gap::default, |parent| gaps[parent as usize]);
        match &judge.transcript.entries[node].body {
            Body::Response(_) => continue,
            Body::Reminder(tokens) => gap.reminder_tokens += tokens.get(Vocabulary::Newer),
            Body::Quiet | Body::Results(_) | Body::Hook(_) => {}
            _ => gap.answer = None,
        }
        if own.texts > 0 {
            gap.texts = gap.texts.saturating_add(own.texts);
            gap.last_draft = own.last_draft;
        }
        gaps[node] = gap;
    }
}

/// `None` unless the gap holds one tool result alone, between two responses of one model.
fn growth_over<'e>(gap: Gap, answer: &Answer<'e>, answers: &[Answer], drafts: &[Draft]) -> Option<Growth<'e>> {
    let previous = &answers[gap.answer?];
    let model = &answer.response.model;
    if gap.texts != 1 || previous.response.model != *model || !is_measurable(&drafts[gap.last_draft]) {
        return None;
    }
    let before = previous.billing().filter(|billing| billing.is_final)?.tokens;
    let after = answer.billing()?.tokens;
    let added = after.prompt().checked_sub(before.prompt() + before.output)?;
    Some(Growth { draft: gap.last_draft, model, tokens: added as f64 - gap.reminder_tokens })
}

fn is_measurable(draft: &Draft) -> bool {
    draft.row.source == Source::Tool && !draft.has_other_blocks && draft.row.received_units >= Some(SHORTEST_MEASURED)
}
