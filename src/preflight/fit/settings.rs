//! The entries for `settings.json` that send a text in parts.

use crate::client::events::SESSION_START;
use crate::client::plugins::ROOT_VARIABLE;
use crate::preflight::hook_input::PROJECT_VARIABLE;
use crate::setup::authored_plugins;
use crate::setup::hooks::{configured, of_plugin};
use crate::setup::settings::Settings;
use crate::system::files::without_dots;
use crate::text::escape;
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Stands for the user's own command, where the text comes from standard input.
pub const PLACEHOLDER: &str = "YOUR_COMMAND";

pub struct Entries<'a> {
    pub file: Option<&'a Path>,
    pub project: &'a Path,
    pub parts: u64,
    pub event: Option<&'a str>,
    pub hook_units: Option<u64>,
    pub is_guarded: bool,
}

impl Entries<'_> {
    pub fn to_json(&self) -> Result<Value> {
        let start = match self.file.map(|file| path_in_project(file, self.project)).transpose()? {
            Some(file) if self.is_guarded => format!("shortfall verify {file} --as-hook || shortfall fit {file}"),
            Some(file) => format!("shortfall fit {file}"),
            None => format!("{PLACEHOLDER} | shortfall fit -"),
        };
        let event = self.event.map(quoted).transpose()?.map(|event| format!(" --event {event}")).unwrap_or_default();
        let budget = self.hook_units.map(|units| format!(" --hook-units {units}")).unwrap_or_default();
        let command = |number| format!("{start} --part {number}/{}{event}{budget}", self.parts);
        Ok(as_settings(self.event, (1..=self.parts).map(command).collect()))
    }
}

/// The entries that only print these files. Those of a plugin are named from its root, wherever it is installed.
pub fn printing(files: &[PathBuf], project: &Path, event: Option<&str>) -> Result<Value> {
    let command = |file: &PathBuf| {
        let file = without_dots(file)?;
        let path = match authored_plugins::holding(&file) {
            Some(plugin) => format!("\"${{{ROOT_VARIABLE}}}\"/{}", shell_path(file.strip_prefix(&plugin.folder)?)?),
            None => path_in_project(&file, project)?,
        };
        Ok(format!("cat {path}"))
    };
    Ok(as_settings(event, files.iter().map(command).collect::<Result<_>>()?))
}

/// The commands of the hooks that could print the files in `folder`: its plugin's, or else the project's.
pub fn commands_near(folder: &Path, project: &Path) -> Result<Vec<String>> {
    let hooks = match authored_plugins::holding(&without_dots(folder)?) {
        Some(plugin) => of_plugin(&Arc::new(plugin))?,
        None => configured(&Settings::load(None, Some(&without_dots(project)?))?)?,
    };
    Ok(hooks.into_iter().filter_map(|hook| hook.command).collect())
}

fn as_settings(event: Option<&str>, commands: Vec<String>) -> Value {
    let entries: Vec<Value> = commands.iter().map(|command| json!({"type": "command", "command": command})).collect();
    json!({"hooks": {event.unwrap_or(SESSION_START): [{"hooks": entries}]}})
}

/// A file in the project is named from the project's root, so that the settings hold in every clone.
fn path_in_project(file: &Path, project: &Path) -> Result<String> {
    let (file, project) = (std::path::absolute(file)?, std::path::absolute(project)?);
    let is_root = [".claude", ".git"].iter().any(|name| project.join(name).exists());
    match file.strip_prefix(&project) {
        Ok(inside) if is_root && std::env::home_dir().is_none_or(|home| home != project) => {
            Ok(format!("\"${{{PROJECT_VARIABLE}:-.}}\"/{}", shell_path(inside)?))
        }
        _ => shell_path(&file),
    }
}

/// The client runs hooks in a POSIX shell on Windows too.
fn shell_path(path: &Path) -> Result<String> {
    match path.to_str() {
        Some(text) => quoted(&text.replace(std::path::MAIN_SEPARATOR, "/")),
        None => Ok(escape::shell_path(path)),
    }
}

fn quoted(word: &str) -> Result<String> {
    Ok(shlex::try_quote(word).with_context(|| format!("{word} cannot be written in a shell command"))?.into_owned())
}
