//! What it cost to carry each text: a text is paid for in every request that holds it.
//!
//! Those are the requests below its node in the transcript's tree. So one pass up the tree sums them for every node.

use super::rates::{ContextTokens, Rates};
use crate::delivery::anchor::Anchor;
use crate::model::Request;
use crate::text::time::Time;
use crate::transcript::joined::Node;
use crate::transcript::tree::Tree;

/// A request in one transcript.
#[derive(Clone, Copy)]
pub struct Carrier<'a> {
    pub node: Node,
    pub request: &'a Request,
    /// One that is not counted still tells how the prompt grew.
    pub is_counted: bool,
}

#[derive(Clone, Copy)]
pub struct SentText {
    pub anchor: Anchor,
    pub tokens: f64,
}

/// Sums over the requests that carried something.
#[derive(Clone, Copy, Debug, Default)]
pub struct CarryCost {
    pub requests: u64,
    pub unpriced_requests: u64,
    pub cost_usd: f64,
    pub last_time: Option<Time>,
}

impl CarryCost {
    pub fn add(&mut self, other: &Self) {
        self.requests += other.requests;
        self.unpriced_requests += other.unpriced_requests;
        self.cost_usd += other.cost_usd;
        self.last_time = self.last_time.max(other.last_time);
    }

    fn subtract(&mut self, other: &Self) {
        self.requests = self.requests.saturating_sub(other.requests);
        self.unpriced_requests = self.unpriced_requests.saturating_sub(other.unpriced_requests);
        self.cost_usd -= other.cost_usd;
    }
}

/// What one token at a node costs in the requests below it.
#[derive(Clone, Copy, Default)]
struct TokenCost {
    /// As if each of those requests carried it again.
    again: CarryCost,
    /// What the nearest of them charge on top of that, since they are the first to carry it.
    first_time_surcharge: f64,
}

/// One cost for each of `texts`.
pub fn costs(tree: &Tree, carriers: &[Carrier], texts: &[SentText]) -> Vec<CarryCost> {
    let mut carrier_at = vec![None; tree.parents.len()];
    for carrier in carriers {
        carrier_at[carrier.node as usize] = Some(carrier);
    }
    let contexts = context_at_each_node(tree, &carrier_at, texts);
    let mut token_costs = sum_requests_below(tree, &carrier_at, &contexts);
    add_requests_after_compactions(tree, &mut token_costs);
    texts.iter().map(|text| cost_of(text, tree, &token_costs)).collect()
}

/// Goes down the tree. Each node starts with its own tokens, and gains its parent's context.
fn context_at_each_node(tree: &Tree, carrier_at: &[Option<&Carrier>], texts: &[SentText]) -> Vec<ContextTokens> {
    let mut contexts = tokens_at_each_node(tree, texts);
    for node in tree.order.iter().map(|node| *node as usize) {
        let mut context = tree.parents[node].map_or_else(ContextTokens::default, |parent| contexts[parent as usize]);
        if let Some(carrier) = carrier_at[node] {
            let prompt = carrier.request.prompt_tokens() as f64;
            context.new = 0.0;
            context.previous_prompt = Some(prompt);
            context.opening.get_or_insert(prompt - context.all);
        }
        context.all += contexts[node].all;
        context.new += contexts[node].new;
        contexts[node] = context;
    }
    contexts
}

/// What each node itself adds to the context, or takes out of it.
fn tokens_at_each_node(tree: &Tree, texts: &[SentText]) -> Vec<ContextTokens> {
    let mut added = vec![ContextTokens::default(); tree.parents.len()];
    for &SentText { anchor, tokens } in texts {
        let Some(node) = anchor.node else { continue };
        added[node as usize].all += tokens;
        added[node as usize].new += tokens;
        if let Some(cleared) = anchor.cleared_at {
            added[cleared as usize].all -= tokens;
        }
    }
    for (boundary, kept) in &tree.compactions {
        added[*boundary as usize].all += kept.iter().map(|node| added[*node as usize].new).sum::<f64>();
    }
    added
}

/// Goes up the tree. Each node passes its sums to its parent, with its own request if it is one.
fn sum_requests_below(tree: &Tree, carrier_at: &[Option<&Carrier>], contexts: &[ContextTokens]) -> Vec<TokenCost> {
    let mut costs = vec![TokenCost::default(); tree.parents.len()];
    for node in tree.order.iter().rev().map(|node| *node as usize) {
        let Some(parent) = tree.parents[node].map(|parent| parent as usize) else { continue };
        let below = costs[node];
        let above = &mut costs[parent];
        above.again.add(&below.again);
        match carrier_at[node] {
            None => above.first_time_surcharge += below.first_time_surcharge,
            Some(Carrier { request, is_counted: true, .. }) => {
                let rates = Rates::of(request, contexts[parent]);
                let Rates { first_time, again } = rates.unwrap_or_default();
                let unpriced_requests = u64::from(rates.is_none());
                above.again.add(&CarryCost {
                    requests: 1,
                    unpriced_requests,
                    cost_usd: again,
                    last_time: request.time,
                });
                above.first_time_surcharge += first_time - again;
            }
            Some(_) => {}
        }
    }
    costs
}

/// A compaction starts a new tree, whose requests also carry the nodes that it kept.
fn add_requests_after_compactions(tree: &Tree, costs: &mut [TokenCost]) {
    for (boundary, kept) in &tree.compactions {
        let after = costs[*boundary as usize].again;
        kept.iter().for_each(|node| costs[*node as usize].again.add(&after));
    }
}

fn cost_of(text: &SentText, tree: &Tree, token_costs: &[TokenCost]) -> CarryCost {
    let Some(node) = text.anchor.node else { return CarryCost::default() };
    let TokenCost { again: mut cost, first_time_surcharge } = token_costs[node as usize];
    cost.cost_usd += first_time_surcharge;
    if text.anchor.outlasts_compactions {
        let later = tree.compactions.iter().filter(|(boundary, kept)| *boundary > node && !kept.contains(&node));
        later.for_each(|(boundary, _)| cost.add(&token_costs[*boundary as usize].again));
    }
    if let Some(cleared) = text.anchor.cleared_at {
        cost.subtract(&token_costs[cleared as usize].again);
    }
    CarryCost { cost_usd: (cost.cost_usd * text.tokens).max(0.0), ..cost }
}
