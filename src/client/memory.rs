//! How the client cuts the auto-memory index, `MEMORY.md`.

use crate::text::units::prefix;
use regex::Regex;
use std::sync::LazyLock;

pub const MEMORY_INDEX: &str = "MEMORY.md";
const WARNING: &str = "\n\n> WARNING: MEMORY.md is ";

/// The warning that ends a cut index.
#[derive(Debug, PartialEq)]
pub struct CutMemory<'a> {
    pub kept: &'a str,
    /// The whole index's size in units, rounded, where the warning gives it.
    pub stated_size: Option<u64>,
    pub lost_lines: Option<u64>,
}

impl<'a> CutMemory<'a> {
    pub fn parse(index: &'a str) -> Option<Self> {
        static FIGURES: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"^(?:[0-9]+ lines and )?(?:([0-9.]{1,9})KB)?(?:.*?: ([0-9]{1,9}) of [0-9]+ lines? w)?")
                .expect("the pattern is valid")
        });
        let (kept, warning) = index.rsplit_once(WARNING)?;
        let figures = FIGURES.captures(warning).filter(|_| !warning.trim_end().contains('\n'))?;
        let number = |group| figures.get(group)?.as_str().parse::<f64>().ok();
        let stated_size = number(1).map(|kilobytes| (kilobytes * 1024.0).round() as u64);
        Some(Self { kept, stated_size, lost_lines: number(2).map(|lines| lines as u64) })
    }
}

/// A subagent's cut index, which stands in its system prompt: the index's folder, and its text with the warning.
pub fn cut_index_in(prompt: &str) -> Option<(&str, &str)> {
    let (before, rest) = prompt.split_once("\n## MEMORY.md\n\n")?;
    let warning = rest.find(WARNING)? + WARNING.len();
    let end = rest[warning..].find('\n').map_or(rest.len(), |length| warning + length);
    let folder = before.rsplit_once("memory system at `").and_then(|(_, rest)| rest.split('`').next());
    Some((folder.unwrap_or_default(), &rest[..end]))
}

/// The start of a trimmed index that the client sends.
pub fn kept_of(index: &str, most_lines: Option<u64>, most_units: Option<u64>) -> &str {
    let line_end = most_lines.and_then(|lines| index.match_indices('\n').nth(lines.saturating_sub(1) as usize));
    let by_lines = line_end.map_or(index, |(at, _)| &index[..at]);
    let head = prefix(by_lines, most_units.unwrap_or(u64::MAX));
    if head.len() == by_lines.len() || by_lines[head.len()..].starts_with('\n') {
        return head;
    }
    head.rfind('\n').map_or(head, |end| &head[..end])
}

/// The lines that count, joined.
pub fn counted_text(file: &str) -> String {
    counted_lines(file).iter().map(|(_, line)| *line).collect::<Vec<_>>().join("\n")
}

/// The lines that count, with their numbers: the client first drops front matter and comment blocks.
pub fn counted_lines(file: &str) -> Vec<(u64, &str)> {
    let lines: Vec<(u64, &str)> = (1..).zip(file.split('\n')).collect();
    let is_fence = |(_, line): &(u64, &str)| line.trim_end() == "---";
    let front_matter = lines[1..].iter().position(is_fence).filter(|_| is_fence(&lines[0]));
    let mut rest = &lines[front_matter.map_or(0, |inner| inner + 2)..];
    let (mut kept, mut may_close) = (Vec::new(), true);
    while let Some(&(number, line)) = rest.first() {
        let opens = may_close && line.starts_with("<!--");
        let end = opens.then(|| rest.iter().position(|(_, line)| line.contains("-->"))).flatten();
        may_close &= !opens || end.is_some();
        let comment = end.filter(|&end| rest[end].1.trim_end().ends_with("-->"));
        kept.extend(comment.is_none().then_some((number, line)));
        rest = &rest[comment.unwrap_or(0) + 1..];
    }
    kept
}
