//! A text's lines, found with vectors, which the standard library's search does not use.

use memchr::memchr_iter;

/// Each line with its line end, as `split_inclusive('\n')` gives them.
pub fn with_ends(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end)..end]).filter(|line| !line.is_empty())
}

pub fn newlines(text: &str) -> u64 {
    memchr_iter(b'\n', text.as_bytes()).count() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library() {
        for text in ["", "\n", "é", "a\n\nb\r\n", "\na\nb"] {
            assert!(with_ends(text).eq(text.split_inclusive('\n')), "{text:?}");
        }
    }
}
