//! Temporary files and folders that do not outlive their run.
//!
//! Each puts off Ctrl-C, so that it is removed. A kill allows no such thing, so each also holds a lock. The system frees
//! a lock when its process ends, and that is how [`clear_leftovers`] tells a dead run's files from a live one's.

use super::interrupts::DeferredInterrupts;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io, thread};
use tempfile::{Builder, NamedTempFile};

const PREFIX: &str = ".shortfall-";
const RANDOM_LETTERS: usize = 12;
const SUFFIX: &str = ".tmp";
/// A scratch folder is named after the locked file that stands for it.
const FOLDER_EXTENSION: &str = "dir";

pub struct TemporaryFile {
    pub file: NamedTempFile,
    /// Declared last, so that it is dropped after the file is gone.
    pub interrupts: DeferredInterrupts,
}

impl TemporaryFile {
    /// A private one is for its owner alone. Any other gets the usual permissions.
    pub fn new(folder: &Path, is_private: bool) -> io::Result<Self> {
        let interrupts = DeferredInterrupts::new();
        let mut builder = Builder::new();
        builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS).suffix(SUFFIX);
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if is_private { 0o600 } else { 0o666 }));
        #[cfg(not(unix))]
        let _ = is_private;
        loop {
            interrupts.check()?;
            let file = builder.tempfile_in(folder)?;
            // Where the file system has no locks, no other run gets one either, and so none removes the file.
            let _ = file.as_file().lock();
            // Another run may have cleared it in the instant before it was locked.
            if file.path().exists() {
                return Ok(Self { file, interrupts });
            }
        }
    }
}

/// A folder for its owner alone, in the system's temporary folder.
pub struct ScratchFolder {
    path: PathBuf,
    _lock: TemporaryFile,
}

impl ScratchFolder {
    pub fn new() -> io::Result<Self> {
        let parent = env::temp_dir();
        clear_leftovers(&parent);
        let lock = TemporaryFile::new(&parent, true)?;
        let path = lock.file.path().with_extension(FOLDER_EXTENSION);
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut fs::DirBuilder::new(), 0o700).create(&path)?;
        #[cfg(not(unix))]
        fs::create_dir(&path)?;
        Ok(Self { path, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        // A program that was started in it may have children that are still ending.
        for _ in 0..40 {
            if fs::remove_dir_all(&self.path).is_ok() || !self.path.exists() {
                return;
            }
            thread::sleep(Duration::from_millis(50));
        }
    }
}

/// Removes what killed runs left in `folder`. What cannot be removed, such as another user's, stays.
pub fn clear_leftovers(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_file && entry.file_name().to_str().is_some_and(is_temporary_name) {
            let _ = remove_unless_in_use(&entry.path());
        }
    }
}

fn is_temporary_name(name: &str) -> bool {
    let random = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(SUFFIX)).unwrap_or_default();
    random.len() == RANDOM_LETTERS && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn remove_unless_in_use(path: &Path) -> io::Result<()> {
    let file = File::open(path)?;
    file.try_lock()?;
    let folder = path.with_extension(FOLDER_EXTENSION);
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    fs::remove_file(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_dead_runs_files_are_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let live = TemporaryFile::new(folder.path(), false).unwrap();
        let at = |name: &str| folder.path().join(name);
        fs::create_dir(at(".shortfall-abcdefABC123.dir")).unwrap();
        let dead = [".shortfall-abcdefABC123.tmp", ".shortfall-abcdefABC123.dir/env.sh"];
        let users = [".shortfall-backup", ".shortfall-notes.tmp"];
        dead.iter().chain(&users).for_each(|name| fs::write(at(name), "text").unwrap());
        clear_leftovers(folder.path());
        assert!(live.file.path().exists() && users.iter().all(|name| at(name).exists()));
        assert_eq!(folder.path().read_dir().unwrap().count(), 3);
    }
}
