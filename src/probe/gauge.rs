//! Measures one limit on the size of a text: first its value with ASCII, then its unit.

use super::plan::{Place, Plan};
use super::sample::{Sample, Script, Unit};
use super::search::{Bound, Search};
use super::wire::Arrival;
use crate::model::Outcome;

/// What a measurement found.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub bound: Bound,
    /// `None` if there is no limit, or no known unit explains it.
    pub unit: Option<Unit>,
    /// What becomes of a text above the limit.
    pub above: Option<&'static str>,
}

impl Reading {
    pub fn without_limit(bound: Bound) -> Self {
        Self { bound, unit: None, above: None }
    }
}

pub struct Gauge {
    place: Place,
    /// The samples of the search are this one, in other sizes.
    pattern: Sample,
    search: Search,
    /// The units that explain all that has been seen.
    units: Vec<Unit>,
    tests_unit: bool,
    tried: Vec<Sample>,
    planted: Vec<(Sample, usize)>,
    above: Option<&'static str>,
}

impl Gauge {
    /// Finds the limit and its unit.
    pub fn of_length(place: Place, search: Search) -> Self {
        Self {
            tests_unit: true,
            units: Unit::OF_LENGTH.into(),
            ..Self::in_unit(place, Script::Prose, Unit::Utf16, search)
        }
    }

    /// Finds the limit alone.
    pub fn in_unit(place: Place, script: Script, unit: Unit, search: Search) -> Self {
        let pattern = Sample { script, unit, size: 0 };
        let (tried, planted) = Default::default();
        Self { place, pattern, search, units: vec![unit], tests_unit: false, tried, planted, above: None }
    }

    /// Plants at most `width` texts, and says whether there was any left to plant.
    pub fn plan(&mut self, plan: &mut Plan, width: usize) -> bool {
        let samples = match self.search.bound() {
            None => self.search.next_sizes(width).into_iter().map(|size| Sample { size, ..self.pattern }).collect(),
            Some(Bound::At(limit)) if self.tests_unit => self.unit_trials(limit),
            Some(_) => Vec::new(),
        };
        self.planted = samples.into_iter().take(width).map(|sample| (sample, plan.plant(self.place, sample))).collect();
        !self.planted.is_empty()
    }

    /// Emoji and CJK on both sides of the limit, as the first unit that is left counts them.
    fn unit_trials(&self, limit: u64) -> Vec<Sample> {
        let Some(&unit) = self.units.first() else { return Vec::new() };
        let both_sides = |script| [limit, limit + 1].map(|size| Sample { script, unit, size });
        let trials = [Script::Emoji, Script::Cjk].into_iter().flat_map(both_sides);
        trials.filter(|sample| !self.tried.contains(sample)).collect()
    }

    pub fn observe(&mut self, arrivals: &[Arrival]) {
        let bound = self.search.bound();
        for (sample, id) in std::mem::take(&mut self.planted) {
            let arrival = &arrivals[id];
            if let Some(Bound::At(limit)) = bound {
                self.units.retain(|unit| (unit.measure(&arrival.sent.text) <= limit) == arrival.is_whole());
                self.tried.push(sample);
                continue;
            }
            if arrival.outcome == Outcome::Cut && !self.search.has_failure() {
                self.search.guess(around_cut(sample.unit.measure(&arrival.kept)));
            }
            self.search.record(sample.size, arrival.is_whole());
            self.above = match arrival.outcome {
                Outcome::Preview => Some("saved and previewed"),
                Outcome::Cut => Some("cut"),
                Outcome::Nothing => Some("dropped"),
                Outcome::Whole | Outcome::Unknown => self.above,
            };
        }
    }

    /// Forgets the texts of a run that cannot be trusted.
    pub fn withdraw(&mut self) {
        self.planted.clear();
    }

    pub fn bound(&self) -> Option<Bound> {
        self.search.bound()
    }

    pub fn reading(&self) -> Reading {
        match self.bound().unwrap_or(Bound::Unknown("the search did not end")) {
            bound @ Bound::At(_) => Reading { bound, unit: self.units.first().copied(), above: self.above },
            bound => Reading::without_limit(bound),
        }
    }
}

/// Sizes on both sides of the limit, if a cut kept `kept`. An ellipsis may take up one of them.
pub fn around_cut(kept: u64) -> [u64; 3] {
    [kept, kept + 1, kept + 2]
}
