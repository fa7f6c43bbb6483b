//! The hooks that the settings declare and that left no record, each as a row without a text.

use crate::client::events::takes_context;
use crate::client::limits::NEWEST_MEASURED;
use crate::client::shipped_parts::number_in;
use crate::model::own_commands::runs_this_program;
use crate::model::{Cause, DeclaredHook, Delivery, Source, Tables};
use foldhash::{HashMap, HashSet};

/// In the order of their projects' last sessions.
pub fn rows(tables: &Tables) -> Vec<Delivery> {
    // On a tool's event a hook that waits leaves a record whenever it prints, so its silence is its own.
    let can_lose_text_unseen =
        |hook: &&DeclaredHook| hook.always_runs || (hook.is_async && takes_context(&hook.event, NEWEST_MEASURED));
    // This program's own hooks are silent when all is well, and so is a spare part of `fit --out`.
    let mut declared: Vec<_> = tables.declared_hooks.iter().filter(can_lose_text_unseen).collect();
    declared.retain(|hook| !runs_this_program(&hook.name) && number_in(&hook.name).is_none());
    if declared.is_empty() {
        return Vec::new();
    }
    let texts = || tables.deliveries.iter().filter(|row| row.is_hook_output());
    let of_runs = tables.hook_runs.iter().map(|row| (&row.label, Some(&row.event)));
    let seen: HashSet<_> = texts().map(|row| (&row.label, row.event.as_ref())).chain(of_runs).collect();
    // A text that names no hook may be from any of its event.
    let unnamed = texts().filter(|row| row.name.is_none());
    let with_unnamed: HashSet<_> = unnamed.map(|row| (row.project.as_ref(), row.event.as_ref())).collect();
    let observable = tables.sessions.iter().filter(|row| row.observable);
    let last_sessions: HashMap<_, _> = observable.map(|row| (row.project.as_ref(), row)).collect();

    let row = |hook: &DeclaredHook| {
        let (project, event) = (Some(&hook.project), Some(&hook.event));
        let may_be_unnamed = hook.is_supported && with_unnamed.contains(&(project, event));
        let is_unseen = !seen.contains(&(&hook.label, event)) && !may_be_unnamed;
        let session = last_sessions.get(&project).filter(|_| is_unseen)?;
        Some(Delivery {
            session_id: session.session_id.clone(),
            project: project.cloned(),
            repository: hook.repository.clone(),
            time: session.start,
            source: Source::Hook,
            name: Some(hook.name.clone()),
            label: hook.label.clone(),
            event: event.cloned(),
            plugin: hook.plugin.clone(),
            plugin_version: hook.plugin_version.clone(),
            marketplace: hook.marketplace.clone(),
            path: hook.path.clone(),
            declared_in: Some(hook.declared_in.clone()),
            command: hook.command.clone(),
            cause: Some(if hook.is_supported { Cause::NeverSeen } else { Cause::UnsupportedType }),
            ..Delivery::default()
        })
    };
    let mut rows: Vec<Delivery> = declared.into_iter().filter_map(row).collect();
    rows.sort_by_key(|row| row.time);
    rows
}
