//! The client's own running total, which it writes when a process ends. It counts the calls that leave no response too.

use super::response::Tokens;
use crate::model::Text;
use crate::transcript::json::raw::Raw;
use crate::transcript::record::Record;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct CostState {
    /// A resume and a fork go on from the same start.
    pub start: u64,
    pub by_model: Vec<(Text, Counts)>,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub tokens: Tokens,
    pub web_searches: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ModelUsage {
    input_tokens: u64,
    output_tokens: u64,
    cache_read_input_tokens: u64,
    cache_creation_input_tokens: u64,
    #[serde(rename = "cacheCreationEphemeral1hInputTokens")]
    cache_creation_1h: u64,
    web_search_requests: u64,
}

impl CostState {
    /// `None` for a shape that is not known.
    pub fn read(record: &Record) -> Option<Self> {
        let usage: BTreeMap<String, ModelUsage> = serde_json::from_str(record.model_usage?.0).ok()?;
        let counts = |(model, usage): (String, ModelUsage)| {
            let counts = Counts::from_fields([
                usage.input_tokens,
                usage.output_tokens,
                usage.cache_creation_input_tokens.saturating_sub(usage.cache_creation_1h),
                usage.cache_creation_1h,
                usage.cache_read_input_tokens,
                usage.web_search_requests,
            ]);
            Some((model.into(), counts?))
        };
        let start = record.start_time.and_then(Raw::count).unwrap_or(0);
        Some(Self { start, by_model: usage.into_iter().map(counts).collect::<Option<_>>()? })
    }
}

impl Counts {
    /// Input, output, five-minute writes, one-hour writes, reads and searches: none is a part of another.
    pub fn fields(&self) -> [u64; 6] {
        let Tokens { input, output, cache_write, cache_write_1h, cache_read } = self.tokens;
        [input, output, cache_write - cache_write_1h, cache_write_1h, cache_read, self.web_searches]
    }

    /// `None` for counts that no session reaches.
    pub fn from_fields(fields: [u64; 6]) -> Option<Self> {
        let [input, output, short, cache_write_1h, cache_read, web_searches] =
            Some(fields).filter(|fields| fields.iter().all(|count| *count < 1 << 40))?;
        let tokens = Tokens { input, output, cache_write: short + cache_write_1h, cache_write_1h, cache_read };
        Some(Self { tokens, web_searches })
    }
}
