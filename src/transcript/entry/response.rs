//! One line of an API response.

use crate::client::models::SYNTHETIC;
use crate::model::{ProblemKind, RebuildCause, Text};
use crate::text::keyword::Keyword;
use crate::transcript::detail::Detail;
use crate::transcript::faults::Fault;
use crate::transcript::interner::Interner;
use crate::transcript::json::raw::{Field, Raw};
use crate::transcript::json::skim::borrowed;
use crate::transcript::key::{Key, key};
use crate::transcript::record::{Block, Message, Record, Usage};
use memchr::memmem::Finder;
use std::num::NonZeroU32;
use std::sync::LazyLock;

/// The largest context window is a thousand times smaller.
const MOST_TOKENS: u64 = 1_000_000_000;
/// For a call's name and the markup around its arguments.
const BYTES_AROUND_A_CALL: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
    pub cache_write: u64,
    /// The part of `cache_write` that is kept for an hour.
    pub cache_write_1h: u64,
    pub cache_read: u64,
}

impl Tokens {
    pub fn prompt(&self) -> u64 {
        self.input + self.cache_write + self.cache_read
    }

    fn read(usage: &Usage) -> Option<Self> {
        let count = |field: Option<Raw>| field.map_or(Some(0), |raw| raw.count().filter(|count| *count <= MOST_TOKENS));
        let cache_write = count(usage.cache_creation_input_tokens)?;
        Some(Self {
            input: count(usage.input_tokens)?,
            output: count(usage.output_tokens)?,
            cache_write,
            cache_write_1h: count(usage.cache_creation.as_ref().and_then(|split| split.ephemeral_1h_input_tokens))?
                .min(cache_write),
            cache_read: count(usage.cache_read_input_tokens)?,
        })
    }
}

/// All that a response's row is made of, but its model.
#[derive(Clone, Debug, Default)]
pub struct Billing {
    pub message_id: Option<Text>,
    pub tokens: Tokens,
    pub speed: Option<Text>,
    pub inference_geo: Option<Text>,
    pub advisor_calls: Vec<(Text, Tokens)>,
    /// The response had ended when this was written, so the count of its output is final.
    pub is_final: bool,
    pub web_searches: u64,
    /// Why the cache missed, where the API says.
    pub cache_miss: Option<RebuildCause>,
    /// Under which skill, subagent and plugin the client made it.
    pub skill: Option<Text>,
    pub agent_type: Option<Text>,
    pub plugin: Option<Text>,
}

pub struct Response {
    /// `None` where the API gave no id.
    pub message: Option<Key>,
    pub model: Text,
    /// `None` if the usage is missing or absurd, a later line has it, or the scan has no use for it.
    pub billing: Option<Box<Billing>>,
    /// Its input, if it has no `requestId`: a gateway may then give every response the same id.
    pub unvouched_prompt: Option<NonZeroU32>,
    /// Of its text and its calls, as JSON.
    pub visible_bytes: u32,
    pub has_thinking: bool,
}

impl Response {
    /// `None` for a reply that the client made up.
    /// `record` is `None` for a copy of a subagent's line.
    pub fn read(
        message: &Message,
        record: Option<&Record>,
        detail: Detail,
        last_usage: &mut LastUsage,
        names: &mut Interner,
    ) -> Option<(Self, Option<Fault>)> {
        let model = names.of(message.model).unwrap_or_else(|| names.share("unknown"));
        if &*model == SYNTHETIC {
            return None;
        }
        let (id, usage) =
            (message.id.text().filter(|id| !id.is_empty()), message.usage.filter(|_| detail > Detail::Losses));
        let billing = usage.and_then(|usage| last_usage.read(usage, names));
        let billing = billing.map(|mut billing| {
            billing.add_line(id.as_deref(), message, record, names);
            billing
        });
        let fault = (usage.is_some() && billing.is_none())
            .then(|| (ProblemKind::InvalidUsage, "a token count is not a whole number from 0 to a billion".to_owned()));
        let lacks_request_id = record.is_some_and(|record| record.request_id.is_none_or(|id| id.0.len() <= 4));
        let prompt = || Tokens::read(&message.usage?.parse()?)?.prompt().try_into().ok().and_then(NonZeroU32::new);
        let bytes = |block: &Block| match (block.text, block.input) {
            (Some(text), _) => text.0.len(),
            (_, input) => input.map_or(0, |input| input.0.len() + BYTES_AROUND_A_CALL),
        };
        let response = Self {
            message: id.map(|id| key(&id)),
            model,
            billing,
            unvouched_prompt: lacks_request_id.then(prompt).flatten(),
            visible_bytes: message.blocks().iter().map(bytes).sum::<usize>().try_into().unwrap_or(u32::MAX),
            has_thinking: message
                .blocks()
                .iter()
                .any(|block| block.r#type.is_some_and(|it| it.0.ends_with("thinking\""))),
        };
        Some((response, fault))
    }

    /// Whether this line of a response counts at least as much of it as `other` does.
    pub fn is_as_far_as(&self, other: &Self) -> bool {
        let progress = |line: &Self| line.billing.as_ref().map(|billing| (billing.tokens.output, billing.is_final));
        progress(self) >= progress(other)
    }
}

/// A response has a line for each of its blocks, and most of those repeat its usage letter for letter.
#[derive(Default)]
pub struct LastUsage {
    json: String,
    billing: Option<Billing>,
    /// That of a line which a later one outdid. The next line takes over its memory and its id.
    pub outdone: Option<Box<Billing>>,
}

impl LastUsage {
    fn read(&mut self, usage: Raw, names: &mut Interner) -> Option<Box<Billing>> {
        if self.json != usage.0 {
            usage.0.clone_into(&mut self.json);
            self.billing = usage.parse().and_then(|usage| Billing::of_usage(&usage, names));
        }
        let usage = self.billing.clone()?;
        let mut billing = self.outdone.take().unwrap_or_default();
        *billing = Billing { message_id: billing.message_id.take(), ..usage };
        Some(billing)
    }
}

impl Billing {
    fn of_usage(usage: &Usage, names: &mut Interner) -> Option<Self> {
        static ADVISOR: LazyLock<Finder> = LazyLock::new(|| Finder::new("advisor"));
        let iterations =
            usage.iterations.filter(|raw| ADVISOR.find(raw.0.as_bytes()).is_some()).and_then(Raw::items::<Usage>);
        let advisor = iterations.iter().flatten().filter(|iteration| iteration.r#type.string().starts_with("advisor"));
        let call = |iteration: &Usage| {
            Some((names.of(iteration.model).unwrap_or_else(|| "unknown".into()), Tokens::read(iteration)?))
        };
        let searches = usage.server_tool_use.as_ref().and_then(|used| used.web_search_requests);
        Some(Self {
            advisor_calls: advisor.map(call).collect::<Option<_>>()?,
            tokens: Tokens::read(usage)?,
            speed: names.of(usage.speed),
            inference_geo: names.of(usage.inference_geo),
            web_searches: searches.and_then(Raw::count).filter(|count| *count <= MOST_TOKENS).unwrap_or(0),
            ..Self::default()
        })
    }

    /// Adds what stands beside the usage.
    fn add_line(&mut self, id: Option<&str>, message: &Message, record: Option<&Record>, names: &mut Interner) {
        if self.message_id.as_deref() != id {
            self.message_id = id.map(Text::from);
        }
        self.is_final = message.stop_reason.is_some();
        self.cache_miss = message.diagnostics.and_then(cache_miss);
        self.skill = record.and_then(|record| names.of(record.attribution_skill));
        self.agent_type = record.and_then(|record| names.of(record.attribution_agent));
        self.plugin = record.and_then(|record| names.of(record.attribution_plugin));
    }
}

borrowed! {
    Diagnostics {
        "cache_miss_reason" => cache_miss_reason: Option<Box<Diagnostics<'a>>>,
        "type" => r#type: Option<Raw<'a>>,
    }
}

/// `None` also for the reasons that only say that the API cannot tell.
fn cache_miss(diagnostics: Raw) -> Option<RebuildCause> {
    RebuildCause::from_word(&diagnostics.parse::<Diagnostics>()?.cache_miss_reason?.r#type.text()?)
}
