//! Where the client's folders are on this machine.

use crate::client::folders::{PROJECTS, below_home};
use std::collections::BTreeSet;
use std::env;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The client's config folders, whether they exist or not.
pub fn default_config_folders() -> Vec<PathBuf> {
    match env::var_os("CLAUDE_CONFIG_DIR").filter(|value| !value.is_empty()) {
        Some(value) => match value.to_str() {
            Some(list) if !Path::new(list).exists() => {
                list.split(',').map(str::trim).filter(|path| !path.is_empty()).map(PathBuf::from).collect()
            }
            _ => vec![value.into()],
        },
        None => env::home_dir()
            .iter()
            .flat_map(|home| [home.join(".claude"), home.join(".config").join("claude")])
            .collect(),
    }
}

/// Those that may hold transcripts and cannot be listed, each with the cause. A default directory need not exist.
pub fn list_inaccessible_config_directories() -> Vec<(PathBuf, String)> {
    let is_configured = has_config_variable();
    let mut inaccessible = Vec::new();
    for directory in default_config_folders() {
        let projects = directory.join(PROJECTS);
        match (directory.metadata(), projects.metadata()) {
            (Err(error), _) if is_configured => {
                inaccessible.push((directory, format!("named in CLAUDE_CONFIG_DIR: {error}")))
            }
            (Err(error), _) if directory.is_symlink() => inaccessible.push((directory, error.to_string())),
            (_, Err(error)) if error.kind() != ErrorKind::NotFound || projects.is_symlink() => {
                inaccessible.push((projects, error.to_string()));
            }
            _ => {}
        }
    }
    inaccessible
}

fn has_config_variable() -> bool {
    env::var_os("CLAUDE_CONFIG_DIR").is_some_and(|value| !value.is_empty())
}

/// The roots that the user named, or else the client's own folders.
pub fn roots_or_default(named: &[PathBuf]) -> Vec<PathBuf> {
    if named.is_empty() { default_config_folders() } else { named.to_vec() }
}

/// Those, and with no folder named in any way, the ones that Xcode and Cowork keep.
pub fn roots_to_scan(named: &[PathBuf]) -> Vec<PathBuf> {
    let is_chosen = !named.is_empty() || has_config_variable();
    let others = env::home_dir().filter(|_| !is_chosen).map(|home| folders_of_front_ends(&home));
    [roots_or_default(named), others.unwrap_or_default()].concat()
}

fn folders_of_front_ends(home: &Path) -> Vec<PathBuf> {
    let mut folders = vec![home.join("Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig")];
    let usual = ["Library/Application Support", ".config", "AppData/Roaming"].map(|folder| home.join(folder));
    let moved = env::var_os(if cfg!(windows) { "APPDATA" } else { "XDG_CONFIG_HOME" }).map(PathBuf::from);
    for app_data in BTreeSet::from_iter(usual.into_iter().chain(moved.filter(|folder| folder.is_absolute()))) {
        // Each of Cowork's sessions has a config folder of its own, in `*/*/local_*`.
        let walk = WalkDir::new(app_data.join("Claude/local-agent-mode-sessions")).min_depth(3).max_depth(3);
        let sessions = walk.sort_by_file_name().into_iter().flatten();
        let sessions = sessions.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"local_"));
        folders.extend(sessions.map(|entry| entry.path().join(".claude")));
    }
    folders.retain(|folder| folder.join(PROJECTS).is_dir());
    folders
}

/// A config folder's `projects`, or any other root itself.
pub fn projects_folder(root: &Path) -> PathBuf {
    Some(root.join(PROJECTS)).filter(|folder| folder.is_dir()).unwrap_or_else(|| root.to_owned())
}

/// The config folder that `path` is or lies in, going by the `projects/<folder>/` layout.
pub fn config_folder_of(path: &Path) -> Option<PathBuf> {
    if path.join(PROJECTS).is_dir() || (path.ends_with(".claude") && path.is_dir()) {
        return Some(path.to_owned());
    }
    let path = std::path::absolute(path).ok()?;
    path.ancestors().take(3).find(|folder| folder.ends_with(PROJECTS))?.parent().map(Path::to_owned)
}

/// The user's config folder: that of the first root, or without roots the client's own.
/// With `--root`, nothing is read from the home folder.
pub fn user_config_folder(roots: &[PathBuf]) -> Option<PathBuf> {
    if !roots.is_empty() {
        return roots.iter().find_map(|root| config_folder_of(root));
    }
    let folders = default_config_folders();
    folders.iter().find(|folder| folder.is_dir()).or(folders.first()).cloned()
}

/// `path`, with the home folder in place of a leading `~/`.
pub fn with_home(path: &str) -> PathBuf {
    let in_home = path.strip_prefix("~/").and_then(|rest| Some(env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| path.into())
}

/// Where a folder that a transcript names is now: in the copied home that holds `config`, or where it says.
pub fn locate(recorded: &str, config: Option<&Path>) -> Option<PathBuf> {
    // The path is untrusted, and on Windows a share would be fetched over the network.
    if recorded.starts_with(r"\\") || recorded.starts_with("//") {
        return None;
    }
    let home = config.and_then(|config| std::path::absolute(config).ok()?.parent().map(Path::to_owned));
    match (home, below_home(recorded)) {
        (Some(home), Some(parts)) if !parts.contains(&"..") => {
            let copied = parts.iter().fold(home, |path, part| path.join(part));
            // A config folder that lies outside any home leaves the projects where they were.
            let original = Some(PathBuf::from(recorded)).filter(|_| !parts.is_empty() && !parts.contains(&".claude"));
            [Some(copied), original].into_iter().flatten().find(|path| path.is_dir())
        }
        _ => Some(PathBuf::from(recorded)).filter(|path| path.is_absolute() && path.is_dir()),
    }
}
