//! Aggregates that need all their values. Each takes the value, whether it is `DISTINCT`, a setting and a limit.

use super::accumulator::{Accumulator, Outcome, define};
use crate::tables::sql::values::{Sortable, Stored, as_float, float, list};
use anyhow::ensure;
use rusqlite::functions::Context;
use rusqlite::{Connection, Result};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

pub fn register(database: &Connection) -> Result<()> {
    define(database, "first", |rows: &Values| Ok(rows.all.front().cloned().into()))?;
    define(database, "last", |rows: &Values| Ok(rows.all.back().cloned().into()))?;
    define(database, "any_value", |rows: &Values| Ok(rows.known().next().cloned().into()))?;
    define(database, "last_known", |rows: &Values| Ok(rows.all.iter().rfind(is_known).cloned().into()))?;
    define(
        database,
        "list",
        |rows: &Values| if rows.all.is_empty() { Ok(Stored::Null) } else { list(rows.each().cloned()) },
    )?;
    define(database, "joined", joined)?;
    define(database, "mode", mode)?;
    define(database, "quantile_cont", continuous_quantile)?;
    define(database, "quantile_disc", discrete_quantile)?;
    define(database, "only", |rows: &Values| {
        ensure!(rows.all.len() < 2, "a subquery gave more than one row for one value. Add LIMIT 1, or use IN.");
        Ok(rows.all.front().cloned().into())
    })
}

#[derive(Default)]
struct Values {
    all: VecDeque<Stored>,
    is_distinct: bool,
    /// A quantile's fraction, or the separator of joined texts.
    setting: Option<Stored>,
    limit: Option<u32>,
}

impl Accumulator for Values {
    fn add(&mut self, row: &Context) -> Result<()> {
        self.all.push_back(row.get(0)?);
        if self.all.len() == 1 && row.len() > 1 {
            (self.is_distinct, self.setting, self.limit) = (row.get(1)?, row.get(2)?, row.get(3)?);
        }
        Ok(())
    }

    fn remove_oldest(&mut self, _: &Context) -> Result<()> {
        self.all.pop_front();
        Ok(())
    }
}

impl Values {
    fn each(&self) -> impl Iterator<Item = &Stored> {
        let mut seen = BTreeSet::new();
        let values = self.all.iter().filter(move |value| !self.is_distinct || seen.insert(Sortable((*value).clone())));
        values.take(self.limit.unwrap_or(u32::MAX) as usize)
    }

    fn known(&self) -> impl Iterator<Item = &Stored> {
        self.each().filter(is_known)
    }

    /// The values in order and the quantile's fraction, if there is a value.
    fn ranked(&self) -> Option<(Vec<Sortable>, f64)> {
        let mut values: Vec<_> = self.known().cloned().map(Sortable).collect();
        values.sort_unstable();
        (!values.is_empty()).then_some((values, as_float(self.setting.as_ref()?.into())))
    }
}

fn is_known(value: &&Stored) -> bool {
    **value != Stored::Null
}

fn joined(rows: &Values) -> Outcome {
    let texts: Vec<&str> = rows.known().filter_map(as_text).collect();
    let separator = rows.setting.as_ref().and_then(as_text).filter(|_| !texts.is_empty());
    Ok(separator.map(|separator| texts.join(separator)).into())
}

fn as_text(value: &Stored) -> Option<&str> {
    if let Stored::Text(text) = value { Some(text) } else { None }
}

/// Of the commonest values, the one that came first.
fn mode(rows: &Values) -> Outcome {
    let mut counts = BTreeMap::new();
    for (at, value) in rows.known().enumerate() {
        counts.entry(Sortable(value.clone())).or_insert((0, std::cmp::Reverse(at))).0 += 1;
    }
    Ok(counts.into_iter().max_by_key(|(_, count)| *count).map(|(value, _)| value.0).into())
}

fn continuous_quantile(rows: &Values) -> Outcome {
    let Some((values, fraction)) = rows.ranked() else { return Ok(Stored::Null) };
    let place = fraction * (values.len() - 1) as f64;
    let [below, above] = [place.floor(), place.ceil()].map(|at| as_float((&values[at as usize].0).into()));
    let weight = place.fract();
    Ok(float(if below == above { below } else { below * (1.0 - weight) + above * weight }))
}

/// The first value at or below which that fraction of the values lies.
fn discrete_quantile(rows: &Values) -> Outcome {
    let Some((mut values, fraction)) = rows.ranked() else { return Ok(Stored::Null) };
    // As floats, 0.07 times 100 is just above 7.
    let count = (fraction * values.len() as f64 * (1.0 - 1e-14)).ceil() as usize;
    Ok(values.swap_remove(count.saturating_sub(1)).0)
}
