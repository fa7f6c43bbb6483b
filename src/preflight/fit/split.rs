//! Where to cut. The pieces, joined, are the text again.

use super::blocks::{Block, divided_at};
use crate::text::outline::Heading;
use crate::text::units::{prefix, units};
use std::iter;
use std::ops::Range;

/// A piece of the text, in bytes.
pub type Piece = Range<usize>;

#[derive(Clone, Copy)]
pub struct Splitter<'a> {
    pub text: &'a str,
    /// The units that a piece may take, with the lines that it repeats. It must hold any one character.
    pub room: u64,
    /// The fences and tables to keep readable.
    pub blocks: &'a [Block],
}

impl Splitter<'_> {
    /// The longest piece from `start`.
    pub fn piece_from(self, start: usize) -> Piece {
        let room = self.room.saturating_sub(units(self.opening(start)));
        let mut reserved = 0;
        loop {
            let end = start + first_piece(&self.text[start..], room.saturating_sub(reserved)).len();
            match divided_at(self.blocks, end) {
                // A header or an opening fence stays with what follows it.
                Some(block) if end <= block.body_start && block.start > start => return start..block.start,
                Some(block) if block.longest_closing() > reserved => reserved = block.longest_closing(),
                _ => return start..end,
            }
        }
    }

    /// The piece's text, with a divided fence reopened or closed, and a divided table's header repeated.
    pub fn readable(self, piece: Piece) -> String {
        let text = &self.text[piece.clone()];
        let closing = divided_at(self.blocks, piece.end).map(|block| block.closing(text)).unwrap_or_default();
        format!("{}{text}{closing}", self.opening(piece.start))
    }

    fn opening(&self, start: usize) -> &str {
        divided_at(self.blocks, start).map_or("", |block| &block.opening)
    }

    /// The fewest pieces from `start` on.
    pub fn at_lines(self, mut start: usize) -> impl Iterator<Item = Piece> {
        iter::from_fn(move || {
            let piece = self.piece_from(start);
            start = piece.end;
            (!piece.is_empty()).then_some(piece)
        })
    }

    /// At most `allowed` pieces, each ending before a heading unless the rest would then not fit.
    pub fn at_headings(self, outline: &[Heading], allowed: usize) -> Option<Vec<Piece>> {
        let fits = |from: usize, pieces: usize| self.at_lines(from).nth(pieces).is_none();
        if !fits(0, allowed) {
            return None;
        }
        let cuts = section_starts(self.text, outline);
        let (mut pieces, mut start) = (Vec::new(), 0);
        while start < self.text.len() {
            let furthest = self.piece_from(start).end;
            let heading = cuts[..cuts.partition_point(|&cut| cut <= furthest)].last().copied();
            let left = allowed.checked_sub(pieces.len() + 1)?;
            let is_better = |&cut: &usize| cut > start && furthest < self.text.len() && fits(cut, left);
            let end = heading.filter(is_better).unwrap_or(furthest);
            pieces.push(start..end);
            start = end;
        }
        Some(pieces)
    }
}

/// The longest start of `text` within `room` that ends at a line end. A line that is itself longer
/// than `room` is cut between characters.
fn first_piece(text: &str, room: u64) -> &str {
    let window = prefix(text, room);
    if window.len() == text.len() {
        return text;
    }
    let line_start = window.rfind('\n').map_or(0, |end| end + 1);
    let alone = prefix(&text[line_start..], room);
    let fits_alone = alone.contains('\n') || line_start + alone.len() == text.len();
    if fits_alone { &text[..line_start] } else { window }
}

/// A heading with no text of its own stays with the one after it.
fn section_starts(text: &str, outline: &[Heading]) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut previous_body = None;
    for heading in outline {
        if previous_body.is_none_or(|body| !text[body..heading.start_byte].trim().is_empty()) {
            starts.push(heading.start_byte);
        }
        previous_body = Some(heading.body_byte);
    }
    starts
}
