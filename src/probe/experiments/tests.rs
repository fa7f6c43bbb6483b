//! The searches, against a simulated client whose limits no release has.

use super::*;
use crate::probe::plan::Plant;
use crate::probe::sample::Unit;
use crate::probe::search::Bound;

struct Simulated {
    hook_cap: Option<(u64, Unit)>,
    description: (u64, Unit),
    /// In UTF-16 units.
    listing: u64,
    can_lift_listing: bool,
    has_memory: bool,
}

const ODD: Simulated = Simulated {
    hook_cap: Some((7_321, Unit::Bytes)),
    description: (777, Unit::Chars),
    listing: 20_000,
    can_lift_listing: true,
    has_memory: true,
};

fn start(text: &str, limit: u64, unit: Unit) -> &str {
    let mut used = 0;
    let over = text.char_indices().find(|(_, character)| {
        used += unit.measure(character.encode_utf8(&mut [0; 4]));
        used > limit
    });
    over.map_or(text, |(at, _)| &text[..at])
}

fn capped(text: &str, cap: Option<(u64, Unit)>) -> String {
    if cap.is_none_or(|(cap, unit)| unit.measure(text) <= cap) {
        return text.to_owned();
    }
    let (size, preview) = (text.chars().count() as f64 / 1000.0, start(text, 1_234, Unit::Bytes));
    format!(
        "<persisted-output>\nLarge ({size:.1}KB), so saved to: f\n\nPreview (1KB):\n{preview}\n...\n</persisted-output>"
    )
}

impl Simulated {
    fn answer(&self, plan: &Plan) -> Wire {
        let sent = |plant: &Plant| match plant.place {
            Place::Hook(..) => Some(capped(&plant.text, self.hook_cap)),
            Place::Bash => Some(capped(&plant.text, Some((41_003, Unit::Utf16)))),
            Place::Memory if self.has_memory => {
                let lines = start(&plant.text, 9_001, Unit::Chars).lines().take(137);
                Some(lines.map(|line| format!("\n> {line}")).collect())
            }
            Place::Memory | Place::Skill(_) => None,
        };
        Wire { texts: plan.plants.iter().filter_map(sent).chain([self.list_skills(plan)]).collect(), ..Wire::default() }
    }

    /// Gives descriptions to the planted skills first, and to its own if there is room left.
    fn list_skills(&self, plan: &Plan) -> String {
        let (cap, unit) = self.description;
        let entry = |plant: &Plant| match unit.measure(&plant.text) > cap {
            true => (plant.name(), format!(": {}…", start(&plant.text, cap - 1, unit))),
            false => (plant.name(), format!(": {}", plant.text)),
        };
        let skills = plan.plants.iter().filter(|plant| matches!(plant.place, Place::Skill(_)));
        let entries: Vec<_> = skills.map(entry).chain([("own".into(), ": Two\nlines — in all.".into())]).collect();
        let budget = if plan.lifts_skill_budget && self.can_lift_listing { u64::MAX } else { self.listing };
        let mut used = entries.iter().map(|(name, _)| name.len() as u64 + 3).sum::<u64>() - 1;
        let lines = entries.iter().map(|(name, description)| match used + Unit::Utf16.measure(description) {
            size if size > budget => format!("- {name}"),
            size => {
                used = size;
                format!("- {name}{description}")
            }
        });
        format!("<reminder>\nSkills:\n\n{}\n</reminder>", lines.collect::<Vec<_>>().join("\n"))
    }

    fn measure(&self) -> (Readings, u32) {
        let mut runs = 0;
        let readings = measure_limits(|plan| {
            runs += 1;
            Ok(self.answer(plan))
        });
        (readings.unwrap(), runs)
    }
}

#[track_caller]
fn assert_limit(reading: &Reading, value: u64, unit: Unit) {
    assert_eq!((reading.bound, reading.unit), (Bound::At(value), Some(unit)));
}

#[test]
fn finds_odd_limits_and_their_units_in_few_runs() {
    let (found, runs) = ODD.measure();
    assert_limit(&found.hook_cap, 7_321, Unit::Bytes);
    assert_limit(&found.hook_cap_stdout, 7_321, Unit::Bytes);
    assert_limit(&found.hook_preview, 1_234, Unit::Bytes);
    assert_limit(&found.hook_notice_kb, 1_000, Unit::Chars);
    for description in [found.skill_description, found.skill_dense, found.skill_long_name, found.skill_when_to_use] {
        assert_limit(&description, 777, Unit::Chars);
    }
    assert_limit(&found.skill_listing, 20_000, Unit::Utf16);
    assert_eq!(found.skill_listing.above, Some("some listed by name alone"));
    assert_limit(&found.memory_size, 9_001, Unit::Chars);
    assert_limit(&found.memory_lines, 137, Unit::Lines);
    assert_limit(&found.bash_output, 41_003, Unit::Utf16);
    assert!(runs < 20, "{runs} runs");
}

#[test]
fn a_small_budget_that_cannot_be_lifted_is_not_taken_for_the_description_limit() {
    let (found, _) = Simulated { listing: 3_456, can_lift_listing: false, ..ODD }.measure();
    assert_limit(&found.skill_description, 777, Unit::Chars);
    assert_limit(&found.skill_when_to_use, 777, Unit::Chars);
    assert_limit(&found.skill_listing, 3_456, Unit::Utf16);
}

#[test]
fn a_cap_below_the_preview_is_found_although_the_notice_holds_the_whole_text() {
    let (found, _) = Simulated { hook_cap: Some((600, Unit::Utf16)), ..ODD }.measure();
    assert_limit(&found.hook_cap, 600, Unit::Utf16);
}

#[test]
fn no_cap_is_told_from_no_delivery() {
    let (found, _) = Simulated { hook_cap: None, has_memory: false, ..ODD }.measure();
    assert_eq!([found.hook_cap.bound, found.hook_preview.bound], [Bound::NoneUpTo(256_000); 2]);
    assert!(matches!([found.memory_size.bound, found.memory_lines.bound], [Bound::Unknown(_), Bound::Unknown(_)]));
}
