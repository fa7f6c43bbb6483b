//! Splits a text into lines that have the same pieces wherever they stand, so that a line's weight can be kept.
//!
//! A line runs from its first word up to the first word of the next. A word takes no notice of the gap before it, and a
//! gap only notices that a word follows.

use super::features::{Piece, pieces};
use memchr::memchr;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub struct Line<'a> {
    /// With all the text that follows it.
    rest: &'a str,
    length: usize,
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let line = Line { rest, length: next_line(rest.as_bytes()).unwrap_or(rest.len()) };
        rest = &rest[line.length..];
        (line.length > 0).then_some(line)
    })
}

/// The place of the first word after a line break. Only ASCII is looked at, which needs no decoding.
fn next_line(text: &[u8]) -> Option<usize> {
    let line_break = memchr(b'\n', text)?;
    let is_gap = |byte: u8| byte.is_ascii() && !byte.is_ascii_alphanumeric();
    (line_break + 1..text.len()).find(|&at| text[at].is_ascii_alphabetic() && is_gap(text[at - 1]))
}

impl<'a> Line<'a> {
    /// A quick hash of all that its pieces depend on. A whole text's hash has the seed 0.
    pub fn cache_key(&self) -> u64 {
        let seed = if self.length == self.rest.len() { 1 } else { 2 };
        xxh3_64_with_seed(&self.rest.as_bytes()[..self.length], seed)
    }

    pub fn pieces(&self) -> impl Iterator<Item = Piece<'a>> + use<'a> {
        let (length, mut taken) = (self.length, 0);
        pieces(self.rest).take_while(move |piece| {
            taken += piece.bytes();
            taken <= length
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn the_lines_pieces_are_the_texts(text in "[aB7 \n\n#é語→]{0,40}") {
            let of_lines = lines(&text).flat_map(|line| line.pieces()).map(|piece| piece.cache_key());
            prop_assert!(of_lines.eq(pieces(&text).map(|piece| piece.cache_key())));
        }
    }

    #[test]
    fn a_last_line_is_told_from_the_same_line_before_a_word() {
        let keys: Vec<u64> = lines("one.\none.\none.\n").map(|line| line.cache_key()).collect();
        assert!(keys.len() == 3 && keys[0] == keys[1] && keys[1] != keys[2]);
    }
}
