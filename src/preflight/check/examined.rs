//! What a check looked at, and what it could not.

use crate::delivery::project::Sender;
use crate::model::{Delivery, Outcome, Text};
use crate::setup::hook_files::Folders;
use crate::setup::hooks::ConfiguredHook;
use crate::text::keyword::keywords;
use crate::text::secrets::mask;
use serde::Serialize;
use std::path::PathBuf;

#[derive(Debug, Default)]
pub struct Examined {
    /// The release whose limits were used.
    pub release: String,
    pub settings_files: Vec<PathBuf>,
    pub plugins: Vec<String>,
    pub skills: usize,
    pub instruction_files: usize,
    pub sessions: usize,
    pub hooks: Vec<ExaminedHook>,
    /// What else was out of sight, in a sentence each.
    pub gaps: Vec<String>,
}

keywords! {
    /// What a hook was judged by.
    Basis {
        /// It was not judged.
        Nothing = "none",
        /// The check ran it.
        Run = "run",
        /// A recent transcript has a record of it.
        Transcript = "transcript",
        /// Its entry shows that it sends nothing.
        Settings = "settings",
    }
}

/// One of the `hooks` that `check --verbose` prints.
#[derive(Clone, Debug, Serialize)]
pub struct ExaminedHook {
    pub event: String,
    /// Its command, URL or tool, with secrets masked. Null for a prompt or an agent.
    pub command: Option<String>,
    pub plugin: Option<String>,
    pub declared_in: String,
    pub basis: Basis,
    /// What the model would get of the text that it printed when it was run. Null if it printed none.
    pub outcome: Option<Outcome>,
    pub units: Option<u64>,
    /// For people: why it was not judged, or what else came of it.
    pub note: Option<String>,
    #[serde(skip)]
    pub label: Text,
    /// `--run-hooks` with its event would judge it.
    #[serde(skip)]
    pub awaits_a_run: bool,
}

impl ExaminedHook {
    pub fn new(hook: &ConfiguredHook, basis: Basis) -> Self {
        let name = Sender::new(hook.clone(), Folders { project: None, config: None }).name;
        Self {
            event: hook.event.clone(),
            command: hook.command.as_deref().or(hook.target.as_deref()).map(mask),
            plugin: hook.plugin.as_ref().map(|plugin| plugin.name.clone()),
            declared_in: hook.declared_in.display().to_string(),
            basis,
            outcome: None,
            units: None,
            note: None,
            label: name.map(|name| name.label).unwrap_or_default(),
            awaits_a_run: false,
        }
    }

    pub fn noting(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    pub fn with_text(self, text: &Delivery) -> Self {
        Self { outcome: Some(text.outcome), units: text.size(), ..self }
    }
}
