//! Keeps a page small however long the history is: each list shows its first rows, and says how many it left out.

use crate::report::document::{Block, Document, Grid, Panel, Tone};
use crate::text::words::grouped;

pub const FEW: usize = 10;
pub const MANY: usize = 25;

/// An empty list adds nothing.
pub fn add_first<T>(document: &mut Document, all: &[T], most: usize, block: impl FnOnce(&[T]) -> Block) {
    let (shown, rest) = all.split_at(all.len().min(most));
    if !shown.is_empty() {
        document.blocks.push(block(shown));
    }
    add_how_many_more(document, rest.len());
}

pub fn add_first_rows(document: &mut Document, grid: Grid, rows: &[Vec<String>], most: usize) {
    add_first(document, rows, most, |shown| Block::Grid(grid.with_rows(shown.iter().cloned())));
}

pub fn add_how_many_more(document: &mut Document, left_out: usize) {
    if left_out > 0 {
        let verb = if left_out == 1 { "is" } else { "are" };
        document.paragraph(Tone::Muted, format!("{} more {verb} not shown.", grouped(left_out as u64)));
    }
}

/// The largest of the rows' `sizes` fills its bar.
pub fn bars(grid: Grid, sizes: impl Iterator<Item = f64> + Clone) -> Block {
    let largest = sizes.clone().fold(f64::MIN_POSITIVE, f64::max);
    Block::Panel(Panel::Bars(grid, sizes.map(|size| size / largest).collect()))
}
