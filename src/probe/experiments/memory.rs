//! The two limits on `MEMORY.md`. There is one such file, so a run holds one trial.

use crate::probe::gauge::{Gauge, Reading};
use crate::probe::plan::{Place, Plan};
use crate::probe::sample::{LARGEST, SMALLEST, Script, Unit};
use crate::probe::search::{Bound, Search};
use crate::probe::wire::Arrival;

pub struct Memory {
    size: Gauge,
    /// Starts once the size is known, so that its texts can stay below it.
    lines: Option<Gauge>,
}

impl Memory {
    pub fn new() -> Self {
        Self { size: Gauge::of_length(Place::Memory, Search::new(LARGEST, LARGEST)), lines: None }
    }

    pub fn plan(&mut self, plan: &mut Plan) {
        if self.size.plan(plan, 1) {
            return;
        }
        let Some(Bound::At(size) | Bound::NoneUpTo(size)) = self.size.bound() else { return };
        // A line is a letter and a line end.
        let most_lines = size / 3;
        if most_lines >= SMALLEST {
            let gauge =
                || Gauge::in_unit(Place::Memory, Script::Prose, Unit::Lines, Search::new(most_lines, most_lines));
            self.lines.get_or_insert_with(gauge).plan(plan, 1);
        }
    }

    pub fn observe(&mut self, arrivals: &[Arrival]) {
        self.size.observe(arrivals);
        self.lines.iter_mut().for_each(|lines| lines.observe(arrivals));
    }

    /// The size, and the lines.
    pub fn readings(&self) -> [Reading; 2] {
        let unmeasured = || Reading::without_limit(Bound::Unknown("too little of the index arrives"));
        [self.size.reading(), self.lines.as_ref().map_or_else(unmeasured, Gauge::reading)]
    }
}
