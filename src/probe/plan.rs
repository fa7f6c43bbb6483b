//! What one run of the client carries.

use super::sample::Sample;
use crate::model::Channel;

/// What joins a skill's `description` to its `when_to_use` in the listing.
pub const JOINER: &str = " - ";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SkillForm {
    Plain,
    LongName,
    /// The text's second half is the skill's `when_to_use`.
    WhenToUse,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Hook(&'static str, Channel),
    Skill(SkillForm),
    Memory,
    Bash,
}

/// A text put where the client will pick it up.
#[derive(Clone, Debug)]
pub struct Plant {
    /// Its index in the plan.
    pub id: usize,
    pub place: Place,
    pub text: String,
}

impl Plant {
    /// The skill's name, or the stem of the file that a command prints. All short ones have one length.
    pub fn name(&self) -> String {
        let tail = if self.place == Place::Skill(SkillForm::LongName) { "-long-name".repeat(5) } else { String::new() };
        format!("sample{:04}{tail}", self.id)
    }
}

#[derive(Debug, Default)]
pub struct Plan {
    pub plants: Vec<Plant>,
    /// Asks the client for a skill budget so large that only the limit on one description is left.
    pub lifts_skill_budget: bool,
    /// Has the model call tools and start a subagent, so that every event fires.
    pub fires_all_events: bool,
}

impl Plan {
    /// Returns the plant's id.
    pub fn plant(&mut self, place: Place, sample: Sample) -> usize {
        let id = self.plants.len();
        let mut text = sample.text(id);
        if place == Place::Skill(SkillForm::WhenToUse) {
            let middle = text.len() / 2;
            text.replace_range(middle..middle + JOINER.len() + 2, &format!("x{JOINER}x"));
        }
        self.plants.push(Plant { id, place, text });
        id
    }
}
