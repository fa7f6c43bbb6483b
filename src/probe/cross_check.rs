//! Holds the verdicts that `shortfall` reads from a run's transcripts against that run's requests.

use super::plan::{Place, Plant};
use super::scratch::hook_command;
use super::wire::Arrival;
use crate::model::{Delivery, Outcome, Source, Tables};
use crate::text::units::units;
use serde::Serialize;

#[derive(Debug, Default, Serialize)]
pub struct CrossCheck {
    /// Texts whose verdict matches the requests.
    pub agreed: u64,
    /// Texts that the transcripts leave unknown, or that the release does not record.
    pub no_verdict: u64,
    pub disagreements: Vec<Disagreement>,
}

#[derive(Debug, Serialize)]
pub struct Disagreement {
    /// Which text, for people to read.
    pub text: String,
    pub emitted_units: u64,
    /// What the requests show.
    pub outcome: Outcome,
    pub kept_units: u64,
    /// What the transcripts were read to say. `None` if the text was missed.
    pub audited_outcome: Option<Outcome>,
    pub audited_kept_units: Option<u64>,
}

impl CrossCheck {
    /// `tables` holds one run.
    pub fn add_run(&mut self, arrivals: &[Arrival], tables: &Tables) {
        // Without any session the transcripts were not found, and that must not pass for an old release.
        let records_hooks = tables.sessions.iter().all(|session| session.observable);
        let records_skills = tables.deliveries.iter().any(|row| row.source == Source::Skill);
        let mut tool_results = tables.deliveries.iter().filter(|row| row.source == Source::Tool);
        for arrival in arrivals.iter().filter(|arrival| arrival.outcome != Outcome::Unknown) {
            let plant = &arrival.sent;
            let find = |is_row: &dyn Fn(&Delivery) -> bool| tables.deliveries.iter().find(|row| is_row(row));
            let (row, must_have_row) = match plant.place {
                // Many releases record only some of the hooks that run in a subagent.
                Place::Hook(event, _) => (hook_row(plant, tables), records_hooks && !event.starts_with("Subagent")),
                Place::Skill(_) => (find(&|row| row.name.as_deref() == Some(&plant.name())), records_skills),
                Place::Memory => (find(&|row| row.source == Source::Memory), false),
                // The calls are made one by one, in the plan's order.
                Place::Bash => (tool_results.next(), true),
            };
            match row {
                None if !must_have_row => self.no_verdict += 1,
                Some(row) if row.outcome == Outcome::Unknown => self.no_verdict += 1,
                Some(row) if agrees(row, arrival) => self.agreed += 1,
                _ => self.disagreements.push(Disagreement {
                    text: describe(plant.place),
                    emitted_units: units(&plant.text),
                    outcome: arrival.outcome,
                    kept_units: units(&arrival.kept),
                    audited_outcome: row.map(|row| row.outcome),
                    audited_kept_units: row.and_then(|row| row.kept_units),
                }),
            }
        }
    }
}

/// By its command, or by its size where no record names the hook.
fn hook_row<'a>(plant: &Plant, tables: &'a Tables) -> Option<&'a Delivery> {
    let Place::Hook(event, channel) = plant.place else { return None };
    let command = hook_command(plant);
    let hooks = || tables.deliveries.iter().filter(|row| row.source == Source::Hook);
    hooks().find(|row| row.name.as_deref() == Some(&command)).or_else(|| {
        hooks().find(|row| {
            (row.emitted_units, row.emitted_bytes) == (Some(units(&plant.text)), Some(plant.text.len() as u64))
                && row.event.as_deref().is_none_or(|it| it == event)
                && row.channel.is_none_or(|it| it == channel)
        })
    })
}

fn agrees(row: &Delivery, arrival: &Arrival) -> bool {
    // Half an emoji, or a space before an ellipsis, may count on one side only. A shell's cut also keeps a tail.
    let keeps_tail = row.source == Source::Tool && row.outcome == Outcome::Cut;
    let is_close = |kept: u64| keeps_tail || kept.abs_diff(units(&arrival.kept)) <= 1;
    row.outcome == arrival.outcome && row.kept_units.is_none_or(is_close)
}

fn describe(place: Place) -> String {
    match place {
        Place::Hook(event, channel) => format!("{event} {channel}"),
        Place::Skill(_) => "skill description".to_owned(),
        Place::Memory => "MEMORY.md".to_owned(),
        Place::Bash => "Bash output".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Channel;
    use crate::probe::plan::Plan;
    use crate::probe::sample::Sample;
    use crate::probe::wire::Wire;

    #[test]
    fn a_wrong_or_missing_verdict_disagrees_and_an_unknown_one_does_not() {
        let mut plan = Plan::default();
        for event in ["SessionStart"; 5].into_iter().chain(["SubagentStop"]) {
            plan.plant(Place::Hook(event, Channel::Stdout), Sample::prose(100));
        }
        let wire = Wire { texts: plan.plants.iter().map(|plant| plant.text.clone()).collect(), ..Wire::default() };
        let verdicts = [(Outcome::Whole, 100), (Outcome::Unknown, 0), (Outcome::Preview, 100), (Outcome::Whole, 50)];
        let rows = plan.plants.iter().zip(verdicts).map(|(plant, (outcome, kept))| Delivery {
            name: Some(hook_command(plant).into()),
            outcome,
            kept_units: Some(kept),
            ..Delivery::default()
        });
        let mut check = CrossCheck::default();
        check.add_run(&wire.arrivals(&plan), &Tables { deliveries: rows.collect(), ..Tables::default() });
        let audited: Vec<_> = check.disagreements.iter().map(|it| it.audited_outcome).collect();
        assert_eq!(audited, [Some(Outcome::Preview), Some(Outcome::Whole), None]);
        assert_eq!((check.agreed, check.no_verdict), (1, 2));
    }
}
