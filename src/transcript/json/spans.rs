//! Finds where a JSON string, object or array ends, 64 bytes at a time.
//!
//! Each block becomes masks with a bit a byte. The parity of the quotes so far says which bytes
//! lie in a string, so only the brackets outside strings are ever looked at one by one.

use crate::text::blocks::{BLOCK, Block};
use fearless_simd::prelude::*;
use fearless_simd::u8x64;

fn is_escaped(bytes: &[u8], at: usize) -> bool {
    bytes[..at].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1
}

/// The quotes of the block at `at`, without the escaped ones.
#[inline(always)]
fn quotes<S: Simd>(block: Block<S>, bytes: &[u8], at: usize) -> u64 {
    let (quotes, backslashes) = (block.places_of(b'"'), block.places_of(b'\\'));
    let mut escaped = quotes & backslashes << 1;
    // At the block's edge and behind two backslashes or more, which is rare, it takes counting.
    let mut unsure = quotes & 1 | escaped & (backslashes << 2 | 2);
    while unsure != 0 {
        let bit = unsure.trailing_zeros();
        escaped = escaped & !(1 << bit) | u64::from(is_escaped(bytes, at + bit as usize)) << bit;
        unsure &= unsure - 1;
    }
    quotes & !escaped
}

/// Passes over whole blocks of a string's text, up to one that may hold its closing quote. Most bytes end here.
#[inline(always)]
fn pass_text<S: Simd>(simd: S, bytes: &[u8], start: usize) -> usize {
    let Some(mut rest) = bytes.get(start.wrapping_sub(2)..) else { return start };
    while let Some(window) = rest.first_chunk::<{ BLOCK + 2 }>() {
        let two_back = u8x64::from_slice(simd, &window[..BLOCK]).simd_eq(b'\\');
        let one_back = u8x64::from_slice(simd, &window[1..=BLOCK]).simd_eq(b'\\');
        if (u8x64::from_slice(simd, &window[2..]).simd_eq(b'"') & (!one_back | two_back)).any_true() {
            break;
        }
        rest = &rest[BLOCK..];
    }
    bytes.len() - rest.len() + 2
}

/// The closing quote of a string whose text starts at `start`.
#[inline(always)]
pub fn string_close<S: Simd>(simd: S, bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    while at < bytes.len() {
        at = pass_text(simd, bytes, at);
        match quotes(Block::at(simd, bytes, at), bytes, at) {
            0 => at += BLOCK,
            found => return Some(at + found.trailing_zeros() as usize),
        }
    }
    None
}

#[derive(Debug, PartialEq)]
pub enum Closing {
    At(usize),
    TooDeep,
    Missing,
}

/// The bracket that closes the one at `start`, within `deepest` levels.
#[inline(always)]
pub fn container_close<S: Simd>(simd: S, bytes: &[u8], start: usize, deepest: u32) -> Closing {
    let (mut at, mut depth, mut starts_in_string) = (start, 0, 0_u64);
    while at < bytes.len() {
        let block = Block::at(simd, bytes, at);
        let mut in_string = quotes(block, bytes, at);
        if in_string == 0 && starts_in_string != 0 {
            at = pass_text(simd, bytes, at + BLOCK);
            continue;
        }
        for shift in [1, 2, 4, 8, 16, 32] {
            in_string ^= in_string << shift;
        }
        in_string ^= starts_in_string;
        starts_in_string = (in_string >> 63).wrapping_neg();
        // A square bracket differs from a curly one in this bit alone.
        let curled = block.with_bits(0x20);
        let (opening, closing) = (curled.places_of(b'{') & !in_string, curled.places_of(b'}') & !in_string);
        if closing.count_ones() < depth && depth + opening.count_ones() <= deepest {
            depth = depth + opening.count_ones() - closing.count_ones();
        } else {
            let mut brackets = opening | closing;
            while brackets != 0 {
                let bit = brackets.trailing_zeros();
                depth = depth + 2 * (opening >> bit & 1) as u32 - 1;
                match depth {
                    0 => return Closing::At(at + bit as usize),
                    _ if depth > deepest => return Closing::TooDeep,
                    _ => brackets &= brackets - 1,
                }
            }
        }
        at += BLOCK;
    }
    Closing::Missing
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{Level, dispatch};

    #[test]
    fn escapes_hold_across_the_edge_of_a_block() {
        for padding in 0..270 {
            for tail in ["", "\u{1b}[0m", "\"", "\\", "\\\"}", "\\\\\"]\\"] {
                let text = serde_json::to_string(&format!("{}{tail}", "x".repeat(padding))).unwrap();
                let json = format!("[{text},{{}}],\"next\"]");
                let bytes = json.as_bytes();
                for level in [Level::baseline(), Level::new()] {
                    assert_eq!(dispatch!(level, simd => string_close(simd, bytes, 2)), Some(text.len()), "{json}");
                    let closing = dispatch!(level, simd => container_close(simd, bytes, 0, 2));
                    assert_eq!(closing, Closing::At(text.len() + 4), "{json}");
                }
            }
        }
    }
}
