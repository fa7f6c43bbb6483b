//! A hook's JSON reply: which of its fields the client reads, and which it refuses.

use super::events::{PERMISSION_REQUEST, PRE_TOOL_USE, get_block_reason_cap};
use super::hook_schema::{Field, SCHEMA};
use crate::text::units::units;
use serde_json::{Map, Value};

/// The valid fields that can hold a text for the model. Any other valid field is for the user or the client.
const FIELDS_FOR_THE_MODEL: [&str; 6] =
    ["additionalContext", "initialUserMessage", "reason", "permissionDecisionReason", "decision", "hookSpecificOutput"];
/// Keys that are not in the schema, and whose text is for people or for a program.
const KEYS_NOT_FOR_THE_MODEL: [&str; 6] = ["status", "state", "debug", "log", "metrics", "command"];
const ENDINGS_OF_LOCATIONS: [&str; 4] = ["path", "file", "dir", "url"];

/// A status such as "worker failed to start" is shorter than both.
const FEWEST_WORDS_OF_PROSE: usize = 6;
const FEWEST_UNITS_OF_PROSE: u64 = 200;

pub struct Reply(pub Map<String, Value>);

impl Reply {
    /// Whether the client acts on any of its keys. If not, it is only data.
    pub fn has_known_key(&self) -> bool {
        self.0.keys().any(|key| is_known_key(key))
    }

    pub fn text(&self, key: &str) -> Option<String> {
        text_in(self.0.get(key)?)
    }

    /// A field under `hookSpecificOutput`.
    pub fn specific(&self, key: &str) -> Option<&Value> {
        self.0.get("hookSpecificOutput")?.get(key)
    }

    pub fn specific_text(&self, key: &str) -> Option<String> {
        text_in(self.specific(key)?)
    }

    pub fn stops(&self) -> bool {
        self.0.get("continue").is_some_and(|goes_on| goes_on == false)
    }

    pub fn decides_something(&self) -> bool {
        self.0.contains_key("hookSpecificOutput") || self.0.contains_key("decision") || self.stops()
    }

    pub fn blocks(&self) -> bool {
        self.0.get("decision").is_some_and(|decision| !is_consent(decision))
    }

    /// Why it blocks or refuses something, where the client reads that.
    pub fn objection(&self, event: &str) -> Option<String> {
        let reads_decision = event == PRE_TOOL_USE || get_block_reason_cap(event).is_some();
        let refuses = reads_decision && self.specific("permissionDecision").is_some_and(|it| !is_consent(it));
        let refusal = self.specific_text("permissionDecisionReason").filter(|_| refuses);
        refusal.or_else(|| self.text("reason").filter(|_| self.blocks()))
    }

    /// The first field for which the client refuses the whole reply, as `name: expected …`.
    pub fn invalid_field(&self, event: &str) -> Option<String> {
        if let Some(field) = SCHEMA.common_fields.iter().find(|field| !field.is_valid_in(&self.0)) {
            return Some(field.describe_error());
        }
        let specific_output = self.0.get("hookSpecificOutput")?.as_object()?;
        let field = SCHEMA.get_specific_fields(event).find(|field| !field.is_valid_in(specific_output))?;
        Some(format!("hookSpecificOutput.{}", field.describe_error()))
    }

    /// `additionalContext` in any place and spelling.
    pub fn context_anywhere(&self, event: &str) -> Option<String> {
        context_in(&self.0, event)
    }

    /// The longest prose under a key that the client does not read there, and that key.
    pub fn stray_text(&self, event: &str) -> Option<(&str, &str)> {
        // Many hooks pass their input through, with the prompt or the tool's arguments in it.
        let is_its_input = ["hook_event_name", "session_id", "tool_input"].iter().any(|key| self.0.contains_key(*key));
        if is_its_input || (event == PERMISSION_REQUEST && self.specific("decision").is_some()) {
            return None;
        }
        let mut found = Vec::new();
        collect_strays(&self.0, event, &mut found);
        // A reply that is written for two clients says the same under two keys.
        let is_said_elsewhere = |text: &str| {
            ["systemMessage", "stopReason"].iter().any(|key| self.0.get(*key).is_some_and(|it| it == text))
        };
        found.into_iter().filter(|(_, text)| !is_said_elsewhere(text)).max_by_key(|(_, text)| text.len())
    }
}

/// Whether the client reads this key at the top of a reply.
pub fn is_known_key(key: &str) -> bool {
    SCHEMA.common_fields.iter().any(|field| field.name == key)
}

/// Whether `key`, in any case and with any underscores, names a valid field whose value is not for the model.
fn is_client_field(key: &str, event: &str) -> bool {
    let name = key.replace('_', "");
    let is_match = |field: &Field| {
        // A single word such as `content` is an ordinary key outside its own event. `classifierContext` is not.
        let is_ordinary_key = field.event.as_ref().is_some_and(|field_event| field_event != event)
            && !field.name.contains(char::is_uppercase);
        !is_ordinary_key && !FIELDS_FOR_THE_MODEL.contains(&field.name.as_str())
    };
    let fields = SCHEMA.common_fields.iter().chain(&SCHEMA.specific_fields);
    name.starts_with("updated") || fields.filter(|field| field.name.eq_ignore_ascii_case(&name)).any(is_match)
}

fn is_consent(decision: &Value) -> bool {
    decision == "approve" || decision == "allow"
}

/// For output that does not parse.
pub fn names_a_known_key(output: &str) -> bool {
    SCHEMA.common_fields.iter().any(|field| output.contains(&format!("\"{}\"", field.name)))
}

fn text_in(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

fn context_in(object: &Map<String, Value>, event: &str) -> Option<String> {
    object.iter().filter(|(key, _)| !is_client_field(key, event)).find_map(|(key, value)| {
        let is_context = ["additionalContext", "additional_context"].iter().any(|name| name.eq_ignore_ascii_case(key));
        match value {
            Value::String(text) if is_context && !text.is_empty() => Some(text.clone()),
            Value::Array(items) if is_context && !items.is_empty() => Some(value.to_string()),
            Value::Object(inner) if is_context && !inner.is_empty() => Some(value.to_string()),
            Value::Object(inner) => context_in(inner, event),
            _ => None,
        }
    })
}

fn collect_strays<'a>(object: &'a Map<String, Value>, event: &str, found: &mut Vec<(&'a str, &'a str)>) {
    // The reason for letting something pass is only shown to the user.
    let consents = ["decision", "permissionDecision"].iter().any(|key| object.get(*key).is_some_and(is_consent));
    for (key, value) in object {
        let name = key.to_ascii_lowercase().replace('_', "");
        let is_for_others = KEYS_NOT_FOR_THE_MODEL.contains(&name.as_str())
            || ENDINGS_OF_LOCATIONS.iter().any(|ending| name.ends_with(ending))
            || is_client_field(&name, event)
            || (consents && name.ends_with("reason"));
        if is_for_others {
            continue;
        }
        for item in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            match item {
                Value::String(text) if is_prose(text) => found.push((key, text)),
                Value::Object(inner) => collect_strays(inner, event, found),
                _ => {}
            }
        }
    }
}

/// Whether a text could have been written for the model, and is no mere status.
pub fn is_prose(text: &str) -> bool {
    // Chinese and Japanese have no spaces, and about two characters to a word.
    let wide_letters = text.chars().filter(|c| c.len_utf8() > 2 && c.is_alphabetic()).count();
    let words = text.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
    let is_a_location = words == 1 && text.contains(['/', '\\']);
    words + wide_letters / 2 >= FEWEST_WORDS_OF_PROSE || (units(text) >= FEWEST_UNITS_OF_PROSE && !is_a_location)
}
