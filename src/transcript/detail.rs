//! How much of a transcript is kept.

/// How much a scan finds out. Less is faster.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Detail {
    /// Hooks, losses and previewed tool results, with no requests or costs.
    Losses,
    /// Every row.
    #[default]
    Rows,
    /// Every row, and its text.
    Texts,
}
