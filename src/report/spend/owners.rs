//! The table of plugins, skills, MCP servers or subagents.

use super::by::By;
use crate::analysis::spend::OwnerCost;
use crate::report::document::{Document, Grid, Tone};
use crate::text::words::{grouped, signed, usd};

pub fn name(owner: &OwnerCost) -> String {
    owner.name.as_deref().unwrap_or("kind unknown").to_owned()
}

pub fn add(by: By, owners: &[OwnerCost], document: &mut Document) {
    if owners.is_empty() {
        return document.paragraph(Tone::Plain, "No transcript shows one.");
    }
    let has_work = by != By::Mcp;
    let row = |owner: &OwnerCost| {
        let text_cost = owner.text_usd.map_or_else(|| "unpriced".to_owned(), usd);
        let used = if owner.is_used { "yes" } else { "no" };
        let mut cells = vec![name(owner), used.to_owned(), signed(owner.text_tokens), text_cost];
        if has_work {
            cells.extend([grouped(owner.work_requests), owner.work_usd.map(usd).unwrap_or_default()]);
        }
        cells
    };
    let figures = ["Tokens", "Its text", "Requests", "Work under it"];
    let grid = Grid::new(&[by.title(), "Used"], &figures[..if has_work { 4 } else { 2 }]);
    document.grid(grid.with_rows(owners.iter().map(row)));
    let work = " \"Work under it\" is the whole cost of the requests that it made, so the two do not add up.";
    let text = "Tokens count once for each request that held them, and \"Its text\" is what those paid for them.";
    document.paragraph(Tone::Muted, format!("{text}{}", if has_work { work } else { "" }));
}
