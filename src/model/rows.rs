//! The rows of every table but deliveries.

use super::account::RebuildCause;
use super::column::table;
use super::delivery::DeliveryId;
use super::kinds::{ProblemKind, Recovered, SavedStatus};
use super::shared_text::Text;
use crate::client::verdict::Outcome;
use crate::text::time::Time;

table! {
    /// One API response, counted once however often the transcripts repeat it.
    Request in "requests" {
        /// The API's id for the response
        message_id: Text,
        /// The session that made the request
        session_id: Text,
        /// The subagent, if one made it
        agent_id: Option<Text>,
        /// The session's first working directory
        project: Option<Text>,
        /// As in deliveries
        repository: Option<Text>,
        /// UTC
        time: Option<Time>,
        /// As the API named it
        model: Text,
        /// Input that was neither read from the cache nor written to it
        input_tokens: u64,
        /// Output, thinking included
        output_tokens: u64,
        /// Input written to the cache, for five minutes or an hour
        cache_creation_input_tokens: u64,
        /// The part of that written for an hour
        cache_creation_1h_input_tokens: u64,
        /// Input read from the cache
        cache_read_input_tokens: u64,
        /// `fast` doubles the price, or more
        speed: Option<Text>,
        /// `us` adds a tenth to the price
        inference_geo: Option<Text>,
        /// The advisor model, if one was consulted
        advisor_model: Option<Text>,
        /// The advisor's input, cached or not
        advisor_input_tokens: u64,
        /// The advisor's output
        advisor_output_tokens: u64,
        /// The sum of the costs below and of its web searches, at list prices; null for a model without a price
        cost_usd: Option<f64>,
        /// Uncached input
        input_cost_usd: Option<f64>,
        /// Output
        output_cost_usd: Option<f64>,
        /// Five-minute cache writes
        cache_write_5m_cost_usd: Option<f64>,
        /// One-hour cache writes
        cache_write_1h_cost_usd: Option<f64>,
        /// Cache reads
        cache_read_cost_usd: Option<f64>,
        /// The advisor; null if there was none, or it has no price
        advisor_cost_usd: Option<f64>,
        /// The web searches that the API made for it; null if none
        web_searches: Option<u64>,
        /// The request whose context it goes on with; null at the start of a context, or of what a filter kept
        previous_message_id: Option<Text>,
        /// Written to the cache though the request before had them there; null in rows of export format 1
        rebuilt_tokens: Option<u64>,
        /// What that cost over reading them. It is a part of the cache writes' cost
        rebuild_cost_usd: Option<f64>,
        /// `expired`, `model_changed`, `tools_changed`, `system_changed`, `messages_changed` or `unknown`
        rebuild_cause: Option<RebuildCause>,
        /// The skill under which it was made
        skill: Option<Text>,
        /// The kind of subagent that made it
        agent_type: Option<Text>,
        /// The plugin of that skill or subagent
        plugin: Option<Text>,
        /// The name that `export --machine` gave
        machine: Option<Text>,
    }
}

table! {
    /// A heading in a hook's or a memory's text that was previewed or cut.
    Section in "sections" {
        /// The text's delivery
        delivery_id: DeliveryId,
        /// Without its `#` marks or its underline
        heading: Text,
        /// 1 for `#` or an underline of `=`, 2 for `##` or one of `-`, and so on
        level: u64,
        /// The heading's line in the text, from 1
        line: u64,
        /// Where the heading starts
        start_units: u64,
        /// Where the next one starts, or the text ends
        end_units: u64,
        /// The heading itself arrived
        arrived: bool,
        /// What arrived of the text under it: `whole`, `cut` or `nothing`
        outcome: Outcome,
    }
}

impl Section {
    pub(crate) fn units(&self) -> u64 {
        self.end_units - self.start_units
    }
}

table! {
    /// A session. A subagent is not one.
    Session in "sessions" {
        /// The client's id for it
        session_id: Text,
        /// Its first working directory
        project: Option<Text>,
        /// As in deliveries
        repository: Option<Text>,
        /// Its first record, in UTC
        start: Option<Time>,
        /// Its last record, in UTC
        last_time: Option<Time>,
        /// The newest release of the client that wrote to it
        release: Option<Text>,
        /// Its release records what hooks print
        observable: bool,
        /// How often it was compacted
        compactions: u64,
        /// Its transcript
        file: Text,
    }
}

table! {
    /// A file under `tool-results/`.
    SavedFile in "saved_files" {
        /// Where it is
        path: Text,
        /// The session whose folder holds it
        session_id: Text,
        /// Its size
        bytes: u64,
        /// Its delivery, if it has one
        delivery_id: Option<DeliveryId>,
        /// `recorded`, `only_evidence`, `differs`, `not_text` or `unreadable`
        status: SavedStatus,
    }
}

table! {
    /// Something that could not be read.
    Problem in "problems" {
        /// The file or folder
        file: Text,
        /// The line, from 1
        line: Option<u64>,
        /// What sort of problem it is
        kind: ProblemKind,
        /// The cause, in words
        detail: Text,
        /// The release that wrote the transcript
        release: Option<Text>,
    }
}

impl Problem {
    /// Follows a number, in the one row that stands for the rest of a file's faults.
    pub(crate) const UNLISTED: &str = " more faults up to this line are not listed";

    /// How many faults it stands for, if it is that row.
    pub(crate) fn unlisted(&self) -> Option<u64> {
        self.detail.strip_suffix(Self::UNLISTED)?.parse().ok()
    }

    pub(crate) fn faults(&self) -> u64 {
        self.unlisted().unwrap_or(1)
    }
}

table! {
    /// A hook's delivery that a fork took over from another session.
    DeliveryCopy in "copies" {
        /// The delivery
        delivery_id: DeliveryId,
        /// The fork
        session_id: Text,
        /// How much of the saved file the fork read
        recovered: Option<Recovered>,
    }
}

table! {
    /// How often a hook left a record in a session, with or without a text.
    HookRuns in "hook_runs" {
        /// The session
        session_id: Text,
        /// The hook's event
        event: Text,
        /// As in deliveries
        name: Text,
        /// As in deliveries
        label: Text,
        /// How often it ran
        runs: u64,
        /// How often it failed and printed nothing
        silent_failures: u64,
    }
    unlisted {
        /// For a command with secrets, the stand-ins that older redacted exports may hold it under.
        unmasked_stand_ins: Vec<Text>,
    }
}

table! {
    /// A hook that a project's settings or plugins declared when it was scanned.
    DeclaredHook in "declared_hooks" {
        /// As in deliveries
        project: Text,
        /// As in deliveries
        repository: Option<Text>,
        /// The hook's event
        event: Text,
        /// Its command, `statusMessage`, URL or tool, in the same form as in deliveries
        name: Text,
        /// As in deliveries
        label: Text,
        /// As in deliveries
        plugin: Option<Text>,
        /// As in deliveries
        plugin_version: Option<Text>,
        /// As in deliveries
        marketplace: Option<Text>,
        /// As in deliveries
        path: Option<Text>,
        /// The file that declares it
        declared_in: Text,
        /// As in deliveries
        command: Option<Text>,
        /// It runs in the background
        is_async: bool,
        /// It runs in every session: on each prompt, or at each start
        always_runs: bool,
        /// False for an `http` or `mcp_tool` hook on SessionStart, which sends nothing
        is_supported: bool,
    }
}

impl HookRuns {
    /// Adds more runs of the same hook in the same session.
    pub fn add(&mut self, more: &Self) {
        self.runs += more.runs;
        self.silent_failures += more.silent_failures;
        self.unmasked_stand_ins.extend_from_slice(&more.unmasked_stand_ins);
    }

    pub fn key(&self) -> (&Text, &Text, &Text) {
        (&self.session_id, &self.event, &self.name)
    }
}

impl Request {
    /// Whether its input is divided into context items.
    pub(crate) fn has_items(&self) -> bool {
        self.rebuilt_tokens.is_some()
    }

    pub(crate) fn prompt_tokens(&self) -> u64 {
        self.input_tokens + self.cache_creation_input_tokens + self.cache_read_input_tokens
    }
}
