//! Which of a hook's channels reach the model on which event.

use crate::client::fate::{Fate, HookRun, fates};
use crate::client::hook_output::{HookOutput, on_channel};
use crate::client::limits::Limits;
use crate::client::release::Release;
use crate::model::{Channel, Outcome};
use crate::probe::plan::{Place, Plan};
use crate::probe::sample::Sample;
use crate::probe::wire::Wire;
use anyhow::Result;
use serde::Serialize;

/// Each event with a release that is known to have it: an unknown event can void the settings file.
const EVENTS: [(&str, Release); 9] = [
    ("SessionStart", Release(0, 0, 0)),
    ("UserPromptSubmit", Release(0, 0, 0)),
    ("PreToolUse", Release(0, 0, 0)),
    ("PostToolUse", Release(0, 0, 0)),
    ("PostToolUseFailure", Release(2, 1, 85)),
    ("PostToolBatch", Release(2, 1, 118)),
    ("SubagentStart", Release(2, 1, 85)),
    ("SubagentStop", Release(0, 0, 0)),
    ("Stop", Release(0, 0, 0)),
];
pub const CHANNELS: [Channel; 3] = [Channel::Stdout, Channel::AdditionalContext, Channel::SystemMessage];

#[derive(Debug, Serialize)]
pub struct Reach {
    pub event: &'static str,
    pub channel: Channel,
    /// `None` if the event did not fire.
    pub arrives: Option<bool>,
    pub expected: bool,
}

impl Reach {
    pub fn differs(&self) -> bool {
        self.arrives == Some(!self.expected)
    }
}

/// Takes one run. The result holds each event's channels in the order of [`CHANNELS`].
pub fn measure(release: Release, run: impl FnOnce(&Plan) -> Result<Wire>) -> Result<Vec<Reach>> {
    let events = EVENTS.iter().filter(|(_, since)| release >= *since);
    let hooks: Vec<_> = events.flat_map(|(event, _)| CHANNELS.map(|channel| (*event, channel))).collect();
    let mut plan = Plan { fires_all_events: true, ..Plan::default() };
    for &(event, channel) in &hooks {
        // Sizes differ, so that the audit can tell the texts apart where no record names the hook.
        plan.plant(Place::Hook(event, channel), Sample::prose(100 + plan.plants.len() as u64));
    }
    let arrivals = run(&plan)?.arrivals(&plan);
    let reach = hooks.into_iter().zip(arrivals).map(|((event, channel), arrival)| Reach {
        event,
        channel,
        arrives: (arrival.outcome != Outcome::Unknown).then_some(arrival.outcome != Outcome::Nothing),
        expected: expected(release, event, channel),
    });
    Ok(reach.collect())
}

fn expected(release: Release, event: &str, channel: Channel) -> bool {
    let stdout = HookOutput::parse(&on_channel(event, channel, "text"), event);
    fates(HookRun::printing(event, &stdout), &Limits::built_in(release)).iter().any(Fate::is_sent)
}
