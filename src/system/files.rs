//! Reading files within a limit, and never waiting for one.

use crate::text::encoding::{decode_strictly, decode_unicode};
use anyhow::Context;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use xxhash_rust::xxh3::Xxh3;

/// Settings, skills and memory are small; anything larger is a mistake, and is refused.
pub const LARGEST_DOCUMENT: u64 = 64 << 20;

/// Opens a regular file. Opening a FIFO or a device could block for ever.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    File::open(path)
}

/// The file that a row names. A row has U+FFFD for bytes that are not UTF-8, so such a name is looked up in its folder.
pub fn path_from_text(text: &str) -> PathBuf {
    let mut path = PathBuf::new();
    for part in Path::new(text).components().map(Component::as_os_str) {
        let name = part.to_string_lossy();
        let only_match = || {
            let entries = fs::read_dir(Path::new(".").join(&path)).ok()?.flatten();
            let mut matches = entries.map(|entry| entry.file_name()).filter(|own| own.to_string_lossy() == name);
            matches.next().filter(|_| matches.next().is_none())
        };
        let found = name.contains(char::REPLACEMENT_CHARACTER).then(only_match).flatten();
        path.push(found.as_deref().unwrap_or(part));
    }
    path
}

/// Reads all of `source`, unless it is longer than `limit` bytes.
pub fn read_at_most(source: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(too_large(limit));
    }
    Ok(bytes)
}

/// Reads a regular file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = open_regular(path)?;
    if file.metadata()?.len() > limit {
        return Err(too_large(limit));
    }
    read_at_most(file, limit)
}

/// Reads a file that the client reads too, such as a skill or the settings.
pub fn read_document(path: &Path) -> io::Result<String> {
    read_bytes(path, LARGEST_DOCUMENT).map(|bytes| decode_unicode(&bytes).0)
}

/// Reads a file that the user wrote for this program, such as a query or a list of prices. It must be UTF-8, or
/// have a byte order mark.
pub fn read_user_text(path: &Path) -> io::Result<String> {
    let bytes = read_bytes(path, LARGEST_DOCUMENT)?;
    let text = decode_strictly(&bytes, encoding_rs::UTF_8);
    text.map_err(|error| io::Error::new(io::ErrorKind::InvalidData, format!("{error}; save the file as UTF-8")))
}

/// Keeps the first path of each file, and calls `warn` for each link to it or copy of it.
pub fn deduplicate_files(paths: &[PathBuf], warn: impl Fn(&str)) -> anyhow::Result<Vec<PathBuf>> {
    if paths.len() < 2 {
        return Ok(paths.to_vec());
    }
    let mut first_paths = foldhash::HashMap::<u128, &Path>::default();
    let mut distinct_paths = Vec::new();
    for path in paths {
        let content_hash = hash_content(path).with_context(|| path.display().to_string())?;
        if let Some(first_path) = first_paths.get(&content_hash) {
            warn(&format!("{} has the same content as {}, and counts once", path.display(), first_path.display()));
        } else {
            first_paths.insert(content_hash, path);
            distinct_paths.push(path.clone());
        }
    }
    Ok(distinct_paths)
}

fn hash_content(path: &Path) -> io::Result<u128> {
    let mut hasher = Xxh3::new();
    io::copy(&mut open_regular(path)?, &mut hasher)?;
    // Two SQLite databases can differ only in their write-ahead logs.
    let mut log_path = fs::canonicalize(path)?.into_os_string();
    log_path.push("-wal");
    if let Ok(mut log) = open_regular(Path::new(&log_path)) {
        io::copy(&mut log, &mut hasher)?;
    }
    Ok(hasher.digest128())
}

/// Reads a file with `read`. A missing one is no error, and any other error names it.
pub fn if_present(path: &Path, read: fn(&Path) -> io::Result<String>) -> anyhow::Result<Option<String>> {
    match read(path) {
        Ok(text) => Ok(Some(text)),
        Err(error) if is_absent(&error) => Ok(None),
        Err(error) => Err(anyhow::anyhow!("{}: {error}", path.display())),
    }
}

/// `None` for a file that is missing or empty.
pub fn read_json(path: &Path) -> anyhow::Result<Option<serde_json::Value>> {
    let text = if_present(path, read_document)?.filter(|text| !text.trim().is_empty());
    text.map(|text| serde_json::from_str(&text).with_context(|| format!("{}: not valid JSON", path.display())))
        .transpose()
}

/// Absolute, and without `..`, so that its ancestors are the folders that hold it.
pub fn without_dots(path: &Path) -> io::Result<PathBuf> {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    Ok(plain)
}

pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("larger than the limit of {} MiB", limit >> 20))
}
