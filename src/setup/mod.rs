//! What the user has on disk beside the transcripts: settings, hooks, skills and `shortfall.toml`.
//!
//! `places` finds the client's folders, `repository` those around a project, and `reach` says how far beyond them to read.
//! `settings` reads the client's settings. `plugins` describes one plugin, which `installed_plugins` or `authored_plugins`
//! finds. `hooks`, `skills` and `instructions` list what all those set up. `hook_files` follows a command to its script,
//! and `import_paths` an import to its file. `config` and `saved_limits` are this program's own two files,
//! and `own_program` says where it is installed.

pub mod authored_plugins;
pub mod config;
pub mod hook_files;
pub mod hooks;
pub mod import_paths;
mod installed_plugins;
pub mod instructions;
pub mod own_program;
pub mod places;
pub mod plugins;
pub mod reach;
pub mod repository;
pub mod saved_limits;
pub mod settings;
pub mod skills;
