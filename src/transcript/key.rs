//! Ids as hashes, which are smaller and faster to compare.

use std::num::NonZeroU64;
use xxhash_rust::xxh3::xxh3_64;

/// The hash of a `uuid`, or of a message's or a tool call's id.
pub type Key = NonZeroU64;

#[inline]
pub fn key(id: &str) -> Key {
    Key::new(xxh3_64(id.as_bytes())).unwrap_or(Key::MAX)
}
