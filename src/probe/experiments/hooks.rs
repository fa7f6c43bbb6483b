//! The cap on a SessionStart hook's text, and the notice that stands in above it.

use crate::client::events::SESSION_START;
use crate::model::{Channel, Outcome};
use crate::probe::gauge::{Gauge, Reading};
use crate::probe::plan::{Place, Plan};
use crate::probe::sample::{LARGEST, Sample, Script, Unit};
use crate::probe::search::{Bound, Search};
use crate::probe::wire::Arrival;

const HOOKS_A_RUN: usize = 6;
const CONTEXT: Place = Place::Hook(SESSION_START, Channel::AdditionalContext);
/// Large enough to outgrow any preview, and small enough for a notice to state in KB.
const OVERSIZED: u64 = 60_000;
/// A notice rounds to a tenth of a KB.
const ROUNDING: u64 = 53;

pub struct Hooks {
    context: Gauge,
    stdout: Gauge,
    planted: Vec<usize>,
    /// An ASCII, a CJK and an emoji text far over the cap.
    oversized: Vec<Arrival>,
}

impl Hooks {
    pub fn new() -> Self {
        let gauge = |place| Gauge::of_length(place, Search::new(1_000, LARGEST));
        let stdout = gauge(Place::Hook(SESSION_START, Channel::Stdout));
        Self { context: gauge(CONTEXT), stdout, planted: Vec::new(), oversized: Vec::new() }
    }

    pub fn plan(&mut self, plan: &mut Plan) {
        self.context.plan(plan, HOOKS_A_RUN);
        self.stdout.plan(plan, HOOKS_A_RUN);
        if let Some(Bound::At(cap)) = self.context.bound()
            && self.oversized.is_empty()
        {
            let sample = |script| Sample { script, unit: Unit::Chars, size: OVERSIZED.max(cap + 1) };
            self.planted = [Script::Prose, Script::Cjk, Script::Emoji].map(|it| plan.plant(CONTEXT, sample(it))).into();
        }
    }

    pub fn observe(&mut self, arrivals: &[Arrival]) {
        self.context.observe(arrivals);
        self.stdout.observe(arrivals);
        self.oversized.extend(self.planted.drain(..).map(|id| arrivals[id].clone()));
    }

    /// The caps on `additionalContext` and on stdout, the preview's length, and the notice's KB.
    pub fn readings(&self) -> [Reading; 4] {
        let cap = self.context.reading();
        let (preview, kilobyte) = match self.oversized.first() {
            Some(ascii) if matches!(ascii.outcome, Outcome::Preview | Outcome::Cut) => {
                (self.preview(ascii.kept.len() as u64), self.kilobyte())
            }
            Some(_) => {
                let none = Reading::without_limit(Bound::Unknown("nothing arrives of a text over the cap"));
                (none.clone(), none)
            }
            None => (cap.clone(), cap.clone()),
        };
        [cap, self.stdout.reading(), preview, kilobyte]
    }

    fn preview(&self, length: u64) -> Reading {
        // A cut inside a wide character loses up to three bytes.
        let explains = |unit: &Unit| self.oversized.iter().all(|text| unit.measure(&text.kept).abs_diff(length) < 4);
        Reading { bound: Bound::At(length), unit: Unit::OF_LENGTH.into_iter().find(explains), above: None }
    }

    fn kilobyte(&self) -> Reading {
        let explains = |(size, unit): &(u64, Unit)| {
            self.oversized.iter().all(|text| {
                let expected = unit.measure(&text.sent.text) * 1024 / size;
                // From one MB on, the notice rounds to a tenth of that.
                let rounding = if expected < 1 << 20 { ROUNDING } else { ROUNDING << 10 };
                text.stated_size.is_some_and(|stated| stated.abs_diff(expected) <= rounding)
            })
        };
        match [1024, 1000].into_iter().flat_map(|size| Unit::OF_LENGTH.map(|unit| (size, unit))).find(explains) {
            Some((size, unit)) => Reading { bound: Bound::At(size), unit: Some(unit), above: None },
            None => Reading::without_limit(Bound::Unknown("no notice states a size in a known unit")),
        }
    }
}
