//! How far beyond a config folder and a project the set-up is read.

use super::places::default_config_folders;
use std::env;
use std::path::{Path, PathBuf};

/// Moves the folder of the managed settings, or with an empty value leaves them out.
const MANAGED_VARIABLE: &str = "SHORTFALL_MANAGED_DIR";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Reach {
    /// The config folder may be a copy from elsewhere, so this machine's files and variables say nothing about it.
    #[default]
    Root,
    /// Also the managed settings, the environment, and the folders above the repository.
    Machine,
}

impl Reach {
    /// `Machine` for the folder that the client uses here.
    pub fn of(config: Option<&Path>) -> Self {
        if default_config_folders().iter().any(|own| Some(own.as_path()) == config) {
            Self::Machine
        } else {
            Self::Root
        }
    }

    pub fn variable(self, name: &str) -> Option<String> {
        env::var(name).ok().filter(|value| self == Self::Machine && !value.is_empty())
    }

    /// Where an administrator puts settings, instructions and skills for every user.
    pub fn managed_folder(self) -> Option<PathBuf> {
        let usual = match env::consts::OS {
            "macos" => "/Library/Application Support/ClaudeCode",
            "windows" => r"C:\Program Files\ClaudeCode",
            _ => "/etc/claude-code",
        };
        let folder = env::var_os(MANAGED_VARIABLE).unwrap_or_else(|| usual.into());
        (self == Self::Machine && !folder.is_empty()).then(|| folder.into())
    }
}
