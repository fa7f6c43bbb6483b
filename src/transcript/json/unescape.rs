//! Decodes the text between a JSON string's quotes.

use crate::text::blocks::{BLOCK, Block, padded};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

#[inline(always)]
pub fn has_escape(text: &str) -> bool {
    let holds = |bytes: &[u8]| bytes.iter().fold(false, |found, byte| found | (*byte == b'\\'));
    let bytes = text.as_bytes();
    // Ids and names are too short to be worth a search's set-up.
    match bytes.len() {
        length @ 16..=48 => {
            holds(&bytes[..16]) | holds(&bytes[(length - 16) / 2..][..16]) | holds(&bytes[length - 16..])
        }
        length @ 8..16 => holds(&bytes[..8]) | holds(&bytes[length - 8..]),
        length @ 4..8 => holds(&bytes[..4]) | holds(&bytes[length - 4..]),
        _ => memchr::memchr(b'\\', bytes).is_some(),
    }
}

/// Decodes into `scratch`, which only ever grows. `None` for an escape that JSON does not have.
/// Half a surrogate pair becomes U+FFFD, which is one UTF-16 unit too.
pub fn unescape<'s>(text: &str, scratch: &'s mut Vec<u8>) -> Option<&'s str> {
    if scratch.len() < text.len() + 2 * BLOCK {
        scratch.resize(text.len() + 2 * BLOCK, 0);
    }
    let length = dispatch!(Level::new(), simd => decode(simd, text.as_bytes(), scratch))?;
    simdutf8::basic::from_utf8(&scratch[..length]).ok()
}

/// Each copy takes a whole block, which is faster than taking just enough. The next one overwrites the excess.
#[inline(always)]
fn decode<S: Simd>(simd: S, text: &[u8], decoded: &mut [u8]) -> Option<usize> {
    let (mut read, mut written) = (0, 0);
    for start in (0..text.len()).step_by(BLOCK) {
        let mut backslashes = Block::at(simd, text, start).places_of(b'\\') & u64::MAX << (read - start);
        while backslashes != 0 {
            let at = start + backslashes.trailing_zeros() as usize;
            copy_block(text, read, &mut decoded[written..]);
            written += at - read;
            let byte = SHORT_ESCAPES[usize::from(*text.get(at + 1)?)];
            if byte != 0 {
                decoded[written] = byte;
                (read, written) = (at + 2, written + 1);
                // The second of two backslashes starts no escape.
                let first = backslashes & backslashes.wrapping_neg();
                backslashes &= !(first | first << 1);
            } else {
                let (character, length) = numbered(&text[at..])?;
                (read, written) = (at + length, written + character.encode_utf8(&mut decoded[written..]).len());
                backslashes &= u64::MAX.unbounded_shl((read - start) as u32);
            }
        }
        let end = text.len().min(start + BLOCK).max(read);
        copy_block(text, read, &mut decoded[written..]);
        (read, written) = (end, written + end - read);
    }
    Some(written)
}

#[inline(always)]
fn copy_block(text: &[u8], from: usize, to: &mut [u8]) {
    match text.get(from..from + BLOCK) {
        Some(block) => to[..BLOCK].copy_from_slice(block),
        None => to[..BLOCK].copy_from_slice(&padded(text, from)),
    }
}

/// What the byte after a backslash stands for, or 0.
const SHORT_ESCAPES: [u8; 256] = {
    let (letters, meanings) = (br#""\/bfnrt"#, b"\"\\/\x08\x0C\n\r\t");
    let (mut table, mut at) = ([0; 256], 0);
    while at < letters.len() {
        table[letters[at] as usize] = meanings[at];
        at += 1;
    }
    table
};

/// The character of a `\u` escape or of a pair of them, and how many bytes spell it.
fn numbered(escape: &[u8]) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = escape.get(at..at + 6)?.strip_prefix(br"\u")?;
        digits.iter().try_fold(0, |unit: u16, digit| Some(unit << 4 | char::from(*digit).to_digit(16)? as u16))
    };
    let character = char::decode_utf16([unit(0)?].into_iter().chain(unit(6))).next()?;
    let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
    Some((character, 6 * character.len_utf16()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_serde_json_wherever_an_escape_falls_in_a_block() {
        let mut scratch = Vec::new();
        for escapes in
            ["", r"\n", r"\\\\n", r#"\"\/\b\f\r\t"#, r"\u001B[0mé", r"\ud83d\ude00\\", r"\x", r"\u+123", r"\"]
        {
            for (before, after) in (0..140).flat_map(|before| [0, 3, 70].map(|after| (before, after))) {
                let text = format!("{}{escapes}{}", "x".repeat(before), "y".repeat(after));
                let expected = serde_json::from_str::<String>(&format!("\"{text}\"")).ok();
                assert_eq!(unescape(&text, &mut scratch), expected.as_deref(), "{text}");
                assert_eq!(has_escape(&text), !escapes.is_empty(), "{text}");
            }
        }
    }

    #[test]
    fn half_a_pair_is_one_replacement_character() {
        let text = r"a\ud83d\n\ude00\ud83d\ud83d\ude00\ud83d";
        assert_eq!(unescape(text, &mut Vec::new()), Some("a\u{FFFD}\n\u{FFFD}\u{FFFD}😀\u{FFFD}"));
    }
}
