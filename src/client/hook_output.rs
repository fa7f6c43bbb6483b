//! What a hook's standard output says.

use super::events::{WORKTREE_CREATE, takes_stdout};
use super::reply::{Reply, is_prose, names_a_known_key};
use super::verdict::{Channel, Flaw};
use crate::text::units::trim;
use regex::{Captures, Regex};
use serde_json::{Deserializer, Map, Value};
use std::sync::LazyLock;

/// How many opening braces are tried in the search for a reply among other text.
const MOST_BRACES_TRIED: usize = 50;

/// The one text in an output that its author could have meant for the model.
#[derive(Clone, Debug, PartialEq)]
pub enum Payload {
    Plain(String),
    /// `hookSpecificOutput.additionalContext`, with the right `hookEventName`.
    Context(String),
    /// The same with a missing or wrong `hookEventName`.
    ContextWithoutEvent(String),
    /// `additionalContext` anywhere else.
    MisplacedContext(String),
    /// Prose under a key that the client does not read.
    StrayKey {
        key: String,
        text: String,
    },
    Garbled(Garbled),
}

/// Output that was meant as a JSON reply, and that the client cannot read as one.
#[derive(Clone, Debug, PartialEq)]
pub struct Garbled {
    pub stdout: String,
    pub flaw: Flaw,
    /// The first line that is no part of the reply.
    pub stray_line: Option<String>,
    /// It has something to tell the model. Many replies only say "go on".
    pub holds_text: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HookOutput {
    pub payload: Option<Payload>,
    pub system_message: Option<String>,
    pub initial_message: Option<String>,
    /// The reason for a block or a refusal.
    pub objection: Option<String>,
    /// `updatedToolOutput`, as JSON.
    pub tool_output: Option<String>,
    /// The field for which the client refuses the reply, as `name: expected …`.
    pub invalid_field: Option<String>,
    /// Its `hookSpecificOutput` has a missing or wrong `hookEventName`.
    pub misnames_event: bool,
    /// It is a JSON reply on more than one line.
    pub spans_lines: bool,
    /// It is a JSON reply that blocks, allows or stops something.
    pub decides_something: bool,
    /// It says `"continue": false`.
    pub stops: bool,
    /// It says `"decision": "block"`.
    pub blocks: bool,
}

impl HookOutput {
    pub fn parse(stdout: &str, event: &str) -> Self {
        let stdout = trim(stdout);
        if stdout.is_empty() || dropped_async_size(stdout) == Some(0) {
            return Self::default();
        }
        if let Some(Ok(object)) = stdout.starts_with('{').then(|| parse_object(stdout)) {
            return Self { spans_lines: stdout.contains('\n'), ..Self::of_reply(&Reply(object), event) };
        }
        if event == WORKTREE_CREATE {
            // The output is the path of the new worktree, which the client reads.
            return Self::default();
        }
        let payload = Garbled::of(stdout, event).map_or_else(|| Payload::Plain(stdout.to_owned()), Payload::Garbled);
        Self { payload: Some(payload), ..Self::default() }
    }

    /// In an async hook's output the client also finds a reply among other lines: the first that is one.
    pub fn parse_async(stdout: &str, event: &str) -> Self {
        let whole = Self::parse(stdout, event);
        let is_one_reply = trim(stdout).starts_with('{') && parse_object(stdout).is_ok();
        let first =
            stdout.lines().filter(|line| line.trim_start().starts_with('{')).find(|it| parse_object(it).is_ok());
        first
            .filter(|_| !is_one_reply)
            .map(|line| Self::parse(line, event))
            .filter(|it| !it.is_empty())
            .unwrap_or(whole)
    }

    /// It holds no text for anyone.
    pub fn is_empty(&self) -> bool {
        self.payload.is_none()
            && [&self.system_message, &self.initial_message, &self.objection, &self.tool_output]
                .iter()
                .all(|text| text.is_none())
    }

    /// What its author needs to see to find the mistake: the stray line, or the key that the client ignores.
    pub fn telling_part(&self) -> Option<&str> {
        match self.payload.as_ref()? {
            Payload::StrayKey { key, .. } => Some(key),
            Payload::Garbled(garbled) => garbled.stray_line.as_deref(),
            _ => None,
        }
    }

    fn of_reply(reply: &Reply, event: &str) -> Self {
        let names_event = reply.specific("hookEventName").is_some_and(|name| name == event);
        let (objection, initial_message) = (reply.objection(event), reply.specific_text("initialUserMessage"));
        let stray = || {
            let (key, text) = reply.stray_text(event).filter(|_| objection.is_none() && initial_message.is_none())?;
            Some(Payload::StrayKey { key: key.to_owned(), text: text.to_owned() })
        };
        let context = reply.specific_text("additionalContext");
        let payload = context
            .map(if names_event { Payload::Context } else { Payload::ContextWithoutEvent })
            .or_else(|| reply.context_anywhere(event).map(Payload::MisplacedContext))
            .or_else(stray);
        let tool_output = reply.specific("updatedToolOutput").or_else(|| reply.specific("updatedMCPToolOutput"));
        Self {
            payload,
            system_message: reply.text("systemMessage"),
            initial_message,
            objection,
            tool_output: tool_output.map(Value::to_string),
            invalid_field: reply.invalid_field(event),
            misnames_event: reply.0.contains_key("hookSpecificOutput") && !names_event,
            spans_lines: false,
            decides_something: reply.decides_something(),
            stops: reply.stops(),
            blocks: reply.blocks(),
        }
    }

    fn has_text_for_the_model(&self) -> bool {
        self.payload.is_some() || self.objection.is_some() || self.initial_message.is_some()
    }
}

impl Garbled {
    /// `stdout` is not one JSON object. `None` if it is plain text.
    fn of(stdout: &str, event: &str) -> Option<Self> {
        let holds_text = |reply: &Reply| HookOutput::of_reply(reply, event).has_text_for_the_model();
        let garbled =
            |flaw, stray_line, holds_text| Some(Self { stdout: stdout.to_owned(), flaw, stray_line, holds_text });
        if let Some(documents) = looks_like_an_object(stdout).then(|| json_documents(stdout)).flatten() {
            // The client sends several documents of mere data as plain text.
            let replies: Vec<Reply> = documents.into_iter().filter(Reply::has_known_key).collect();
            if replies.is_empty() {
                return None;
            }
            return garbled(Flaw::SeveralJsonDocuments, None, replies.iter().any(holds_text));
        }
        if let Some((reply, stray_line)) = reply_among_text(stdout, event) {
            return garbled(Flaw::TextAroundJson, Some(stray_line.to_owned()), holds_text(&reply));
        }
        if !looks_like_an_object(stdout) {
            return None;
        }
        // Plain text can stand in braces too. A broken reply that only says "go on" has a known key, and no prose.
        let only_acknowledges = names_a_known_key(stdout) && !stdout.split('"').any(is_prose);
        let has = |words: &[&str]| words.iter().any(|word| stdout.contains(word));
        let objects = has(&["block", "deny"]) && has(&["reason", "Reason"]);
        let holds_text =
            has(&["additionalContext", "initialUserMessage"]) || objects || (takes_stdout(event) && !only_acknowledges);
        garbled(Flaw::InvalidJson, None, holds_text)
    }

    /// Newer releases refuse such output. Any other they take for plain text.
    pub fn looks_like_an_object(&self) -> bool {
        looks_like_an_object(&self.stdout)
    }
}

fn looks_like_an_object(stdout: &str) -> bool {
    stdout.starts_with('{') && stdout.ends_with('}')
}

/// The objects in an output that holds nothing but JSON.
fn json_documents(stdout: &str) -> Option<Vec<Reply>> {
    let documents: Vec<Value> = Deserializer::from_str(stdout).into_iter().collect::<Result<_, _>>().ok()?;
    let as_reply = |document| if let Value::Object(object) = document { Some(Reply(object)) } else { None };
    Some(documents.into_iter().filter_map(as_reply).collect())
}

/// A reply with other text before or after it, and the first line of that text.
fn reply_among_text<'a>(stdout: &'a str, event: &str) -> Option<(Reply, &'a str)> {
    if !["\"hookSpecificOutput\"", "\"additionalContext\"", "\"decision\""].iter().any(|key| stdout.contains(key)) {
        return None;
    }
    stdout.match_indices('{').take(MOST_BRACES_TRIED).find_map(|(start, _)| {
        let mut documents = Deserializer::from_str(&stdout[start..]).into_iter();
        let reply = Reply(documents.next()?.ok()?);
        let (before, after) = (&stdout[..start], &stdout[start + documents.byte_offset()..]);
        let is_reply = reply.0.contains_key("hookSpecificOutput")
            || reply.context_anywhere(event).is_some()
            || reply.objection(event).is_some();
        // Neither a part of a larger, broken document, nor an example that some guide quotes.
        let is_nested = before.trim_end().ends_with([':', '[', ',']) && before.contains('"');
        let is_outweighed = before.len() + after.len() > documents.byte_offset();
        let is_addressed = reply.specific("hookEventName").is_some_and(|name| name == event);
        let stands_apart = (before.is_empty() || after.is_empty()) && !before.trim_end().ends_with(':');
        let is_in_a_guide = takes_stdout(event) && is_outweighed && !(is_addressed && stands_apart);
        let is_quoted = before.contains("```") || before.ends_with('`') || is_in_a_guide;
        let stray_line = before.lines().chain(after.lines()).map(str::trim).find(|line| !line.is_empty())?;
        (is_reply && !is_nested && !is_quoted).then_some((reply, stray_line))
    })
}

/// JavaScript accepts half a surrogate pair, which a hook prints when it slices an emoji in two.
fn parse_object(json: &str) -> serde_json::Result<Map<String, Value>> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})")
            .expect("the pattern is valid")
    });
    let mended = |escape: &Captures| if escape.get(1).is_some() { "\u{FFFD}".to_owned() } else { escape[0].to_owned() };
    serde_json::from_str(json).or_else(|_| serde_json::from_str(&ESCAPE.replace_all(json, mended)))
}

/// What follows a first line of `{"async": true}`, with which a hook sends itself into the background.
pub fn after_async_line(stdout: &str) -> Option<&str> {
    let (first, rest) = stdout.split_once('\n').unwrap_or((stdout, ""));
    // Most first lines are a whole reply, which is not worth parsing twice.
    let first = Some(first).filter(|line| line.contains("async"))?;
    parse_object(first).ok().filter(|line| line.get("async").is_some_and(|it| it == true)).map(|_| rest)
}

/// The JSON that sends `text` as `additionalContext`.
pub fn as_context(event: &str, text: &str) -> String {
    serde_json::json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}).to_string()
}

/// What a hook prints to put `text` on a channel.
pub fn on_channel(event: &str, channel: Channel, text: &str) -> String {
    match channel {
        Channel::AdditionalContext => as_context(event, text),
        Channel::SystemMessage => serde_json::json!({"systemMessage": text}).to_string(),
        _ => text.to_owned(),
    }
}

/// The size in an async hook's "Output truncated (12KB total)", which stands in for its stdout.
pub fn dropped_async_size(stdout: &str) -> Option<u64> {
    let (kilobytes, _) = stdout.trim_start().strip_prefix("Output truncated (")?.split_once("KB total)")?;
    kilobytes.parse::<u32>().ok().map(|kilobytes| u64::from(kilobytes) * 1024)
}
