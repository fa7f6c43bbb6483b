//! The limits that `shortfall probe --save` measured, by release.

use crate::client::limits::KnownLimits;
use crate::client::release::Release;
use crate::system::files::{if_present, read_document};
use crate::system::whole_file::WholeFile;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "shortfall-limits.json";
const FORMAT_VERSION: u64 = 1;

/// One release's limits, by the names that `probe` prints. A limit left out keeps its built-in value.
pub type Measured = BTreeMap<String, SavedLimit>;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct SavedLimit {
    /// `None` is no limit.
    pub value: Option<u64>,
    pub unit: Option<String>,
}

#[derive(Deserialize, Serialize)]
struct Stored {
    format_version: u64,
    last_probed: String,
    releases: BTreeMap<String, Measured>,
}

/// The built-in limits, and those saved in `config`, the user's config folder.
pub fn load(config: Option<&Path>) -> Result<KnownLimits> {
    let Some(stored) = config.map(|folder| read(&folder.join(FILE_NAME))).transpose()?.flatten() else {
        return Ok(KnownLimits::default());
    };
    let of_release = |(release, measured): (String, Measured)| {
        let values = measured.into_iter().map(|(name, limit)| (name, limit.value));
        Some((Release::parse(&release)?, values.collect()))
    };
    Ok(KnownLimits {
        probed: stored.releases.into_iter().filter_map(of_release).collect(),
        last_probed: Release::parse(&stored.last_probed),
    })
}

/// Stores one release's limits beside those of the others, and returns the file's path.
pub fn save(config: &Path, release: Release, measured: Measured) -> Result<PathBuf> {
    let path = config.join(FILE_NAME);
    let mut releases = read(&path)?.map(|stored| stored.releases).unwrap_or_default();
    releases.insert(release.to_string(), measured);
    let stored = Stored { format_version: FORMAT_VERSION, last_probed: release.to_string(), releases };
    let text = serde_json::to_string_pretty(&stored)? + "\n";
    let file = WholeFile { is_in_place: true, ..WholeFile::default() };
    let write = |()| file.write(&path, |out| out.write_all(text.as_bytes()));
    fs::create_dir_all(config).and_then(write).with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}

fn read(path: &Path) -> Result<Option<Stored>> {
    let Some(text) = if_present(path, read_document)? else { return Ok(None) };
    let damaged = || format!("{} is damaged; delete it and run `shortfall probe --save`", path.display());
    let json: serde_json::Value = serde_json::from_str(&text).with_context(damaged)?;
    let is_newer = json["format_version"].as_u64().is_some_and(|version| version > FORMAT_VERSION);
    ensure!(!is_newer, "{} was written by a newer shortfall; upgrade, or delete the file", path.display());
    // serde's error would quote the value, and `check` passes its errors on.
    serde_json::from_value(json).ok().map(Some).with_context(damaged)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn save_cap(folder: &Path, release: Release, value: Option<u64>) -> Result<PathBuf> {
        save(folder, release, [("hook_cap".to_owned(), SavedLimit { value, unit: None })].into())
    }

    #[test]
    fn the_last_probed_release_holds_until_a_newer_one_is_seen() {
        let folder = tempfile::tempdir().unwrap();
        let cap = |seen| load(Some(folder.path())).unwrap().installed(seen).hook_cap;
        assert_eq!(cap(None), Some(10_000));
        save_cap(folder.path(), Release(9, 0, 0), None).unwrap();
        save_cap(folder.path(), Release(2, 1, 200), Some(7_000)).unwrap();
        assert_eq!(cap(None), Some(7_000));
        assert_eq!(cap(Some(Release(2, 1, 110))), Some(7_000));
        assert_eq!(cap(Some(Release(2, 1, 238))), Some(10_000));
        assert_eq!(cap(Some(Release(9, 0, 1))), None);
        assert_eq!(load(Some(folder.path())).unwrap().installed(None).memory_lines, Some(200));
    }

    #[test]
    fn a_file_that_cannot_be_read_is_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        for (text, cause) in [("{", "is damaged"), (r#"{"format_version":2}"#, "newer shortfall")] {
            fs::write(folder.path().join(FILE_NAME), text).unwrap();
            assert!(save_cap(folder.path(), Release(2, 1, 358), None).unwrap_err().to_string().contains(cause));
            assert_eq!(fs::read_to_string(folder.path().join(FILE_NAME)).unwrap(), text);
        }
    }
}
