//! A text from top to bottom, a band for each section, with its cut marked.

use super::axes::{TOP, legend, pixels};
use crate::analysis::overview::cuts::{CutText, Part, Title};
use crate::model::Outcome;
use crate::report::document::{Figure, Grid};
use crate::text::escape::terminal_line;
use crate::text::time::Zone;
use crate::text::words::{grouped, shortened};
use maud::html;

/// A short section gets room for its heading.
pub fn draw(text: &CutText, zone: Zone) -> Figure {
    let (size, kept) = (text.units, text.kept_units);
    let (mut y, mut cut_y, mut shapes) = (TOP, TOP, Vec::new());
    for part in &text.parts {
        let height = |units: u64| 170.0 * units as f64 / size as f64;
        let (arrived, lost) = (part.arrived_units, part.lost_units);
        // The cut needs room for its label, under the heading of the section that it falls in.
        let holds_cut = part.holds_the_cut;
        let above = if arrived > 0 { height(arrived).max(20.0) } else { 0.0 };
        let below = if lost > 0 { height(lost).max(if holds_cut && arrived == 0 { 40.0 } else { 20.0 }) } else { 0.0 };
        cut_y = if holds_cut { y + above } else { cut_y };
        shapes.push(html! {
            text x="-6" y=(pixels(y + 9.0)) text-anchor="end" { (grouped(part.start)) }
            @if arrived > 0 { rect.whole x="0" width="26" y=(pixels(y)) height=(pixels(above - 2.0)) {} }
            @if lost > 0 { rect.preview x="0" width="26" y=(pixels(y + above)) height=(pixels(below - 2.0)) {} }
            text.label x="34" y=(pixels(y + if holds_cut && arrived == 0 { 32.0 } else { 13.0 })) { (terminal_line(&shortened(&title_of(part), 34))) }
        });
        y += above + below;
    }
    let caption =
        format!("Where the cut fell on {}: {} of {} units arrived", zone.day(text.time), grouped(kept), grouped(size));
    let drawing = html! {
        div.plot { svg height=(pixels(y + 14.0)) role="img" aria-label=(terminal_line(&caption)) {
            text x="-52" y="12" { "Place in the text, UTF-16 units" }
            @for shape in &shapes { (shape) }
            text x="-6" y=(pixels(y + 9.0)) text-anchor="end" { (grouped(size)) }
            line.limit x1="0" x2="100%" y1=(pixels(cut_y - 1.0)) y2=(pixels(cut_y - 1.0)) {}
            text.strong x="100%" y=(pixels(cut_y + 13.0)) text-anchor="end" { "cut at " (grouped(kept)) }
        } }
        (legend([("whole", "arrived"), ("preview", "lost")]))
    };
    let row = |part: &Part| {
        let outcome = match part.outcome {
            Outcome::Whole => "arrived",
            Outcome::Cut => "cut",
            _ => "lost",
        };
        [title_of(part), outcome.to_owned(), grouped(part.start), grouped(part.units)]
    };
    let grid = Grid::new(&["Section", "Outcome"], &["Starts at", "Units"]).with_rows(text.parts.iter().map(row));
    Figure { caption, drawing, grid }
}

fn title_of(part: &Part) -> String {
    match &part.title {
        Title::Heading(heading) => heading.to_string(),
        Title::Opening => "(opening)".to_owned(),
        Title::NoHeadings => "(a text without headings)".to_owned(),
        Title::MoreSections(count) => format!("({count} more sections)"),
    }
}
