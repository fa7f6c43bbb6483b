//! A file to write: whole or not at all, and never over a ledger that was read.

use super::encode::{Encoding, Output};
use crate::system::whole_file::{WholeFile, folder_of};
use anyhow::{Context, Result, bail, ensure};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Destination {
    pub path: PathBuf,
    encoding: Encoding,
    may_replace: bool,
}

impl Destination {
    /// Checks all that can be checked before the work is done.
    pub fn new(path: &Path, inputs: &[PathBuf], may_replace: bool) -> Result<Self> {
        let name = path.display();
        let existing = fs::canonicalize(path).ok();
        let is_input = existing.is_some() && inputs.iter().any(|input| fs::canonicalize(input).ok() == existing);
        ensure!(!is_input, "{name} is the ledger itself, which is never changed; write to another file");
        let encoding = match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("jsonl" | "ndjson") => Encoding::JsonLines,
            Some("csv") => Encoding::Csv,
            Some("tsv") => Encoding::Tsv,
            _ => bail!("{name}: the name must end in .jsonl, .csv or .tsv, which sets the format"),
        };
        if path.symlink_metadata().is_ok() {
            ensure!(path.is_file(), "{name} exists and is not a regular file");
            ensure!(may_replace, "{name} exists; replace it with --force");
        }
        ensure!(folder_of(path).is_dir(), "{name}: its folder does not exist");
        Ok(Self { path: path.to_owned(), encoding, may_replace })
    }

    pub fn write(&self, output: &Output) -> Result<()> {
        let file = WholeFile { keeps_existing: !self.may_replace, ..WholeFile::default() };
        let written = file.write(&self.path, |out| output.encode(self.encoding, out));
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
