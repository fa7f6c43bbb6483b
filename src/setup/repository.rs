//! The folders around the one that a session starts in, which the client reads from too.

use super::places::locate;
use super::reach::Reach;
use crate::system::files::read_document;
use std::env;
use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
pub struct Surroundings {
    /// The starting folder and those above it, from the nearest. The home folder is not above any.
    pub upwards: Vec<PathBuf>,
    /// The top of its repository or worktree.
    pub root: Option<PathBuf>,
    /// The same, but for a worktree the top of the repository that it belongs to.
    pub main_root: Option<PathBuf>,
}

impl Surroundings {
    pub fn of(start: &Path, config: Option<&Path>, reach: Reach) -> Self {
        let homes =
            [env::home_dir(), config.and_then(|config| Some(std::path::absolute(config).ok()?.parent()?.into()))];
        let is_home = |folder: &Path| homes.iter().flatten().any(|home| home == folder);
        let below_home = start.ancestors().take_while(|folder| !is_home(folder)).skip(1);
        let mut upwards: Vec<PathBuf> = [start].into_iter().chain(below_home).map(Path::to_owned).collect();
        let top = upwards.iter().position(|folder| folder.join(".git").exists());
        if reach == Reach::Root {
            upwards.truncate(top.unwrap_or(0) + 1);
        }
        let root = top.map(|top| upwards[top].clone());
        let main_root = root.as_deref().and_then(|root| repository_of_worktree(root, config)).or(root.clone());
        Self { upwards, root, main_root }
    }

    /// The `.claude` folders whose skills, commands and agents count, from the nearest.
    pub fn claude_folders(&self) -> Vec<PathBuf> {
        let in_repository = |folder: &&PathBuf| self.root.as_ref().is_none_or(|root| folder.starts_with(root));
        let lacks_own = self.root.as_ref().is_some_and(|root| !root.join(".claude").join("skills").is_dir());
        let inherited = self.main_root.iter().filter(|_| lacks_own && self.main_root != self.root);
        self.upwards.iter().filter(in_repository).chain(inherited).map(|folder| folder.join(".claude")).collect()
    }
}

/// A worktree's `.git` is a file that names `REPOSITORY/.git/worktrees/NAME`.
fn repository_of_worktree(root: &Path, config: Option<&Path>) -> Option<PathBuf> {
    let link = read_document(&root.join(".git")).ok()?;
    let (repository, _) = link.strip_prefix("gitdir: ")?.rsplit_once("/.git/worktrees/")?;
    if repository.starts_with('.') { root.join(repository).canonicalize().ok() } else { locate(repository, config) }
}
