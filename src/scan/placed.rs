//! A row's place in its transcript.

/// Where a row stands in its transcript's tree.
pub struct Placed<K, P> {
    /// Equal for its copies.
    pub key: K,
    pub place: P,
    pub is_mirror: bool,
}
