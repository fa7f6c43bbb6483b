//! `shortfall spend`. The default model, Opus 4.8, costs $5 for a million tokens of input, $25 of
//! output, $6.25 of 5-minute writes, $10 of 1-hour writes and $0.50 of cache reads.

mod account;
mod beyond_responses;
mod bill;
mod breakdowns;
mod carrying;
mod conservation;

use crate::support::*;
use serde_json::{Value, json};

fn usage(input: u64, written: u64, read: u64, output: u64) -> Value {
    json!({"input_tokens": input, "cache_creation_input_tokens": written, "cache_read_input_tokens": read, "output_tokens": output})
}

fn answer(transcript: &mut Transcript, usage: Value) -> &mut Transcript {
    transcript.response(json!({"type": "text", "text": "OK"}), usage)
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

#[track_caller]
fn assert_usd(actual: &Value, expected: f64) {
    assert!((number(actual) - expected).abs() < 1e-9, "${actual}, and not ${expected}");
}

fn named<'a>(rows: &'a Value, field: &str, name: &str) -> &'a Value {
    rows.as_array().unwrap().iter().find(|row| row[field] == name).unwrap_or_else(|| panic!("no {name} in {rows}"))
}
