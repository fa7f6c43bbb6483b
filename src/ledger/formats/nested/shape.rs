//! Whether an object is a row, or holds rows.

use super::keys::Keys;
use crate::ledger::names::key;
use crate::ledger::reading::headings::is_word_for_a_sum;
use serde_json_borrow::{Map, Value};

pub fn holds_rows(object: &Map, keys: &Keys) -> bool {
    if !object.values().any(|value| value.is_array() || value.is_object()) {
        return false;
    }
    let has_label = |object: &Map| object.keys().any(|name| keys.meaning(name).is_label);
    let has_own_amount = object
        .iter()
        .any(|(name, value)| value.is_number() && keys.meaning(name).marks_a_row && !key(name).contains("total"));
    // A booking may list its own parts; they are rows only where they say more than it does.
    let are_rows = |items: &[Value]| {
        !has_own_amount || (!has_label(object) && items.iter().filter_map(Value::as_object).any(has_label))
    };
    is_map_of_rows(object, keys)
        || object.iter().any(|(name, value)| match value {
            Value::Array(items) => holds_amount(value, keys) && (are_rows(items) || keys.is_asked_for(name)),
            Value::Object(inner) => (!has_own_amount || keys.is_asked_for(name)) && holds_rows(inner, keys),
            _ => false,
        })
}

/// An object keyed by session, day or the like, with rows or lists of them as its values.
pub fn is_map_of_rows(object: &Map, keys: &Keys) -> bool {
    let is_empty = |value: &Value| value.as_array().is_some_and(<[_]>::is_empty);
    let is_totals = |(name, value): (&str, &Value)| value.is_object() && is_word_for_a_sum(&key(name));
    let is_totals_and_lists =
        || object.iter().any(is_totals) && object.iter().all(|member| member.1.is_array() || is_totals(member));
    object.values().all(|value| is_empty(value) || holds_amount(value, keys))
        && !object.values().all(is_empty)
        && !is_totals_and_lists()
}

/// Whether a member of an object that holds rows is walked into. `in_map` is said of that object.
pub fn leads_to_rows(value: &Value, in_map: bool, keys: &Keys) -> bool {
    match value {
        Value::Array(items) => items.iter().any(Value::is_object) || (in_map && items.is_empty()),
        Value::Object(inner) => in_map || holds_rows(inner, keys),
        _ => false,
    }
}

pub fn holds_amount(value: &Value, keys: &Keys) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| holds_amount(item, keys)),
        Value::Object(object) => object.iter().any(|(name, inner)| match inner {
            Value::Array(_) | Value::Object(_) => holds_amount(inner, keys),
            _ => keys.meaning(name).marks_a_row,
        }),
        _ => false,
    }
}

/// How many objects a value is or holds.
pub fn count_objects(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(count_objects).sum(),
        Value::Object(object) => 1 + object.values().map(count_objects).sum::<usize>(),
        _ => 0,
    }
}
