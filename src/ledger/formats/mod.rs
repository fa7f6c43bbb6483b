//! Reads a file into a [`Sheet`], with one reader for each format.
//!
//! A file's content tells which format it is; its name only breaks a tie. [`open_sheets`] opens a
//! database with `sqlite`, and [`read_bytes`] chooses among `workbook`, `delimited`, `markdown` and
//! `json`. The rest are their helpers: `grid` puts lines of cells under the header that `header` finds,
//! `nested` finds the rows in JSON of any shape, `otlp` those in telemetry, `filler` knows the lines
//! that hold no row, `quotes` refuses a stray quote, and `table_choice` picks one of several tables.

mod delimited;
mod filler;
mod grid;
mod header;
mod json;
mod markdown;
mod nested;
mod otlp;
mod quotes;
mod sqlite;
mod table_choice;
mod workbook;

pub use nested::SeveralLists;

use super::options::Options;
use super::sheet::{Format, Limits, Sheet, added};
use crate::system::files::{self, open_regular};
use anyhow::{Context, Result, bail, ensure};
use filler::is_filler;
use std::io::Read;
use std::path::{Path, PathBuf};

/// Reads each file in turn, whatever its format. An error names its file.
pub fn open_sheets(files: &[PathBuf], options: &Options) -> impl Iterator<Item = Result<Sheet>> {
    let mut seen_records = otlp::SeenRecords::default();
    let mut open = move |path: &Path| {
        if sqlite::is_database(path)? {
            return sqlite::read(path, options);
        }
        let limits = limits_for(path)?;
        let mut sheet = read_bytes(files::read_bytes(path, limits.file_bytes)?, path, options, limits)?;
        if sheet.format == Format::Otlp {
            seen_records.drop_repeats(&mut sheet);
        }
        Ok(sheet)
    };
    files.iter().map(move |path| open(path).with_context(|| path.display().to_string()))
}

/// Looks through a file, a block at a time, for the marks of one that has the raised limits.
fn limits_for(path: &Path) -> Result<Limits> {
    const MARKS: [&str; 3] = [added::STATUS, added::ADJUSTS_MARK, "\"resourceLogs\""];
    const BLOCK: u64 = 1 << 20;
    /// A mark may lie across the end of a block.
    const OVERLAP: usize = 32;
    let mut file = open_regular(path)?.take(Limits::RAISED.file_bytes);
    let mut block = Vec::new();
    while file.by_ref().take(BLOCK).read_to_end(&mut block)? > 0 {
        if MARKS.iter().any(|mark| memchr::memmem::find(&block, mark.as_bytes()).is_some()) {
            return Ok(Limits::RAISED);
        }
        block.drain(..block.len().saturating_sub(OVERLAP));
    }
    Ok(Limits::USUAL)
}

/// Reads a file's content. `path` is only looked at for its extension.
pub fn read_bytes(bytes: Vec<u8>, path: &Path, options: &Options, limits: Limits) -> Result<Sheet> {
    match bytes[..] {
        [b'P', b'K', 3, 4, ..] => return workbook::read(&bytes, options),
        [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            bail!("this is an .xls workbook, or one with a password; save it as CSV, or as .xlsx without a password")
        }
        [0x1F, 0x8B, ..] | [0x28, 0xB5, 0x2F, 0xFD, ..] => bail!("this is compressed; unpack it first"),
        _ => {}
    }
    let text = options.decode_text(&bytes)?;
    drop(bytes);
    read_text(text, path, options, limits)
}

fn read_text(mut text: String, path: &Path, options: &Options, limits: Limits) -> Result<Sheet> {
    // A corrected copy keeps the lines that could not be read, so it may open with the NULs that a crash left.
    let looks_like_utf16 = text.bytes().take(8).filter(|byte| *byte == 0).count() >= 3 && !text.contains(added::STATUS);
    ensure!(
        !looks_like_utf16,
        "this is not text, or is UTF-16 with no byte order mark; for that, pass --encoding utf-16le or utf-16be"
    );
    if !text.contains('\n') && text.contains('\r') {
        text = text.replace('\r', "\n");
    }
    let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
    let (is_named_delimited, is_named_json) = match extension.as_deref() {
        Some("csv" | "tsv") => (true, false),
        Some("json" | "jsonl" | "ndjson") => (false, true),
        _ => (false, false),
    };
    let mut lines = text.lines().filter(|line| !is_filler(line));
    let starts_as_json = lines.next().is_some_and(opens_json);
    if starts_as_json || (is_named_json && lines.clone().any(opens_json)) {
        json::read(&text, options, limits)
    } else if !is_named_delimited && lines.clone().any(markdown::is_rule) {
        markdown::read(&text, options, limits)
    } else if !is_named_delimited && lines.take(5).any(opens_json) {
        json::read(&text, options, limits)
    } else {
        let sheet = delimited::read(&text, options, limits)?;
        // A corrected copy may be read with the flags that its ledger needed.
        let takes_table = options.table.is_none() || sheet.exactly(added::STATUS).is_some();
        ensure!(takes_table, "it has only one table, so --table has none to choose; choose rows with --where");
        Ok(sheet)
    }
}

fn opens_json(line: &str) -> bool {
    let after_bracket = line.trim_start().strip_prefix('[').map(str::trim_start);
    line.trim_start().starts_with('{')
        || after_bracket.is_some_and(|rest| rest.is_empty() || rest.starts_with(['{', ']']))
}
