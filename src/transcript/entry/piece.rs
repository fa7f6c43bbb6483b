//! The size of a text that the model gets and that is no delivery: a prompt, a reminder, a summary or a definition.

use crate::client::plugins::{plugin_of_skill, plugin_of_tool, server_of_tool};
use crate::model::{LISTINGS_OWN_WORDS, Part, Sender, Text};
use crate::system::memo::Memo;
use crate::text::tokens::Estimate;
use crate::text::units::units;
use crate::transcript::interner::Interner;
use crate::transcript::json::raw::{Field, Raw};
use crate::transcript::record::{Attachment, Message, Record, rendered_text};
use foldhash::{HashMap, HashSet};
use std::sync::LazyLock;
use xxhash_rust::xxh3::xxh3_64;

const AGENT_LISTING: &str = "agent_listing_delta";
const TOOL_LISTING: &str = "deferred_tools_delta";
const REMINDER_OPENING: &str = "<system-reminder>";
/// In bytes. A longer message is mostly all that came between two requests, so the API's count corrects its estimate.
const LONGEST_WEIGHED_ACCURATELY: usize = 2_000;

#[derive(Clone)]
pub struct Piece {
    pub sender: Sender,
    pub units: u64,
    pub tokens: Estimate,
    /// More came with it than its record shows, such as an image.
    pub is_open_ended: bool,
}

impl Piece {
    pub fn new(sender: Sender, text: &str) -> Self {
        let is_conversation = matches!(sender.part, Part::Prompts | Part::Reminders | Part::Summaries);
        let is_bulk = is_conversation && text.len() > LONGEST_WEIGHED_ACCURATELY;
        let tokens = if is_bulk { Estimate::quick(text) } else { Estimate::of(text) };
        Self { sender, units: units(text), tokens, is_open_ended: false }
    }
}

pub fn sender_of_tool(part: Part, name: &str, label: Text, names: &mut Interner) -> Sender {
    let [plugin, mcp_server] = [plugin_of_tool(name), server_of_tool(name)].map(|it| it.map(|it| names.share(it)));
    Sender { part, label, plugin, mcp_server }
}

/// Of the blocks of a `user` record that are no tool's result.
pub fn of_message(record: &Record, message: &Message, names: &mut Interner) -> Vec<Piece> {
    let has_results = message.blocks().iter().any(|block| block.tool_use_id.is_some());
    let mut piece = |text: &str| {
        let (part, label) = if record.is_compact_summary.is_true() {
            (Part::Summaries, "summary")
        } else if has_results || record.is_meta.is_true() || text.starts_with(REMINDER_OPENING) {
            (Part::Reminders, "message")
        } else {
            (Part::Prompts, "prompt")
        };
        Piece::new(Sender::new(part, names.share(label)), text)
    };
    if message.blocks().is_empty() {
        return vec![piece(&message.text())];
    }
    let others = message.blocks().iter().filter(|block| block.tool_use_id.is_none());
    others.map(|block| Piece { is_open_ended: block.text.is_none(), ..piece(&block.text.string()) }).collect()
}

/// `marks_what_it_sends` is true for a release in which an attachment without `rendered` is not sent.
pub fn of_attachment(
    fields: &Attachment,
    rendered: Option<Raw>,
    marks_what_it_sends: bool,
    names: &mut Interner,
) -> Vec<Piece> {
    // The listings of subagents and tools come again in session after session.
    static LISTINGS: LazyLock<Memo<[u64; 4], Vec<Piece>>> = LazyLock::new(Memo::default);
    if rendered.is_none() && marks_what_it_sends {
        return Vec::new();
    }
    if !matches!(&*fields.r#type.string(), AGENT_LISTING | TOOL_LISTING) {
        return weigh_attachment(fields, rendered, names);
    }
    let hash = |field: Option<Raw>| field.map_or(0, |raw| xxh3_64(raw.0.as_bytes()));
    let all_that_is_weighed = [fields.r#type, fields.added_lines, own_text(fields), rendered];
    LISTINGS.get(all_that_is_weighed.map(hash), || weigh_attachment(fields, rendered, names))
}

/// What stands for an attachment's size where nothing says what was sent.
fn own_text<'a>(fields: &Attachment<'a>) -> Option<Raw<'a>> {
    fields.content.or(fields.text).or(fields.prompt).or(fields.files)
}

fn weigh_attachment(fields: &Attachment, rendered: Option<Raw>, names: &mut Interner) -> Vec<Piece> {
    let kind = fields.r#type.string();
    let (sent, lines) = (rendered.and_then(rendered_text), fields.added_lines.texts().unwrap_or_default());
    let mut listed: Vec<Piece> = match &*kind {
        AGENT_LISTING => lines.iter().map(|line| of_agent(line, names)).collect(),
        TOOL_LISTING => of_deferred_tools(&lines, names),
        _ => Vec::new(),
    };
    let (part, label) = match (&*kind, listed.first()) {
        (_, Some(first)) => (first.sender.part, LISTINGS_OWN_WORDS),
        ("queued_command", _) => (Part::Prompts, "prompt"),
        (kind, _) => (Part::Reminders, kind),
    };
    let sender = Sender::new(part, names.share(label));
    match sent {
        Some(text) if listed.is_empty() => listed.push(Piece::new(sender, &text)),
        Some(text) => {
            let in_list: HashSet<&str> = lines.iter().flat_map(|line| line.lines()).collect();
            listed.push(Piece::new(sender, &String::from_iter(text.lines().filter(|line| !in_list.contains(line)))));
        }
        None if listed.is_empty() => {
            let held = own_text(fields).map_or("", |raw| raw.0);
            listed.push(Piece { is_open_ended: true, ..Piece::new(sender, held) });
        }
        None => {}
    }
    listed
}

/// A line is `- NAME: DESCRIPTION`.
fn of_agent(line: &str, names: &mut Interner) -> Piece {
    let name = line.trim_start_matches("- ").split(": ").next().unwrap_or_default();
    let plugin = plugin_of_skill(name).map(|plugin| names.share(plugin));
    Piece::new(Sender { plugin, ..Sender::new(Part::Agents, names.share(name)) }, line)
}

/// Only their names are sent. They count as one piece for each server.
fn of_deferred_tools(tools: &[impl AsRef<str>], names: &mut Interner) -> Vec<Piece> {
    let mut by_server = HashMap::<Option<&str>, Vec<&str>>::default();
    tools.iter().for_each(|tool| by_server.entry(server_of_tool(tool.as_ref())).or_default().push(tool.as_ref()));
    let mut lists = Vec::from_iter(by_server);
    lists.sort_unstable();
    let label = names.share("names of deferred tools");
    let piece = |(_, tools): (_, Vec<&str>)| {
        Piece::new(sender_of_tool(Part::ToolDefinitions, tools[0], label.clone(), names), &tools.join("\n"))
    };
    lists.into_iter().map(piece).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn listings_without_lines_are_each_weighed_by_their_own_text() {
        let units_of = |content: &str| {
            let json = format!(r#"{{"type":"agent_listing_delta","addedLines":[],"content":"{content}"}}"#);
            of_attachment(&Raw(&json).parse().unwrap(), None, false, &mut Interner::default())[0].units
        };
        // The text is weighed as JSON, with its two quotes.
        assert_eq!([units_of("one"), units_of("a longer one")], [5, 14]);
    }
}
