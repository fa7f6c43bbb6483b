//! The audit in words.
//!
//! This file puts the parts in order. `verdict` is the headline and its caveats, and `tallies` the counts by project and
//! of tool results. `findings` gives each finding its room, and `hooks` and `other_cuts` have the facts about one. All take
//! one [`View`]. A report's page uses them too.

pub mod findings;
mod hooks;
mod other_cuts;
pub mod tallies;
pub mod verdict;
mod view;

pub use view::View;

use super::document::{Block, Document, Tone};
use super::suggestion::OwnFlags;
use super::titles::short_id;

pub fn document(view: &View, flags: &OwnFlags) -> Document {
    let mut document = Document::default();
    if view.audit.has_any_loss() {
        document.paragraph(Tone::Plain, verdict::scope(view));
    }
    for verdict::Sentence { tone, full, short } in verdict::sentences(view) {
        document.blocks.push(Block::Headline(tone, full, short));
    }
    verdict::add_caveats(&mut document, view);
    findings::add(&mut document, view);
    tallies::add_projects(&mut document, view);
    tallies::add_tools(&mut document, view);
    let mut losses = view.audit.findings.iter().filter(|found| found.is_open_loss());
    if let Some(id) = losses.find_map(|found| found.evidence.delivery_id) {
        document.verbatim(
            Tone::Muted,
            format!("To see what one session got: shortfall show {}{}", short_id(id), flags.roots),
        );
    }
    flags.add_to(document)
}
