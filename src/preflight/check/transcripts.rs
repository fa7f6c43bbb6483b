//! One project's folder under `projects/`, and its newest transcripts. No other project is opened.

use crate::client::folders::{LONGEST_FOLDER_NAME, PROJECTS, below_home, project_folder};
use crate::client::limits::KnownLimits;
use crate::model::{Outcome, Problem, ProblemKind, Tables};
use crate::scan;
use crate::setup::places::projects_folder;
use crate::text::time::Time;
use crate::transcript::discover::unreadable;
use crate::transcript::file_names::{is_archive, is_subagent_file, is_transcript};
use crate::transcript::read::{ONLY_LINE_INVALID, last_time};
use anyhow::{Result, anyhow};
use regex::Regex;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const SESSIONS_READ: usize = 5;
/// SessionStart hooks stand at a transcript's start, and the latest run of the others near its end.
const BYTES_AT_EACH_END: u64 = 1 << 20;
/// Copying a folder resets its files' times, so this many are ordered again by their last record.
const SESSIONS_DATED: usize = 32;

/// The folders under `roots` that belong to `project`. A root that holds transcripts is taken as one.
pub fn folders_of(project: &Path, roots: &[PathBuf]) -> Vec<PathBuf> {
    let in_root = |root: &PathBuf| {
        let projects = projects_folder(root);
        let is_one_project = || {
            let parent = std::path::absolute(root).ok().and_then(|root| root.parent().map(Path::to_owned));
            root.is_file() || parent.is_some_and(|parent| parent.ends_with(PROJECTS))
        };
        if projects == *root && is_one_project() { Some(projects) } else { folder_in(&projects, project) }
    };
    roots.iter().filter_map(in_root).collect()
}

fn folder_in(projects: &Path, project: &Path) -> Option<PathBuf> {
    let real = project.canonicalize().ok()?;
    let names = [project, &real].map(|path| project_folder(path.to_string_lossy().trim_start_matches(r"\\?\")));
    if let Some(folder) = names.iter().map(|name| projects.join(name)).find(|folder| folder.is_dir()) {
        return Some(folder);
    }
    let shortened = names[1].get(..LONGEST_FOLDER_NAME).filter(|start| start.len() < names[1].len());
    let in_copy = name_in_copied_home(projects, &real);
    if shortened.is_none() && in_copy.is_none() {
        return None;
    }
    let is_own = |name: &str| {
        shortened.is_some_and(|start| name.starts_with(start))
            || in_copy.as_ref().is_some_and(|pattern| pattern.is_match(name))
    };
    let entries = fs::read_dir(projects).ok()?.flatten();
    entries.filter(|entry| is_own(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).min()
}

/// In a copy of a home folder, the project's folder is still named after the original home.
fn name_in_copied_home(projects: &Path, project: &Path) -> Option<Regex> {
    let projects = projects.canonicalize().ok()?;
    let home = projects.parent()?.parent()?;
    if below_home(&home.to_string_lossy()).is_some_and(|rest| rest.is_empty()) {
        return None;
    }
    let inside = project_folder(&project.strip_prefix(home).ok()?.to_string_lossy());
    Regex::new(&format!("^(?:[A-Za-z]-)?-(?:root|(?:home|Users)-[A-Za-z0-9]+)-{inside}$")).ok()
}

/// The sessions' transcripts in `folders`, the last written first.
pub fn newest_first(folders: &[PathBuf]) -> Vec<PathBuf> {
    // A root that is a file is read whatever its name, so that one of another kind is refused and not passed over.
    let named = folders.iter().filter(|root| root.is_file()).cloned();
    let sessions =
        files_in(folders).filter(|path| is_transcript(path)).chain(named).filter(|path| !is_subagent_file(path));
    let dated = |path: PathBuf| {
        // A dangling link stays in the list, so that it is reported.
        let metadata = fs::metadata(&path).or_else(|_| fs::symlink_metadata(&path)).ok().filter(|it| !it.is_dir())?;
        Some((Reverse(metadata.modified().ok()?), path))
    };
    let mut files: Vec<_> = sessions.filter_map(dated).collect();
    files.sort_unstable();
    files.into_iter().map(|(_, path)| path).collect()
}

/// The tables of the newest few of `transcripts`. Each archive in `folders` is among their problems.
pub fn recent(transcripts: &[PathBuf], folders: &[PathBuf], limits: &KnownLimits) -> Result<Tables> {
    let mut newest: Vec<PathBuf> = transcripts.iter().take(SESSIONS_DATED).cloned().collect();
    if newest.len() > SESSIONS_READ {
        newest.sort_by_cached_key(|path| Reverse(last_time(path).or_else(|| modified(path))));
        newest.truncate(SESSIONS_READ);
    }
    newest.extend(files_in(folders).filter(|path| is_archive(path)));
    // A scan refuses all of its roots if one is missing.
    let dangling_links: Vec<PathBuf> = newest.extract_if(.., |path| !path.exists()).collect();
    let options = scan::Options {
        roots: newest,
        ends_only: Some(BYTES_AT_EACH_END),
        expects_next_request: true,
        limits: limits.clone(),
        ..Default::default()
    };
    let mut tables = if options.roots.is_empty() { Tables::default() } else { scan::scan(&options)?.tables };
    tables.problems.extend(dangling_links.iter().map(|path| unreadable(path, "a symbolic link to a missing file")));
    Ok(tables)
}

/// Such a transcript may hold a hook's latest run. An archive is older than the transcripts beside it.
fn select_errors(recent: &Tables) -> Vec<&Problem> {
    let mut problems = recent.list_unreadable_transcripts();
    // A crash can leave a new transcript without one whole line.
    problems.retain(|problem| !problem.detail.starts_with(ONLY_LINE_INVALID));
    problems.retain(|problem| recent.sessions.is_empty() || !is_archive(Path::new(&*problem.file)));
    problems
}

pub fn list_errors(recent: &Tables) -> Vec<anyhow::Error> {
    let prefix = if recent.sessions.is_empty() { "no session could be read: " } else { "" };
    select_errors(recent).iter().map(|problem| anyhow!("{prefix}{}: {}", problem.file, problem.detail)).collect()
}

/// Each other file that was not read, or has a record that was not understood. If no session was read, each file's first problem.
pub fn warnings(recent: &Tables) -> Vec<String> {
    let errors = select_errors(recent);
    let matters = |problem: &&Problem| {
        matches!(problem.kind, ProblemKind::Unreadable | ProblemKind::UnknownShape) || recent.sessions.is_empty()
    };
    let mut problems: Vec<&Problem> =
        recent.problems.iter().filter(matters).filter(|it| !errors.contains(it)).collect();
    problems.dedup_by_key(|problem| &problem.file);
    let of_files = problems.iter().map(|problem| format!("{}: {}", problem.file, problem.detail));
    let unknown = recent.deliveries.iter().filter(|text| text.is_hook_output() && text.outcome == Outcome::Unknown);
    let hooks: BTreeSet<String> = unknown.map(|text| text.hook_in_words()).collect();
    of_files.chain(hooks.iter().map(|hook| format!("no record shows whether a text of {hook} arrived"))).collect()
}

fn files_in(folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path())
}

fn modified(path: &Path) -> Option<Time> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok().map(Time::from)
}
