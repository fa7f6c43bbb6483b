//! What newer releases record of the system prompt and the tools: their sizes, MCP tools' descriptions, and a
//! subagent's memory.

use super::document::Document;
use super::piece::{Piece, sender_of_tool};
use crate::client::memory::{MEMORY_INDEX, cut_index_in};
use crate::model::{Part, Sender, Source};
use crate::transcript::interner::Interner;
use crate::transcript::json::raw::{Field, Raw};
use crate::transcript::json::skim::borrowed;
use crate::transcript::key::{Key, key};
use crate::transcript::record::{Attachment, Block, Record};
use memchr::memmem;
use serde_json::value::RawValue;
use std::borrow::Cow;

pub struct SystemPrompt {
    pub documents: Vec<Document>,
    /// It lists all tools of a request, and not only some that were loaded later.
    pub lists_all_tools: bool,
    /// It is a part of a request's own record.
    pub is_of_a_request: bool,
    /// `None` where the record lacks the tools, or the scan has no use for it.
    pub head: Option<Head>,
}

/// What a request holds before its messages.
pub struct Head {
    /// By which requests name it. A snapshot has none.
    pub shape: Option<Key>,
    /// Each with the hash of its text.
    pub pieces: Vec<(u64, Piece)>,
}

impl Head {
    pub fn in_snapshot(fields: &Attachment, names: &mut Interner) -> Option<Self> {
        Some(Self::of(None, &fields.system_prompt.texts()?, fields.tools?, names))
    }

    pub fn in_shape(record: &Record, names: &mut Interner) -> Option<Self> {
        let Shape { system, tools } = record.shape?.parse()?;
        let blocks = system.and_then(Raw::items::<Block>).unwrap_or_default();
        let texts: Vec<_> = blocks.iter().filter_map(|block| block.text.text()).collect();
        Some(Self::of(Some(key(&record.shape_hash.text()?)), &texts, tools.unwrap_or(Raw("[]")), names))
    }

    fn of(shape: Option<Key>, system: &[Cow<str>], tools: Raw, names: &mut Interner) -> Self {
        let piece = |sender, text: &str| (key(text).get(), Piece::new(sender, text));
        let prompt = Sender::new(Part::SystemPrompt, names.share("system prompt"));
        let mut pieces: Vec<_> = system.iter().map(|text| piece(prompt.clone(), text)).collect();
        let definitions: Vec<&RawValue> = serde_json::from_str(tools.0).unwrap_or_default();
        for json in definitions.into_iter().map(RawValue::get) {
            let Some(tool) = Raw(json).parse::<Tool>() else { continue };
            let (name, label) = (tool.name.string(), names.share(&tool.name.string()));
            // A snapshot has the description twice, and what is sent under `schema`.
            let sent = tool.schema.map_or(json, |schema| schema.0);
            pieces.push(piece(sender_of_tool(Part::ToolDefinitions, &name, label, names), sent));
        }
        Self { shape, pieces }
    }
}

borrowed! {
    Shape {
        "system" => system: Option<Raw<'a>>,
        "tools" => tools: Option<Raw<'a>>,
    }

    Tool {
        "name" => name: Option<Raw<'a>>,
        "description" => description: Option<Raw<'a>>,
        "schema" => schema: Option<Raw<'a>>,
    }
}

impl SystemPrompt {
    /// Of a `prompt_snapshot` or a `deferred_tools_record`.
    pub fn in_attachment(fields: &Attachment) -> Self {
        let parts = fields.system_prompt.filter(may_hold_cut_memory).texts().unwrap_or_default();
        let memory = parts.iter().filter_map(|part| cut_memory(part));
        let documents = mcp_tools(fields.tools.or(fields.entries)).into_iter().chain(memory).collect();
        Self { documents, lists_all_tools: fields.tools.is_some(), is_of_a_request: false, head: None }
    }

    /// Of an `api-request-shape`.
    pub fn in_shape(shape: Raw) -> Option<Self> {
        let Shape { system, tools } = shape.parse()?;
        let blocks = system.filter(may_hold_cut_memory).and_then(Raw::items::<Block>).unwrap_or_default();
        let memory = blocks.iter().filter_map(|block| cut_memory(&block.text.text()?));
        Some(Self {
            documents: mcp_tools(tools).into_iter().chain(memory).collect(),
            lists_all_tools: tools.is_some(),
            is_of_a_request: true,
            head: None,
        })
    }
}

fn may_hold_cut_memory(json: &Raw) -> bool {
    memmem::find(json.0.as_bytes(), b"WARNING: MEMORY.md is ").is_some()
}

fn cut_memory(prompt: &str) -> Option<Document> {
    let (folder, text) = cut_index_in(prompt)?;
    Some(Document { source: Source::Memory, name: format!("{folder}{MEMORY_INDEX}"), text: text.to_owned() })
}

fn mcp_tools(tools: Option<Raw>) -> Vec<Document> {
    let document = |tool: &Tool| {
        let name = tool.name.text().filter(|name| name.starts_with("mcp__"))?.into_owned();
        Some(Document { source: Source::ToolDescription, name, text: tool.description.text()?.into_owned() })
    };
    tools.and_then(Raw::items::<Tool>).unwrap_or_default().iter().filter_map(document).collect()
}
