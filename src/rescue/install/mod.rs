//! `rescue --install` and `--uninstall`, the only commands that change the user's settings.
//!
//! `entries` says what is added, `program` what they run, and `settings_file` where they go. `edit` changes a JSON text in place.

mod edit;
mod entries;
mod program;
mod settings_file;

use super::state;
use crate::client::folders::PROJECTS;
use crate::client::limits::Limits;
use crate::client::release::Release;
use crate::setup::config::Config;
use crate::setup::settings::Settings;
use crate::setup::{own_program, saved_limits};
use crate::system::files::read_json;
use crate::system::whole_file::WholeFile;
use crate::transcript::file_names::is_transcript;
use crate::transcript::live::records_in;
use anyhow::{Context, Result};
use entries::Entries;
use program::Program;
use settings_file::{Empties, SettingsFile};
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{self, Path, PathBuf};
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

/// Enough of a transcript's end to learn its release.
const RELEASE_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Scope {
    /// ~/.claude/settings.json, for all your projects
    #[default]
    User,
    /// .claude/settings.json, which a team shares
    Project,
    /// .claude/settings.local.json, for you in this project
    Local,
}

impl Scope {
    /// As `--scope` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Project => "project",
            Self::Local => "local",
        }
    }
}

/// The settings to change.
pub struct Target {
    pub scope: Scope,
    /// The user's config folder.
    pub config: PathBuf,
    pub project: PathBuf,
}

pub struct Installed {
    /// Each event, with its commands.
    pub events: Vec<(&'static str, Vec<String>)>,
    pub was_there: bool,
    pub budget: u64,
    /// Of the program, if it ran from a cache.
    pub copy: Option<PathBuf>,
    pub warnings: Vec<String>,
}

pub struct Uninstalled {
    pub removed_count: usize,
    /// The remaining entries that run `rescue`, which the user wrote or edited.
    pub user_entry_count: usize,
}

impl Target {
    pub fn path(&self) -> PathBuf {
        match self.scope {
            Scope::User => self.config.join("settings.json"),
            Scope::Project => self.project.join(".claude").join("settings.json"),
            Scope::Local => self.project.join(".claude").join("settings.local.json"),
        }
    }

    pub fn install(&self) -> Result<Installed> {
        let budget = Config::load(None, &self.project, Some(&self.config))?.rescue.budget();
        let release = newest_release(&self.config);
        let limits = saved_limits::load(Some(&self.config))?.installed(release);
        let place_for_a_copy = self.place_for_a_copy()?;
        let program = Program::find(&place_for_a_copy)?;
        let entries = Entries {
            program: program.path(),
            scope: self.scope.name(),
            budget,
            cap: limits.hook_cap.or(Limits::default().hook_cap).unwrap_or_default(),
            // An event that a release does not know makes the oldest ones ignore the whole file.
            has_tool_batches: release.is_none_or(|release| release >= Release::HAS_TOOL_BATCHES),
        };
        let (events, copy) = (entries.commands()?, program.copy.clone());
        let mut installed = Installed { events, was_there: false, budget, copy, warnings: Vec::new() };
        installed.warnings.extend(release.filter(|_| !entries.has_tool_batches).map(|release| {
            format!(
                "Claude Code {release} has no PostToolBatch, so parts are sent only with a prompt. \
                After a session on {} or later, run this again",
                Release::HAS_TOOL_BATCHES
            )
        }));
        self.change(|file| {
            program.make_copy()?;
            self.add(file, &mut installed)
        })?;
        if program.path() != place_for_a_copy {
            let _ = fs::remove_file(&place_for_a_copy);
        }
        Ok(installed)
    }

    fn add(&self, file: &mut SettingsFile, installed: &mut Installed) -> Result<()> {
        if file.value()?["disableAllHooks"] == true {
            installed.warnings.push("these settings have `disableAllHooks`, so no hook runs".to_owned());
        }
        let mut present: Vec<_> = file.own_entries()?.into_iter().map(|(_, event, command)| (event, command)).collect();
        let wanted =
            installed.events.iter().flat_map(|(event, all)| all.iter().map(|it| (event.to_string(), it.clone())));
        let mut wanted: Vec<_> = wanted.collect();
        present.sort();
        wanted.sort();
        installed.was_there = present == wanted;
        if installed.was_there {
            return Ok(());
        }
        let record = self.record_of(file);
        if !present.is_empty() {
            file.remove_entries(&read_empties(&record))?;
        }
        let empties = file.add_entries(&installed.events)?;
        file.ensure_writable()?;
        // The record is written first, because `--uninstall` cannot restore the file without it.
        if empties == Empties::default() {
            let _ = fs::remove_file(&record);
        } else {
            write_empties(&record, &empties).with_context(|| format!("cannot write {}", record.display()))?;
        }
        file.write()
    }

    pub fn uninstall(&self) -> Result<Uninstalled> {
        let uninstalled = self.change(|file| {
            let (count, record) = (file.own_entries()?.len(), self.record_of(file));
            if count > 0 {
                file.remove_entries(&read_empties(&record))?;
                file.write()?;
            }
            let _ = fs::remove_file(record);
            Ok(Uninstalled { removed_count: count, user_entry_count: file.count_user_entries()? })
        })?;
        // An entry that the user edited may still run the copy.
        if uninstalled.user_entry_count == 0 {
            let _ = fs::remove_file(self.place_for_a_copy()?);
        }
        let folder = self.config.join(state::FOLDER);
        if self.scope == Scope::User {
            state::files_in(&folder).for_each(|path| state::remove_state_file(&path));
        }
        let _ = fs::remove_dir(folder);
        Ok(uninstalled)
    }

    pub fn is_installed(&self) -> Result<bool> {
        self.change(|file| Ok(!file.own_entries()?.is_empty()))
    }

    /// Whether the plugin that brings the same entries is turned on here.
    pub fn has_plugin(&self) -> bool {
        let Ok(settings) = Settings::load(Some(&self.config), Some(&self.project)) else { return false };
        settings.enabled_plugins().any(|plugin| plugin.name == own_program::PLUGIN)
    }

    /// Each settings file has its own copy, so that uninstalling from one leaves the others working.
    fn place_for_a_copy(&self) -> Result<PathBuf> {
        let hash = xxh3_64(path::absolute(self.path())?.as_os_str().as_encoded_bytes());
        Ok(path::absolute(self.config.join(state::FOLDER).join(format!("shortfall-{hash:016x}{EXE_SUFFIX}")))?)
    }

    fn change<T>(&self, change: impl FnOnce(&mut SettingsFile) -> Result<T>) -> Result<T> {
        let path = self.path();
        let changed = SettingsFile::read(&path).and_then(|mut file| change(&mut file));
        changed.with_context(|| format!("{} was left as it is", path.display()))
    }

    fn record_of(&self, file: &SettingsFile) -> PathBuf {
        let hash = xxh3_64(file.path.as_os_str().as_encoded_bytes());
        self.config.join(state::FOLDER).join(format!("{hash:016x}.install"))
    }
}

fn read_empties(record: &Path) -> Empties {
    read_json(record).ok().flatten().and_then(|json| serde_json::from_value(json).ok()).unwrap_or_default()
}

fn write_empties(record: &Path, empties: &Empties) -> std::io::Result<()> {
    record.parent().map_or(Ok(()), fs::create_dir_all)?;
    WholeFile::default().write(record, |out| Ok(serde_json::to_writer(out, empties)?))
}

/// Of the transcript that was written last.
fn newest_release(config: &Path) -> Option<Release> {
    let sessions = WalkDir::new(config.join(PROJECTS)).min_depth(2).max_depth(2).into_iter().flatten();
    let dated = |entry: walkdir::DirEntry| {
        let metadata = entry.metadata().ok().filter(|_| is_transcript(entry.path()))?;
        Some((metadata.modified().ok()?, metadata.len(), entry.into_path()))
    };
    let (_, size, path) = sessions.filter_map(dated).max()?;
    let (records, _) = records_in(&path, size.saturating_sub(RELEASE_BYTES)..size).ok()?;
    records.entries.iter().rev().find_map(|entry| entry.origin.release)
}
