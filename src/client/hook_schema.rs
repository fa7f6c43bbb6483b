//! The hook events and reply fields that the client's SDK declares.
//!
//! `scripts/update_client_data.py` writes the data file. It tells which replies are valid. Whether a valid text reaches
//! the model is measured, and is in `events`.

use serde::Deserialize;
use serde_json::{Map, Value};
use std::sync::LazyLock;

pub static SCHEMA: LazyLock<HookSchema> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../data/hook-schema.json")).expect("data/hook-schema.json is valid")
});

#[derive(Deserialize)]
pub struct HookSchema {
    pub events: Vec<String>,
    /// The fields at the top level of a reply.
    pub common_fields: Vec<Field>,
    /// The fields under `hookSpecificOutput`, except `hookEventName`.
    pub specific_fields: Vec<Field>,
}

#[derive(Deserialize)]
pub struct Field {
    /// Set only in `specific_fields`.
    pub event: Option<String>,
    pub name: String,
    required: bool,
    r#type: FieldType,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum FieldType {
    Any,
    Null,
    Boolean,
    Number,
    String,
    Enum(Vec<String>),
    Array(Box<FieldType>),
    /// Keys that are not among the fields are allowed.
    Object(Vec<Field>),
    Union(Vec<FieldType>),
}

impl HookSchema {
    pub fn get_specific_fields(&self, event: &str) -> impl Iterator<Item = &Field> {
        self.specific_fields.iter().filter(move |field| field.event.as_deref() == Some(event))
    }
}

impl Field {
    pub fn is_valid_in(&self, object: &Map<String, Value>) -> bool {
        match object.get(&self.name) {
            Some(value) => self.r#type.accepts_value(value),
            None => !self.required,
        }
    }

    /// For example, `reason: expected a string`.
    pub fn describe_error(&self) -> String {
        format!("{}: expected {}", self.name, self.r#type.describe_values())
    }
}

impl FieldType {
    fn accepts_value(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Any, _)
            | (Self::Null, Value::Null)
            | (Self::Boolean, Value::Bool(_))
            | (Self::Number, Value::Number(_))
            | (Self::String, Value::String(_)) => true,
            (Self::Enum(allowed), Value::String(text)) => allowed.contains(text),
            (Self::Array(item_type), Value::Array(items)) => items.iter().all(|item| item_type.accepts_value(item)),
            (Self::Object(fields), Value::Object(object)) => fields.iter().all(|field| field.is_valid_in(object)),
            (Self::Union(members), _) => members.iter().any(|member| member.accepts_value(value)),
            _ => false,
        }
    }

    fn describe_values(&self) -> String {
        match self {
            Self::Any => "any value".to_owned(),
            Self::Null => "null".to_owned(),
            Self::Boolean => "true or false".to_owned(),
            Self::Number => "a number".to_owned(),
            Self::String => "a string".to_owned(),
            Self::Enum(allowed) if allowed.len() == 1 => format!("\"{}\"", allowed[0]),
            Self::Enum(allowed) => format!("one of \"{}\"", allowed.join("\", \"")),
            Self::Array(item_type) => format!("a list, each item {}", item_type.describe_values()),
            Self::Object(fields) => match fields.iter().find(|field| field.required) {
                Some(field) => format!("an object whose `{}` is {}", field.name, field.r#type.describe_values()),
                None => "an object".to_owned(),
            },
            Self::Union(members) => members.iter().map(Self::describe_values).collect::<Vec<_>>().join(", or "),
        }
    }
}
