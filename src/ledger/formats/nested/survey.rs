//! The lists with amounts that a walk came across.

use super::inherit::Field;
use crate::ledger::sheet::Limits;
use crate::ledger::unit::Unit;
use anyhow::{Result, ensure};
use std::collections::{BTreeMap, BTreeSet};

/// The column for the keys above a row that name no session, day, project or label.
pub const GROUP: &str = "group";

/// Where an object lies: the dotted keys above it, with `*` for one that is a value, such as a session's id.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub keys: String,
    /// It is a member of an object, not an item of an array or a document.
    pub is_member: bool,
}

impl Place {
    /// As a user names it. Empty at the top.
    pub fn name(&self) -> String {
        self.keys.split('.').filter(|key| !matches!(*key, "" | "*")).collect::<Vec<_>>().join(".")
    }
}

/// What the objects with an amount have in one place.
#[derive(Default)]
pub struct List {
    pub objects: usize,
    /// The dotted names of their amounts.
    pub amounts: BTreeSet<String>,
    /// Those of the amounts that are sizes, and not just the sum of rows below.
    pub sizes: BTreeSet<String>,
    /// The names of what describes them, their own or inherited.
    pub descriptions: BTreeSet<String>,
    pub has_time: bool,
    pub has_session: bool,
    /// Some of them are rows.
    pub has_rows: bool,
    /// Some of them have rows with amounts below them.
    pub has_parents: bool,
}

/// What the rows in a value add up to.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    pub rows: usize,
    sizes: [f64; Unit::Money as usize],
    /// They name their hooks, so a size above them sums them or is about something else.
    pub names_hooks: bool,
}

impl Sums {
    pub fn of_row(own: &[Field], inherited: &[Field]) -> Self {
        if !own.iter().any(|field| field.meaning.marks_a_row) {
            return Self::default();
        }
        let mut sizes = [0.0; Unit::Money as usize];
        for (unit, size) in own.iter().rev().filter_map(|field| field.meaning.size_unit.zip(field.number())) {
            sizes[unit as usize] = size;
        }
        Self { rows: 1, sizes, names_hooks: own.iter().chain(inherited).any(|field| field.meaning.names_a_hook) }
    }

    pub fn add(&mut self, other: Self) {
        self.rows += other.rows;
        self.names_hooks |= other.names_hooks;
        self.sizes.iter_mut().zip(other.sizes).for_each(|(sum, size)| *sum += size);
    }

    /// Whether a size above these rows is their total. Each of them may have been rounded.
    pub fn explain(&self, field: &Field) -> bool {
        let size = field.meaning.size_unit.zip(field.number());
        size.is_some_and(|(unit, size)| (self.sizes[unit as usize] - size).abs() <= self.rows as f64)
    }
}

#[derive(Default)]
pub struct Survey {
    pub lists: BTreeMap<Place, List>,
}

impl Survey {
    /// Notes an object's `own` fields. `below` has the sums of each list in it, and is empty for a row.
    pub fn note(&mut self, place: &Place, own: &[Field], inherited: &[Field], below: &[Sums]) -> Result<()> {
        let amounts = || own.iter().filter(|field| field.meaning.marks_a_row);
        // A session without rows has a total of 0, and is no reason to ask.
        if amounts().all(|field| field.number() == Some(0.0)) {
            return Ok(());
        }
        if !self.lists.contains_key(place) {
            let most = Limits::USUAL.columns;
            ensure!(self.lists.len() < most, "over the limit of {most} lists");
        }
        let list = self.lists.entry(place.clone()).or_default();
        list.objects += 1;
        list.has_rows |= below.is_empty();
        list.has_parents |= !below.is_empty();
        for field in amounts() {
            let is_explained = below.iter().any(|sums| sums.names_hooks || sums.explain(field));
            if field.meaning.size_unit.is_some() && !is_explained {
                list.sizes.insert(field.path.join("."));
            }
            list.amounts.insert(field.path.join("."));
        }
        for field in own.iter().chain(inherited).filter(|field| field.meaning.describes && field.path != [GROUP]) {
            list.has_time |= field.meaning.is_time;
            list.has_session |= field.meaning.is_session;
            list.descriptions.insert(field.path.join("."));
        }
        Ok(())
    }
}
