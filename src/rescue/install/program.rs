//! The program that the entries name. It is this one, or a copy if this one lies in a cache such as `npx`'s.

use crate::setup::own_program::is_in_a_cache;
use crate::system::whole_file::{WholeFile, folder_of};
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

pub struct Program {
    running: PathBuf,
    /// Where the copy goes, if one is needed.
    pub copy: Option<PathBuf>,
}

impl Program {
    pub fn find(place_for_a_copy: &Path) -> Result<Self> {
        let running = env::current_exe().context("cannot find this program's own path")?;
        // On macOS the path can be a link into the cache.
        let is_short_lived = is_in_a_cache(running.canonicalize().as_deref().unwrap_or(&running));
        Ok(Self { copy: is_short_lived.then(|| place_for_a_copy.to_owned()), running })
    }

    pub fn path(&self) -> &Path {
        self.copy.as_deref().unwrap_or(&self.running)
    }

    /// Replaces an earlier copy, which may be of an older release.
    pub fn make_copy(&self) -> Result<()> {
        let Some(copy) = &self.copy else { return Ok(()) };
        copy_program(&self.running, copy).with_context(|| format!("cannot copy the program to {}", copy.display()))
    }
}

fn copy_program(from: &Path, to: &Path) -> io::Result<()> {
    let mut source = File::open(from)?;
    fs::create_dir_all(folder_of(to))?;
    WholeFile::default().write(to, |out| io::copy(&mut source, out).map(drop))?;
    fs::set_permissions(to, source.metadata()?.permissions())
}
