//! The `CLAUDE.md` files and rules that a session starts with, and the imports that the client would skip in them.

use super::import_paths::{Reason, Target, resolve, target_of};
use super::reach::Reach;
use super::settings::Settings;
use super::skills::markdown_below;
use crate::client::imports::{self, LARGEST_FILE_BYTES, MOST_HOPS};
use crate::client::release::Release;
use crate::system::files::{read_document, read_json};
use globset::{Glob, GlobSet};
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Instructions {
    /// The real path of each file that the client would load.
    pub loaded: BTreeSet<PathBuf>,
    pub skipped: Vec<Skipped>,
    /// How many imports lead out of a `--root` and the project, and so were not followed.
    pub out_of_reach: usize,
    /// For each file that could not be read.
    pub warnings: Vec<String>,
}

pub struct Skipped {
    /// The file that imports it, and the line. `None` for a file that the client finds by itself.
    pub imported_at: Option<(PathBuf, u64)>,
    pub file: PathBuf,
    pub reason: Reason,
}

/// `project` is the folder that the session starts in.
pub fn load(config: Option<&Path>, project: &Path, settings: &Settings, release: Release) -> Instructions {
    let patterns = settings.files.iter().filter_map(|(_, json)| json["claudeMdExcludes"].as_array()).flatten();
    let excluded = GlobSet::new(patterns.filter_map(|pattern| Glob::new(pattern.as_str()?).ok())).unwrap_or_default();
    let found = Instructions::default();
    let mut walk = Walk { config, project: real(project), settings, release, excluded, may_leave: true, found };
    let in_claude = |folder: &Path| [folder.join("CLAUDE.md")].into_iter().chain(markdown_below(&folder.join("rules")));
    if let Some(managed) = settings.reach.managed_folder() {
        walk.start_at([managed.join("CLAUDE.md")].into_iter().chain(in_claude(&managed.join(".claude"))));
    }
    walk.start_at(config.into_iter().flat_map(in_claude));
    walk.may_leave = false;
    // The home folder's own `.claude` is the user's, and was read above.
    let home = settings.surroundings.upwards.last().and_then(|top| top.parent());
    if let Some(home) = home.filter(|home| settings.reach == Reach::Machine && env::home_dir().as_deref() == Some(home))
    {
        walk.start_at(["CLAUDE.md", "CLAUDE.local.md"].into_iter().map(|name| home.join(name)));
    }
    for folder in settings.surroundings.upwards.iter().rev() {
        let own = in_claude(&folder.join(".claude"));
        walk.start_at([folder.join("CLAUDE.md")].into_iter().chain(own).chain([folder.join("CLAUDE.local.md")]));
    }
    let mut found = walk.found;
    // A file that some other import brings in is not lost.
    found.skipped.retain(|skipped| !found.loaded.contains(&real(&skipped.file)));
    found
}

struct Walk<'a> {
    config: Option<&'a Path>,
    project: PathBuf,
    settings: &'a Settings,
    release: Release,
    excluded: GlobSet,
    /// The user's own files may import from anywhere, and a project's once that is approved.
    may_leave: bool,
    found: Instructions,
}

impl Walk<'_> {
    fn start_at(&mut self, files: impl Iterator<Item = PathBuf>) {
        for file in files.filter(|file| file.is_file()) {
            match self.excess_size(&file).filter(|_| !self.excluded.is_match(&file)) {
                Some(reason) => self.found.skipped.push(Skipped { imported_at: None, file, reason }),
                None => self.follow(&file, 0),
            }
        }
    }

    /// Depth first, as the client goes: a file that it has met once is not read again from a shorter way.
    fn follow(&mut self, file: &Path, hops: usize) {
        let real_file = real(file);
        if self.excluded.is_match(file) || !self.found.loaded.insert(real_file.clone()) {
            return;
        }
        let text = match read_document(file) {
            Ok(text) => text,
            Err(error) => return self.found.warnings.push(format!("{}: {error}", file.display())),
        };
        // An import is relative to the file behind a link.
        let Some(folder) = (if file.is_symlink() { real_file.parent() } else { file.parent() }) else { return };
        for mention in imports::mentions(&text) {
            // On Windows a share would be fetched over the network.
            if mention.path.starts_with("//") || !self.is_in_reach(&resolve(folder, &mention.path)) {
                self.found.out_of_reach += 1;
                continue;
            }
            let Some(Target { file: target, mistake }) = target_of(&mention, folder, self.release) else { continue };
            match mistake.or_else(|| self.obstacle(&target, hops + 1)) {
                Some(reason) => {
                    let imported_at = Some((file.to_owned(), mention.line));
                    self.found.skipped.push(Skipped { imported_at, file: target, reason });
                }
                None => self.follow(&target, hops + 1),
            }
        }
    }

    fn obstacle(&mut self, file: &Path, hops: usize) -> Option<Reason> {
        if !real(file).starts_with(&self.project) && !self.may_leave {
            self.may_leave = self.has_approval();
            if !self.may_leave {
                return Some(Reason::Outside);
            }
        }
        if hops > MOST_HOPS {
            Some(Reason::TooDeep)
        } else if !imports::has_text_ending(file) {
            Some(Reason::NotText)
        } else {
            self.excess_size(file)
        }
    }

    fn excess_size(&self, file: &Path) -> Option<Reason> {
        let size = file.metadata().ok()?.len();
        (size > LARGEST_FILE_BYTES && self.release >= Release::SKIPS_LARGE_INSTRUCTIONS)
            .then_some(Reason::TooLarge(size))
    }

    /// The client asks once for each repository, and keeps the answer in `.claude.json`.
    fn has_approval(&self) -> bool {
        let key = self.settings.surroundings.main_root.as_deref().map_or_else(|| self.project.clone(), real);
        let key = key.to_string_lossy().trim_start_matches(r"\\?\").replace('\\', "/");
        let beside = self.config.and_then(Path::parent).filter(|_| self.settings.reach == Reach::Machine);
        let state = self.config.into_iter().chain(beside).find_map(|it| read_json(&it.join(".claude.json")).ok()?);
        state.is_some_and(|state| state["projects"][&key]["hasClaudeMdExternalIncludesApproved"] == true)
    }

    fn is_in_reach(&self, file: &Path) -> bool {
        let mut folders =
            self.settings.surroundings.upwards.last().map(PathBuf::as_path).into_iter().chain(self.config);
        self.settings.reach == Reach::Machine || folders.any(|folder| real(file).starts_with(real(folder)))
    }
}

/// Without links, as far as it exists.
fn real(path: &Path) -> PathBuf {
    let with_real_start = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(with_real_start).map_or_else(|| path.to_owned(), |path| path.components().collect())
}
