//! Finds the header among the first lines of a table, below whatever titles it has.

use super::grid::Line;
use crate::ledger::options::Options;
use crate::ledger::reading::{headings, is_number_or_time};
use std::cmp::Reverse;

/// The header is looked for in this many lines.
pub const SAMPLE: usize = 60;

/// The commonest width, and how many lines have it.
pub fn usual_width(lines: &[Line]) -> (usize, usize) {
    let widths: Vec<usize> = lines.iter().map(Line::width).collect();
    let counted = widths.iter().map(|width| (*width, widths.iter().filter(|other| *other == width).count()));
    counted.max_by_key(|&(width, lines)| (width > 1, lines, width)).unwrap_or((0, 0))
}

/// The line of words, above the first full row, that names the most of a ledger's columns.
pub fn find(lines: &[Line], options: &Options) -> Option<usize> {
    let width = usual_width(lines).0;
    let has_data = |line: &Line| line.filled().any(is_number_or_time);
    let above = lines.iter().take_while(|line| !has_data(line) || line.filled().count() < width.max(3));
    let worded = above.enumerate().filter(|(_, line)| !has_data(line));
    let merits =
        worded.map(|(at, line)| (headings::count_roles(line.filled(), options), line.filled().count(), Reverse(at)));
    merits.filter(|&(roles, names, _)| names > 1 && (roles > 1 || names * 2 > width)).max().map(|(_, _, at)| at.0)
}
