//! The files behind a hook's command: its script, and the texts that it may print.

use super::hooks::ConfiguredHook;
use super::places::locate;
use crate::client::folders::base_name;
use crate::system::files::read_bytes;
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// A larger file is a bundle or data.
const LARGEST_FILE: u64 = 2 << 20;
const MOST_BYTES: usize = 16 << 20;
const MOST_FILES: usize = 4_000;

/// Where the variables in a command lead.
#[derive(Clone, Copy)]
pub struct Folders<'a> {
    pub project: Option<&'a Path>,
    pub config: Option<&'a Path>,
}

/// The files that the command names and that are there, in its order.
pub fn named_by(hook: &ConfiguredHook, folders: Folders) -> Vec<PathBuf> {
    let command = hook.command.as_deref().unwrap_or_default();
    let words = hook.words.clone().or_else(|| shlex::split(command)).unwrap_or_default();
    // A word may be a whole script for `sh -c`.
    let pieces = command.split(|c: char| c.is_whitespace() || ";|&()<>".contains(c));
    let pieces = pieces.map(|piece| piece.replace(['"', '\''], ""));
    let mut files = Vec::new();
    for file in words.into_iter().chain(pieces).filter_map(|word| resolve(&word, hook, folders)) {
        if !files.contains(&file) {
            files.push(file);
        }
    }
    files
}

fn resolve(word: &str, hook: &ConfiguredHook, Folders { project, config }: Folders) -> Option<PathBuf> {
    let (start, rest) = word.split_once('/').unwrap_or(("", word));
    let path = match start {
        "~" | "$HOME" | "${HOME}" => config?.parent()?.join(rest),
        _ if start.contains("CLAUDE_PROJECT_DIR") => project?.join(rest),
        // Plugins often copy their root into a variable of their own.
        _ if start.starts_with('$') => hook.plugin_folder()?.join(rest),
        _ if word.starts_with('/') || Path::new(word).is_absolute() => {
            locate(word.strip_suffix(base_name(word))?, config)?.join(base_name(word))
        }
        _ => project?.join(word.strip_prefix("./").unwrap_or(word)),
    };
    path.is_file().then_some(path)
}

/// The bytes of `named`, and of the files beside each that differ from it only in their ending.
pub fn text_of_scripts(named: &[PathBuf]) -> Vec<u8> {
    let with_siblings = |file: &PathBuf| {
        let beside = file.parent().into_iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        beside.filter(|other| other.file_stem() == file.file_stem()).collect::<Vec<_>>()
    };
    joined(named.iter().flat_map(with_siblings))
}

/// The bytes of a plugin's own files.
pub fn text_of_plugin(folder: &Path) -> Vec<u8> {
    let is_own = |entry: &walkdir::DirEntry| !["node_modules", ".git"].iter().any(|name| entry.file_name() == *name);
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_own).flatten();
    joined(entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path))
}

fn joined(files: impl Iterator<Item = PathBuf>) -> Vec<u8> {
    let mut all = Vec::new();
    for file in files.take(MOST_FILES) {
        if all.len() > MOST_BYTES {
            break;
        }
        all.extend(read_bytes(&file, LARGEST_FILE).unwrap_or_default());
    }
    all
}
