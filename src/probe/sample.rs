//! Texts of an exact size, each of which opens with a mark of its own.

use crate::text::units::units;
use serde::Serialize;

/// What a limit counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Utf16,
    Chars,
    Bytes,
    Lines,
}

impl Unit {
    /// The units that an ASCII text cannot tell apart.
    pub const OF_LENGTH: [Self; 3] = [Self::Utf16, Self::Bytes, Self::Chars];

    pub fn measure(self, text: &str) -> u64 {
        match self {
            Self::Utf16 => units(text),
            Self::Chars => text.chars().count() as u64,
            Self::Bytes => text.len() as u64,
            Self::Lines => text.lines().count() as u64,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Utf16 => "utf16",
            Self::Chars => "chars",
            Self::Bytes => "bytes",
            Self::Lines => "lines",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Script {
    /// ASCII words: few tokens for their length.
    Prose,
    /// ASCII letters and digits in no order: many tokens.
    Dense,
    Cjk,
    Emoji,
}

/// The smallest size that has room for a mark in every script and unit.
pub const SMALLEST: u64 = 32;
/// No text is longer. A model's whole context holds only a few of these.
pub const LARGEST: u64 = 256_000;
/// How many characters at a text's start tell it from every other.
const MARK_LENGTH: usize = 6;
const PROSE: &str = " The client reads this sample and passes it on to the model.";
const DENSE: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPRSTUVWXYZ0123456789";

/// A text without space at its ends, on one line unless `unit` is lines. Where wide characters
/// cannot make up the size, letters at the end do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub script: Script,
    pub unit: Unit,
    pub size: u64,
}

impl Sample {
    pub fn prose(size: u64) -> Self {
        Self { script: Script::Prose, unit: Unit::Utf16, size }
    }

    pub fn text(self, id: usize) -> String {
        let symbol = |index: usize| {
            let first = match self.script {
                Script::Prose | Script::Dense => 'A',
                Script::Cjk => '一',
                Script::Emoji => '😀',
            };
            char::from_u32(u32::from(first) + index as u32).unwrap_or(first)
        };
        // Only a mark holds symbol 16, and only at its start.
        let mark = [16, 25, id >> 12 & 15, id >> 8 & 15, id >> 4 & 15, id & 15].map(symbol);
        let size = self.size as usize;
        if self.unit == Unit::Lines {
            return String::from_iter(mark) + &"\na".repeat(size - 1);
        }
        let filler = |at: usize| match self.script {
            Script::Prose if at + 1 == size => 'x',
            Script::Prose => PROSE.as_bytes()[(at - MARK_LENGTH) % PROSE.len()].into(),
            Script::Dense => DENSE[((at as u64).pow(2) % 7919) as usize % DENSE.len()].into(),
            Script::Cjk | Script::Emoji => symbol(at % 16),
        };
        let width = self.unit.measure(&symbol(0).to_string()) as usize;
        let symbols = mark.into_iter().chain((MARK_LENGTH..size / width).map(filler));
        symbols.chain(std::iter::repeat_n('x', size % width)).collect()
    }
}

pub fn mark_of(text: &str) -> &str {
    text.char_indices().nth(MARK_LENGTH).map_or(text, |(end, _)| &text[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn emoji_fill_the_size_and_a_letter_makes_up_the_rest() {
        let text = |unit, size| Sample { script: Script::Emoji, unit, size }.text(7);
        let counts = |text: String| (text.matches(|c: char| c.len_utf8() == 4).count(), text.matches('x').count());
        assert_eq!(counts(text(Unit::Utf16, 10_000)), (5000, 0));
        assert_eq!(counts(text(Unit::Utf16, 10_001)), (5000, 1));
        assert_eq!(counts(text(Unit::Bytes, 10_003)), (2500, 3));
        assert_eq!(counts(text(Unit::Chars, 10_001)), (10_001, 0));
    }

    #[test]
    fn prose_has_nothing_to_trim() {
        assert!((SMALLEST..200).all(|size| Sample::prose(size).text(0).trim().len() as u64 == size));
    }
}
