//! The rows that divide the whole bill: what each request's input is made of, and the calls that left no response.

use super::column::table;
use super::shared_text::Text;
use crate::text::keyword::keywords;
use crate::text::time::Time;

/// The label of what stands around the entries of a listing.
pub const LISTINGS_OWN_WORDS: &str = "the listing's own words";

keywords! {
    /// A part of the bill.
    Part {
        /// What nothing in the transcripts explains.
        Unexplained = "unexplained",
        /// What the model wrote, thinking included.
        Output = "output",
        /// The client's own instructions.
        SystemPrompt = "system_prompt",
        /// Each tool's name, description and schema.
        ToolDefinitions = "tool_definitions",
        /// `CLAUDE.md` files, memory, and MCP servers' instructions.
        Instructions = "instructions",
        /// The listing of skills, and their bodies.
        Skills = "skills",
        /// The listing of subagents.
        Agents = "agents",
        /// Hooks' texts.
        Hooks = "hooks",
        /// What the user typed, pasted or mentioned.
        Prompts = "prompts",
        /// The model's earlier output, sent to it again.
        Replies = "replies",
        /// The results of tools and of background tasks.
        ToolResults = "tool_results",
        /// What the client adds by itself, such as the date or a file's changes.
        Reminders = "reminders",
        /// The summary that a compaction leaves.
        Summaries = "summaries",
        /// The start of a context, where the transcript does not record it.
        Opening = "opening",
        /// Calls that leave no response, such as a compaction's; an advisor; and web searches.
        SideCalls = "side_calls",
    }
}

keywords! {
    /// Where an item stands in its request's prompt. The cache holds a prompt's start, so this sets its price.
    Position {
        /// At the end: this request is the first to carry it.
        New = "new",
        /// Among the earlier messages.
        Earlier = "earlier",
        /// Among the tools, which come first.
        Tools = "tools",
        /// In the system prompt, which follows them.
        System = "system",
    }
}

keywords! {
    /// Why a request wrote to the cache what the one before it had there.
    RebuildCause {
        /// Nothing tells.
        Unknown = "unknown",
        /// The cache had run out.
        Expired = "expired",
        /// Each model has its own cache.
        ModelChanged = "model_changed",
        /// A tool was added, removed or reworded.
        ToolsChanged = "tools_changed",
        /// The system prompt changed.
        SystemChanged = "system_changed",
        /// An earlier message changed.
        MessagesChanged = "messages_changed",
    }
}

table! {
    /// What one sender added to a request's input, or what left it. A request holds its own items and those of the one before it.
    ContextItem in "context_items" {
        /// The first request that it holds for
        message_id: Text,
        /// The part of the bill, such as `hooks`, `replies` or `tool_definitions`
        part: Part,
        /// The hook, tool, skill, subagent or file, or the kind of reminder
        label: Text,
        /// The plugin that it is from
        plugin: Option<Text>,
        /// The MCP server that it is from
        mcp_server: Option<Text>,
        /// `new`, `earlier`, `tools` or `system`: its place in the prompt, which sets its price
        position: Position,
        /// Its text's size; 0 where no record holds a text
        units: i64,
        /// Its share of the API's count; negative for what left the context
        tokens: i64,
        /// Those tokens, once for each request that held them
        carried_tokens: i64,
        /// What the priced ones among those requests paid for them
        cost_usd: f64,
    }
}

table! {
    /// What the client's own total holds for one model beyond the responses, since the total before it.
    SideCall in "side_calls" {
        /// The session
        session_id: Text,
        /// As in deliveries
        project: Option<Text>,
        /// As in deliveries
        repository: Option<Text>,
        /// UTC: when the client wrote its total. The calls were made before
        time: Option<Time>,
        /// As the client named it
        model: Text,
        /// Input, cached or not
        input_tokens: u64,
        /// Output
        output_tokens: u64,
        /// Web searches, which have a price of their own
        web_searches: u64,
        /// At list prices; null for a model without a price
        cost_usd: Option<f64>,
        /// As in requests
        machine: Option<Text>,
    }
}

/// Who an item is from.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sender {
    pub part: Part,
    pub label: Text,
    pub plugin: Option<Text>,
    pub mcp_server: Option<Text>,
}

impl Sender {
    pub fn new(part: Part, label: impl Into<Text>) -> Self {
        Self { part, label: label.into(), plugin: None, mcp_server: None }
    }

    pub fn item(self, position: Position, units: i64, tokens: i64) -> ContextItem {
        let Self { part, label, plugin, mcp_server } = self;
        ContextItem { part, label, plugin, mcp_server, position, units, tokens, ..ContextItem::default() }
    }
}

impl ContextItem {
    pub(crate) fn sender(&self) -> Sender {
        let Self { part, label, plugin, mcp_server, .. } = self;
        Sender { part: *part, label: label.clone(), plugin: plugin.clone(), mcp_server: mcp_server.clone() }
    }
}

impl Position {
    /// Where it stands in the later requests.
    pub(crate) fn later(self) -> Self {
        if self == Self::New { Self::Earlier } else { self }
    }
}
