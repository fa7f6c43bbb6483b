//! What both sides hold for one row of the comparison.

use crate::model::Text;
use crate::reconcile::bill::{Agent, Bill, Line};
use crate::reconcile::charges::Charge;
use crate::reconcile::row::Reason;
use crate::reconcile::usage::Usage;
use chrono::NaiveDateTime;
use std::collections::BTreeMap;

/// What a cell is about. A field that the bill does not go by is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// On the bill's own clock.
    pub start: Option<NaiveDateTime>,
    pub session: Option<Text>,
    pub folder: Option<Text>,
    pub model: Option<Text>,
    pub other_agent: Option<Text>,
}

impl Key {
    /// The line's model and agent; the caller adds the rest.
    pub fn of_line(line: &Line, bill: &Bill) -> Self {
        let other_agent = if let Agent::Other(name) = &line.agent { Some(name.clone()) } else { None };
        Self { model: line.model.clone().filter(|_| bill.has_models), other_agent, ..Self::default() }
    }

    pub fn of_charge(charge: &Charge, bill: &Bill) -> Self {
        Self { model: bill.has_models.then(|| charge.model.clone()), ..Self::default() }
    }
}

#[derive(Default)]
pub struct Cell<'a> {
    pub key: Key,
    pub lines: Vec<&'a Line>,
    /// In order of time.
    pub charges: Vec<&'a Charge<'a>>,
    /// Why the two sides' tokens differ, where something outside the cell shows it.
    pub known: Option<(Reason, String)>,
}

impl Cell<'_> {
    /// `None` if the bill has lines here, and they give no tokens.
    pub fn billed_usage(&self) -> Option<Usage> {
        let counts = || self.lines.iter().filter_map(|line| line.usage);
        (self.lines.is_empty() || counts().next().is_some()).then(|| counts().sum())
    }
}

/// Gathers lines and charges by their keys.
#[derive(Default)]
pub struct Grouping<'a>(BTreeMap<Key, Cell<'a>>);

impl<'a> Grouping<'a> {
    pub fn cell(&mut self, key: Key) -> &mut Cell<'a> {
        self.0.entry(key).or_insert_with_key(|key| Cell { key: key.clone(), ..Cell::default() })
    }

    pub fn into_cells(self) -> Vec<Cell<'a>> {
        self.0.into_values().collect()
    }
}
