//! Tools for the rule that this program replaces or deletes only files that it can prove it wrote.

use super::files::{if_present, read_document, without_dots};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

/// Reads the file that a write to `path` would replace, with `\n` line ends, since Git may have converted them.
/// Returns `None` if `path` is free. A symbolic link is an error, because this program never creates one.
pub fn read_existing_output(path: &Path) -> Result<Option<String>> {
    ensure!(!path.is_symlink(), "{} is a symbolic link, and would be replaced. Choose another --out.", path.display());
    let content = if_present(path, read_document)?;
    Ok(content.map(|content| content.replace("\r\n", "\n")))
}

pub fn compute_checksum(content: &str) -> String {
    format!("{:016x}", xxh3_64(content.as_bytes()))
}

/// Frees the name of a generated file that the user edited: `index.html` becomes `index.edited-1.html`.
/// Returns the new path.
pub fn rename_edited_file(path: &Path) -> Result<PathBuf> {
    let extension = path.extension().unwrap_or_default().display();
    let mut candidates = (1_u64..).map(|number| path.with_extension(format!("edited-{number}.{extension}")));
    let new_path = candidates.find(|candidate| candidate.symlink_metadata().is_err()).expect("some number is free");
    fs::rename(path, &new_path).with_context(|| path.display().to_string())?;
    Ok(new_path)
}

/// Identifies the input `source` by its path relative to `output_directory`, with `/` separators. The result stays
/// the same when a checkout that holds both is moved or cloned.
pub fn build_source_id(source: &Path, output_directory: &Path) -> Result<String> {
    let resolve_path = |path: &Path| path.canonicalize().or_else(|_| without_dots(path));
    let source = resolve_path(source)?;
    let output_directory = resolve_path(output_directory)?;
    let common_count = source.iter().zip(&output_directory).take_while(|(left, right)| left == right).count();
    let mut components = vec!["..".into(); output_directory.iter().count() - common_count];
    components.extend(source.iter().skip(common_count).map(|component| component.to_string_lossy()));
    Ok(components.join("/"))
}
