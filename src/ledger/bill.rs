//! The refusal of a file that books requests, where a ledger books texts.
//!
//! A request's tokens can fit a hook's text by chance, so such a file is recognised by its columns and never matched.

use std::fmt;
use std::path::{Path, PathBuf};

/// The error for such a file. Only the caller can ask whether `reconcile` reads it, so the message names no command.
#[derive(Debug)]
pub struct IsABill {
    pub path: PathBuf,
    /// What shows it.
    sign: String,
}

impl IsABill {
    pub(super) fn new(path: &Path, sign: String) -> Self {
        Self { path: path.to_owned(), sign }
    }
}

impl fmt::Display for IsABill {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "it books requests, not the texts that hooks sent ({})", self.sign)
    }
}

impl std::error::Error for IsABill {}
