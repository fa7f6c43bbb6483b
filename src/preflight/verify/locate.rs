//! Finding one session's transcript without reading the others.

use crate::client::folders::{PROJECTS, project_folder};
use crate::setup::places::projects_folder;
use crate::transcript::discover::discover;
use crate::transcript::file_names::{is_subagent_file, session_id};
use rayon::prelude::*;
use std::env;
use std::fs;
use std::path::{Path, PathBuf};

const FULL_ID_LENGTH: usize = 36;

/// The transcripts that `id` names: one for a known id, or all whose ids start with it.
pub fn transcripts_of(id: &str, roots: &[PathBuf]) -> Vec<PathBuf> {
    if id.is_empty() || id.contains(['/', '\\', ':']) {
        return Vec::new();
    }
    for name in ["jsonl", "jsonl.gz", "jsonl.zst"].map(|ending| format!("{id}.{ending}")) {
        if let Some(found) = roots.iter().find_map(|root| find_by_name(root, &name)) {
            return vec![found];
        }
    }
    // A guard asks for sessions that have no transcript yet, and must not pay for a search.
    let may_hide_it = |root: &&PathBuf| id.len() < FULL_ID_LENGTH || !projects_folder(root).ends_with(PROJECTS);
    let searched: Vec<PathBuf> = roots.iter().filter(may_hide_it).cloned().collect();
    let starts_with_id = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with(id) && !is_subagent_file(path)
    };
    let mut found: Vec<PathBuf> =
        discover(&searched).transcripts.into_iter().map(|file| file.path).filter(starts_with_id).collect();
    found.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
    found.dedup_by_key(|path| session_id(path));
    found
}

fn find_by_name(root: &Path, name: &str) -> Option<PathBuf> {
    if root.is_file() {
        return root.ends_with(name).then(|| root.to_owned());
    }
    let projects = projects_folder(root);
    let here = env::current_dir().ok().map(|cwd| projects.join(project_folder(&cwd.to_string_lossy())));
    let likely = here.into_iter().chain([root.to_owned()]).map(|folder| folder.join(name)).find(|path| path.is_file());
    likely.or_else(|| {
        // A session that moved to another folder leaves an older copy behind.
        let copies = fs::read_dir(&projects).ok()?.flatten().map(|folder| folder.path().join(name));
        let dated = |path: PathBuf| Some((fs::metadata(&path).ok()?.modified().ok()?, path));
        copies.collect::<Vec<_>>().into_par_iter().with_min_len(64).filter_map(dated).max().map(|(_, path)| path)
    })
}
