//! Each delivery's tokens: measured where the growth in usage isolates it, and else estimated.

use super::growth::{self, Growth};
use super::requests::Answer;
use crate::client::models::vocabulary;
use crate::delivery::anchor::Anchor;
use crate::delivery::draft::Draft;
use crate::delivery::judge::Judge;
use crate::model::{Outcome, Text, TokenBasis};
use crate::text::tokens::{Estimate, Vocabulary, tool_result_framing};
use crate::transcript::Detail;
use foldhash::HashMap;
use std::ops::Range;

/// A growth this far from the estimate holds something else too, such as a hidden reminder.
const BELIEVABLE: Range<f64> = 0.6..1.5;
const SHORTEST_WITNESS: u64 = 1_000;

pub fn count(judge: &Judge, drafts: &mut [Draft], answers: &[Answer], anchors: &[Anchor]) {
    let growths =
        if judge.detail == Detail::Losses { Vec::new() } else { growth::measure(judge, drafts, answers, anchors) };
    let agent = |answer: &Answer| &judge.transcript.entries[answer.node as usize].origin.agent;
    // Each model's vocabulary, as named and as its usage shows; and for each agent, where each run of one model ends.
    let (mut vocabularies, mut runs) = (HashMap::default(), HashMap::<_, Vec<_>>::default());
    for run in answers.chunk_by(|a, b| a.response.model == b.response.model && agent(a) == agent(b)) {
        let last = &run[run.len() - 1];
        let both = *vocabularies.entry(&last.response.model).or_insert_with_key(|model| {
            let named = vocabulary(model);
            let is_misnamed = named == Some(Vocabulary::Older) && counts_as_newer(drafts, &growths, model);
            (named, if is_misnamed { Some(Vocabulary::Newer) } else { named })
        });
        runs.entry(agent(last)).or_default().push((last.node as usize, both));
    }
    for draft in drafts.iter_mut() {
        let Some(own) = runs.get(&draft.row.agent_id) else { continue };
        let (_, (named, shown)) = own[own.partition_point(|(end, _)| *end < draft.entry).min(own.len() - 1)];
        // `audit` gives a standing text's tokens and reads no usage, so every scan goes by the name for those.
        let Some(vocabulary) = (if draft.row.source.is_standing() { named } else { shown }) else { continue };
        let tokens = |estimate: Option<Estimate>| estimate.map(|estimate| estimate.get(vocabulary).round() as u64);
        (draft.row.emitted_tokens, draft.row.received_tokens) =
            (tokens(draft.emitted_tokens), tokens(draft.received_tokens));
        draft.row.token_basis = draft.row.received_tokens.map(|_| TokenBasis::Estimated);
    }
    for growth in &growths {
        let row = &mut drafts[growth.draft].row;
        let (Some(vocabulary), Some(estimate)) = (vocabularies[growth.model].1, row.received_tokens) else { continue };
        let measured = growth.tokens - tool_result_framing(vocabulary);
        if row.token_basis == Some(TokenBasis::Estimated) && BELIEVABLE.contains(&(measured / estimate as f64)) {
            (row.received_tokens, row.token_basis) = (Some(measured.round() as u64), Some(TokenBasis::Measured));
            if row.outcome == Outcome::Whole {
                row.emitted_tokens = row.received_tokens;
            }
        }
    }
}

/// Some sessions name an older model, yet their usage grows as the newer vocabulary says.
fn counts_as_newer(drafts: &[Draft], growths: &[Growth], model: &Text) -> bool {
    let ratio = |growth: &Growth| {
        let draft = Some(&drafts[growth.draft]).filter(|draft| draft.row.received_units >= Some(SHORTEST_WITNESS))?;
        Some(growth.tokens / (draft.received_tokens?.get(Vocabulary::Newer) + tool_result_framing(Vocabulary::Newer)))
    };
    let mut ratios: Vec<f64> = growths.iter().filter(|growth| growth.model == model).filter_map(ratio).collect();
    ratios.sort_by(f64::total_cmp);
    ratios.len() >= 3 && (ratios[ratios.len() / 2] - 1.0).abs() <= 0.07
}
