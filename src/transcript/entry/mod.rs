//! What is kept of each record once its line is gone.
//!
//! An [`Entry`] is a record's place in its file and its tree, and a [`Body`] of one kind. Each kind that takes more than
//! a few lines to read has a file here.

pub mod attached;
pub mod cost_state;
pub mod document;
pub mod hook;
pub mod listing;
pub mod piece;
pub mod request;
pub mod response;
pub mod skill_body;
pub mod system_prompt;
pub mod tool;
pub mod tool_output;
pub(super) mod user_text;

use super::key::{Key, key};
use crate::client::release::Release;
use crate::model::Text;
use crate::text::time::Time;
use crate::text::tokens::Estimate;
use attached::Attached;
use cost_state::CostState;
use document::Document;
use hook::HookRecord;
use listing::Listing;
use piece::Piece;
use request::{RequestMessage, RequestRecord};
use response::Response;
use skill_body::SkillBody;
use std::sync::Arc;
use system_prompt::SystemPrompt;
use tool::ToolResult;

/// Who wrote a record, and where. Neighbouring records share one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    pub session: Option<Text>,
    pub agent: Option<Text>,
    pub cwd: Option<Text>,
    pub release: Option<Release>,
    /// The record is a subagent's, copied into its parent's transcript.
    pub is_mirror: bool,
}

pub struct Entry {
    pub line: u64,
    pub uuid: Option<Key>,
    pub parent: Option<Key>,
    pub time: Option<Time>,
    pub origin: Arc<Origin>,
    /// The record carries the client's own account of what it sent.
    pub is_rendered: bool,
    /// It is a message in its own right, and not an attachment that the client wraps.
    pub is_message: bool,
    pub body: Body,
    /// The sizes of its texts that may be no delivery. Empty where the scan has no use for them.
    pub pieces: Box<[Piece]>,
}

impl Entry {
    /// The same in each copy of the record. One without a `uuid` is known by its session, time and line.
    /// Every `delivery_id` is made of this, so the recipe must never change.
    pub fn key(&self) -> Key {
        self.uuid.unwrap_or_else(|| key(&format!("{:?} {:?} {}", self.origin.session, self.time, self.line)))
    }

    pub fn hook(&self) -> Option<&HookRecord> {
        if let Body::Hook(hook) = &self.body { Some(hook) } else { None }
    }

    pub fn results(&self) -> &[ToolResult] {
        if let Body::Results(results) = &self.body { results } else { &[] }
    }
}

pub enum Body {
    /// Nothing that the model gets.
    Quiet,
    /// Something that the model gets and that is no delivery.
    Opaque,
    /// The user's words, by their hash.
    Prompt(Key),
    /// The user typed this slash command.
    Command(Text),
    /// Something opaque, but so short that its tokens can be allowed for.
    Reminder(Estimate),
    Response(Response),
    Results(Box<[ToolResult]>),
    Hook(Box<HookRecord>),
    Skills(Box<Listing>),
    Documents(Box<[Document]>),
    InvokedSkill(Box<SkillBody>),
    /// The bodies that the client sends again after a compaction.
    KeptSkills(Box<[SkillBody]>),
    Attached(Box<Attached>),
    SystemPrompt(Box<SystemPrompt>),
    /// A request was sent.
    Request(Box<RequestRecord>),
    CostState(Box<CostState>),
    /// A message of a request that equals no record.
    RequestMessage(Box<RequestMessage>),
    Compaction(Box<Preserved>),
    /// Old tool results leave the context.
    Cleared(Box<[Key]>),
    /// Notices that took the place of results, because one turn's results were too large together.
    Replaced(Box<[(Key, String)]>),
    /// A Read gave only its first page.
    PartialRead(Key),
}

/// The records that a compaction kept.
#[derive(Default)]
pub struct Preserved {
    pub listed: Vec<Key>,
    pub head_and_tail: Option<(Key, Key)>,
}
