//! Keeps a file that is being written within the limits for reading it again.

use crate::ledger::sheet::{Limits, Size};
use std::io::{self, Write};

/// Every mark that some reader counts as a value.
const VALUE_MARKS: &[u8] = b",;|\t[{";

pub struct WithinLimits<W> {
    out: W,
    size: Size,
}

impl<W: Write> WithinLimits<W> {
    pub fn new(out: W, rows: usize, columns: usize) -> Self {
        // A row has one value more than it has separators.
        Self { out, size: Size { rows, columns, values: rows, text_bytes: 0 } }
    }
}

impl<W: Write> Write for WithinLimits<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.size.text_bytes += written;
        self.size.values += bytes[..written].iter().filter(|byte| VALUE_MARKS.contains(byte)).count();
        Limits::RAISED.check(self.size).map(|()| written).map_err(|limit| {
            io::Error::other(format!(
                "it could not be read again: {limit}. Correct fewer files at a time, or write another format: \
                 .jsonl is smaller where rows have different columns, and .csv where they have the same"
            ))
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
