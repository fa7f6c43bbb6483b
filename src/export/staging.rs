//! The directories that hold a new export until it is in place, and the proof that such a directory is this program's.
//!
//! Earlier releases named them `.staging` and `.committed`. Users have such directories too, so those names prove
//! nothing, and the contents decide.

use super::encoding::Encoding;
use crate::model::Tables;
use crate::system::files::{open_regular, read_json};
use crate::transcript::discover::EXPORT_MANIFEST as MANIFEST;
use anyhow::Result;
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

pub const STAGING: &str = ".shortfall-staging";
pub const COMMITTED: &str = ".shortfall-committed";
const LEGACY_STAGING: &str = ".staging";
const LEGACY_COMMITTED: &str = ".committed";
const ENCODINGS: [Encoding; 3] = [Encoding::Parquet, Encoding::Csv, Encoding::Jsonl];

/// Returns the directory with the files that an interrupted run committed but did not move into `export_directory`.
pub fn find_committed_directory(export_directory: &Path) -> Option<PathBuf> {
    let committed = export_directory.join(COMMITTED);
    if is_real_directory(&committed) {
        return Some(committed);
    }
    let legacy = export_directory.join(LEGACY_COMMITTED);
    matches_manifest(&legacy, export_directory).then_some(legacy)
}

/// Returns the directories in which an interrupted run left uncommitted files, and nothing else.
pub fn find_staging_directories(export_directory: &Path) -> Vec<PathBuf> {
    let mut directories = Vec::new();
    let staging = export_directory.join(STAGING);
    if list_export_files(&staging).is_some() {
        directories.push(staging);
    }
    let legacy = export_directory.join(LEGACY_STAGING);
    if ENCODINGS.iter().any(|encoding| is_partial_export(&legacy, *encoding)) {
        directories.push(legacy);
    }
    directories
}

pub fn has_staging_name(directory: &Path) -> bool {
    directory.ends_with(STAGING) || directory.ends_with(LEGACY_STAGING)
}

/// Returns the names that an export's files can have, in any encoding.
pub fn list_export_file_names() -> Vec<String> {
    ENCODINGS.into_iter().flat_map(list_table_file_names).chain([MANIFEST.to_owned()]).collect()
}

pub fn compute_file_checksum(path: &Path) -> Result<String> {
    let mut hasher = Xxh3::new();
    io::copy(&mut open_regular(path)?, &mut hasher)?;
    Ok(format!("{:016x}", hasher.digest()))
}

/// The names are in the order in which the tables are written.
fn list_table_file_names(encoding: Encoding) -> Vec<String> {
    Tables::default().all().iter().map(|table| encoding.file_name(table.name())).collect()
}

fn is_real_directory(path: &Path) -> bool {
    path.is_dir() && !path.is_symlink()
}

/// Returns the names in `directory`, or `None` if it holds anything but regular files with an export's names.
fn list_export_files(directory: &Path) -> Option<BTreeSet<String>> {
    if !is_real_directory(directory) {
        return None;
    }
    let export_names = list_export_file_names();
    let mut names = BTreeSet::new();
    for entry in fs::read_dir(directory).ok()? {
        let entry = entry.ok()?;
        let name = entry.file_name().into_string().ok()?;
        if !entry.file_type().ok()?.is_file() || !export_names.contains(&name) {
            return None;
        }
        names.insert(name);
    }
    Some(names)
}

/// Whether each table in `directory` has the checksum that the newest manifest gives it.
fn matches_manifest(directory: &Path, export_directory: &Path) -> bool {
    let Some(mut names) = list_export_files(directory).filter(|names| !names.is_empty()) else { return false };
    let read_manifest = |directory: &Path| read_json(&directory.join(MANIFEST)).ok().flatten().unwrap_or_default();
    // The interrupted run may have moved its manifest into place already.
    let mut manifest = read_manifest(export_directory);
    if names.remove(MANIFEST) {
        let committed_manifest = read_manifest(directory);
        if is_backup(&committed_manifest, &manifest) {
            return false;
        }
        manifest = committed_manifest;
    }
    let checksums = &manifest["checksums"];
    let has_checksum =
        |name: &String| compute_file_checksum(&directory.join(name)).is_ok_and(|actual| checksums[name] == actual);
    checksums.is_object() && names.iter().all(has_checksum)
}

/// An export only grows, so a `manifest` that equals `current_manifest` or counts fewer rows is of a user's backup.
fn is_backup(manifest: &Value, current_manifest: &Value) -> bool {
    let has_fewer_rows =
        |table: &str| manifest["contents"][table].as_u64() < current_manifest["contents"][table].as_u64();
    manifest == current_manifest || has_fewer_rows("sessions") || has_fewer_rows("requests")
}

/// Whether `directory` holds the first tables of an export. The last may be truncated, and there are no checksums yet.
fn is_partial_export(directory: &Path, encoding: Encoding) -> bool {
    let Some(mut names) = list_export_files(directory) else { return false };
    names.remove(MANIFEST);
    let table_names = list_table_file_names(encoding);
    if !table_names.iter().take(names.len()).all(|name| names.contains(name)) {
        return false;
    }
    let Ok(first_table) = open_regular(&directory.join(&table_names[0])) else { return false };
    let mut header = Vec::new();
    // After a read error, `header` is too short to match.
    let _ = first_table.take(64).read_to_end(&mut header);
    let header = String::from_utf8_lossy(&header);
    match encoding {
        // Parquet has its column names at the end, so the sequence of file names is the evidence.
        Encoding::Parquet => header.starts_with("PAR1") && names.len() >= 3,
        Encoding::Csv => header.starts_with("delivery_id,session_id,agent_id,"),
        Encoding::Jsonl => header.starts_with(r#"{"delivery_id":"#) && header.contains(r#""session_id":"#),
    }
}
