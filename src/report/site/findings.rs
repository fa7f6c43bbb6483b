//! The findings in full, each hook's with its charts.

use super::rows::{MANY, add_first};
use super::{charts, tables};
use crate::analysis::finding::Weight;
use crate::analysis::overview::Overview;
use crate::analysis::overview::hooks::ChartedHook;
use crate::analysis::topics::{self, Topic};
use crate::model::Source;
use crate::report::audit::{View, findings};
use crate::report::document::{Block, Document, Panel};
use crate::text::time::Zone;

/// The further losses and warnings get a line each.
const MOST_BLOCKS: usize = 12;

pub fn add(document: &mut Document, overview: &Overview, view: &View) {
    let topics = topics::of(view.audit.open());
    let (graver, notes) = topics.split_at(topics.partition_point(|topic| topic.first().weight != Weight::Note));
    let (in_blocks, in_lines) = graver.split_at(graver.len().min(MOST_BLOCKS));
    let mut undrawn: Vec<&ChartedHook> = overview.hooks.charted.iter().collect();
    let mut section = Document::default();
    for topic in in_blocks {
        findings::add_block(&mut section, topic, view);
        add_charts(&mut section, topic, &mut undrawn, view.zone);
    }
    add_first(&mut section, in_lines, MANY, |shown| Block::List(shown.iter().map(findings::line).collect()));
    findings::add_notes(&mut section, notes, view);
    for topic in notes {
        add_charts(&mut section, topic, &mut undrawn, view.zone);
    }
    tables::add_other_cuts(&mut section, view.audit);
    if !section.blocks.is_empty() {
        document.heading(if graver.is_empty() { "Notes" } else { "Findings" });
        document.blocks.extend(section.blocks);
    }
}

/// A hook is drawn once, under its gravest finding.
fn add_charts(document: &mut Document, topic: &Topic, undrawn: &mut Vec<&ChartedHook>, zone: Zone) {
    for found in topic.findings.iter().filter(|found| found.owner.source == Source::Hook).take(MOST_BLOCKS) {
        let is_its_hook = |hook: &&ChartedHook| hook.cases.contains(&found.evidence.latest.delivery_id);
        let Some(hook) = undrawn.iter().position(is_its_hook).map(|at| undrawn.swap_remove(at)) else { continue };
        let sizes = hook.sizes.as_ref().map(|sizes| charts::sizes::draw(sizes, zone));
        let cut = hook.cut.as_ref().map(|text| charts::cut::draw(text, zone));
        let columns: Vec<_> = sizes.into_iter().chain(cut).map(|figure| vec![Block::Figure(figure)]).collect();
        if !columns.is_empty() {
            document.panel(Panel::Columns(columns));
        }
    }
}
