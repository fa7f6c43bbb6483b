//! Brings the rows of an older format up to date. A column that it does not have is read as null.

use super::allowlist;
use crate::client::events::takes_stdout;
use crate::client::plugins::{plugin_of_server, plugin_of_skill, plugin_of_tool};
use crate::delivery::label::HookName;
use crate::model::{Cause, HookRuns, SkillOwner, Source, Tables, Text};
use foldhash::HashMap;

pub fn has_table(format_version: u64, table: &str) -> bool {
    format_version >= 2 || !["declared_hooks", "context_items", "side_calls"].contains(&table)
}

pub fn upgrade_tables(tables: &mut Tables, format_version: u64, is_redacted: bool) {
    if format_version < 2 {
        fill_plugin_columns(tables);
    }
    if format_version >= 3 || is_redacted {
        tables.mark_hook_names_safe();
    } else {
        mask_commands(tables);
    }
    if format_version < 3 {
        allowlist::sanitize_tables(tables);
    }
}

/// Format 1 has no plugin columns, so they get what each row's name tells.
fn fill_plugin_columns(tables: &mut Tables) {
    for row in &mut tables.deliveries {
        row.is_from_older_export = true;
        // That format did not count this as a loss.
        row.is_loss |= row.cause == Some(Cause::UnknownJsonKey) && row.event.as_deref().is_some_and(takes_stdout);
        let Some(name) = row.name.clone() else { continue };
        match row.source {
            Source::Hook => row.name_plugin_by_path(&name),
            Source::Skill if row.skill_owner == Some(SkillOwner::Plugin) => {
                row.plugin = plugin_of_skill(&name).map(Text::from)
            }
            Source::McpInstructions => row.plugin = plugin_of_server(&name).map(Text::from),
            Source::Tool => row.plugin = plugin_of_tool(&name).map(Text::from),
            _ => {}
        }
    }
}

/// A scan hashes the masked command and its label, so a stored row must have the same two. An alias stays.
fn mask_commands(tables: &mut Tables) {
    let mut masked_labels = HashMap::<Text, Text>::default();
    let mut masked_names = HashMap::<(Text, Text), (HookName, bool)>::default();
    let hook_rows = tables.deliveries.iter_mut().filter(|row| row.source == Source::Hook);
    let of_deliveries = hook_rows.filter_map(|row| Some((row.name.as_mut()?, &mut row.label)));
    let of_runs = tables.hook_runs.iter_mut().map(|row| (&mut row.name, &mut row.label));
    let of_settings = tables.declared_hooks.iter_mut().map(|row| (&mut row.name, &mut row.label));
    for (command, label) in of_deliveries.chain(of_runs).chain(of_settings) {
        let entry = masked_names.entry((command.clone(), label.clone()));
        let (masked, is_derived) = entry.or_insert_with(|| (HookName::of(command), is_derived_from(label, command)));
        if !*is_derived {
            tables.safe_names.insert(label.clone());
        } else if masked.command != *command {
            masked_labels.insert(label.clone(), masked.label.clone());
        }
        *command = masked.command.clone();
    }
    for label in tables.iter_hook_labels_mut() {
        masked_labels.get(label).inspect(|masked| *label = (*masked).clone());
    }
    join_equal_hooks(&mut tables.hook_runs);
}

/// Each release derives a label from its command's words in its own way. A label with any other word is an alias.
fn is_derived_from(label: &str, command: &str) -> bool {
    let command_characters: String = command.chars().filter(|character| character.is_alphanumeric()).collect();
    label.split(|character: char| !character.is_alphanumeric()).all(|word| command_characters.contains(word))
}

/// Two commands that differed only in a secret are one hook once they are masked.
fn join_equal_hooks(rows: &mut Vec<HookRuns>) {
    rows.sort_by(|a, b| a.key().cmp(&b.key()));
    rows.dedup_by(|later, first| {
        let is_same = later.key() == first.key();
        if is_same {
            first.add(later);
        }
        is_same
    });
}
