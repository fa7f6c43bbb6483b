//! What a file's name tells of it.

use crate::client::folders::SUBAGENTS;
use crate::system::compression::without_compression_ending;
use std::borrow::Cow;
use std::path::{Path, PathBuf};

const ARCHIVE_ENDINGS: [&str; 7] = ["tar", "tgz", "tbz2", "txz", "zip", "7z", "rar"];
/// Compressions that are not read.
const OTHER_COMPRESSIONS: [&str; 8] = ["xz", "bz2", "lz4", "lz", "lzma", "br", "gzip", "zstd"];

fn name_of(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

fn split_ending(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}

/// A `.jsonl` file, compressed or not. A workflow keeps its journal among its subagents' transcripts.
pub fn is_transcript(path: &Path) -> bool {
    let name = name_of(path);
    let (stem, ending) = split_ending(without_compression_ending(&name));
    ending.eq_ignore_ascii_case("jsonl") && stem != "journal"
}

/// A file that may hold transcripts, in a form that is not read.
pub fn is_archive(path: &Path) -> bool {
    let name = name_of(path).to_ascii_lowercase();
    let (stem, ending) = split_ending(without_compression_ending(&name));
    ARCHIVE_ENDINGS.contains(&ending)
        || (OTHER_COMPRESSIONS.contains(&ending) && matches!(split_ending(stem).1, "jsonl" | "tar"))
}

/// The id of the session that a transcript is named after.
pub fn session_id(path: &Path) -> String {
    split_ending(without_compression_ending(&name_of(path))).0.to_owned()
}

/// The folder beside a transcript that holds its subagents and saved files.
pub fn session_folder(path: &Path) -> PathBuf {
    let name = name_of(path);
    let is_compressed = without_compression_ending(&name) != name;
    if is_compressed { path.with_extension("").with_extension("") } else { path.with_extension("") }
}

/// Whether a transcript is a subagent's, by where it lies.
pub fn is_subagent_file(path: &Path) -> bool {
    let is_named_so = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("agent-"));
    is_named_so || path.parent().is_some_and(|folder| folder.ends_with(SUBAGENTS))
}
