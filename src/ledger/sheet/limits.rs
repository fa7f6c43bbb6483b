//! How much a file may hold. The reader refuses a file past a limit, and the writer makes none.

use anyhow::{Result, ensure};
use memchr::{memchr_iter, memchr3_iter};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Of a text file or a workbook.
    pub file_bytes: u64,
    /// Of the text once it is in rows: a database may be larger than its ledger, and nested JSON
    /// repeats a parent's values in each of its rows.
    pub text_bytes: usize,
    pub rows: usize,
    pub columns: usize,
    pub values: usize,
}

impl Limits {
    pub const USUAL: Self =
        Self { file_bytes: 64 << 20, text_bytes: 256 << 20, rows: 1_000_000, columns: 10_000, values: 8_000_000 };

    /// For what `shortfall` wrote, which adds a verdict or an entry to each row of a ledger that may be
    /// at the usual limits. Also for telemetry, which is wordy and mostly about other things.
    pub const RAISED: Self =
        Self { file_bytes: 1 << 30, text_bytes: 1 << 30, rows: 2_000_000, columns: 25_000, values: 32_000_000 };

    pub fn check(self, size: Size) -> Result<()> {
        ensure!(size.rows <= self.rows, "over the limit of {} rows", self.rows);
        ensure!(size.columns <= self.columns, "over the limit of {} columns", self.columns);
        ensure!(size.values <= self.values, "over the limit of {} values", self.values);
        let mebibytes = self.text_bytes >> 20;
        ensure!(size.text_bytes <= self.text_bytes, "its rows hold over the limit of {mebibytes} MiB of text");
        Ok(())
    }
}

/// What a file holds, so far as it has been counted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub text_bytes: usize,
    pub rows: usize,
    pub columns: usize,
    pub values: usize,
}

/// A parser needs many times the size of a short value, so text is counted before it is parsed. Marks
/// inside quotes count too, which errs on the safe side.
impl Size {
    /// Each value follows a comma or an opening bracket.
    pub fn of_json(text: &[u8]) -> Self {
        Self { text_bytes: text.len(), values: memchr3_iter(b',', b'[', b'{', text).count(), ..Self::default() }
    }

    pub fn of_delimited(text: &[u8], separator: u8) -> Self {
        Self { text_bytes: text.len(), values: memchr_iter(separator, text).count(), ..Self::default() }
    }
}
