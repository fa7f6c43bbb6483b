//! JSON Lines, and JSON documents. Either may hold telemetry's export requests in place of rows.

use super::filler::{is_comment, is_filler};
use super::nested::{self, Walk};
use super::otlp::{self, Export};
use crate::ledger::options::Options;
use crate::ledger::sheet::{Format, Limits, Sheet, Size};
use crate::text::lines::newlines;
use anyhow::{Result, bail};
use serde::de::IgnoredAny;
use serde_json::Deserializer;
use serde_json::value::RawValue;
use serde_json_borrow::Value;
use std::borrow::Cow;

pub fn read(text: &str, options: &Options, limits: Limits) -> Result<Sheet> {
    limits.check(Size::of_json(text.as_bytes()))?;
    let mut sheet = read_rows(text, options, limits)?;
    for (number, comment) in (1..).zip(text.lines()).filter(|(_, line)| is_comment(line)) {
        sheet.push_note(number, comment)?;
    }
    Ok(sheet)
}

fn read_rows(text: &str, options: &Options, limits: Limits) -> Result<Sheet> {
    let is_object = |line: &str| line.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(line).is_ok();
    let content = || text.lines().filter(|line| !is_filler(line));
    let is_spread_out = content().next().is_some_and(|first| matches!(first.trim(), "{" | "[" | "[{"));
    // A row that is broken in one place can close a later row's bracket, so lines come first.
    if is_spread_out || !content().take(50).any(is_object) {
        let whole = without_filler(text);
        let rows_on_a_line = || content().filter(|line| line.trim_start().starts_with('{') && line.contains('}'));
        match documents(&whole) {
            Ok(documents) => return nested::read(Format::Json, options, limits, |walk| walk_all(walk, &documents)),
            Err(error) if rows_on_a_line().count() * 2 < content().filter(|line| !is_bracket(line)).count() => {
                bail!("it is not valid JSON: {error}")
            }
            Err(_) => {}
        }
    }
    nested::read(Format::JsonLines, options, limits, |walk| walk_lines(walk, text))
}

/// The text with each comment and fence as a blank line.
fn without_filler(text: &str) -> Cow<'_, str> {
    if !text.lines().any(|line| is_filler(line) && !line.is_empty()) {
        return text.into();
    }
    text.lines().flat_map(|line| [if is_filler(line) { "" } else { line }, "\n"]).collect()
}

fn is_bracket(line: &str) -> bool {
    matches!(line.trim(), "[" | "]")
}

struct Document<'a> {
    line: u64,
    text: &'a str,
    /// `None` for telemetry, which is parsed a log record at a time.
    value: Option<Value<'a>>,
}

/// The documents that follow one another in `text`.
fn documents(text: &str) -> serde_json::Result<Vec<Document<'_>>> {
    let (mut documents, mut lines) = (Vec::new(), LineCounter::new(text, 1));
    for raw in Deserializer::from_str(text).into_iter::<&RawValue>() {
        let text = raw?.get();
        // Bare values need no comma between them, so the limit on values has not counted them.
        if !text.starts_with(['{', '[']) && documents.len() >= Limits::USUAL.rows {
            return Err(serde::de::Error::custom("it is a long run of values that are no objects"));
        }
        let value = if otlp::is_export(text) { None } else { Some(serde_json::from_str(text)?) };
        documents.push(Document { line: lines.line_of(text), text, value });
    }
    Ok(documents)
}

fn walk_all(walk: &mut Walk, documents: &[Document]) -> Result<()> {
    for Document { line, text, value } in documents {
        match value {
            Some(value) => walk.document(value, *line, object_lines(text, *line))?,
            None => add_export(walk.sheet(), text, *line)?,
        }
    }
    Ok(())
}

fn walk_lines(walk: &mut Walk, text: &str) -> Result<()> {
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !is_filler(line) && !is_bracket(line)) {
        let is_object = |found: &Document| found.value.as_ref().is_none_or(Value::is_object);
        match documents(line.trim().trim_start_matches('\u{FEFF}').trim_end_matches(',')) {
            Ok(mut found) if !found.is_empty() && found.iter().all(is_object) => {
                found.iter_mut().for_each(|document| document.line = number);
                walk_all(walk, &found)?;
            }
            Ok(_) => walk.sheet().push_unread(number, line, "it is not a JSON object".to_owned())?,
            Err(error) => {
                let cause = error.to_string().replace("line 1 ", "");
                walk.sheet().push_unread(number, line, format!("it is not valid JSON: {cause}"))?;
            }
        }
    }
    Ok(())
}

fn add_export(sheet: &mut Sheet, text: &str, line: u64) -> Result<()> {
    let mut lines = LineCounter::new(text, line);
    match Export::parse(text) {
        Ok(exports) => exports.into_iter().try_for_each(|export| export.add_to(sheet, |part| lines.line_of(part))),
        Err(error) => sheet.push_unread(line, text, format!("it is not an OTLP export request: {error}")),
    }
}

/// Gives the lines on which parts of one text start, if it is asked in their order.
struct LineCounter<'a> {
    rest: &'a str,
    line: u64,
}

impl<'a> LineCounter<'a> {
    fn new(text: &'a str, line: u64) -> Self {
        Self { rest: text, line }
    }

    fn line_of(&mut self, part: &str) -> u64 {
        let (passed, rest) = self.rest.split_at(part.as_ptr().addr() - self.rest.as_ptr().addr());
        (self.rest, self.line) = (rest, self.line + newlines(passed));
        self.line
    }
}

/// The line of each `{` outside a string. Empty for a text of one line.
fn object_lines(text: &str, mut line: u64) -> Vec<u64> {
    let (mut lines, mut in_string, mut is_escaped) = (Vec::new(), false, false);
    if !text.contains('\n') {
        return lines;
    }
    for byte in text.bytes() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            b'\n' => line += 1,
            b'{' if !in_string => lines.push(line),
            _ => {}
        }
    }
    lines
}
