//! The figures of each page.

use super::backticks;
use super::projects::by_project;
use crate::analysis::judged::Judged;
use crate::analysis::limits::SessionLimits;
use crate::analysis::overview::Overview;
use crate::analysis::overview::trend::{Compared, Trend};
use crate::analysis::project_names::ProjectNames;
use crate::delivery::program::is_plain_name;
use crate::export::allowlist::Allowlist;
use crate::ledger::summary::Summary;
use crate::ledger::{Correction, Row, Unbooked, Unit};
use crate::model::accepted::Accepted;
use crate::model::{HookId, Source, Tables, Text};
use crate::text::time::Zone;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// All that a report is made from.
pub struct Inputs<'a> {
    pub tables: &'a Tables,
    /// The same projects' rows of all times, where `--since` or `--until` is given.
    pub history: Option<&'a Tables>,
    pub compared: Option<Compared>,
    pub limits: &'a SessionLimits,
    pub accepted: &'a [Accepted],
    pub ledger: Option<&'a Correction>,
    pub prices_file: Option<String>,
    pub zone: Zone,
}

pub struct Site {
    pub names: ProjectNames,
    pub zone: Zone,
    pub index: Page,
    pub projects: BTreeMap<Option<Text>, Page>,
    pub texts_with_a_backtick: HashSet<Text>,
}

pub struct Page {
    pub overview: Overview,
    /// `None` if no request has a time.
    pub trend: Option<Trend>,
    /// `None` without a ledger, or where none of its rows belongs to this page.
    pub ledger: Option<Summary>,
    /// By sender.
    pub booked: HashMap<(Source, HookId), Booked>,
}

/// What a ledger books for one sender, by unit.
pub type Booked = BTreeMap<Unit, f64>;

impl Site {
    pub fn of(inputs: &Inputs) -> Self {
        let Inputs { tables, history, zone, .. } = *inputs;
        let (histories, no_rows) = (history.map(by_project), Tables::default());
        let whole_ledger = inputs.ledger.map(LedgerRows::from_correction).unwrap_or_default();
        let ledgers_by_project = whole_ledger.group_by_project();
        let empty_ledger = LedgerRows::default();
        let of_project = |(project, own): (Option<Text>, Tables)| {
            let history = histories.as_ref().map_or(&own, |projects| projects.get(&project).unwrap_or(&no_rows));
            let ledger = ledgers_by_project.get(&project).unwrap_or(&empty_ledger);
            let page = Page::of(inputs, &own, history, ledger);
            (project, page)
        };
        Self {
            names: ProjectNames::of(tables),
            zone,
            index: Page::of(inputs, tables, history.unwrap_or(tables), &whole_ledger),
            projects: by_project(tables).into_par_iter().map(of_project).collect(),
            texts_with_a_backtick: backticks::texts_with_one(tables),
        }
    }
}

impl Page {
    fn of(inputs: &Inputs, tables: &Tables, history: &Tables, ledger: &LedgerRows) -> Self {
        let mut overview = Overview::of(&Judged::new(tables, inputs.limits).accepting(inputs.accepted), inputs.zone);
        overview.spend.prices_file = inputs.prices_file.clone();
        Self {
            overview,
            trend: inputs.compared.as_ref().map(|compared| Trend::of(history, compared)),
            ledger: ledger.summarize_rows(),
            booked: booked_by_sender(ledger, tables),
        }
    }
}

/// A ledger's label is its author's own text. One word is a name, and more may be a command or a prompt.
pub fn sanitize_labels(ledger: &mut Correction, allowlist: &Allowlist) {
    for label in ledger.rows.iter_mut().filter_map(|row| row.label.as_mut()) {
        if !label.split([':', '/']).all(is_plain_name) {
            *label = allowlist.get_label(label);
        }
    }
    for text in &mut ledger.unbooked {
        text.label = allowlist.get_label(&text.label);
    }
}

/// The part of a ledger that belongs to one page.
#[derive(Default)]
struct LedgerRows<'a> {
    rows: Vec<&'a Row>,
    unbooked: Vec<&'a Unbooked>,
}

impl<'a> LedgerRows<'a> {
    fn from_correction(ledger: &'a Correction) -> Self {
        Self { rows: ledger.rows.iter().collect(), unbooked: ledger.unbooked.iter().collect() }
    }

    fn group_by_project(&self) -> HashMap<&'a Option<Text>, Self> {
        let mut groups = HashMap::<_, Self>::default();
        for &row in &self.rows {
            groups.entry(&row.repository).or_default().rows.push(row);
        }
        for &text in &self.unbooked {
            groups.entry(&text.repository).or_default().unbooked.push(text);
        }
        groups
    }

    fn summarize_rows(&self) -> Option<Summary> {
        (!self.rows.is_empty()).then(|| Summary::of(self.rows.iter().copied(), self.unbooked.iter().copied()))
    }
}

fn booked_by_sender(ledger: &LedgerRows, tables: &Tables) -> HashMap<(Source, HookId), Booked> {
    if ledger.rows.is_empty() {
        return HashMap::default();
    }
    let by_id: HashMap<_, _> = tables.deliveries.iter().map(|row| (row.delivery_id, row)).collect();
    let mut booked = HashMap::<_, Booked>::default();
    for row in &ledger.rows {
        let Some(text) = row.delivery_id.and_then(|id| by_id.get(&id)) else { continue };
        let cost = row.booked_cost.filter(|_| row.unit != Some(Unit::Money));
        let amounts = [row.unit.zip(row.booked), cost.map(|cost| (Unit::Money, cost))];
        let sums = booked.entry((text.source, text.hook_id())).or_default();
        amounts.into_iter().flatten().for_each(|(unit, amount)| *sums.entry(unit).or_default() += amount);
    }
    booked
}
