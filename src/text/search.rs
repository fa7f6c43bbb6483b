//! Searches for one whole text in another. A general search takes longer to prepare for so long a needle than to run.

use memchr::memmem;

/// The longest needle, in bytes, that `memmem` need not prepare for.
const OPENING: usize = 32;

/// Where `needle` first stands in `text`, as `str::find` gives it.
pub fn find(text: &str, needle: &str) -> Option<usize> {
    let (text, needle) = (text.as_bytes(), needle.as_bytes());
    let last_start = text.len().checked_sub(needle.len())?;
    let opening = &needle[..needle.len().min(OPENING)];
    let start = memmem::find(&text[..last_start + opening.len()], opening)?;
    if text[start..].starts_with(needle) {
        return Some(start);
    }
    // Trying each place of the opening would take quadratic time on a text that repeats itself.
    memmem::find(&text[start..], needle).map(|at| start + at)
}

pub fn contains(text: &str, needle: &str) -> bool {
    find(text, needle).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn agrees_with_the_standard_library(text in "(a{0,40}[bé]){0,6}", needle in "(a{0,40}[bé]?){0,2}") {
            prop_assert_eq!(find(&text, &needle), text.find(&needle));
        }
    }

    #[test]
    fn passes_over_a_place_where_only_the_opening_stands() {
        let opening = "x".repeat(OPENING);
        let text = format!("{opening} one, {opening} two");
        assert_eq!(find(&text, &format!("{opening} two")), Some(OPENING + 6));
        assert_eq!(find(&text, &format!("{opening} six")), None);
    }
}
