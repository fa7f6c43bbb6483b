//! Reads a transcript that the client is still writing, and only as much of its end as is needed.

use super::detail::Detail;
use super::joined::Transcript;
use super::read::read_stream;
use crate::system::files::open_regular;
use memchr::{memmem, memrchr};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

const BOUNDARY: &str = r#""subtype":"compact_boundary""#;
const SEARCH_STEP: u64 = 4 << 20;
/// A compaction can keep the last few records before it.
const KEPT_BYTES: u64 = 2 << 20;

/// What stands in a transcript once it holds the result of a tool call.
pub fn mark_of_result(call_id: &str) -> String {
    format!(r#""tool_use_id":"{call_id}""#)
}

pub fn bytes_in(path: &Path, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(range.end.saturating_sub(range.start) as usize);
    from_offset(path, range.start)?.take(range.end.saturating_sub(range.start)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The records whose lines end within `range`, and where the last of those lines ends.
pub fn records_in(path: &Path, range: Range<u64>) -> io::Result<(Transcript, u64)> {
    let bytes = bytes_in(path, range.clone())?;
    let whole_lines = &bytes[..memrchr(b'\n', &bytes).map_or(0, |end| end + 1)];
    Ok((read_stream(whole_lines, Detail::Losses), range.start + whole_lines.len() as u64))
}

/// The records that the next request can carry: those from the last compaction on.
pub fn present_context(path: &Path, detail: Detail) -> io::Result<Transcript> {
    let start = last_boundary(path)?.map_or(0, |boundary| boundary.saturating_sub(KEPT_BYTES));
    let mut transcript = read_stream(from_offset(path, start)?, detail);
    // Its end is not written yet, so a request's record must not overrule any other.
    transcript.has_gap = true;
    Ok(transcript)
}

fn last_boundary(path: &Path) -> io::Result<Option<u64>> {
    let mut end = path.metadata()?.len();
    while end > KEPT_BYTES {
        let start = end.saturating_sub(SEARCH_STEP);
        let bytes = bytes_in(path, start..end + BOUNDARY.len() as u64)?;
        if let Some(at) = memmem::find_iter(&bytes, BOUNDARY).last() {
            return Ok(Some(start + at as u64));
        }
        end = start;
    }
    Ok(None)
}

fn from_offset(path: &Path, offset: u64) -> io::Result<File> {
    let mut file = open_regular(path)?;
    file.seek(SeekFrom::Start(offset))?;
    Ok(file)
}
