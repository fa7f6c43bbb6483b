//! The client's `settings.json` files, and the plugins that they enable.

use super::installed_plugins::{self, Sources};
use super::places::with_home;
use super::plugins::Plugin;
use super::reach::Reach;
use super::repository::Surroundings;
use crate::client::limits::{Limits, NEWEST_MEASURED};
use crate::client::release::Release;
use crate::system::files::read_json;
use anyhow::Result;
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const PLUGINS_VARIABLE: &str = "CLAUDE_CODE_PLUGIN_CACHE_DIR";

/// The settings in force in one project.
#[derive(Debug, Default)]
pub struct Settings {
    /// The user's, the project's, the local and the managed files: a later one wins.
    pub files: Vec<(PathBuf, Value)>,
    /// Those that are turned off too: an earlier session may have had them.
    pub plugins: Vec<Arc<Plugin>>,
    pub surroundings: Surroundings,
    pub reach: Reach,
    /// How many of the last `files` are managed.
    managed_count: usize,
}

impl Settings {
    /// Missing files are skipped. One that cannot be read is an error.
    pub fn load(config: Option<&Path>, project: Option<&Path>) -> Result<Self> {
        Self::load_for(NEWEST_MEASURED, config, project, Reach::of(config))
    }

    pub fn load_for(release: Release, config: Option<&Path>, project: Option<&Path>, reach: Reach) -> Result<Self> {
        let Self { surroundings, .. } = Self::without_files(config, project, reach);
        let reads_root = |root: &&Path| release >= Release::READS_ROOT_LOCAL_SETTINGS && Some(*root) != project;
        let inside = |folder: &Path, name| folder.join(".claude").join(name);
        let users = read_all(config.map(|config| config.join("settings.json")))?;
        let projects = read_all(
            (project.into_iter().flat_map(|it| [inside(it, "settings.json"), inside(it, "settings.local.json")]))
                .chain(
                    surroundings.main_root.as_deref().filter(reads_root).map(|it| inside(it, "settings.local.json")),
                ),
        )?;
        let managed = read_all(reach.managed_folder().into_iter().flat_map(|folder| managed_files(&folder)))?;
        // A project cannot move the plugins' folder, and its marketplaces count only once they are installed.
        let trusted = Self { files: [&users[..], &managed].concat(), reach, ..Self::default() };
        let managed_count = managed.len();
        let files = [users, projects, managed].concat();
        let mut settings = Self { files, plugins: Vec::new(), surroundings, reach, managed_count };
        if let Some(config) = config {
            let moved = trusted.variable(PLUGINS_VARIABLE).filter(|_| reach == Reach::Machine);
            let sources = Sources {
                config,
                project: settings.surroundings.main_root.as_deref().into_iter().chain(project).collect(),
                folder: moved.map_or_else(|| config.join("plugins"), |folder| with_home(&folder)),
                switches: settings.merged("enabledPlugins"),
                marketplaces: trusted.merged("extraKnownMarketplaces"),
            };
            settings.plugins = installed_plugins::load(&sources)?.into_iter().map(Arc::new).collect();
        }
        Ok(settings)
    }

    /// What is known of a project whose settings cannot be read.
    pub fn without_files(config: Option<&Path>, project: Option<&Path>, reach: Reach) -> Self {
        let surroundings = project.map(|project| Surroundings::of(project, config, reach)).unwrap_or_default();
        Self { surroundings, reach, ..Self::default() }
    }

    /// The value that wins for a JSON pointer such as `/env/NAME`.
    pub fn get(&self, pointer: &str) -> Option<&Value> {
        last_in(&self.files, pointer)
    }

    /// The same, of the managed files alone.
    pub fn get_managed(&self, pointer: &str) -> Option<&Value> {
        last_in(self.managed(), pointer)
    }

    pub fn is_managed(&self, file: &Path) -> bool {
        self.managed().iter().any(|(path, _)| path == file)
    }

    fn managed(&self) -> &[(PathBuf, Value)] {
        &self.files[self.files.len() - self.managed_count..]
    }

    /// The entries that all files have under `key`.
    fn merged(&self, key: &str) -> serde_json::Map<String, Value> {
        self.files.iter().filter_map(|(_, json)| json[key].as_object().cloned()).flatten().collect()
    }

    /// An environment variable as the client would see it: the settings win.
    fn variable(&self, name: &str) -> Option<String> {
        let set = self.get(&format!("/env/{name}")).and_then(Value::as_str).filter(|value| !value.is_empty());
        set.map(str::to_owned).or_else(|| self.reach.variable(name))
    }

    /// The cap on one skill's description: the user's own, or else the release's.
    pub fn skill_description_cap(&self, limits: &Limits) -> Option<u64> {
        let chosen = self.get("/skillListingMaxDescChars").and_then(Value::as_u64);
        chosen.filter(|cap| *cap > 0).or(limits.skill_description)
    }

    /// The plugins that the client loads.
    pub fn enabled_plugins(&self) -> impl Iterator<Item = &Arc<Plugin>> {
        self.plugins.iter().filter(|plugin| plugin.is_enabled)
    }

    /// Each of an author's `plugins` takes the place of its installed copy.
    pub fn add_authored(&mut self, plugins: Vec<Plugin>) {
        self.plugins.retain(|installed| plugins.iter().all(|own| own.name != installed.name));
        self.plugins.extend(plugins.into_iter().map(Arc::new));
    }
}

fn last_in<'a>(files: &'a [(PathBuf, Value)], pointer: &str) -> Option<&'a Value> {
    files.iter().rev().find_map(|(_, json)| json.pointer(pointer))
}

fn read_all(paths: impl IntoIterator<Item = PathBuf>) -> Result<Vec<(PathBuf, Value)>> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(read_json(&path)?.map(|json| (path, json)));
    }
    Ok(files)
}

fn managed_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.join("managed-settings.d")).into_iter().flatten().flatten();
    let is_json = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "json");
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_json).collect();
    files.sort();
    files.insert(0, folder.join("managed-settings.json"));
    files
}
