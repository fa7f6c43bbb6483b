//! Looks at 64 bytes of a text at once, with the widest vectors that the processor has.
//!
//! Code that takes a `Simd` must be inlined into a `dispatch!` or a `vectorize`, or it loses those vectors.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

pub const BLOCK: usize = 64;

#[derive(Clone, Copy)]
pub struct Block<S: Simd> {
    bytes: u8x64<S>,
    /// Near a text's end its last 64 bytes are loaded, and this many lie before the block.
    early: u32,
}

impl<S: Simd> Block<S> {
    /// The bytes from `at` on. Past the text's end, nothing matches.
    #[inline(always)]
    pub fn at(simd: S, text: &[u8], at: usize) -> Self {
        if let Some(block) = text.get(at..).and_then(<[u8]>::first_chunk) {
            return Self { bytes: u8x64::load_array_ref(simd, block), early: 0 };
        }
        match text.last_chunk() {
            Some(last) if at < text.len() => {
                Self { bytes: u8x64::load_array_ref(simd, last), early: (at + BLOCK - text.len()) as u32 }
            }
            _ => Self { bytes: u8x64::load_array(simd, padded(text, at)), early: 0 },
        }
    }

    /// A bit for each byte that is `byte`.
    #[inline(always)]
    pub fn places_of(self, byte: u8) -> u64 {
        self.bytes.simd_eq(byte).to_bitmask() >> self.early
    }

    #[inline(always)]
    pub fn with_bits(self, bits: u8) -> Self {
        Self { bytes: self.bytes | bits, ..self }
    }
}

/// The bytes from `at` on, and zeros past the text's end.
#[inline(never)]
pub fn padded(text: &[u8], at: usize) -> [u8; BLOCK] {
    let (rest, mut block) = (text.get(at..).unwrap_or_default(), [0; BLOCK]);
    let length = rest.len().min(BLOCK);
    block[..length].copy_from_slice(&rest[..length]);
    block
}
