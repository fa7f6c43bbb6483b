//! The quick estimator: each byte falls in one of 16 classes, and each run of three classes has a fitted weight.
//!
//! The first byte of a character outside ASCII tells its script, so it has a weight of its own too.

use crate::text::blocks::{BLOCK, padded};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x64};

const ASCII: usize = 128;
const TRIPLES: usize = 1 << 12;
/// The bytes from this one up start a character outside ASCII.
const FIRST_LEAD_BYTE: u8 = 0xC0;
const FEATURES: usize = TRIPLES + 64;
/// The class of each ASCII character, then the older and newer weight of each triple and of each lead byte:
/// thousandths of a token, as little-endian words of 16 bits.
const FILE: &[u8; ASCII + 4 * FEATURES] = include_bytes!("../../../data/token-weights/triples.bin");
const CLASSES: &[u8; ASCII] = FILE.first_chunk().unwrap();
const NOT_ASCII: u8 = 15;
/// The bytes weighed in one go: too few for the low half of a sum to carry into the high one.
const CHUNK: usize = 512;
const WINDOWS: usize = 32;
const WINDOW: usize = 128;

/// The older weight in the low half and the newer in the high, so that one addition serves both.
static WEIGHTS: [u64; FEATURES] = {
    let words = FILE.split_at(ASCII).1.as_chunks().0;
    let (mut weights, mut at) = ([0; FEATURES], 0);
    while at < FEATURES {
        let (older, newer) = (u16::from_le_bytes(words[2 * at]), u16::from_le_bytes(words[2 * at + 1]));
        weights[at] = (newer as u64) << 32 | older as u64;
        at += 1;
    }
    weights
};

pub fn tokens(text: &str) -> [f32; 2] {
    let of_bytes = |bytes: &[u8]| {
        dispatch!(Level::new(), simd => weigh(simd, bytes)).map(|thousandths| thousandths as f32 / 1000.0)
    };
    let (text, step) = (text.as_bytes(), text.len() / WINDOWS);
    if step <= WINDOW {
        return of_bytes(text);
    }
    // Evenly spaced windows tell a long text's tokens nearly as well as all of it does.
    let mut sample = [0; WINDOWS * WINDOW];
    for (window, part) in sample.chunks_exact_mut(WINDOW).zip(text.chunks_exact(step)) {
        window.copy_from_slice(&part[(step - WINDOW) / 2..][..WINDOW]);
    }
    of_bytes(&sample).map(|tokens| tokens * text.len() as f32 / sample.len() as f32)
}

fn lead_byte_weight(byte: u8) -> u64 {
    WEIGHTS[TRIPLES + usize::from(byte - FIRST_LEAD_BYTE)]
}

fn triple(first: u8, second: u8, third: u8) -> u16 {
    u16::from(first) << 8 | u16::from(second) << 4 | u16::from(third)
}

/// Inlined among wide vectors this becomes a gather, which is slower than plain loads.
#[inline(never)]
fn total(triples: &[u16]) -> u64 {
    let weight = |triple: &u16| WEIGHTS[usize::from(*triple) % TRIPLES];
    // Eight sums, so that no addition waits for the one before it.
    let mut sums = [0; 8];
    let (eights, rest) = triples.as_chunks::<8>();
    for eight in eights {
        sums.iter_mut().zip(eight).for_each(|(sum, triple)| *sum += weight(triple));
    }
    rest.iter().map(weight).chain(sums).sum()
}

/// Writes the classes of a block's bytes, and returns a bit for each lead byte.
#[inline(always)]
fn classify<S: Simd>(simd: S, block: &[u8], classes: &mut [u8]) -> u64 {
    let bytes = u8x64::from_slice(simd, block);
    let (columns, rows, mut found) = (bytes & 0x0F, bytes & 0xF0, u8x64::splat(simd, NOT_ASCII));
    for (row, own) in (0_u8..).zip(CLASSES.as_chunks().0) {
        let in_row = u8x64::block_splat(u8x16::load_array_ref(simd, own)).swizzle_dyn_within_blocks(columns);
        found = rows.simd_eq(row << 4).select(in_row, found);
    }
    found.store_slice(&mut classes[..BLOCK]);
    (bytes & FIRST_LEAD_BYTE).simd_eq(FIRST_LEAD_BYTE).to_bitmask()
}

/// Thousandths of a token in each vocabulary.
#[inline(always)]
fn weigh<S: Simd>(simd: S, text: &[u8]) -> [u64; 2] {
    let mut sum = [0; 2];
    // The first two are those of the bytes before the chunk.
    let mut classes = [CLASSES[usize::from(b'\n')]; 2 + CHUNK];
    let mut triples = [0; CHUNK];
    for chunk in text.chunks(CHUNK) {
        let mut both = 0;
        for start in (0..chunk.len()).step_by(BLOCK) {
            let mut lead_bytes = match chunk.get(start..start + BLOCK) {
                Some(block) => classify(simd, block, &mut classes[2 + start..]),
                None => classify(simd, &padded(chunk, start), &mut classes[2 + start..]),
            };
            while lead_bytes != 0 {
                both += lead_byte_weight(chunk[start + lead_bytes.trailing_zeros() as usize]);
                lead_bytes &= lead_bytes - 1;
            }
        }
        // Whole blocks vectorise best.
        for start in (0..chunk.len()).step_by(BLOCK) {
            let (classes, triples) = (&classes[start..][..BLOCK + 2], &mut triples[start..][..BLOCK]);
            for at in 0..BLOCK {
                triples[at] = triple(classes[at], classes[at + 1], classes[at + 2]);
            }
        }
        both += total(&triples[..chunk.len()]);
        sum = [sum[0] + (both & u64::from(u32::MAX)), sum[1] + (both >> 32)];
        classes.copy_within(chunk.len()..chunk.len() + 2, 0);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_stands_for_every_part_of_a_long_text() {
        let parts = ["the model reads the rest ", "0x7f3a, 12:45; ", "変更は小さく"].map(|part| part.repeat(900));
        let text = parts.concat();
        let whole = dispatch!(Level::new(), simd => weigh(simd, text.as_bytes()));
        for (sampled, thousandths) in tokens(&text).into_iter().zip(whole) {
            assert!((sampled * 1000.0 / thousandths as f32 - 1.0).abs() < 0.03, "{sampled} {thousandths}");
        }
    }

    #[test]
    fn weighing_in_blocks_equals_weighing_each_byte() {
        let all_ascii: String = (0..128_u8).map(char::from).collect();
        let class = |byte: u8| *CLASSES.get(usize::from(byte)).unwrap_or(&NOT_ASCII);
        for shift in 0..70 {
            let text = format!("{}{}", "x".repeat(shift), format!("{all_ascii}→ я, é😀.").repeat(9));
            let mut expected = [0; 2];
            for bytes in format!("\n\n{text}").as_bytes().windows(3) {
                let lead = if bytes[2] >= FIRST_LEAD_BYTE { lead_byte_weight(bytes[2]) } else { 0 };
                let both = lead + WEIGHTS[usize::from(triple(class(bytes[0]), class(bytes[1]), class(bytes[2])))];
                expected = [expected[0] + (both & 0xFFFF_FFFF), expected[1] + (both >> 32)];
            }
            for level in [Level::baseline(), Level::new()] {
                assert_eq!(dispatch!(level, simd => weigh(simd, text.as_bytes())), expected);
            }
        }
    }
}
