//! The Markdown headings of a text.

use super::lines;
use super::units::units;
use pulldown_cmark::{Event, Parser, Tag};
use std::ops::Range;

/// What can open a block other than a paragraph. The last two follow a list item's number.
const BLOCK_MARKS: [char; 12] = ['#', '>', '<', '`', '~', '=', '-', '+', '*', '_', '.', ')'];
/// Stands for a line that opens with none of them.
const PROSE: &str = "text";

/// A heading and the text under it, up to the next heading of any level.
#[derive(Debug, PartialEq)]
pub struct Heading<'a> {
    pub title: &'a str,
    pub level: u64,
    /// Counts from 1.
    pub line: u64,
    pub start_byte: usize,
    /// Where the text under it starts.
    pub body_byte: usize,
    pub start_units: u64,
    pub end_units: u64,
}

/// The headings that start a line, with `#` or underlined, in order.
pub fn headings(text: &str) -> Vec<Heading<'_>> {
    let lines: Vec<&str> = lines::with_ends(text).collect();
    let line_starts = starts_of(&lines);
    let mut found: Vec<Heading> = Vec::new();
    for (level, own_lines) in heading_lines(&lines) {
        let Some(title) = title(&lines, own_lines.clone()) else { continue };
        let (start_byte, body_byte) = (line_starts[own_lines.start], line_starts[own_lines.end]);
        let (from_byte, from_units) = found.last().map_or((0, 0), |last| (last.start_byte, last.start_units));
        let start_units = from_units + units(&text[from_byte..start_byte]);
        if let Some(last) = found.last_mut() {
            last.end_units = start_units;
        }
        let line = own_lines.start as u64 + 1;
        found.push(Heading { title, level, line, start_byte, body_byte, start_units, end_units: 0 });
    }
    if let Some(last) = found.last_mut() {
        last.end_units = units(text);
    }
    found
}

/// Whether a text was written for a reader, as far as its first line tells.
pub fn opens_with_heading(text: &str) -> bool {
    headings(text).first().is_some_and(|heading| heading.line == 1)
}

/// Where each line starts, and then where the last one ends.
fn starts_of(lines: &[&str]) -> Vec<usize> {
    let mut starts = vec![0];
    for line in lines {
        starts.push(starts[starts.len() - 1] + line.len());
    }
    starts
}

/// Each heading's level and lines. One in a quote or a list item opens no section, and is left out.
fn heading_lines(lines: &[&str]) -> Vec<(u64, Range<usize>)> {
    // The parser gets a skeleton of the text: each line's opening, and one line for each run of prose.
    let mut outline: Vec<(usize, &str)> = lines.iter().map(|line| opening_of(line)).enumerate().collect();
    outline.dedup_by(|(_, later), (_, earlier)| *later == PROSE && *earlier == PROSE);
    let (line_numbers, openings): (Vec<usize>, Vec<&str>) = outline.into_iter().unzip();
    let skeleton = openings.join("\n");
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', skeleton.as_bytes()).collect();
    let line_at = |byte: usize| line_numbers[line_ends.partition_point(|end| *end < byte)];
    let starts_a_line =
        |byte: usize| skeleton[..byte].rsplit('\n').next().is_some_and(|before| before.trim().is_empty());
    let heading = |(event, source): (Event, Range<usize>)| match event {
        Event::Start(Tag::Heading { level, .. }) if starts_a_line(source.start) => {
            Some((level as u64, line_at(source.start)..line_at(source.end - 1) + 1))
        }
        _ => None,
    };
    Parser::new(&skeleton).into_offset_iter().filter_map(heading).collect()
}

/// As much of a line as decides what kind of block it is in. Parsing the rest would take most of the time.
fn opening_of(line: &str) -> &str {
    let line = line.trim_end_matches(['\r', '\n']);
    let is_indented_or_empty = line.bytes().next().is_none_or(|first| first.is_ascii_whitespace());
    if !is_indented_or_empty && !line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(BLOCK_MARKS) {
        return PROSE;
    }
    match line.trim_start().chars().next() {
        // Hooks often wrap their Markdown in tags. To CommonMark a tag opens a block of HTML, which has no headings.
        Some('<') => "",
        // A later backtick makes it no fence.
        Some('`') => line,
        _ => line.split_inclusive(char::is_alphabetic).next().unwrap_or_default(),
    }
}

/// `None` for an empty heading, and for what only looks underlined: a paragraph above a rule, or front matter.
fn title<'a>(lines: &[&'a str], own: Range<usize>) -> Option<&'a str> {
    let is_front_matter = own.start == 1 && lines[0].trim_end() == "---";
    let title = match lines[own] {
        [marked] => {
            let title = marked.trim().trim_start_matches('#').trim();
            title.trim_end_matches('#').strip_suffix(' ').unwrap_or(title).trim_end()
        }
        [underlined, _] if !is_front_matter => underlined.trim(),
        _ => return None,
    };
    Some(title).filter(|title| !title.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn places(text: &str) -> Vec<(&str, u64, u64, u64, u64)> {
        headings(text).iter().map(|h| (h.title, h.level, h.line, h.start_units, h.end_units)).collect()
    }

    #[test]
    fn comments_in_code_and_tags_are_not_headings() {
        let text = "😀\n# One\n```sh\n# comment\n```\n#tag\n## C# ##\nend";
        assert_eq!(places(text), [("One", 1, 2, 3, 34), ("C#", 2, 7, 34, 46)]);
    }

    #[test]
    fn an_underlined_line_is_a_heading() {
        assert_eq!(places("One\r\n===\r\na\r\n\r\nTwo\r\n---\r\nb"), [("One", 1, 1, 0, 15), ("Two", 2, 5, 15, 26)]);
    }

    #[test]
    fn lines_of_prose_keep_their_count() {
        assert_eq!(places("a\n2 b\nc\n# One\n1. d\n   ```\n# Two"), [("One", 1, 4, 8, 26), ("Two", 1, 7, 26, 31)]);
    }

    #[test]
    fn a_tag_hides_no_heading() {
        assert_eq!(places("<rülés>\n# One\n</rules>\n---\n"), [("One", 1, 2, 8, 27)]);
    }

    #[test]
    fn rules_quotes_and_front_matter_open_no_section() {
        for text in
            ["a\n\n---\nb", "a\nb\n---", "- a\n---", "> # a", "- # a", "---\nname: a\n---\nb", "a | b\n--|--", "#\n"]
        {
            assert_eq!(places(text), [], "{text:?}");
        }
    }
}
