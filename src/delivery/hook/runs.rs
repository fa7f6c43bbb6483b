//! Each named hook's runs, with or without a text.

use crate::delivery::judge::Judge;
use crate::model::own_commands::is_rescue_command;
use crate::model::redact::stand_in;
use crate::model::{HookRuns, Text};
use crate::transcript::entry::hook::RecordKind;
use foldhash::HashMap;

/// Two commands that differ only in a secret give two rows of one name.
pub fn count(judge: &Judge) -> Vec<HookRuns> {
    let mut rows = HashMap::<_, HookRuns>::default();
    for &(entry, hook) in &judge.hooks {
        // The parts that `rescue` sends count for the hook whose text they are.
        let is_rescue = |command: &Text| hook.output().is_some() && is_rescue_command(command);
        let Some(command) = hook.command.as_ref().filter(|command| !is_rescue(command)) else { continue };
        let session = judge.session(entry);
        let row = rows
            .entry((session, &hook.event, command))
            .or_insert_with(|| no_runs(judge, session, &hook.event, command));
        row.runs += 1;
        if let RecordKind::Failure(failure) = &hook.kind
            && failure.output.payload.is_none()
            && failure.objection.is_none()
        {
            row.silent_failures += 1;
        }
    }
    rows.into_values().collect()
}

fn no_runs(judge: &Judge, session: &Text, event: &Text, command: &Text) -> HookRuns {
    let name = judge.cache.hook_name(command);
    HookRuns {
        session_id: session.clone(),
        event: event.clone(),
        unmasked_stand_ins: Vec::from_iter((name.command != *command).then(|| stand_in("name", command))),
        name: name.command,
        label: name.label,
        ..HookRuns::default()
    }
}
