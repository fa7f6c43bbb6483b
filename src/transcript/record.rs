//! The fields of a record that some verdict needs. Each is borrowed from its line, undecoded.

use super::json::list::List;
use super::json::raw::{Field, Raw};
use super::json::skim::{Json, Skim, borrowed};
use fearless_simd::Simd;
use serde::Deserialize;
use serde::de::{Deserializer, SeqAccess, Visitor};
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

type Maybe<'a> = Option<Raw<'a>>;

borrowed! {
    Record {
        "type" => r#type: Maybe<'a>,
        "subtype" => subtype: Maybe<'a>,
        "content" => content: Maybe<'a>,
        "uuid" => uuid: Maybe<'a>,
        "parentUuid" => parent_uuid: Maybe<'a>,
        "sessionId" => session_id: Maybe<'a>,
        // A `stream-json` log has only this spelling.
        "session_id" => stream_session_id: Maybe<'a>,
        "agentId" => agent_id: Maybe<'a>,
        "isSidechain" => is_sidechain: Maybe<'a>,
        "isMeta" => is_meta: Maybe<'a>,
        "cwd" => cwd: Maybe<'a>,
        "version" => version: Maybe<'a>,
        "timestamp" => timestamp: Maybe<'a>,
        "forkedFrom" => forked_from: Maybe<'a>,
        "requestSessionId" => request_session_id: Maybe<'a>,
        "message" => message: Option<Message<'a>>,
        "toolUseResult" => tool_use_result: Maybe<'a>,
        "attachment" => attachment: Option<Box<Attachment<'a>>>,
        "rendered" => rendered: Maybe<'a>,
        "data" => data: Option<Box<Progress<'a>>>,
        "compactMetadata" => compact_metadata: Maybe<'a>,
        "microcompactMetadata" => microcompact_metadata: Maybe<'a>,
        "replacements" => replacements: Maybe<'a>,
        "sourceToolUseID" => source_tool_use_id: Maybe<'a>,
        "isCompactSummary" => is_compact_summary: Maybe<'a>,
        "mcpMeta" => mcp_meta: Maybe<'a>,
        "permissionDecision" => permission_decision: Maybe<'a>,
        "requestId" => request_id: Maybe<'a>,
        "attributionSkill" => attribution_skill: Maybe<'a>,
        "attributionAgent" => attribution_agent: Maybe<'a>,
        "attributionPlugin" => attribution_plugin: Maybe<'a>,
        // These two are set in the client's own total.
        "modelUsage" => model_usage: Maybe<'a>,
        "startTime" => start_time: Maybe<'a>,
        // These are set in the records of a request.
        "shapeHash" => shape_hash: Maybe<'a>,
        "keep" => keep: Maybe<'a>,
        "hash" => hash: Maybe<'a>,
        "tail" => tail: Maybe<'a>,
        "shape" => shape: Maybe<'a>,
    }

    /// What is left to read of a record whose other fields have an unknown shape.
    Envelope {
        "type" => r#type: Maybe<'a>,
        "uuid" => uuid: Maybe<'a>,
        "parentUuid" => parent_uuid: Maybe<'a>,
    }

    Progress {
        "agentId" => agent_id: Maybe<'a>,
        "message" => message: Option<Mirror<'a>>,
    }

    /// A subagent's record, copied into its parent's transcript.
    Mirror {
        "type" => r#type: Maybe<'a>,
        "uuid" => uuid: Maybe<'a>,
        "timestamp" => timestamp: Maybe<'a>,
        "message" => message: Option<Message<'a>>,
        "toolUseResult" => tool_use_result: Maybe<'a>,
    }

    Message {
        "id" => id: Maybe<'a>,
        "model" => model: Maybe<'a>,
        "role" => role: Maybe<'a>,
        "stop_reason" => stop_reason: Maybe<'a>,
        "content" => content: Option<Content<'a>>,
        "usage" => usage: Maybe<'a>,
        "diagnostics" => diagnostics: Maybe<'a>,
    }

    Block {
        "type" => r#type: Maybe<'a>,
        "id" => id: Maybe<'a>,
        "name" => name: Maybe<'a>,
        "input" => input: Maybe<'a>,
        "text" => text: Maybe<'a>,
        "tool_use_id" => tool_use_id: Maybe<'a>,
        "content" => content: Maybe<'a>,
        "is_error" => is_error: Maybe<'a>,
    }

    Usage {
        "input_tokens" => input_tokens: Maybe<'a>,
        "output_tokens" => output_tokens: Maybe<'a>,
        "cache_creation_input_tokens" => cache_creation_input_tokens: Maybe<'a>,
        "cache_read_input_tokens" => cache_read_input_tokens: Maybe<'a>,
        "cache_creation" => cache_creation: Option<CacheCreation<'a>>,
        "speed" => speed: Maybe<'a>,
        "inference_geo" => inference_geo: Maybe<'a>,
        "iterations" => iterations: Maybe<'a>,
        "server_tool_use" => server_tool_use: Option<ServerToolUse<'a>>,
        // These two are set in an element of `iterations`.
        "type" => r#type: Maybe<'a>,
        "model" => model: Maybe<'a>,
    }

    ServerToolUse {
        "web_search_requests" => web_search_requests: Maybe<'a>,
    }

    CacheCreation {
        "ephemeral_1h_input_tokens" => ephemeral_1h_input_tokens: Maybe<'a>,
    }

    Attachment {
        "type" => r#type: Maybe<'a>,
        "content" => content: Maybe<'a>,
        "text" => text: Maybe<'a>,
        "hookEvent" => hook_event: Maybe<'a>,
        "hookName" => hook_name: Maybe<'a>,
        "toolUseID" => tool_use_id: Maybe<'a>,
        "command" => command: Maybe<'a>,
        "stdout" => stdout: Maybe<'a>,
        "stderr" => stderr: Maybe<'a>,
        "exitCode" => exit_code: Maybe<'a>,
        "response" => response: Maybe<'a>,
        "blockingError" => blocking_error: Maybe<'a>,
        "names" => names: Maybe<'a>,
        "addedNames" => added_names: Maybe<'a>,
        "addedLines" => added_lines: Maybe<'a>,
        "addedBlocks" => added_blocks: Maybe<'a>,
        "files" => files: Maybe<'a>,
        "isInitial" => is_initial: Maybe<'a>,
        "message" => message: Maybe<'a>,
        "decision" => decision: Maybe<'a>,
        "prompt" => prompt: Maybe<'a>,
        "filename" => filename: Maybe<'a>,
        "path" => path: Maybe<'a>,
        "truncated" => truncated: Maybe<'a>,
        "mentions" => mentions: Maybe<'a>,
        "unread" => unread: Maybe<'a>,
        "snippet" => snippet: Maybe<'a>,
        "skills" => skills: Maybe<'a>,
        "entries" => entries: Maybe<'a>,
        "tools" => tools: Maybe<'a>,
        "systemPrompt" => system_prompt: Maybe<'a>,
    }
}

/// A message's content: a prompt as one string, or blocks.
#[derive(Debug, PartialEq)]
pub enum Content<'a> {
    Text(Cow<'a, str>),
    Blocks(List<Block<'a>>),
}

impl Default for Content<'_> {
    fn default() -> Self {
        Self::Blocks(List::default())
    }
}

impl<'a> Message<'a> {
    pub fn blocks(&self) -> &[Block<'a>] {
        if let Some(Content::Blocks(List(blocks))) = &self.content { blocks } else { &[] }
    }

    /// Its string, or the texts of its blocks.
    pub fn text(&self) -> Cow<'_, str> {
        match (&self.content, self.blocks()) {
            (Some(Content::Text(text)), _) => text.as_ref().into(),
            (_, [block]) => block.text.string(),
            (_, blocks) => blocks.iter().filter_map(|block| block.text.text()).collect::<Vec<_>>().join("\n").into(),
        }
    }
}

/// The text of a value that is a string or an array of blocks, and whether it holds nothing else.
pub fn flatten(content: Raw<'_>) -> Option<(Cow<'_, str>, bool)> {
    if let Some(text) = content.text() {
        return Some((text, true));
    }
    let blocks = content.items::<Block>()?;
    let texts: Vec<Cow<str>> = blocks.iter().filter_map(|block| block.text.text()).collect();
    Some((texts.join("\n").into(), texts.len() == blocks.len()))
}

/// What a record's `rendered` field says was sent. `None` for an empty list; a shape that is not known holds nothing.
pub fn rendered_text(rendered: Raw) -> Option<String> {
    let Some(messages) = rendered.items::<Block>() else { return Some(String::new()) };
    let texts: Vec<_> = messages.iter().filter_map(|message| Some(flatten(message.content?)?.0)).collect();
    (!messages.is_empty()).then(|| texts.join("\n"))
}

impl<'a> Skim<'a> for Content<'a> {
    #[inline(always)]
    fn skim<S: Simd>(&mut self, json: Json<'a, S>, at: usize) -> Option<usize> {
        if let (Self::Blocks(blocks), true) = (&mut *self, json.has(b"[", at)) {
            return blocks.skim(json, at);
        }
        let span = json.span(at)?;
        *self = Self::Text(Raw(span).text()?);
        Some(at + span.len())
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Asking for bytes takes an array too, and a string with half a surrogate pair.
        deserializer.deserialize_bytes(ContentVisitor(PhantomData))
    }
}

struct ContentVisitor<'a>(PhantomData<&'a ()>);

impl<'de: 'a, 'a> Visitor<'de> for ContentVisitor<'a> {
    type Value = Content<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string or an array of blocks")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(Content::Text(from_wtf8(bytes)))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(Content::Text(from_wtf8(bytes).into_owned().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        List::from_items(items).map(Content::Blocks)
    }
}

/// serde_json gives a lone surrogate as its three WTF-8 bytes, the first of which is `0xED`.
fn from_wtf8(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = simdutf8::basic::from_utf8(bytes) {
        return text.into();
    }
    let pieces =
        bytes.utf8_chunks().flat_map(|chunk| [chunk.valid(), if chunk.invalid() == [0xED] { "\u{FFFD}" } else { "" }]);
    pieces.collect::<String>().into()
}
