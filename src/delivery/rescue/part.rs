//! One part of a text, as `rescue` sends it. The scan reads these back from old transcripts, so the shape must stay readable.
//!
//! ```text
//! [shortfall rescue: WORDS FOR THE MODEL | sent 1978-11546/24977 9f3a1c2b4d5e6f70]
//! BODY
//! [end of part]
//! ```
//!
//! The numbers are the part's place in the text and the text's size, in units, and then comes the text's hash.

use crate::text::escape::terminal_line;
use crate::text::units::{prefix, units};
use serde::{Deserialize, Serialize};
use std::ops::Range;

pub const OPENING: &str = "[shortfall rescue: ";
const CLOSING: &str = "\n[end of part]";

/// How the line for the user's screen opens.
pub const MESSAGE_OPENING: &str = "shortfall rescue: ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub enum Kind {
    /// The body follows the label.
    Sent,
    /// The context holds these lines already, from another text. There is no body.
    Unchanged,
    /// The budget had no room for them. There is no body.
    LeftOut,
}

const KIND_NAMES: [(Kind, &str); 3] =
    [(Kind::Sent, "sent"), (Kind::Unchanged, "unchanged"), (Kind::LeftOut, "left-out")];

/// What a part's label says of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Label {
    pub kind: Kind,
    /// As in the `text_hash` column.
    pub text_hash: String,
    pub range: Range<u64>,
    pub text_units: u64,
}

#[derive(Debug, PartialEq)]
pub struct Part<'a> {
    pub label: Label,
    pub body: &'a str,
    /// With its label and its closing line.
    pub whole: &'a str,
}

impl Label {
    /// The end of the label, by which a transcript can be searched for it.
    pub fn reference(&self) -> String {
        let kind = KIND_NAMES[self.kind as usize].1;
        format!("{kind} {}-{}/{} {}", self.range.start, self.range.end, self.text_units, self.text_hash)
    }

    pub fn body_units(&self) -> u64 {
        if self.kind == Kind::Sent { self.range.end - self.range.start } else { 0 }
    }

    pub fn write(&self, words: &str, body: &str) -> String {
        let label = format!("{OPENING}{} | {}]", terminal_line(words), self.reference());
        if self.kind == Kind::Sent { format!("{label}\n{body}{CLOSING}") } else { label }
    }

    fn parse(line: &str) -> Option<Self> {
        let (_, reference) = line.strip_prefix(OPENING)?.strip_suffix(']')?.rsplit_once(" | ")?;
        let (kind, figures) = reference.split_once(' ')?;
        let [start, end, total, hash] = Vec::from_iter(figures.split(['-', '/', ' ']))[..] else { return None };
        let (kind, _) = KIND_NAMES.into_iter().find(|(_, name)| *name == kind)?;
        let (range, text_units) = (start.parse().ok()?..end.parse().ok()?, total.parse().ok()?);
        (range.start <= range.end && range.end <= text_units).then(|| Self {
            kind,
            text_hash: hash.to_owned(),
            range,
            text_units,
        })
    }
}

/// The parts of one reply, which has a line end between each two. Empty for any other text.
pub fn parts_of(reply: &str) -> Vec<Part<'_>> {
    let (mut parts, mut rest) = (Vec::new(), reply);
    while !rest.is_empty() {
        let Some(part) = first_part(rest) else { return Vec::new() };
        rest = &rest[part.whole.len()..];
        rest = rest.strip_prefix('\n').unwrap_or(rest);
        parts.push(part);
    }
    parts
}

/// A body is found by its length, since it may itself quote a label.
fn first_part(text: &str) -> Option<Part<'_>> {
    if !text.starts_with(OPENING) {
        return None;
    }
    let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
    let label = Label::parse(line)?;
    if label.kind != Kind::Sent {
        return Some(Part { label, body: "", whole: line });
    }
    let body = prefix(rest, label.body_units());
    let is_complete = units(body) == label.body_units() && rest[body.len()..].starts_with(CLOSING);
    is_complete.then(|| Part { label, body, whole: &text[..line.len() + 1 + body.len() + CLOSING.len()] })
}

/// The ranges within `wanted` that none of `covered` holds, in order.
pub fn gaps(wanted: Range<u64>, covered: impl IntoIterator<Item = Range<u64>>) -> Vec<Range<u64>> {
    let mut covered = Vec::from_iter(covered);
    covered.sort_by_key(|range| range.start);
    let (mut gaps, mut reached) = (Vec::new(), wanted.start);
    for range in covered.into_iter().chain(std::iter::once(wanted.end..wanted.end)) {
        let gap = reached..range.start.min(wanted.end);
        gaps.extend((!gap.is_empty()).then_some(gap));
        reached = reached.max(range.end);
    }
    gaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_body_that_quotes_a_label_is_one_part() {
        let body = "[shortfall rescue: x | sent 0-1/9 ab]\n😀\n[end of part]";
        let reply = format!(
            "[shortfall rescue: a | b | sent 10-64/90 ab]\n{body}\n[end of part]\n[shortfall rescue: c | left-out 64-90/90 ab]"
        );
        let parts = parts_of(&reply);
        let read: Vec<_> = parts.iter().map(|part| (part.label.kind, part.label.range.clone(), part.body)).collect();
        assert_eq!(read, [(Kind::Sent, 10..64, body), (Kind::LeftOut, 64..90, "")]);
        assert_eq!(parts_of(&reply.replace('😀', "")), []);
    }

    #[test]
    fn gaps_are_what_no_range_holds() {
        assert_eq!(gaps(10..50, [30..40, 0..12, 35..38, 60..70]), [12..30, 40..50]);
        assert_eq!(gaps(10..50, [5..20, 20..50]), []);
    }
}
