//! Finds the transcripts and saved files under the roots.

use super::content::ARCHIVE_ADVICE;
use super::file_names::{is_archive, is_transcript, session_folder};
use super::saved::{SavedOnDisk, decompressed_size};
use crate::client::folders::{PROJECTS, SAVED_FILES};
use crate::model::{Problem, ProblemKind, Text};
use crate::setup::places::config_folder_of;
use crate::system::files::read_json;
use foldhash::HashSet;
use memchr::memmem::Finder;
use rayon::prelude::*;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use walkdir::{DirEntry, WalkDir};

/// The file that marks a folder as an export.
pub const EXPORT_MANIFEST: &str = "shortfall-export.json";
const BRANCHES_TO_A_THREAD: usize = 8;
const LOOP: &str = "a loop of symbolic links";

#[derive(Debug)]
pub struct TranscriptFile {
    pub path: PathBuf,
    pub size: u64,
    /// The config folder that holds it, for the user's settings.
    pub config: Option<Arc<Path>>,
}

impl TranscriptFile {
    /// What the file beside a subagent's transcript says of it.
    pub fn kind_of_agent(&self) -> Option<Text> {
        let beside = read_json(&session_folder(&self.path).with_extension("meta.json")).ok()??;
        beside["agentType"].as_str().map(Text::from)
    }
}

#[derive(Debug, Default)]
pub struct Found {
    pub transcripts: Vec<TranscriptFile>,
    pub saved: Vec<SavedOnDisk>,
    pub problems: Vec<Problem>,
}

/// A root is a config folder, a `projects` folder, one project or one transcript.
pub fn discover(roots: &[PathBuf]) -> Found {
    // Roots can overlap under other spellings: `~/.config/claude` is often a link to `~/.claude`.
    let (mut all, mut seen) = (Found::default(), HashSet::default());
    let mut add = |found: Found, top: &Path, real_top: &Path| {
        let mut is_new =
            |path: &Path| roots.len() == 1 || seen.insert(real_top.join(path.strip_prefix(top).unwrap_or(path)));
        all.transcripts.extend(found.transcripts.into_iter().filter(|file| is_new(&file.path)));
        all.saved.extend(found.saved.into_iter().filter(|file| is_new(&file.path)));
        all.problems.extend(found.problems.into_iter().filter(|problem| is_new(Path::new(&*problem.file))));
    };
    for root in roots {
        let (config, projects) = (config_folder_of(root).map(Arc::from), root.join(PROJECTS));
        let top = if projects.is_dir() {
            projects
        } else if root.is_dir() {
            root.clone()
        } else {
            let mut found = Found::default();
            found.add_transcript(root, &config);
            add(found, root, &real(root));
            session_folder(root)
        };
        if top.is_dir() {
            let search = Search { real_top: real(&top), config };
            add(search.below(&top), &top, &search.real_top);
        }
    }
    all
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

pub fn path_text(path: &Path) -> Text {
    path.to_string_lossy().as_ref().into()
}

struct Search {
    real_top: PathBuf,
    config: Option<Arc<Path>>,
}

impl Search {
    /// The folder's entries, which are mostly projects, are walked in parallel.
    fn below(&self, top: &Path) -> Found {
        let listed = fs::read_dir(top).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut branches: Vec<PathBuf> = match listed {
            Ok(branches) => branches,
            Err(error) => return Found { problems: vec![unreadable(top, error)], ..Found::default() },
        };
        branches.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        let walk = |found, branch: &PathBuf| self.walk(branch, found);
        branches
            .par_iter()
            .with_min_len(BRANCHES_TO_A_THREAD)
            .fold(Found::default, walk)
            .reduce(Found::default, Found::and)
    }

    fn walk(&self, branch: &Path, mut found: Found) -> Found {
        let by_name = |a: &DirEntry, b: &DirEntry| a.path().as_os_str().cmp(b.path().as_os_str());
        let mut walk = WalkDir::new(branch).follow_links(true).sort_by(by_name).into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    found.report(
                        error.path().unwrap_or(branch),
                        error.io_error().map_or_else(|| LOOP.to_owned(), ToString::to_string),
                    );
                    continue;
                }
            };
            let (path, is_folder) = (entry.path(), entry.file_type().is_dir());
            match saving_session(&entry) {
                _ if is_folder && entry.path_is_symlink() && self.real_top.starts_with(real(path)) => {
                    found.report(path, LOOP);
                    walk.skip_current_dir();
                }
                Some(_) if is_folder && entry.path_is_symlink() => {
                    found.report(path, "a link to a folder among the saved files is not followed");
                    walk.skip_current_dir();
                }
                // An export in JSON Lines is no transcript.
                None if is_folder && entry.depth() == 0 && path.join(EXPORT_MANIFEST).exists() => {
                    walk.skip_current_dir()
                }
                Some(session) if !is_folder => found.saved.push(self.saved(&entry, branch, session)),
                None if !is_folder && is_transcript(path) => found.add_transcript(path, &self.config),
                None if !is_folder && is_archive(path) => found.report(path, format!("an archive; {ARCHIVE_ADVICE}")),
                _ => {}
            }
        }
        found
    }

    fn saved(&self, entry: &DirEntry, branch: &Path, session: Text) -> SavedOnDisk {
        // The user may link a project's folder into the root; a link further down must stay inside.
        let project = Some(branch).filter(|_| entry.depth() > 2);
        let is_inside = |real: PathBuf| {
            real.starts_with(&self.real_top)
                || project.and_then(|folder| folder.canonicalize().ok()).is_some_and(|top| real.starts_with(top))
        };
        let may_open = entry.file_type().is_file() && entry.path().canonicalize().is_ok_and(is_inside);
        let size = || decompressed_size(entry.path()).or_else(|| Some(entry.metadata().ok()?.len()));
        let size = may_open.then(size).flatten().unwrap_or(0);
        SavedOnDisk { path: entry.path().to_owned(), size, session, config: self.config.clone(), may_open }
    }
}

impl Found {
    fn add_transcript(&mut self, path: &Path, config: &Option<Arc<Path>>) {
        match path.metadata() {
            Ok(facts) if facts.is_file() => {
                self.transcripts.push(TranscriptFile {
                    path: path.to_owned(),
                    size: facts.len(),
                    config: config.clone(),
                });
            }
            Ok(_) => self.report(path, "not a regular file"),
            Err(error) => self.report(path, error),
        }
    }

    fn report(&mut self, path: &Path, cause: impl Display) {
        self.problems.push(unreadable(path, cause));
    }

    fn and(mut self, more: Self) -> Self {
        self.transcripts.extend(more.transcripts);
        self.saved.extend(more.saved);
        self.problems.extend(more.problems);
        self
    }
}

pub fn unreadable(path: &Path, cause: impl Display) -> Problem {
    Problem {
        file: path_text(path),
        kind: ProblemKind::Unreadable,
        detail: cause.to_string().into(),
        ..Problem::default()
    }
}

/// The session whose `tool-results` folder is or holds `entry`.
fn saving_session(entry: &DirEntry) -> Option<Text> {
    // Taking every path apart would cost more than listing the folders.
    static NAME: LazyLock<Finder> = LazyLock::new(|| Finder::new(SAVED_FILES));
    NAME.find(entry.path().as_os_str().as_encoded_bytes())?;
    let folder = entry.path().ancestors().take(entry.depth() + 1).find(|folder| folder.ends_with(SAVED_FILES))?;
    Some(folder.parent()?.file_name()?.to_string_lossy().as_ref().into())
}
