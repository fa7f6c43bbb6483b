//! The cells of a bill by day, week, month or block.

use super::cell::{Cell, Grouping, Key};
use crate::reconcile::bill::{Bill, Grain};
use crate::reconcile::charges::Charge;
use crate::reconcile::row::Reason;
use crate::text::time::Zone;
use chrono::{Datelike, NaiveDateTime, NaiveTime, TimeDelta};
use foldhash::HashSet;
use std::collections::BTreeMap;

/// `zone` is that of the bill's clock.
pub fn cells<'a>(bill: &'a Bill, charges: &'a [Charge<'a>], zone: Zone) -> Vec<Cell<'a>> {
    let periods = Periods::of(bill);
    let by_folder = bill.lines().all(|line| line.folder.is_some()) && charges.iter().any(|it| it.folder.is_some());
    let mut cells = Grouping::default();
    for line in bill.lines() {
        let start = line.period.as_ref().map(|period| periods.start_of(period.start));
        let folder = line.folder.clone().filter(|_| by_folder);
        cells.cell(Key { start, folder, ..Key::of_line(line, bill) }).lines.push(line);
    }
    for charge in charges {
        let Some(time) = charge.time.map(|time| zone.wall_clock(time)).filter(|time| bill.covers(*time)) else {
            continue;
        };
        let (start, folder) = (Some(periods.start_of(time)), charge.folder.clone().filter(|_| by_folder));
        cells.cell(Key { start, folder, ..Key::of_charge(charge, bill) }).charges.push(charge);
    }
    let mut cells = cells.into_cells();
    if bill.kind.is_console() {
        mark_possible_side_calls(&mut cells);
    }
    cells
}

/// The client makes side calls on other models, too. So a model that no transcript has is no sign of a missing
/// transcript, on a day for which the same API key has transcripts.
fn mark_possible_side_calls(cells: &mut [Cell]) {
    let keys = |cell: &Cell| Vec::from_iter(cell.lines.iter().map(|line| (cell.key.start, line.api_key.clone())));
    let with_transcripts: HashSet<_> = cells.iter().filter(|cell| !cell.charges.is_empty()).flat_map(keys).collect();
    for cell in cells.iter_mut().filter(|cell| cell.charges.is_empty()) {
        if keys(cell).iter().any(|key| with_transcripts.contains(key)) {
            let evidence = "the day's transcripts lack this model; it may be side calls, or other use of the API key";
            cell.known = Some((Reason::Unknown, evidence.to_owned()));
        }
    }
}

struct Periods {
    grain: Grain,
    /// The start and the end of each that the bill lists.
    listed: BTreeMap<NaiveDateTime, NaiveDateTime>,
}

impl Periods {
    fn of(bill: &Bill) -> Self {
        let listed = bill.lines().flat_map(|line| &line.period).map(|period| (period.start, period.end));
        Self { grain: bill.grain, listed: listed.collect() }
    }

    fn start_of(&self, time: NaiveDateTime) -> NaiveDateTime {
        let midnight = time.date().and_time(NaiveTime::MIN);
        let before = self.listed.range(..=time).next_back();
        match (self.grain, before) {
            (Grain::Month, _) => midnight - TimeDelta::days(time.day0().into()),
            // A bill's weeks may start on any day.
            (Grain::Week, Some((start, _))) => *start + TimeDelta::weeks((time - *start).num_weeks()),
            (Grain::Block, Some((start, end))) if time < *end => *start,
            // What lies between two blocks goes by the day.
            (Grain::Block, Some((_, end))) => midnight.max(*end),
            _ => midnight,
        }
    }
}
