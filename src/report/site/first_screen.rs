//! What a reader gets without scrolling: the verdict, the bill, its change, and the fixes with their dollars.

use super::rows::{FEW, add_first};
use super::tiles;
use crate::analysis::overview::fixes::{Effect, Fixes, Repair};
use crate::analysis::spend::Change;
use crate::pages::Page;
use crate::report::audit::{View, findings, verdict};
use crate::report::document::{Action, Block, Document, Panel, Tone};
use crate::report::spend;
use crate::text::words::{counted, grouped, usd};

/// Of each kind. The rest of the page has the others.
const MOST_FIXES: usize = 3;

/// `ledger_verdicts` are the headlines of the ledger and the bill.
pub fn add(document: &mut Document, page: &Page, view: &View, ledger_verdicts: Vec<Block>) {
    let spend = &page.overview.spend;
    for (number, sentence) in verdict::sentences(view).into_iter().enumerate() {
        let text = format!("{}.", sentence.full.trim_end_matches('.'));
        match number {
            0 => document.panel(Panel::Verdict(sentence.tone, text)),
            _ => document.paragraph(sentence.tone, text),
        }
    }
    document.paragraph(Tone::Muted, verdict::scope(view));
    verdict::add_caveats(document, view);

    document.panel(Panel::Tiles(tiles::of(page, view.zone)));
    spend::warn_of_unpriced(spend, document);
    add_fixes(document, &page.overview.fixes());
    document.blocks.extend(ledger_verdicts);
}

fn add_fixes(document: &mut Document, Fixes { repairs, savings }: &Fixes) {
    let raises = "Text that arrives is paid for, so a fix can raise the bill.";
    let overlap = "Each figure is for all of this report's requests, and two can overlap.";
    let columns = [
        column("What to fix", repairs, repair, raises, "Findings"),
        column("What to save", savings, |change| saving(change), overlap, "More to save"),
    ];
    let columns: Vec<Vec<Block>> = columns.into_iter().flatten().collect();
    if !columns.is_empty() {
        document.panel(Panel::Columns(columns));
    }
}

fn column<T>(heading: &str, all: &[T], action: fn(&T) -> Action, note: &str, section: &str) -> Option<Vec<Block>> {
    let more = match all.len().saturating_sub(MOST_FIXES) {
        0 => String::new(),
        more => format!(" \"{section}\" has {} more.", grouped(more as u64)),
    };
    let actions = Panel::Actions(all.iter().take(MOST_FIXES).map(action).collect());
    let note = Block::Paragraph(Tone::Muted, format!("{note}{more}"));
    (!all.is_empty()).then(|| vec![Block::Heading(heading.to_owned()), Block::Panel(actions), note])
}

fn repair(Repair { topic, effect }: &Repair) -> Action {
    let (tone, effect) = match *effect {
        Effect::Saves(saved) => effect_in_words(saved),
        Effect::CountedAlready => (Tone::Plain, ("Cost", "as above".to_owned())),
        Effect::Unknown => (Tone::Plain, ("Cost", "unknown".to_owned())),
    };
    let problem = format!("{}, in {}", findings::title(topic), counted(topic.sessions(), "session"));
    Action { tone, effect, problem, fix: findings::short_fix(topic).to_owned() }
}

fn saving(change: &Change) -> Action {
    let (tone, effect) = effect_in_words(change.saved_usd);
    Action { tone, effect, problem: change.problem.clone(), fix: change.fix.clone() }
}

fn effect_in_words(saved: f64) -> (Tone, (&'static str, String)) {
    if saved < 0.0 { (Tone::Bad, ("Adds", usd(-saved))) } else { (Tone::Good, ("Saves", usd(saved))) }
}

/// The savings for which the first screen has no room.
pub fn add_more_savings(document: &mut Document, fixes: &Fixes) {
    let rest: Vec<Action> = fixes.savings.iter().skip(MOST_FIXES).map(|change| saving(change)).collect();
    if !rest.is_empty() {
        document.heading("More to save");
        add_first(document, &rest, FEW, |shown| Block::Panel(Panel::Actions(shown.to_vec())));
    }
}
