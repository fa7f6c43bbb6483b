//! Replaces paths, commands, headings and private names by stand-ins that are the same on every run and machine.
//!
//! A name stays only if it is known to be public. Redacting twice gives the same rows as redacting once.

use super::account::{ContextItem, LISTINGS_OWN_WORDS, Part};
use super::kinds::Source;
use super::name_hash::{get_name_hash, sanitize_agent_path, split_trailing_hash};
use super::own_commands::{FIT_PROGRAM, RESCUE_PROGRAM, is_rescue_command, runs_this_program};
use super::shared_text::Text;
use super::tables::Tables;
use crate::client::folders::SavedName;
use crate::client::{models, tools};
use foldhash::HashMap;

pub fn stand_in(kind: &str, text: &str) -> Text {
    let is_stand_in = split_trailing_hash(text).is_some_and(|(prefix, _)| prefix.strip_suffix('-') == Some(kind));
    if is_stand_in { text.into() } else { format!("{kind}-{:010x}", get_name_hash(text)).into() }
}

fn hide(kind: &str, text: &mut Text) {
    *text = stand_in(kind, text);
}

/// A file's stand-in. It is also its identity: the same wherever the file is copied, redacted or not.
pub fn file_key(path: &str) -> Text {
    match SavedName::of(&sanitize_agent_path(path)) {
        SavedName { session: Some(session), name } => stand_in("file", &format!("{session}/{name}")),
        SavedName { name, .. } => stand_in("file", name),
    }
}

/// The findings depend on whether a hook runs this program, and that much is no secret.
fn hide_declared_command(command: &mut Text) {
    *command = if is_rescue_command(command) {
        RESCUE_PROGRAM.into()
    } else if runs_this_program(command) {
        "shortfall …".into()
    } else {
        stand_in("name", command)
    };
}

fn hide_path(path: &mut Text) {
    *path = file_key(path);
}

fn hide_project(project: &mut Option<Text>, repository: &mut Option<Text>) {
    [project, repository].into_iter().flatten().for_each(|path| hide("project", path));
}

fn hide_plugin(name: &mut Option<Text>, version: &mut Option<Text>, marketplace: &mut Option<Text>) {
    for (kind, text) in [("plugin", name), ("version", version), ("marketplace", marketplace)] {
        text.iter_mut().for_each(|text| hide(kind, text));
    }
}

/// The label may be the user's alias, and is `unknown` where no record names the tool.
fn names_a_built_in_tool(name: Option<&str>, label: &str) -> bool {
    name.map_or(label == "unknown", |name| name == label && tools::is_built_in(name))
}

/// A cloud provider's or a gateway's id for a model can hold an account, a project or a team.
pub fn public_model(model: &str) -> Text {
    models::public_name(model).map_or_else(|| stand_in("model", model), Text::from)
}

/// A hook, a skill and a tool get the same stand-ins as in the deliveries.
fn hide_sender(item: &mut ContextItem) {
    item.plugin.iter_mut().for_each(|plugin| hide("plugin", plugin));
    item.mcp_server.iter_mut().for_each(|server| hide("server", server));
    let kind = match item.part {
        _ if *item.label == *LISTINGS_OWN_WORDS => return,
        Part::Unexplained | Part::Opening | Part::SystemPrompt | Part::Replies | Part::Summaries => return,
        Part::ToolDefinitions | Part::ToolResults if tools::is_built_in(&item.label) => return,
        Part::ToolDefinitions | Part::ToolResults => Source::Tool.as_str(),
        Part::Hooks => Source::Hook.as_str(),
        Part::Skills => Source::Skill.as_str(),
        Part::Agents => "agent",
        _ => "name",
    };
    hide(kind, &mut item.label);
}

impl Tables {
    pub fn redact(&mut self) {
        for row in &mut self.deliveries {
            hide_project(&mut row.project, &mut row.repository);
            row.saved_path.iter_mut().chain([&mut row.file]).for_each(hide_path);
            (row.lost_excerpt, row.quote, row.reason) = (None, None, None);
            [&mut row.path, &mut row.declared_in].into_iter().flatten().for_each(|path| hide("file", path));
            if row.source == Source::Hook && row.is_fitted() {
                row.command = Some(FIT_PROGRAM.into());
            } else {
                row.command.iter_mut().for_each(|command| hide("name", command));
            }
            hide_plugin(&mut row.plugin, &mut row.plugin_version, &mut row.marketplace);
            // The names of the client's own tools give nothing away.
            if row.source != Source::Tool || !names_a_built_in_tool(row.name.as_deref(), &row.label) {
                row.name.iter_mut().for_each(|name| hide("name", name));
                hide(row.source.as_str(), &mut row.label);
            }
        }
        let mut public_models = HashMap::<Text, Text>::default();
        for row in &mut self.requests {
            hide_project(&mut row.project, &mut row.repository);
            row.skill.iter_mut().for_each(|skill| hide(Source::Skill.as_str(), skill));
            row.agent_type.iter_mut().for_each(|agent| hide("agent", agent));
            row.plugin.iter_mut().for_each(|plugin| hide("plugin", plugin));
            for model in row.advisor_model.iter_mut().chain([&mut row.model]) {
                *model = public_models.entry(model.clone()).or_insert_with(|| public_model(model)).clone();
            }
        }
        self.context_items.iter_mut().for_each(hide_sender);
        for row in &mut self.side_calls {
            hide_project(&mut row.project, &mut row.repository);
            row.model = public_model(&row.model);
        }
        for row in &mut self.sessions {
            hide_project(&mut row.project, &mut row.repository);
            hide_path(&mut row.file);
        }
        for row in &mut self.hook_runs {
            hide("name", &mut row.name);
            hide(Source::Hook.as_str(), &mut row.label);
        }
        for row in &mut self.declared_hooks {
            row.repository.iter_mut().chain([&mut row.project]).for_each(|path| hide("project", path));
            hide_declared_command(&mut row.name);
            hide(Source::Hook.as_str(), &mut row.label);
            row.path.iter_mut().chain([&mut row.declared_in]).for_each(|path| hide("file", path));
            row.command.iter_mut().for_each(|command| hide("name", command));
            hide_plugin(&mut row.plugin, &mut row.plugin_version, &mut row.marketplace);
        }
        for row in &mut self.problems {
            hide_path(&mut row.file);
            if row.unlisted().is_none() {
                row.detail = row.kind.as_str().into();
            }
        }
        self.sections.iter_mut().for_each(|row| hide("heading", &mut row.heading));
        self.saved_files.iter_mut().map(|row| &mut row.path).chain(&mut self.read_files).for_each(hide_path);
    }
}
