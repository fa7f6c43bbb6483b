//! What a page says, in order.

use super::{charts, findings, first_screen, opening, parts, senders, tables};
use crate::pages::{Page, SIGNATURE, Site};
use crate::reconcile::Reconciliation;
use crate::report::audit::View;
use crate::report::document::{Block, Document, Tone};
use crate::report::{ledger, reconcile};

pub fn index(site: &Site, bill: Option<&Reconciliation>) -> Document {
    whole(site, &site.index, bill, |document| tables::add_projects(document, site))
}

pub fn project(site: &Site, page: &Page) -> Document {
    whole(site, page, None, |document| tables::add_sessions(document, &page.overview.sessions, site.zone))
}

/// `add_list` adds the projects or the sessions.
fn whole(site: &Site, page: &Page, bill: Option<&Reconciliation>, add_list: impl FnOnce(&mut Document)) -> Document {
    let (overview, zone) = (&page.overview, site.zone);
    let view = View { audit: &overview.audit, names: &site.names, zone, shows_all: false, quotes_text: false };
    let ledgers = ledgers(site, page, bill);
    let mut document = Document::default();
    first_screen::add(&mut document, page, &view, ledgers.iter().filter_map(|(_, it)| headline(it)).collect());

    parts::add_bill(&mut document, overview);
    overview.opening.iter().for_each(|context| opening::add(&mut document, context));
    parts::add_rebuilds(&mut document, &overview.spend);
    first_screen::add_more_savings(&mut document, &overview.fixes());

    findings::add(&mut document, overview, &view);
    senders::add_healthy_hooks(&mut document, page);
    if let Some(figure) = charts::weeks::draw(&overview.weeks) {
        document.heading("Sessions by week");
        document.blocks.push(Block::Figure(figure));
    }
    add_list(&mut document);
    senders::add_costs(&mut document, page, &view);
    for (heading, section) in ledgers {
        document.heading(heading);
        document.blocks.extend(section.blocks.into_iter().map(one_level_down));
    }
    document.paragraph(Tone::Muted, SIGNATURE);
    document
}

/// What `--ledger` adds, in the words of the commands that read such files, each under its heading.
fn ledgers(site: &Site, page: &Page, bill: Option<&Reconciliation>) -> Vec<(&'static str, Document)> {
    let mut sections = Vec::new();
    if let Some(summary) = &page.ledger {
        let mut section = Document::default();
        ledger::add_summary(&mut section, summary, &site.names);
        sections.push(("The ledger, corrected", section));
    }
    if let Some(bill) = bill {
        let mut section = Document::default();
        reconcile::add_summary(bill, &mut section);
        sections.push(("The supplied bill beside the transcripts", section));
    }
    sections
}

fn headline(section: &Document) -> Option<Block> {
    match section.blocks.first()? {
        Block::Finding(tone, text, _) | Block::Paragraph(tone, text) | Block::Headline(tone, text, _) => {
            Some(Block::Paragraph(*tone, text.clone()))
        }
        _ => None,
    }
}

fn one_level_down(block: Block) -> Block {
    match block {
        Block::Heading(text) => Block::Subheading(text),
        other => other,
    }
}
