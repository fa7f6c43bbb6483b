//! The scanner: from records to rows.

mod attribution;
mod bad_input;
mod copies;
mod hooks;
mod large_file;
mod properties;
mod read_back;
mod saved_files;
mod standing_texts;
mod tool_results;

use crate::support::*;
use serde_json::{Value, json};

const START: &str = "SessionStart";
const PROMPT: &str = "UserPromptSubmit";
const VERDICT: &str = "outcome cause is_loss";

/// The preview of a `digest` is its first 40 lines of 50, less the last line end.
const PREVIEW: usize = 1999;

fn session(write: impl FnOnce(&mut Transcript) -> &mut Transcript) -> Transcript {
    let mut transcript = Transcript::new("s1");
    write(&mut transcript);
    transcript
}

/// A request follows, since a text that none carried is not whole.
fn rows_of(write: impl FnOnce(&mut Transcript) -> &mut Transcript) -> Rows {
    let mut transcript = session(write);
    if transcript.records.last().is_none_or(|record| record["type"] != "assistant") {
        transcript.reply();
    }
    Home::with(&transcript).rows()
}

/// An attachment of a hook, with `fields` of its own.
fn hook_record(kind: &str, event: &str, fields: Value) -> Value {
    let mut record = json!({"type": kind, "hookName": event, "hookEvent": event, "toolUseID": event});
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    record
}

fn last(transcript: &mut Transcript) -> &mut Value {
    transcript.records.last_mut().unwrap()
}
