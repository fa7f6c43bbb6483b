//! The files under `tool-results/`. Only files that the walk found are opened, never a recorded path.

use crate::client::folders::SavedName;
use crate::model::Text;
use crate::system::compression::{decompressed, without_compression_ending};
use crate::system::files::{LARGEST_DOCUMENT, open_regular, read_at_most};
use foldhash::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug)]
pub struct SavedOnDisk {
    pub path: PathBuf,
    /// Without any compression.
    pub size: u64,
    pub session: Text,
    pub config: Option<Arc<Path>>,
    /// False for a link that leads out of the root, and for what is not a regular file.
    pub may_open: bool,
}

#[derive(Default)]
pub struct SavedFiles {
    pub files: Vec<SavedOnDisk>,
    by_name: HashMap<String, Vec<usize>>,
}

impl SavedFiles {
    pub fn new(mut files: Vec<SavedOnDisk>) -> Self {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let mut by_name = HashMap::<_, Vec<_>>::default();
        for (at, file) in files.iter().enumerate() {
            by_name.entry(file.name()).or_default().push(at);
        }
        Self { files, by_name }
    }

    /// The file that a record of `session` means by `recorded`: the one of that name in the folder
    /// that the path names, or else in the session's own.
    pub fn find(&self, recorded: &str, session: &str) -> Option<&SavedOnDisk> {
        let wanted = SavedName::of(recorded);
        let named = self.by_name.get(wanted.name)?;
        let under = |session: &str| {
            named.iter().map(|at| &self.files[*at]).find(|file| *file.session == *session && file.may_open)
        };
        wanted.session.and_then(under).or_else(|| under(session))
    }
}

impl SavedOnDisk {
    /// As the client gave it, before any compression.
    pub fn name(&self) -> String {
        without_compression_ending(&self.path.file_name().unwrap_or_default().to_string_lossy()).to_owned()
    }

    /// `None` for a file that is not text.
    pub fn read(&self) -> io::Result<Option<String>> {
        if !self.may_open {
            return Err(io::Error::other("not a regular file under the root"));
        }
        let is_text = [".txt", ".json", ".md"].iter().any(|ending| self.name().ends_with(ending));
        is_text.then(|| read_text(&self.path)).transpose()
    }
}

/// A saved file's text, as the client wrote it.
pub fn read_text(path: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&read_content(path)?).into_owned())
}

/// The size that a saved file had before it was compressed; `None` if it was not.
pub fn decompressed_size(path: &Path) -> Option<u64> {
    let name = path.file_name()?.to_str()?;
    if without_compression_ending(name) == name {
        return None;
    }
    read_content(path).ok().map(|bytes| bytes.len() as u64)
}

fn read_content(path: &Path) -> io::Result<Vec<u8>> {
    read_at_most(decompressed(open_regular(path)?)?, LARGEST_DOCUMENT)
}
