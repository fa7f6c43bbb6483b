//! The accurate estimator: the sum of the fitted weights of a text's features.

use super::features::Piece;
use super::lines::{Line, lines};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use xxhash_rust::xxh3::xxh3_64;

const BUCKETS: usize = 25_000;
const SLOTS: usize = 4;
/// A hash table that is read where it lies, so a hook pays nothing to load it. A slot is a little-endian word: from
/// the top, 12 signed bits for the older weight, 12 for the newer, and 8 of the feature's hash as a fingerprint.
static TABLE: &[u8; BUCKETS * SLOTS * 4] = include_bytes!("../../../data/token-weights/features.bin");
const UNITS_PER_TOKEN: f32 = 128.0;
/// A piece can save a little by joining its neighbours. But small negative weights must not add up along a huge one.
const LEAST_FOR_A_PIECE: i64 = -2 * UNITS_PER_TOKEN as i64;

/// Units in the older and the newer vocabulary.
type Weights = [i64; 2];

/// Recent keys with their weights, for all threads. A new key takes the place of an old one.
///
/// An entry is the weights, and the key XOR the weights. So an entry that two threads wrote at once matches no key.
struct Recent([[AtomicU64; 2]; Self::SIZE]);

impl Recent {
    const SIZE: usize = 1 << 17;

    const fn new() -> Self {
        Self([const { [AtomicU64::new(0), AtomicU64::new(0)] }; Self::SIZE])
    }

    fn get(&self, key: u64, weigh: impl FnOnce() -> Weights) -> Weights {
        let [stored, check] = &self.0[(key >> 32) as usize % Self::SIZE];
        let both = stored.load(Relaxed);
        if check.load(Relaxed) ^ both == key {
            return [both as i32, (both >> 32) as i32].map(i64::from);
        }
        let weights = weigh();
        if let [Ok(older), Ok(newer)] = weights.map(i32::try_from) {
            let both = u64::from(older as u32) | u64::from(newer as u32) << 32;
            stored.store(both, Relaxed);
            check.store(both ^ key, Relaxed);
        }
        weights
    }
}

/// A listing or an instruction file comes again in session after session, and so do most lines of a hook's text.
static TEXTS_AND_LINES: Recent = Recent::new();
/// Most pieces recur, and each has dozens of features.
static PIECES: Recent = Recent::new();

pub fn tokens(text: &str) -> [f32; 2] {
    let of_line = |line: Line| TEXTS_AND_LINES.get(line.cache_key(), || sum_of_pieces(line.pieces()));
    let sum = TEXTS_AND_LINES.get(xxh3_64(text.as_bytes()), || total(lines(text).map(of_line)));
    // Weights can be negative, but any text is at least one token.
    let least = if text.is_empty() { 0.0 } else { 1.0 };
    sum.map(|units| (units as f32 / UNITS_PER_TOKEN).max(least))
}

fn sum_of_pieces<'t>(pieces: impl Iterator<Item = Piece<'t>>) -> Weights {
    total(pieces.map(|piece| PIECES.get(piece.cache_key(), || weigh(&piece))))
}

fn total(weights: impl Iterator<Item = Weights>) -> Weights {
    weights.fold([0; 2], |sum, more| [sum[0] + more[0], sum[1] + more[1]])
}

fn weigh(piece: &Piece) -> Weights {
    let mut sum = [0; 2];
    piece.for_each_feature(|feature| {
        let slot = slot_of(feature);
        sum[0] += i64::from(slot >> 20);
        sum[1] += i64::from(slot << 12 >> 20);
    });
    sum.map(|units| units.max(LEAST_FOR_A_PIECE))
}

/// The feature's slot, or zero if the fit kept no weight for it.
fn slot_of(feature: u64) -> i32 {
    let bucket = (((feature >> 32) * BUCKETS as u64) >> 32) as usize;
    let fingerprint = (feature >> 24) as u8;
    let slots = &TABLE.as_chunks::<4>().0[bucket * SLOTS..][..SLOTS];
    // At most one filled slot matches, and an empty one has no weight. So no branch is needed.
    slots.iter().fold(0, |found, &slot| found | if slot[0] == fingerprint { i32::from_le_bytes(slot) } else { 0 })
}
