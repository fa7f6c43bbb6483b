//! A request, and its messages as the client sent them. It records those that differ from the transcript's own rows.

use crate::transcript::json::raw::{Field, Raw};
use crate::transcript::key::{Key, key};
use crate::transcript::record::{Block, Content, Message, Record, flatten};

pub struct RequestRecord {
    /// How many messages it shares with the request before it.
    pub keep: u64,
    /// The hashes of the others.
    pub tail: Vec<Key>,
    /// The hash of its system prompt and tools.
    pub shape: Option<Key>,
}

impl RequestRecord {
    /// `None` for a shape that is not known.
    pub fn read(record: &Record) -> Option<Self> {
        Some(Self {
            keep: record.keep.and_then(Raw::count).unwrap_or(0),
            tail: record.tail.texts()?.iter().map(|hash| key(hash)).collect(),
            shape: record.shape_hash.text().map(|hash| key(&hash)),
        })
    }
}

pub struct RequestMessage {
    pub hash: Key,
    pub is_from_the_model: bool,
    pub parts: Vec<Part>,
}

/// One block with a text.
pub struct Part {
    pub text: String,
    /// The client put it together from attachments. A prompt or a tool's result is not.
    pub is_reminder: bool,
    /// For a tool's result: its call, and its length as JSON.
    pub result: Option<(Key, usize)>,
}

impl RequestMessage {
    /// `None` for a shape that is not known.
    pub fn read(record: &Record) -> Option<Self> {
        let message: &Message = record.message.as_ref()?;
        let role = message.role.text()?;
        let of_text = |text: &str| Part {
            is_reminder: role == "system" || text.starts_with("<system-reminder>"),
            text: text.to_owned(),
            result: None,
        };
        let of_block = |block: &Block| match block.tool_use_id.text().zip(block.content) {
            Some((id, content)) => {
                let result = Some((key(&id), content.0.len()));
                Some(Part { text: flatten(content)?.0.into_owned(), is_reminder: false, result })
            }
            None => Some(of_text(&block.text.text()?)),
        };
        let is_from_the_model = role == "assistant";
        let parts = match message.content.as_ref()? {
            _ if is_from_the_model => Vec::new(),
            Content::Text(text) => vec![of_text(text)],
            Content::Blocks(_) => message.blocks().iter().filter_map(of_block).collect(),
        };
        Some(Self { hash: key(&record.hash.text()?), is_from_the_model, parts })
    }
}
