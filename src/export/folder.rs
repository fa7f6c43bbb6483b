//! An export's folder, which is replaced whole or not at all.
//!
//! New files are written to a staging directory. Renaming that to the committed directory is the one step that makes
//! them the export; they then move into place. Readers look in the committed directory first, so a crash at
//! any point leaves one whole export, and the next writer finishes the move.

use super::contents::Contents;
use super::encoding::Encoding;
use super::staging::{self, COMMITTED, STAGING, compute_file_checksum};
use super::upgrade;
use crate::model::column::{Row, Table};
use crate::model::{Session, SideCall, Tables, Text};
use crate::system::files::read_json;
use crate::system::interrupts::DeferredInterrupts;
use crate::system::whole_file::copy_owner_and_permissions;
use crate::transcript::discover::{EXPORT_MANIFEST as MANIFEST, discover};
use anyhow::{Context, Result, bail, ensure};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

/// Raised with any change to the tables, their columns or the words that those hold.
const FORMAT_VERSION: u64 = 3;
const LOCK: &str = ".lock";

#[derive(Deserialize, Serialize)]
pub struct Manifest {
    pub(super) format_version: u64,
    pub format: Encoding,
    pub redacted: bool,
    /// By file name. A table that lost its last rows still parses, and merging would make the loss final.
    #[serde(default)]
    pub(super) checksums: BTreeMap<String, String>,
    pub(super) contents: Option<Contents>,
}

impl Manifest {
    pub fn new(format: Encoding, redacted: bool) -> Self {
        Self { format_version: FORMAT_VERSION, format, redacted, checksums: BTreeMap::new(), contents: None }
    }
}

pub struct ExportFolder {
    path: PathBuf,
    /// Held by a writer from before it reads the old export until the new one is in place.
    lock: Option<File>,
}

impl ExportFolder {
    /// The export at `root`, or else those in the folders directly under it. An export that lies
    /// among transcripts is their own history, and is read only when it is named.
    pub fn find(root: &Path) -> Vec<Self> {
        let at = |path: PathBuf| Self { path, lock: None };
        let is_export = |folder: &Self| folder.file(MANIFEST).is_file();
        let own = at(root.to_owned());
        if is_export(&own) {
            return vec![own];
        }
        let mut paths: Vec<PathBuf> =
            fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.sort();
        let exports: Vec<Self> = paths.into_iter().map(at).filter(is_export).collect();
        let is_exported = |file: &Path| {
            exports.iter().any(|export| file.starts_with(&export.path))
                || file.parent().is_some_and(staging::has_staging_name)
        };
        let is_fleet =
            !exports.is_empty() && discover(&[root.to_owned()]).transcripts.iter().all(|file| is_exported(&file.path));
        if is_fleet { exports } else { Vec::new() }
    }

    /// Makes the folder if need be, and waits until no one else reads or writes it.
    pub fn for_writing(path: &Path) -> Result<Self> {
        fs::create_dir_all(path).with_context(|| path.display().to_string())?;
        // The lock file is never written to, so a user's file of that name stays as it is.
        let lock_path = path.join(LOCK);
        let lock = File::options().create(true).truncate(false).write(true).open(&lock_path);
        let lock = lock.and_then(|lock| lock.lock().map(|()| lock)).with_context(|| lock_path.display().to_string())?;
        Ok(Self { path: path.to_owned(), lock: Some(lock) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn file(&self, name: &str) -> PathBuf {
        match staging::find_committed_directory(&self.path) {
            Some(committed) if committed.join(name).exists() => committed.join(name),
            _ => self.path.join(name),
        }
    }

    /// `None` if nothing has been exported here.
    pub fn manifest(&self) -> Result<Option<Manifest>> {
        let path = self.file(MANIFEST);
        let Some(json) = read_json(&path)? else { return Ok(None) };
        if let Some(version) = json["format_version"].as_u64().filter(|version| *version > FORMAT_VERSION) {
            bail!(
                "{}: this export has format version {version}, and this shortfall reads up to {FORMAT_VERSION}. Upgrade it.",
                path.display()
            );
        }
        serde_json::from_value(json).map(Some).with_context(|| path.display().to_string())
    }

    /// The `skipped` tables are left empty, but a damaged file is an error all the same.
    pub fn read(&self, skipped: &[&str]) -> Result<Tables> {
        // An export on a read-only share has no lock to take, and no writer to wait for.
        let _reading = self
            .lock
            .is_none()
            .then(|| File::open(self.path.join(LOCK)).and_then(|lock| lock.lock_shared().map(|()| lock)));
        let mut tables = Tables::default();
        let Some(manifest) = self.manifest()? else { return Ok(tables) };
        for table in
            tables.all_mut().into_iter().filter(|table| upgrade::has_table(manifest.format_version, table.name()))
        {
            let name = manifest.format.file_name(table.name());
            let path = self.file(&name);
            let in_file = || path.display().to_string();
            verify(&path, manifest.checksums.get(&name)).with_context(in_file)?;
            if !skipped.contains(&table.name()) {
                manifest.format.read(&path, table, None).with_context(in_file)?;
            }
        }
        // The order of one record's texts is in no column, only in the order of the rows.
        for texts in tables.deliveries.chunk_by_mut(|a, b| (a.time, a.line) == (b.time, b.line)) {
            let mut places = HashMap::<Text, u32>::default();
            for row in texts {
                row.place = *places.entry(row.file.clone()).and_modify(|place| *place += 1).or_default();
            }
        }
        upgrade::upgrade_tables(&mut tables, manifest.format_version, manifest.redacted);
        Ok(tables)
    }

    /// What a scan must know of the export that it adds to: the sessions and the requests' ids. One with `--since` or
    /// `--until` also needs the side calls and the deliveries' ids.
    pub fn read_ids(&self, has_period: bool) -> Result<Tables> {
        let is_skipped = |name: &&str| *name != Session::TABLE && !(has_period && *name == SideCall::TABLE);
        let names = Tables::default().all().map(|table| table.name());
        let mut tables = self.read(&Vec::from_iter(names.into_iter().filter(is_skipped)))?;
        let Some(Manifest { format, .. }) = self.manifest()? else { return Ok(tables) };
        let read_column = |table: &mut dyn Table, column: &str| {
            let path = self.file(&format.file_name(table.name()));
            format.read(&path, table, Some(column)).with_context(|| path.display().to_string())
        };
        read_column(&mut tables.requests, "message_id")?;
        if has_period {
            read_column(&mut tables.deliveries, "delivery_id")?;
        }
        Ok(tables)
    }

    /// `None` unless the export is in place, in today's format, with a checksum for each file.
    pub fn contents(&self) -> Result<Option<Contents>> {
        let is_whole = |manifest: &Manifest| {
            manifest.format_version == FORMAT_VERSION && manifest.checksums.len() == Tables::default().all().len()
        };
        let has_leftovers = staging::find_committed_directory(&self.path).is_some()
            || !staging::find_staging_directories(&self.path).is_empty();
        Ok(self
            .manifest()?
            .filter(|manifest| is_whole(manifest) && !has_leftovers)
            .and_then(|manifest| manifest.contents))
    }

    pub fn write(&self, tables: &Tables, manifest: Manifest) -> Result<()> {
        let staging = self.path.join(STAGING);
        self.verify_replaceable(tables, manifest.format)?;
        let interrupts = DeferredInterrupts::new();
        let written = self.recover_interrupted_run().and_then(|()| stage(&self.path, tables, manifest, &interrupts));
        if written.is_err() {
            // The error below is the one to report; the next export clears what is left.
            let _ = self.remove_staged_files();
        }
        written.with_context(|| {
            format!("{}: could not write; what was exported before is unchanged", self.path.display())
        })?;
        let committed = fs::rename(&staging, self.path.join(COMMITTED)).map_err(Into::into);
        committed.and_then(|()| self.move_into_place()).with_context(|| self.path.display().to_string())
    }

    /// Fails if a table's file name is taken by a file that is not part of the existing export.
    fn verify_replaceable(&self, tables: &Tables, encoding: Encoding) -> Result<()> {
        let old_version = self.manifest()?.map(|manifest| manifest.format_version);
        for table in tables.all() {
            let path = self.path.join(encoding.file_name(table.name()));
            let is_exported = old_version.is_some_and(|version| upgrade::has_table(version, table.name()));
            ensure!(
                is_exported || path.symlink_metadata().is_err(),
                "{} exists, and no {MANIFEST} lists it. Move it, or choose another --out.",
                path.display()
            );
        }
        Ok(())
    }

    fn recover_interrupted_run(&self) -> Result<()> {
        self.move_into_place()?;
        self.remove_staged_files()
    }

    fn remove_staged_files(&self) -> Result<()> {
        for directory in staging::find_staging_directories(&self.path) {
            fs::remove_dir_all(&directory).with_context(|| directory.display().to_string())?;
        }
        Ok(())
    }

    fn move_into_place(&self) -> Result<()> {
        let Some(committed) = staging::find_committed_directory(&self.path) else { return Ok(()) };
        sync_folder(&self.path);
        for name in staging::list_export_file_names() {
            if committed.join(&name).exists() {
                fs::rename(committed.join(&name), self.path.join(&name))?;
            }
        }
        sync_folder(&self.path);
        fs::remove_dir(&committed).with_context(|| committed.display().to_string())
    }
}

fn verify(path: &Path, expected: Option<&String>) -> Result<()> {
    if let Some(expected) = expected {
        ensure!(
            compute_file_checksum(path)? == *expected,
            "damaged, or changed since it was exported. Restore it; or, to read it as it is, remove its checksum from {MANIFEST}."
        );
    }
    Ok(())
}

fn stage(
    export_directory: &Path,
    tables: &Tables,
    mut manifest: Manifest,
    interrupts: &DeferredInterrupts,
) -> Result<()> {
    interrupts.check()?;
    let staging = export_directory.join(STAGING);
    fs::create_dir(&staging).with_context(|| staging.display().to_string())?;
    let create_file = |name: &str| -> Result<File> {
        let file = File::create(staging.join(name))?;
        copy_owner_and_permissions(&export_directory.join(name), &file)?;
        Ok(file)
    };
    for table in tables.all() {
        let name = manifest.format.file_name(table.name());
        let path = staging.join(&name);
        let mut file = create_file(&name)?;
        manifest.format.write(table, &mut file)?;
        file.sync_all()?;
        manifest.checksums.insert(name, compute_file_checksum(&path)?);
        interrupts.check()?;
    }
    let mut file = create_file(MANIFEST)?;
    writeln!(file, "{}", serde_json::to_string_pretty(&manifest)?)?;
    file.sync_all()?;
    sync_folder(&staging);
    Ok(())
}

/// Windows cannot open a folder to flush it, and orders renames by itself.
fn sync_folder(path: &Path) {
    let _ = File::open(path).and_then(|folder| folder.sync_all());
}
