//! Aggregates that keep a small summary of their rows.

use super::accumulator::{Accumulator, define};
use crate::tables::sql::values::{Sortable, Stored};
use rusqlite::functions::Context;
use rusqlite::{Connection, Result};
use std::collections::BTreeMap;
use std::panic::{RefUnwindSafe, UnwindSafe};

pub fn register(database: &Connection) -> Result<()> {
    define(database, "arg_max", |rows: &Queue<Extreme<true>>| Ok(rows.summary().value()))?;
    define(database, "arg_min", |rows: &Queue<Extreme<false>>| Ok(rows.summary().value()))?;
    define(database, "count_distinct", |counts: &Counts| Ok((counts.0.len() as i64).into()))
}

/// The default value is the summary of no rows.
pub trait Summary: Clone + Default + RefUnwindSafe + UnwindSafe + Send + 'static {
    fn of(row: &Context) -> Result<Self>;
    fn followed_by(&self, later: &Self) -> Self;
}

/// A queue made of two stacks. A row leaves it without a subtraction, which would leave rounding errors behind.
#[derive(Default)]
pub struct Queue<S> {
    /// For each of the older rows, the summary from it to the newest of them. The oldest is on top.
    older: Vec<S>,
    newer: Vec<S>,
    all_newer: S,
}

impl<S: Summary> Queue<S> {
    pub fn summary(&self) -> S {
        self.older.last().map_or_else(|| self.all_newer.clone(), |older| older.followed_by(&self.all_newer))
    }
}

impl<S: Summary> Accumulator for Queue<S> {
    fn add(&mut self, row: &Context) -> Result<()> {
        let summary = S::of(row)?;
        self.all_newer = self.all_newer.followed_by(&summary);
        self.newer.push(summary);
        Ok(())
    }

    fn remove_oldest(&mut self, _: &Context) -> Result<()> {
        if self.older.is_empty() {
            self.all_newer = S::default();
            while let Some(row) = self.newer.pop() {
                self.older.push(row.followed_by(self.older.last().unwrap_or(&S::default())));
            }
        }
        self.older.pop();
        Ok(())
    }
}

/// The value and the key of the first row with the largest key, or the smallest. Rows with a null are passed over.
#[derive(Clone, Default)]
struct Extreme<const IS_LARGEST: bool>(Option<(Stored, Sortable)>);

impl<const IS_LARGEST: bool> Extreme<IS_LARGEST> {
    fn value(self) -> Stored {
        self.0.map(|(value, _)| value).into()
    }
}

impl<const IS_LARGEST: bool> Summary for Extreme<IS_LARGEST> {
    fn of(row: &Context) -> Result<Self> {
        Ok(Self(row.get::<Option<Stored>>(0)?.zip(row.get::<Option<Stored>>(1)?.map(Sortable))))
    }

    fn followed_by(&self, later: &Self) -> Self {
        let is_beaten = match (&self.0, &later.0) {
            (Some((_, key)), Some((_, later))) if IS_LARGEST => later > key,
            (Some((_, key)), Some((_, later))) => later < key,
            (own, _) => own.is_none(),
        };
        if is_beaten { later.clone() } else { self.clone() }
    }
}

/// How often each value is in the frame.
#[derive(Default)]
struct Counts(BTreeMap<Sortable, usize>);

impl Accumulator for Counts {
    fn add(&mut self, row: &Context) -> Result<()> {
        if let Some(value) = row.get(0)? {
            *self.0.entry(Sortable(value)).or_default() += 1;
        }
        Ok(())
    }

    fn remove_oldest(&mut self, row: &Context) -> Result<()> {
        let value = Sortable(row.get(0)?);
        if let Some(count @ 2..) = self.0.remove(&value) {
            self.0.insert(value, count - 1);
        }
        Ok(())
    }
}
