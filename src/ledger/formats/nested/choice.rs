//! Which lists are the ledger, in JSON that holds several.

use super::keys::{Keys, RowMark, parts};
use super::survey::{List, Place, Survey};
use crate::ledger::options::{Options, Role};
use crate::ledger::reading::headings;
use crate::ledger::sheet::Sheet;
use crate::text::escape::shell_word;
use crate::text::words::some_of;
use anyhow::{Result, ensure};
use std::collections::BTreeSet;
use std::fmt;

type Candidate<'a> = (&'a Place, &'a List);

/// The error for JSON in which lists of different things have amounts.
#[derive(Debug)]
pub struct SeveralLists {
    /// For each list, the dotted name of its amount.
    amounts: Vec<String>,
    /// Of the rows of all lists.
    pub columns: Vec<String>,
}

impl fmt::Display for SeveralLists {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let flags: Vec<String> = self.amounts.iter().map(|name| format!("--map amount={}", shell_word(name))).collect();
        write!(out, "several lists could be the ledger; choose with one of {}", some_of(&flags, 10))
    }
}

impl std::error::Error for SeveralLists {}

/// By default, every row that the shapes show.
#[derive(Default)]
pub struct Choice {
    /// Their objects are rows, whatever lists they hold.
    pub as_rows: BTreeSet<Place>,
    /// Their rows are no part of the ledger.
    pub left_out: BTreeSet<Place>,
    /// The names of the lists that were taken, if there were others.
    pub name: Option<String>,
}

impl Choice {
    /// `sheet` has the rows of all lists.
    pub fn among(survey: &Survey, keys: &Keys, sheet: &Sheet, options: &Options) -> Result<Self> {
        let all: Vec<Candidate> = survey.lists.iter().collect();
        let mut taken = asked_for(&all, keys, options)?;
        if options.table.is_none() && taken.len() > 1 {
            narrow(&mut taken, |(_, list)| list.has_rows || !list.sizes.is_empty());
            narrow(&mut taken, |(_, list)| list.has_time || list.has_session);
            narrow(&mut taken, |(place, list)| list.has_rows || !is_grand_total(place, list));
            narrow(&mut taken, |(_, list)| !list.sizes.is_empty());
            if !taken.windows(2).all(|pair| are_alike(pair[0], pair[1])) {
                let amounts = taken.iter().map(|(place, list)| dotted(place, best_amount(list))).collect();
                return Err(
                    SeveralLists { amounts, columns: sheet.names().into_iter().map(String::from).collect() }.into()
                );
            }
        }
        let places: BTreeSet<&Place> = taken.iter().map(|(place, _)| *place).collect();
        let others = all.iter().filter(|(place, list)| list.has_rows && !places.contains(place));
        let parents = taken.iter().filter(|(_, list)| list.has_parents);
        let mut choice = Self {
            as_rows: parents.map(|(place, _)| (*place).clone()).collect(),
            left_out: others.map(|(place, _)| (*place).clone()).collect(),
            name: None,
        };
        if choice.changes_the_rows() {
            choice.name = Some(some_of(&names(&taken), 5));
        }
        Ok(choice)
    }

    pub fn changes_the_rows(&self) -> bool {
        !self.as_rows.is_empty() || !self.left_out.is_empty()
    }
}

/// The lists that `--table` and `--map` leave.
fn asked_for<'a>(all: &[Candidate<'a>], keys: &Keys, options: &Options) -> Result<Vec<Candidate<'a>>> {
    let mut taken = all.to_vec();
    if let Some(wanted) = options.table.as_ref().filter(|_| !all.is_empty()) {
        let is_named = |place: &Place, name: &str| parts(&shown(place)).ends_with(&parts(name));
        for name in wanted.split(',') {
            let is_known = all.iter().any(|(place, _)| is_named(place, name));
            ensure!(is_known, "it has no list {name:?} with amounts; --table takes {}", some_of(&names(all), 20));
        }
        taken.retain(|(place, _)| wanted.split(',').any(|name| is_named(place, name)));
    }
    if let RowMark::Named(wanted) = &keys.mark {
        let amounts = |(place, list): &Candidate| -> Vec<String> {
            list.amounts.iter().map(|name| dotted(place, name)).collect()
        };
        let known: Vec<String> = taken.iter().flat_map(amounts).collect();
        taken.retain(|candidate| amounts(candidate).iter().any(|name| parts(name).ends_with(wanted)));
        ensure!(known.is_empty() || !taken.is_empty(), "--map names no amount of it; it has {}", some_of(&known, 20));
        // A total that its rows add up to is taken only where the name has a dot, and so points at it.
        let is_rival = |list: &List| wanted.len() > 1 || list.has_rows || !list.sizes.is_empty();
        narrow(&mut taken, |candidate| {
            is_rival(candidate.1) && amounts(candidate).iter().any(|name| parts(name) == *wanted)
        });
    }
    Ok(taken)
}

/// Keeps those that pass the test, if any does.
fn narrow(candidates: &mut Vec<Candidate>, test: impl Fn(&Candidate) -> bool) {
    if candidates.iter().any(&test) {
        candidates.retain(test);
    }
}

/// The one object at the top of a file for all sessions.
fn is_grand_total(place: &Place, list: &List) -> bool {
    place.keys.is_empty() && list.objects == 1 && !list.has_session
}

/// Lists of rows with the same columns are one ledger, as when each hook has its own.
fn are_alike((place, list): Candidate, (other_place, other): Candidate) -> bool {
    !list.has_parents
        && !other.has_parents
        && place.is_member == other_place.is_member
        && best_amount(list) == best_amount(other)
        && list.descriptions == other.descriptions
}

fn best_amount(list: &List) -> &str {
    let amounts = if list.sizes.is_empty() { &list.amounts } else { &list.sizes };
    amounts.iter().min_by_key(|name| headings::rank(name, Role::Amount)).map_or("", String::as_str)
}

fn dotted(place: &Place, column: &str) -> String {
    format!("{}.{column}", place.name()).trim_start_matches('.').to_owned()
}

fn shown(place: &Place) -> String {
    Some(place.name()).filter(|name| !name.is_empty()).unwrap_or_else(|| "top".to_owned())
}

fn names(candidates: &[Candidate]) -> Vec<String> {
    candidates.iter().map(|(place, _)| shown(place)).collect()
}
