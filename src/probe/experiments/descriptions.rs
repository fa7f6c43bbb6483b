//! The limit on one skill's description, apart from the budget that all skills share.

use crate::model::Outcome;
use crate::probe::gauge::{Gauge, Reading, around_cut};
use crate::probe::plan::{Place, Plan, SkillForm};
use crate::probe::sample::{Sample, Script, Unit};
use crate::probe::search::{Bound, Search};
use crate::probe::wire::Arrival;

const CEILING: u64 = 64_000;
const SKILLS_A_GAUGE: usize = 6;
const PLAIN: Place = Place::Skill(SkillForm::Plain);

/// A client may ignore the request to lift the shared budget, and its cuts would then pass for
/// the limit on one description. So each crowded run holds a control, which must fare as it did alone.
pub struct Descriptions {
    /// For prose, dense text, a long name and `when_to_use`. Empty until the control has run alone.
    gauges: Vec<Gauge>,
    control: Option<usize>,
    kept_alone: usize,
    one_at_a_time: bool,
}

impl Descriptions {
    pub fn new() -> Self {
        Self { gauges: Vec::new(), control: None, kept_alone: 0, one_at_a_time: false }
    }

    /// Says whether there was anything left to plant.
    pub fn plan(&mut self, plan: &mut Plan) -> bool {
        let before = plan.plants.len();
        if self.one_at_a_time {
            self.gauges.iter_mut().any(|gauge| gauge.plan(plan, 1));
        } else {
            for gauge in &mut self.gauges {
                gauge.plan(plan, SKILLS_A_GAUGE);
            }
            if self.gauges.is_empty() || plan.plants.len() > before {
                self.control = Some(plan.plant(PLAIN, Sample::prose(CEILING)));
            }
        }
        plan.lifts_skill_budget = plan.plants.len() > before;
        plan.lifts_skill_budget
    }

    pub fn observe(&mut self, arrivals: &[Arrival]) {
        if let Some(control) = self.control.take().map(|id| &arrivals[id]) {
            if self.gauges.is_empty() {
                return self.start(control);
            }
            let is_bare = |it: &Arrival| matches!(it.sent.place, Place::Skill(_)) && it.outcome == Outcome::Nothing;
            if control.kept.len() != self.kept_alone || arrivals.iter().any(is_bare) {
                self.one_at_a_time = true;
                self.gauges.iter_mut().for_each(Gauge::withdraw);
            }
        }
        self.gauges.iter_mut().for_each(|gauge| gauge.observe(arrivals));
    }

    fn start(&mut self, control: &Arrival) {
        self.kept_alone = control.kept.len();
        let mut search = Search::new(250, CEILING);
        search.guess(around_cut(self.kept_alone as u64));
        let variant = |form, script| Gauge::in_unit(Place::Skill(form), script, Unit::Utf16, search.clone());
        self.gauges = vec![
            Gauge::of_length(PLAIN, search.clone()),
            variant(SkillForm::Plain, Script::Dense),
            variant(SkillForm::LongName, Script::Prose),
            variant(SkillForm::WhenToUse, Script::Prose),
        ];
    }

    /// For prose, dense text, a long name and `when_to_use`. The last three are ASCII, and take the first's unit.
    pub fn readings(&self) -> [Reading; 4] {
        let unit = self.gauges[0].reading().unit;
        std::array::from_fn(|index| match self.gauges[index].reading() {
            reading @ Reading { bound: Bound::At(_), .. } => Reading { unit, ..reading },
            reading => reading,
        })
    }
}
