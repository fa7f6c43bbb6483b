//! Decides which files in `--out` are the parts of a given source file.
//!
//! A part is sent to the model as it is, so it cannot hold a checksum. A manifest beside the parts records their source
//! and their checksums. Earlier releases wrote no manifest, so their parts are recognised by their content.

use super::marks;
use super::reply::Reply;
use crate::system::files::{read_document, read_json, without_dots};
use crate::system::ownership::{build_source_id, compute_checksum};
use anyhow::{Context, Result, bail, ensure};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// The `source` of a text that was read from standard input.
const STDIN_ID: &str = "-";
/// Bounds the search for other files with the source's name.
const MAX_SEARCHED_ENTRIES: usize = 200_000;

#[derive(Deserialize, Serialize)]
pub struct Manifest {
    /// The source's path, relative to the manifest's directory.
    pub source: String,
    /// One for each part, in order.
    pub checksums: Vec<String>,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Option<Self>> {
        if path.symlink_metadata().is_err() {
            return Ok(None);
        }
        let json = read_json(path)?.unwrap_or_default();
        serde_json::from_value(json).with_context(|| format!("{} is not a manifest of `fit`", path.display())).map(Some)
    }
}

/// Ignores trailing whitespace, which editors add and remove.
pub fn compute_part_checksum(content: &str) -> String {
    compute_checksum(content.trim_end())
}

/// The text that is divided into parts.
pub struct PartSource<'a> {
    /// `None` for standard input.
    pub path: Option<&'a Path>,
    pub text: &'a str,
    pub project: &'a Path,
}

impl PartSource<'_> {
    pub fn build_id(&self, output_directory: &Path) -> Result<String> {
        self.path.map_or(Ok(STDIN_ID.to_owned()), |path| build_source_id(path, output_directory))
    }

    /// Whether `content` opens with the label that `fit` gives part `number` of this source.
    pub fn matches_label(&self, content: &str, number: usize) -> bool {
        // The title of a piped text is its first heading, which may have changed.
        let title = self.path.and_then(Path::file_name).map(|name| marks::title(&name.to_string_lossy()));
        let text = extract_text(content);
        let first_line = text.lines().next().unwrap_or_default();
        let Some((opening, _)) = first_line.rsplit_once(&format!(": part {number}/")) else { return false };
        opening.strip_prefix('[').is_some_and(|actual| title.is_none_or(|expected| actual == expected))
    }

    /// Whether at least half of the text in `parts` is still in this source.
    pub fn resembles_parts(&self, parts: &[&str]) -> bool {
        compute_overlap(parts, self.text) >= 0.5
    }

    /// Fails if `parts`, the existing parts in `output_directory`, were made from another file.
    pub fn verify_parts(&self, parts: &[&str], manifest: Option<&Manifest>, output_directory: &Path) -> Result<()> {
        let Some(manifest) = manifest else {
            if let Some(other_source) = self.find_closer_source(parts) {
                bail!("they may have been made from {}", other_source.display());
            }
            return Ok(());
        };
        if manifest.source == self.build_id(output_directory)? {
            return Ok(());
        }
        // If the recorded source is gone, this file may be that one under a new path.
        let recorded_path = output_directory.join(&manifest.source);
        if !recorded_path.exists() && self.resembles_parts(parts) {
            return Ok(());
        }
        ensure!(manifest.source != STDIN_ID, "they were made from standard input");
        bail!("they were made from {}", without_dots(&recorded_path)?.display())
    }

    /// Returns another file of the source's name in the project, if `parts` are more likely to be that file's.
    fn find_closer_source(&self, parts: &[&str]) -> Option<PathBuf> {
        let own_path = self.path?;
        let own_overlap = compute_overlap(parts, self.text);
        let is_closer = |path: &PathBuf| {
            let Ok(text) = read_document(path) else { return false };
            let overlap = compute_overlap(parts, &extract_text(&text));
            let is_other_file = path.canonicalize().ok() != own_path.canonicalize().ok();
            // If both files were rewritten since, nothing proves whose the parts are.
            is_other_file && (overlap > own_overlap || own_overlap == 0.0)
        };
        let entries = WalkDir::new(self.project).into_iter().filter_entry(is_project_entry).flatten();
        let paths = entries.take(MAX_SEARCHED_ENTRIES).map(DirEntry::into_path);
        paths.filter(|path| path.file_name() == own_path.file_name()).find(is_closer)
    }
}

/// Dependencies and nested checkouts, such as worktrees, hold copies of the project's files, and are skipped.
fn is_project_entry(entry: &DirEntry) -> bool {
    if entry.depth() == 0 || !entry.file_type().is_dir() {
        return true;
    }
    entry.file_name() != ".git" && entry.file_name() != "node_modules" && !entry.path().join(".git").exists()
}

/// Returns the `additionalContext` of `content` if that is a hook's reply, and otherwise `content`.
fn extract_text(content: &str) -> String {
    let reply = Reply::parse(content);
    reply.as_ref().and_then(Reply::context).unwrap_or(content).to_owned()
}

/// Returns the fraction of the bytes in `parts` that are in lines which `source_text` has too.
fn compute_overlap(parts: &[&str], source_text: &str) -> f64 {
    let source_lines: HashSet<&str> = source_text.lines().map(str::trim).collect();
    let part_texts: Vec<String> = parts.iter().map(|part| extract_text(part)).collect();
    let part_lines = part_texts.iter().flat_map(|text| text.lines().map(str::trim));
    let total_bytes: usize = part_lines.clone().map(str::len).sum();
    let shared_bytes: usize = part_lines.filter(|line| source_lines.contains(line)).map(str::len).sum();
    shared_bytes as f64 / total_bytes.max(1) as f64
}
