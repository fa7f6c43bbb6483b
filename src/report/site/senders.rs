//! The tables of hooks and tools: what each sent, and what carrying that cost.

use super::rows::{FEW, MANY, add_first_rows};
use crate::analysis::overview::hooks::HealthyHook;
use crate::analysis::spend::SenderCost;
use crate::model::{HookId, Source};
use crate::pages::{Booked, Page};
use crate::report::audit::{View, tallies};
use crate::report::document::{Document, Grid};
use crate::report::ledger::headline::{figure, unit_name};
use crate::report::spend::texts::{self, TEXT_COLUMNS, sender_title, text_row};
use crate::report::titles::hook_title;
use crate::text::words::{grouped, grouped_or_unknown, part_of};
use foldhash::{HashMap, HashSet};

/// The column of what a ledger books, where it books any text of the source.
struct BookedColumn<'a> {
    page: &'a Page,
    source: Source,
    is_shown: bool,
}

impl<'a> BookedColumn<'a> {
    fn new(page: &'a Page, source: Source) -> Self {
        Self { page, source, is_shown: page.booked.keys().any(|(own, _)| *own == source) }
    }

    fn after(&self, headers: &[&'static str]) -> Vec<&'static str> {
        headers.iter().copied().chain(self.is_shown.then_some("Booked")).collect()
    }

    fn cell(&self, sender: HookId) -> Option<String> {
        self.is_shown.then(|| self.page.booked.get(&(self.source, sender)).map(amounts).unwrap_or_default())
    }
}

fn amounts(booked: &Booked) -> String {
    // A ledger may be in any currency.
    let amount = |(&unit, &sum)| format!("{} {}", figure(sum), unit_name(unit));
    booked.iter().map(amount).collect::<Vec<_>>().join(", ")
}

pub fn add_healthy_hooks(document: &mut Document, page: &Page) {
    let (hooks, booked) = (&page.overview.hooks.healthy, BookedColumn::new(page, Source::Hook));
    if hooks.is_empty() {
        return;
    }
    let costs: HashMap<_, _> = page.overview.spend.senders_of(Source::Hook).map(|it| (it.id(), &it.texts)).collect();
    let row = |healthy: &HealthyHook| {
        let cost = costs.get(&healthy.hook).and_then(|it| texts::cost(it.cost_usd, it.cost_is_lower_bound));
        let cells = [
            hook_title(&healthy.hook),
            grouped(healthy.sessions),
            part_of(Some(healthy.whole_texts), Some(healthy.texts)),
            grouped_or_unknown(healthy.largest_units),
            cost.unwrap_or_else(|| "unknown".to_owned()),
        ];
        cells.into_iter().chain(booked.cell(healthy.hook.clone())).collect()
    };
    document.heading("Hooks with no loss or warning");
    let grid = Grid::new(&["Hook"], &booked.after(&["Sessions", "Seen to arrive", "Largest, in units", "To carry"]));
    add_first_rows(document, grid, &hooks.iter().map(row).collect::<Vec<_>>(), MANY);
}

/// Of the tools, and of the hooks that the table of healthy ones leaves out.
pub fn add_costs(document: &mut Document, page: &Page, view: &View) {
    let spend = &page.overview.spend;
    let healthy: HashSet<&HookId> = page.overview.hooks.healthy.iter().map(|it| &it.hook).collect();
    let mut section = Document::default();
    for (source, noun, most) in [(Source::Hook, "Hook with a finding", MANY), (Source::Tool, "Tool", FEW)] {
        let booked = BookedColumn::new(page, source);
        let row = |sender: &SenderCost| {
            text_row(&sender.texts, sender_title(sender)).into_iter().chain(booked.cell(sender.id())).collect()
        };
        let senders = spend.senders_of(source).filter(|it| source == Source::Tool || !healthy.contains(&it.id()));
        let grid = Grid::new(&[noun], &booked.after(&TEXT_COLUMNS));
        add_first_rows(&mut section, grid, &senders.map(row).collect::<Vec<_>>(), most);
    }
    if !section.blocks.is_empty() {
        document.heading("Tokens sent and received");
        document.blocks.extend(section.blocks);
        tallies::add_tools(document, view);
        texts::footnotes(spend, document);
    }
}
