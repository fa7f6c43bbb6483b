//! The zip archive that a workbook is. A small one can unpack to more than fits in memory.

use crate::ledger::sheet::Format;
use anyhow::{Context, Result, bail, ensure};
use std::io::{self, Cursor, Read};
use zip::ZipArchive;

const LARGEST_UNPACKED: u64 = 256 << 20;
/// The parts that are loaded whole and take many times their size, by the ends of their names.
const LARGEST_PARTS: [(&str, u64); 4] =
    [("sharedstrings.xml", 64 << 20), ("styles.xml", 16 << 20), ("workbook.xml", 16 << 20), (".rels", 16 << 20)];

pub const DAMAGED: &str = "it cannot be opened as a workbook; save it as CSV, or again as .xlsx or .ods";

pub fn open(bytes: &[u8]) -> Result<ZipArchive<Cursor<&[u8]>>> {
    ZipArchive::new(Cursor::new(bytes)).context(DAMAGED)
}

/// Unpacks each part without keeping it, since the sizes that an archive states may be false. Gives the format.
pub fn check(bytes: &[u8]) -> Result<Format> {
    let mut archive = open(bytes)?;
    let (mut room, mut format) = (LARGEST_UNPACKED, None);
    for index in 0..archive.len() {
        let part = archive.by_index(index).context(DAMAGED)?;
        let name = part.name().context(DAMAGED)?.to_lowercase();
        let size = io::copy(&mut part.take(room + 1), &mut io::sink()).context(DAMAGED)?;
        ensure!(size <= room, "it unpacks to more than the limit of {} MiB; save it as CSV", LARGEST_UNPACKED >> 20);
        room -= size;
        if let Some((_, limit)) = LARGEST_PARTS.iter().find(|(ending, limit)| name.ends_with(ending) && size > *limit) {
            bail!("its part {name} unpacks to more than the limit of {} MiB; save it as CSV", limit >> 20);
        }
        if name == "content.xml" {
            format = Some(Format::Ods);
        } else if name.ends_with("workbook.xml") {
            format = format.or(Some(Format::Xlsx));
        }
    }
    format.context("this is an archive, but no .xlsx or .ods workbook; unpack it, or save it as CSV")
}
