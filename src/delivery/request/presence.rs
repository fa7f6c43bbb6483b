//! How much of a text a request holds. The client numbers, quotes and escapes lines, so only the letters are compared.

use super::sent::Sent;
use crate::client::cut_markers::MiddleCut;
use crate::text::search::{contains, find};
use regex::Regex;
use std::cell::OnceCell;
use std::sync::LazyLock;

/// A shorter piece, in bytes, can stand in a request by chance.
const SHORTEST_PIECE: usize = 40;

pub struct Presence<'e> {
    parts: Vec<&'e str>,
    /// Made only when some text is not there as it is.
    letters: OnceCell<String>,
}

impl<'e> Presence<'e> {
    pub fn of(request: &Sent<'e>) -> Self {
        Self { parts: request.parts().map(|part| part.text.as_str()).collect(), letters: OnceCell::new() }
    }

    /// `None` if all of `text` is there. Otherwise the start and the end that are, either of which may be empty.
    pub fn remains_of<'t>(&self, text: &'t str) -> Option<MiddleCut<'t>> {
        if self.parts.iter().any(|part| contains(part, text.trim())) {
            return None;
        }
        let sent =
            self.letters.get_or_init(|| self.parts.iter().flat_map(|part| letters(part)).map(|(_, c)| c).collect());
        let (places, wanted): (Vec<usize>, String) = letters(text).unzip();
        // Where each letter starts in `wanted`, and where the last one ends.
        let bounds: Vec<usize> = wanted.char_indices().map(|(at, _)| at).chain([wanted.len()]).collect();

        let in_head = bounds[1..].partition_point(|end| contains(sent, &wanted[..*end]));
        let head = &wanted[..bounds[in_head]];
        let after_head = &sent[find(sent, head)? + head.len()..];
        let in_middle = bounds[in_head..].partition_point(|start| !contains(after_head, &wanted[*start..]));
        let (middle, tail) = wanted[head.len()..].split_at(bounds[in_head + in_middle] - head.len());
        let between = &after_head[..find(after_head, tail)?];
        let is_only_split = middle.is_empty() && head.len().min(tail.len()) >= SHORTEST_PIECE;
        if head.len() == wanted.len() || is_only_split || is_only_added_to(between, middle) {
            return None;
        }
        // A word that is there only in part is another word.
        let head = text[..places[in_head]].trim_end_matches(|c: char| c.is_ascii_alphanumeric());
        let tail = places.get(in_head + in_middle).map_or("", |at| &text[*at..]);
        let telling = |piece: &'t str| if piece.len() < SHORTEST_PIECE { "" } else { piece };
        Some(MiddleCut { head: telling(head), tail: telling(tail), dropped_units: None })
    }
}

/// Whether `sent` is `wanted` with a few more letters, as an escape of a new kind would leave it.
fn is_only_added_to(sent: &str, wanted: &str) -> bool {
    let mut letters = sent.chars();
    sent.chars().count() <= wanted.chars().count() * 2 + SHORTEST_PIECE
        && wanted.chars().all(|it| letters.any(|c| c == it))
}

/// Each letter and digit with its place, but for those of line numbers and HTML escapes.
fn letters(text: &str) -> impl Iterator<Item = (usize, char)> {
    static ADDED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^(?: *[0-9]+[\t→])+|&(?:amp;)*(?:lt|gt|amp|quot|apos|#[0-9]+);").expect("the pattern is valid")
    });
    let mut added = ADDED.find_iter(text).peekable();
    text.char_indices().filter(move |(at, character)| {
        while added.next_if(|found| found.end() <= *at).is_some() {}
        character.is_alphanumeric() && added.peek().is_none_or(|found| found.start() > *at)
    })
}
