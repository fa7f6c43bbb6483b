//! A text that the user names: a file, or standard input.

use crate::system::files::{LARGEST_DOCUMENT, read_at_most};
use crate::system::whole_file::WholeFile;
use crate::text::encoding::decode_unicode;
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

const STDIN: &str = "standard input";

pub struct Input {
    pub text: String,
    /// `None` for standard input, or another stream that cannot be read twice.
    pub file: Option<PathBuf>,
    has_invalid_bytes: bool,
}

impl Input {
    /// `-` and `None` are standard input.
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|path| *path != Path::new("-")) else {
            ensure!(path.is_some() || !io::stdin().is_terminal(), "name a file, or pipe a text in");
            let bytes = read_at_most(io::stdin().lock(), LARGEST_DOCUMENT).context(STDIN)?;
            return Ok(Self::new(&bytes, None));
        };
        // A pipe is welcome here: the shell's `<(command)` names one.
        let bytes = File::open(path).and_then(|file| read_at_most(file, LARGEST_DOCUMENT));
        let bytes = bytes.with_context(|| path.display().to_string())?;
        Ok(Self::new(&bytes, path.is_file().then(|| path.to_owned())))
    }

    fn new(bytes: &[u8], file: Option<PathBuf>) -> Self {
        let (text, has_invalid_bytes) = decode_unicode(bytes);
        Self { text, file, has_invalid_bytes }
    }

    pub fn warning(&self) -> Option<String> {
        let cause = "it is not all UTF-8. Like the client, shortfall reads the other bytes as U+FFFD; save it as UTF-8";
        self.has_invalid_bytes.then(|| format!("{}: {cause}", self.place()))
    }

    pub fn place(&self) -> String {
        self.file.as_ref().map_or_else(|| STDIN.to_owned(), |file| file.display().to_string())
    }
}

/// Keeps a text that has no file where the model can read it. The same text gets the same name.
pub fn save_copy(text: &str) -> io::Result<PathBuf> {
    let path = std::env::temp_dir().join(format!("shortfall-{:016x}.txt", xxh3_64(text.as_bytes())));
    let file = WholeFile { is_private: true, is_disposable: true, ..WholeFile::default() };
    file.write(&path, |out| out.write_all(text.as_bytes()))?;
    Ok(path)
}
