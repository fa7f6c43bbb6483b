//! The tables of projects, of sessions, and of the cut texts that are no hook's.

use super::rows::{MANY, add_first_rows};
use crate::analysis::audit::Audit;
use crate::analysis::finding::{Finding, Weight};
use crate::analysis::overview::sessions::SessionRow;
use crate::client::folders::base_name;
use crate::model::{Delivery, Session, Source, Text};
use crate::pages::{Page, Site, file_stem};
use crate::report::document::{Block, Document, Grid, Tone};
use crate::report::spend::texts::cost;
use crate::report::titles::{finding_title, short_id, short_session_id, what_arrived};
use crate::text::time::Zone;
use crate::text::words::{grouped, grouped_or_unknown, part_of, some_of};
use std::collections::BTreeSet;

const MOST_SESSIONS: usize = 200;
const MOST_HOOKS_IN_A_CELL: usize = 3;

/// All of them, since these are the only links to their pages. Those with a loss come first, and then the dearest.
pub fn add_projects(document: &mut Document, site: &Site) {
    let has_loss = |page: &Page| page.overview.audit.summary.counts.sessions_with_hook_loss > 0;
    let bill = |page: &Page| page.overview.spend.billed.total_usd.unwrap_or(0.0);
    let mut projects: Vec<_> = site.projects.iter().collect();
    projects.sort_by(|(_, a), (_, b)| has_loss(b).cmp(&has_loss(a)).then(bill(b).total_cmp(&bill(a))));
    let row = |&(project, page): &(&Option<Text>, &Page)| {
        let (audit, spend) = (&page.overview.audit, &page.overview.spend);
        let counts = &audit.summary.counts;
        let without_a_cost = if spend.billed.requests == 0 { "none" } else { "unpriced" };
        [
            site.names.get(project.as_ref()).to_owned(),
            hooks_with_a_loss(audit),
            grouped(counts.sessions),
            grouped(counts.sessions_with_hook_loss),
            grouped(counts.sessions_not_observable),
            cost(spend.billed.total_usd, spend.total_is_lower_bound).unwrap_or_else(|| without_a_cost.to_owned()),
        ]
    };
    document.heading("Projects");
    let grid =
        Grid::new(&["Project", "Hooks that lost text"], &["Sessions", "With such a loss", "Not observable", "Bill"]);
    let links = projects.iter().map(|(project, _)| format!("{}.html", file_stem(project.as_ref()))).collect();
    document.blocks.push(Block::LinkedGrid(grid.with_rows(projects.iter().map(row)), links));
}

fn hooks_with_a_loss(audit: &Audit) -> String {
    let losses =
        audit.findings.iter().filter(|found| found.owner.source == Source::Hook && found.weight == Weight::Loss);
    let mut seen = BTreeSet::new();
    let label = |found: &Finding| format!("{}{}", found.owner.label, if found.accepted { " (accepted)" } else { "" });
    let labels: Vec<String> = losses.map(label).filter(|label| seen.insert(label.clone())).collect();
    some_of(&labels, MOST_HOOKS_IN_A_CELL)
}

pub fn add_other_cuts(document: &mut Document, audit: &Audit) {
    let mut cuts: Vec<&Finding> = audit
        .findings
        .iter()
        .filter(|found| found.owner.source != Source::Hook && found.weight != Weight::Note)
        .collect();
    if cuts.is_empty() {
        return;
    }
    // Skills can run to hundreds, and must not crowd out the others.
    cuts.sort_by_key(|found| found.owner.source == Source::Skill);
    let row = |found: &Finding| {
        let text = &found.evidence.latest;
        let what = what_arrived(text);
        vec![
            finding_title(found),
            what.to_owned(),
            grouped(found.evidence.sessions_affected),
            part_of(text.kept_units, text.emitted_units),
            part_of(text.received_tokens, text.emitted_tokens),
        ]
    };
    document.blocks.push(Block::Subheading("Cut skills, memory and instructions".to_owned()));
    let grid = Grid::new(&["Text", "What arrived"], &["Sessions", "Units kept", "Tokens received"]);
    add_first_rows(document, grid, &cuts.into_iter().map(row).collect::<Vec<_>>(), MANY);
}

pub fn add_sessions(document: &mut Document, sessions: &[SessionRow], zone: Zone) {
    let what_arrived = |text: &Delivery| {
        format!("{}: {} of {} units", text.label, grouped_or_unknown(text.kept_units), grouped_or_unknown(text.size()))
    };
    let row = |SessionRow { session, arm, worst_loss }: &SessionRow| {
        vec![
            short_session_id(&session.session_id),
            zone.minute(session.start),
            arm.name().to_owned(),
            worst_loss.as_ref().map(what_arrived).unwrap_or_default(),
            worst_loss.as_ref().map(|text| evidence(text, session)).unwrap_or_default(),
        ]
    };
    document.heading("Sessions");
    document.paragraph(
        Tone::Muted,
        "Those with a loss come first, from the newest. `shortfall show ID` opens a session or a delivery.",
    );
    let grid = Grid::new(&["Session", "Started", "Outcome", "What arrived", "Evidence"], &[]);
    add_first_rows(document, grid, &sessions.iter().map(row).collect::<Vec<_>>(), MOST_SESSIONS);
}

fn evidence(text: &Delivery, session: &Session) -> String {
    let place = match text.line {
        Some(line) if text.file == session.file => format!("line {line}"),
        Some(line) => format!("{}:{line}", base_name(&text.file)),
        None => "a saved file".to_owned(),
    };
    format!("{place}, delivery {}", short_id(text.delivery_id))
}
