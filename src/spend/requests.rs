//! One transcript's API responses, each once.

use super::prices::{Prices, web_search_cost};
use crate::client::plugins::plugin_of_skill;
use crate::delivery::judge::Judge;
use crate::model::{Request, Text};
use crate::transcript::entry::Body;
use crate::transcript::entry::response::{Billing, Response};
use crate::transcript::joined::{Node, Transcript};
use crate::transcript::key::Key;

/// A response, by the line of it that counts the most output.
pub struct Answer<'e> {
    pub node: Node,
    pub response: &'e Response,
}

/// In the order of their first lines.
pub fn answers(transcript: &Transcript) -> Vec<Answer<'_>> {
    let mut answers: Vec<Answer> = Vec::new();
    for (entry, &node) in transcript.entries.iter().zip(&transcript.node_of_entry) {
        let Body::Response(response) = &entry.body else { continue };
        // Nearly every line belongs to the last response or to a new one.
        let from = if answers.last().is_some_and(|last| last.node <= node) { answers.len() - 1 } else { 0 };
        match answers[from..].binary_search_by_key(&node, |answer| answer.node) {
            Ok(at) if response.is_as_far_as(answers[from + at].response) => answers[from + at].response = response,
            Ok(_) => {}
            Err(at) => answers.insert(from + at, Answer { node, response }),
        }
    }
    answers
}

impl Answer<'_> {
    pub fn billing(&self) -> Option<&Billing> {
        self.response.billing.as_deref()
    }

    /// 0 where the API counted none.
    pub fn prompt_tokens(&self) -> u64 {
        self.billing().map_or(0, |billing| billing.tokens.prompt())
    }

    /// Equal for the copies of one response.
    pub fn key(&self, transcript: &Transcript) -> Key {
        self.response.message.unwrap_or_else(|| transcript.entries[self.node as usize].key())
    }

    /// `kind_of_agent` is that of the transcript, for a release whose responses do not name it.
    pub fn to_row(&self, judge: &Judge, kind_of_agent: Option<&Text>, prices: &Prices) -> Option<Request> {
        let (entry, billing) = (&judge.transcript.entries[self.node as usize], self.billing()?);
        let (cost, advisor_cost_usd) = (prices.cost(&self.response.model, billing), prices.advisor_cost(billing));
        let agent_type = billing.agent_type.as_ref().or(kind_of_agent.filter(|_| !entry.origin.is_mirror)).cloned();
        let advisors = || billing.advisor_calls.iter();
        Some(Request {
            message_id: billing.message_id.clone().unwrap_or_else(|| format!("record-{:016x}", entry.key()).into()),
            session_id: judge.session(self.node as usize).clone(),
            agent_id: entry.origin.agent.clone(),
            project: None,
            repository: None,
            time: entry.time,
            model: self.response.model.clone(),
            input_tokens: billing.tokens.input,
            output_tokens: billing.tokens.output,
            cache_creation_input_tokens: billing.tokens.cache_write,
            cache_creation_1h_input_tokens: billing.tokens.cache_write_1h,
            cache_read_input_tokens: billing.tokens.cache_read,
            speed: billing.speed.clone(),
            inference_geo: billing.inference_geo.clone(),
            advisor_model: advisors().map(|(model, _)| model).min_by_key(|model| prices.of(model).is_some()).cloned(),
            advisor_input_tokens: advisors().map(|(_, tokens)| tokens.prompt()).sum(),
            advisor_output_tokens: advisors().map(|(_, tokens)| tokens.output).sum(),
            cost_usd: cost
                .map(|cost| cost.total() + advisor_cost_usd.unwrap_or(0.0) + web_search_cost(billing.web_searches)),
            input_cost_usd: cost.map(|cost| cost.input),
            output_cost_usd: cost.map(|cost| cost.output),
            cache_write_5m_cost_usd: cost.map(|cost| cost.cache_write_5m),
            cache_write_1h_cost_usd: cost.map(|cost| cost.cache_write_1h),
            cache_read_cost_usd: cost.map(|cost| cost.cache_read),
            advisor_cost_usd,
            web_searches: Some(billing.web_searches).filter(|count| *count > 0),
            skill: billing.skill.clone(),
            plugin: billing.plugin.clone().or_else(|| plugin_of_skill(agent_type.as_ref()?).map(Text::from)),
            agent_type,
            ..Request::default()
        })
    }
}
