//! A `user` record without tool results. The client writes many of these itself.

use super::Body;
use super::attached::Attached;
use super::hook::HookRecord;
use super::skill_body::SkillBody;
use crate::transcript::interner::Interner;
use crate::transcript::json::raw::Field;
use crate::transcript::key::key;
use crate::transcript::record::{Message, Record};

/// How far into a message the name of its slash command can stand, in bytes.
const COMMAND_NAME_WITHIN: usize = 400;

pub fn read(record: &Record, message: &Message, names: &mut Interner) -> Body {
    let text = message.text();
    let is_meta = record.is_meta.is_true();
    let is_subagent = record.agent_id.is_some();
    let of_hook = if is_meta { HookRecord::from_feedback(&text, is_subagent, names) } else { None };
    if let Some(hook) = of_hook.or_else(|| HookRecord::from_message(&text, names)) {
        return Body::Hook(Box::new(hook));
    }
    if let Some(notification) = Attached::notification(&text) {
        return Body::Attached(Box::new(notification));
    }
    let command = command_name(&text).map(|name| names.share(name));
    if is_meta && !message.blocks().is_empty() {
        let call = record.source_tool_use_id.text().map(|id| key(&id));
        return Body::InvokedSkill(Box::new(SkillBody { name: command, call, text: text.into_owned() }));
    }
    let is_clients_own = is_meta || record.is_compact_summary.is_true() || text.starts_with("<local-command-");
    match command {
        Some(name) => Body::Command(name),
        None if is_clients_own => Body::Opaque,
        None => Body::Prompt(key(text.trim())),
    }
}

fn command_name(text: &str) -> Option<&str> {
    let start = Some(text).filter(|text| text.starts_with("<command-"))?;
    let (_, rest) = start[..start.floor_char_boundary(COMMAND_NAME_WITHIN)].split_once("<command-name>")?;
    rest.split_once("</command-name>").map(|(name, _)| name.trim_start_matches('/'))
}
