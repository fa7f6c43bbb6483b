//! The bill of each day, week, month, project, model, session or machine.

use super::bill::{Bill, BillSum};
use crate::client::models::canonical;
use crate::model::sums::by_key;
use crate::model::{Request, Tables, Text};
use crate::text::time::{Time, Zone};
use chrono::{Datelike, NaiveDate, Weekday};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

/// The requests and the side calls of one period, project, model, session or machine.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BillGroup {
    /// Null for those of which that is not known.
    pub name: Option<Text>,
    /// What they were billed.
    #[serde(flatten)]
    pub billed: Bill,
}

#[derive(Clone, Copy)]
pub enum Period {
    Day,
    /// From Monday.
    Week,
    Month,
}

impl Period {
    /// Of the period that `day` is in.
    pub fn first_day(self, day: NaiveDate) -> Option<NaiveDate> {
        match self {
            Self::Day => Some(day),
            Self::Week => day.week(Weekday::Mon).checked_first_day(),
            Self::Month => day.with_day(1),
        }
    }
}

/// All that a bill is grouped by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell<'t> {
    pub session: &'t Text,
    pub project: Option<&'t Text>,
    pub model: &'t Text,
    pub machine: Option<&'t Text>,
    day: Option<NaiveDate>,
}

/// The bill of each cell. They are far fewer than the requests, so every group is added up from them.
pub struct Cells<'t>(BTreeMap<Cell<'t>, Box<BillSum>>);

impl<'t> Cells<'t> {
    pub fn of(tables: &'t Tables, zone: Zone) -> Self {
        let day = |time: Option<Time>| Some(zone.wall_clock(time?).date());
        let cell_of = |row: &'t Request| Cell {
            session: &row.session_id,
            project: row.repository.as_ref(),
            model: &row.model,
            machine: row.machine.as_ref(),
            day: day(row.time),
        };
        let mut cells = by_key(tables.requests.iter(), cell_of, |sum: &mut Box<BillSum>, row| sum.add(row));
        // A side call has its model's canonical name, and counts under the spelling that the requests have.
        let spellings: BTreeSet<&Text> = cells.keys().map(|cell| cell.model).collect();
        let spellings: Vec<_> = spellings.into_iter().map(|name| (canonical(name), name)).collect();
        for call in &tables.side_calls {
            let spelt = spellings.iter().find(|(name, _)| *name == *call.model);
            let cell = Cell {
                session: &call.session_id,
                project: call.repository.as_ref(),
                model: spelt.map_or(&call.model, |(_, spelt)| spelt),
                machine: call.machine.as_ref(),
                day: day(call.time),
            };
            // A total that holds nothing more makes no group of its own.
            if call.cost_usd != Some(0.0) {
                cells.entry(cell).or_default().add_side_call(call);
            }
        }
        Self(cells)
    }

    /// In the order of their names.
    pub fn by_name(&self, name: fn(&Cell<'t>) -> Option<&'t Text>) -> Vec<BillGroup> {
        self.by(name, |name| name.cloned())
    }

    /// In the order of time.
    pub fn by_period(&self, period: Period) -> Vec<BillGroup> {
        let first_day = |cell: &Cell| period.first_day(cell.day?);
        let format = match period {
            Period::Day => "%F",
            Period::Week => "%G-W%V",
            Period::Month => "%Y-%m",
        };
        self.by(first_day, |day| day.map(|day| day.format(format).to_string().into()))
    }

    pub fn total(&self) -> BillSum {
        let mut total = BillSum::default();
        self.0.values().for_each(|sum| total.join(sum));
        total
    }

    fn by<K: Copy + Hash + Ord>(
        &self,
        key: impl Fn(&Cell<'t>) -> K,
        name: impl Fn(K) -> Option<Text>,
    ) -> Vec<BillGroup> {
        let sums = by_key(self.0.iter(), |(cell, _)| key(cell), |sum: &mut Box<BillSum>, (_, more)| sum.join(more));
        sums.into_iter().map(|(key, sum)| BillGroup { name: name(key), billed: sum.finish() }).collect()
    }
}
