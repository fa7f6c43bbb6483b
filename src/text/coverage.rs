//! How much of a text is present in a set of pieces: pages, parts, or larger texts around it.

use super::lines::newlines;
use super::units::units;
use foldhash::HashSet;
use memchr::memmem;
use std::ops::Range;

/// An overlap at an end of the text must be this long, in characters, not to be chance.
const SHORTEST_OVERLAP: usize = 24;
/// A line this short, in bytes, could stand in any text.
const SHORTEST_TELLING_LINE: usize = 8;

#[derive(Clone)]
pub struct Coverage<'a> {
    text: &'a str,
    /// Sorted, and apart from each other.
    covered: Vec<Range<usize>>,
}

impl<'a> Coverage<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, covered: Vec::new() }
    }

    /// Covers what `piece` holds of the text, if the two agree wherever they overlap.
    /// `first_line` is the piece's own claim of where it starts, which settles a repeated passage.
    pub fn add(&mut self, piece: &str, first_line: Option<u64>) {
        let (text, piece) = (self.text, piece.trim());
        if piece.is_empty() {
            return;
        }
        if find(piece, text.trim()).is_some() {
            return self.cover(0..text.len());
        }
        let from = first_line.map_or_else(|| self.first_gap(), |line| self.start_of_line(line));
        if let Some(at) = find(&text[from..], piece).map(|at| from + at).or_else(|| find(text, piece)) {
            return self.cover(at..at + piece.len());
        }
        let (start, end) = (text.trim_start(), text.trim_end());
        if let Some((length, _)) = start.char_indices().nth(SHORTEST_OVERLAP)
            && let Some((at, _)) =
                piece.match_indices(&start[..length]).find(|(at, _)| start.starts_with(&piece[*at..]))
        {
            self.cover(0..text.len() - start.len() + piece.len() - at);
        }
        if let Some((last, _)) = end.char_indices().nth_back(SHORTEST_OVERLAP) {
            let mut ends = piece.rmatch_indices(&end[last..]).map(|(at, found)| at + found.len());
            if let Some(length) = ends.find(|length| end.ends_with(&piece[..*length])) {
                self.cover(end.len() - length..text.len());
            }
        }
    }

    /// Covers each line that stands in one of `pieces`, in any order. This measures how much of
    /// an edited or searched text is there; it cannot show that the text is whole.
    pub fn add_scattered_lines<'p>(&mut self, pieces: impl IntoIterator<Item = &'p str>) {
        let seen: HashSet<&str> = pieces.into_iter().flat_map(searched_lines).collect();
        let mut at = 0;
        for line in self.text.split_inclusive('\n') {
            if seen.contains(line.trim()) {
                self.cover(at..at + line.len());
            }
            at += line.len();
        }
    }

    pub fn cover(&mut self, range: Range<usize>) {
        let first = self.covered.partition_point(|other| other.end < range.start);
        let last = self.covered.partition_point(|other| other.start <= range.end);
        let join =
            |joined: Range<usize>, other: &Range<usize>| joined.start.min(other.start)..joined.end.max(other.end);
        let joined = self.covered[first..last].iter().fold(range, join);
        self.covered.splice(first..last, [joined]);
    }

    /// The ranges that hold more than white space and are not covered.
    fn gaps(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].into_iter().chain(self.covered.iter().map(|range| range.end));
        let ends = self.covered.iter().map(|range| range.start).chain([self.text.len()]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !self.text[gap.clone()].trim().is_empty())
    }

    fn first_gap(&self) -> usize {
        self.gaps().next().map_or(0, |gap| gap.start)
    }

    fn start_of_line(&self, line: u64) -> usize {
        self.text.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum()
    }

    pub fn is_whole(&self) -> bool {
        self.gaps().next().is_none()
    }

    pub fn missing_units(&self) -> u64 {
        self.gaps().map(|gap| units(&self.text[gap])).sum()
    }

    /// The number, from 1, of the first line with something missing.
    pub fn first_missing_line(&self) -> Option<u64> {
        let gap = self.gaps().next()?;
        let start = gap.end - self.text[gap].trim_start().len();
        Some(newlines(&self.text[..start]) + 1)
    }
}

/// The lines of a file that `output` may show, trimmed. A search prints `12:` or `file:12:` before each.
pub fn searched_lines(output: &str) -> impl Iterator<Item = &str> {
    let forms = output.lines().flat_map(|line| {
        let after_colons = line.match_indices([':', '-', '\t']).take(24).map(|(at, _)| &line[at + 1..]);
        after_colons.chain([line])
    });
    forms.map(str::trim).filter(|line| line.len() >= SHORTEST_TELLING_LINE)
}

/// Preparing the search for a long text costs more than most searches, so its first bytes decide where they can.
fn find(haystack: &str, needle: &str) -> Option<usize> {
    let (haystack, needle) = (haystack.as_bytes(), needle.as_bytes());
    let first = memmem::find(haystack, &needle[..needle.len().min(32)])?;
    let rest = Some(&haystack[first..]).filter(|rest| rest.len() >= needle.len())?;
    if rest.starts_with(needle) { Some(first) } else { Some(first + memmem::find(rest, needle)?) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "the first line of the text is here\nthe second line\nthe third line, which ends the text";

    fn covered_by(pieces: &[&str]) -> Coverage<'static> {
        let mut coverage = Coverage::new(TEXT);
        pieces.iter().for_each(|piece| coverage.add(piece, None));
        coverage
    }

    #[test]
    fn a_long_text_is_found_behind_another_with_its_start() {
        let start = "x".repeat(40);
        let haystack = format!("-{start}a{start}b");
        assert_eq!(["a", "b", "c"].map(|end| find(&haystack, &format!("{start}{end}"))), [Some(1), Some(42), None]);
    }

    #[test]
    fn pages_with_text_around_them_add_up() {
        let pages =
            ["the third line, which ends the text\nbye", "hello\nthe first line of the text is here\nthe second line"];
        assert!(covered_by(&pages).is_whole());
        assert_eq!(covered_by(&pages[1..]).first_missing_line(), Some(3));
    }

    #[test]
    fn a_version_with_one_more_line_is_not_the_text() {
        assert!(!covered_by(&[&TEXT.replace("second line\n", "second line\na dropped rule\n")]).is_whole());
    }

    #[test]
    fn one_of_many_equal_lines_covers_only_itself() {
        let text = "the same line\n".repeat(10);
        let mut coverage = Coverage::new(&text);
        coverage.add("the same line", Some(4));
        coverage.add("the same line", Some(4));
        assert_eq!(coverage.missing_units(), 140 - 13);
    }
}
