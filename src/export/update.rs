//! Adds the roots' rows to an export, and leaves the export alone if it holds them all already.

use super::allowlist;
use super::contents::Contents;
use super::folder::{ExportFolder, Manifest};
use super::loading::{Loaded, Loading};
use crate::scan::Options;
use anyhow::Result;

/// `inspect` gets the rows, to warn of their problems.
pub fn update(
    folder: &ExportFolder,
    manifest: Manifest,
    options: Options,
    inspect: impl Fn(&Loaded),
) -> Result<Contents> {
    let stored_ids = folder.read_ids(options.filter.has_period())?;
    // An older format may hold free text, so it is rewritten even if its transcripts are all gone.
    let is_outdated = folder.manifest()?.is_some_and(|old| old.format_version < manifest.format_version);
    let mut loading = Loading::of_roots(options, &stored_ids, is_outdated)?;
    allowlist::sanitize_tables(&mut loading.found.tables);
    // The hooks' rows are sorted by names that `sanitize_tables` has changed.
    loading.found.tables.sort_small_tables();
    if manifest.redacted {
        loading.found.tables.redact();
    }
    if let Some(held) = folder.contents()?.filter(|held| held.holds(&Contents::of(&loading.found.tables))) {
        inspect(&loading.found);
        rayon::spawn(move || drop(loading));
        return Ok(held);
    }

    let mut stored = folder.read(&[])?;
    if manifest.redacted {
        // An older release may have left names in that this one hides.
        stored.redact();
    }
    loading.needs_sorting |= manifest.redacted;
    let loaded = loading.onto(stored);
    inspect(&loaded);
    let contents = Contents::of(&loaded.tables);
    folder.write(&loaded.tables, Manifest { contents: Some(contents.clone()), ..manifest })?;
    Ok(contents)
}
