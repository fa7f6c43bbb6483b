//! The code fences and tables of a text, and what a part must add to stay readable when it starts or ends inside one.

use super::marks;
use crate::text::lines;
use crate::text::units::units;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use std::ops::Range;

pub struct Block {
    /// Where its first line starts, in bytes.
    pub start: usize,
    /// Where its opening fence, or its table header, ends.
    pub body_start: usize,
    /// Where its last line ends.
    pub end: usize,
    /// What a part that starts inside it opens with.
    pub opening: String,
    /// `None` for a table, which needs no closing.
    fence: Option<String>,
}

impl Block {
    /// What follows a `piece` of text that ends inside it.
    pub fn closing(&self, piece: &str) -> String {
        self.fence.as_deref().map(|fence| marks::closing(fence, piece.ends_with('\n'))).unwrap_or_default()
    }

    pub fn longest_closing(&self) -> u64 {
        units(&self.closing(""))
    }
}

/// In order. One whose added lines would take more than a quarter of a part's `room` is left out.
pub fn find(text: &str, room: u64) -> Vec<Block> {
    let visible = without_tag_lines(text);
    let block = |(event, source): (Event, Range<usize>)| match event {
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => Some(fenced(text, source)),
        Event::Start(Tag::Table(_)) => Some(table(text, source)),
        _ => None,
    };
    let blocks = Parser::new_ext(&visible, Options::ENABLE_TABLES).into_offset_iter().filter_map(block);
    blocks.filter(|block| units(&block.opening) + block.longest_closing() <= room / 4).collect()
}

/// The block that a cut at this byte would divide.
pub fn divided_at(blocks: &[Block], cut: usize) -> Option<&Block> {
    blocks.get(blocks.partition_point(|block| block.end <= cut)).filter(|block| block.start < cut)
}

fn fenced(text: &str, source: Range<usize>) -> Block {
    let start = line_start(text, source.start);
    // In a list item the fence may follow a bullet, which must not be repeated.
    let margin: String = text[start..source.start].chars().map(|c| if c == '>' { c } else { ' ' }).collect();
    let line = first_lines(&text[source.start..], 1);
    let info = line.trim_start().trim_start_matches(['`', '~']);
    Block {
        start,
        body_start: source.start + line.len(),
        end: source.end,
        opening: marks::reopened_fence(&format!("{margin}{line}")),
        fence: Some(format!("{margin}{}", &line[..line.len() - info.len()])),
    }
}

fn table(text: &str, source: Range<usize>) -> Block {
    let start = line_start(text, source.start);
    let header = first_lines(&text[start..], 2);
    let opening = marks::repeated_header(header);
    Block { start, body_start: start + header.len(), end: source.end, opening, fence: None }
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

fn first_lines(text: &str, count: usize) -> &str {
    &text[..lines::with_ends(text).take(count).map(str::len).sum()]
}

/// Hooks often wrap their Markdown in tags, and to CommonMark a tag opens a block of HTML that hides what follows.
/// Each byte keeps its place.
fn without_tag_lines(text: &str) -> String {
    let visible = |line: &str| match line.trim_end() {
        tag if tag.starts_with('<') && !tag.contains('|') => " ".repeat(tag.len()) + &line[tag.len()..],
        _ => line.to_owned(),
    };
    lines::with_ends(text).map(visible).collect()
}
