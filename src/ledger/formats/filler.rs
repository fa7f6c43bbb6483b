//! The lines of a text ledger that hold no row.

/// A line that holds no row: a blank, a comment, or the fence of a copied code block.
pub fn is_filler(line: &str) -> bool {
    line.trim().is_empty() || is_comment(line) || is_fence(line)
}

pub fn is_comment(line: &str) -> bool {
    ["//", "#"].iter().any(|start| line.trim_start().starts_with(start))
}

pub fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```")
}
