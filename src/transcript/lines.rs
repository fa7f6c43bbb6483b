//! Splits a stream of bytes into lines, through a reused buffer.

use memchr::{memchr, memchr2};
use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

/// The longest real line is about 2 MB.
pub const LONGEST_LINE: usize = 256 << 20;
/// Small enough to stay in the processor's cache between the read and the parse.
const BLOCK: usize = 128 << 10;
const LARGEST_KEPT_BUFFER: usize = 4 << 20;
const CACHE_LINE: usize = 64;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

pub enum Line<'a> {
    Bytes(&'a [u8]),
    /// It holds NUL bytes, which a crash leaves where data never reached the disk.
    WithNuls(&'a [u8]),
    /// Longer than [`LONGEST_LINE`].
    TooLong,
}

thread_local!(static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });

/// Calls `each` with every line that starts within `range`, so ranges that tile a file see each line once.
/// Nothing past `size` is read: a live file keeps growing.
pub fn in_range(
    mut file: impl Read + Seek,
    range: Range<u64>,
    size: u64,
    each: &mut dyn FnMut(Line),
) -> io::Result<()> {
    // Starting one byte early shows whether the range starts with a line or inside one.
    let start = range.start.saturating_sub(1);
    file.seek(SeekFrom::Start(start))?;
    split(&mut file.take(size - start), range.start > 0, start..range.end, each)
}

pub fn in_stream(source: &mut dyn Read, each: &mut dyn FnMut(Line)) -> io::Result<()> {
    split(source, false, 0..u64::MAX, each)
}

fn split(source: &mut dyn Read, skips_first: bool, range: Range<u64>, each: &mut dyn FnMut(Line)) -> io::Result<()> {
    BUFFER.with_borrow_mut(|buffer| {
        let result = split_with(buffer, source, skips_first, range, each);
        if buffer.len() > LARGEST_KEPT_BUFFER {
            *buffer = Vec::new();
        }
        result
    })
}

fn split_with(
    buffer: &mut Vec<u8>,
    source: &mut dyn Read,
    mut is_skipping: bool,
    range: Range<u64>,
    each: &mut dyn FnMut(Line),
) -> io::Result<()> {
    let mut has_nuls = false;
    // The start of an unfinished line, and how far into the file that line is.
    let (mut pending, mut offset) = (0..0, range.start);
    loop {
        pending = make_room(buffer, pending, offset);
        let end = match source.read(&mut buffer[pending.end..][..BLOCK]) {
            Ok(0) => break,
            Ok(count) => pending.end + count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        let (mut start, mut searched) = (pending.start, pending.end);
        while let Some(length) = find_line_end(&buffer[searched..end], &mut has_nuls) {
            let line_end = searched + length;
            if !is_skipping {
                each(line_of(&buffer[start..line_end], has_nuls));
            }
            (start, searched) = (line_end + 1, line_end + 1);
            (is_skipping, has_nuls) = (false, false);
            if offset + (start - pending.start) as u64 >= range.end {
                return Ok(());
            }
        }
        if !is_skipping && end - start > LONGEST_LINE {
            each(Line::TooLong);
            is_skipping = true;
        }
        if is_skipping {
            start = end;
        }
        (pending, offset) = (start..end, offset + (start - pending.start) as u64);
        if offset >= range.end {
            return Ok(());
        }
    }
    if !pending.is_empty() {
        each(line_of(&buffer[pending], has_nuls));
    }
    Ok(())
}

/// Looks for NULs in the same pass, since a pass of their own would cost as much again.
#[inline]
fn find_line_end(bytes: &[u8], has_nuls: &mut bool) -> Option<usize> {
    let first = memchr2(b'\n', 0, bytes)?;
    if bytes[first] == b'\n' {
        return Some(first);
    }
    *has_nuls = true;
    memchr(b'\n', &bytes[first..]).map(|length| first + length)
}

fn line_of(bytes: &[u8], has_nuls: bool) -> Line<'_> {
    let content = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    if bytes.len() > LONGEST_LINE {
        Line::TooLong
    } else if has_nuls {
        Line::WithNuls(content)
    } else {
        Line::Bytes(content)
    }
}

/// Moves `pending` to the front, with room for a block behind it. Each byte keeps the place in a
/// cache line that it has in the file: on some AMD processors a read that is slightly off is three times slower.
fn make_room(buffer: &mut Vec<u8>, pending: Range<usize>, offset: u64) -> Range<usize> {
    if buffer.len() < CACHE_LINE + pending.len() + BLOCK {
        buffer.resize(CACHE_LINE + pending.len() + BLOCK, 0);
    }
    let start = (offset as usize).wrapping_sub(buffer.as_ptr().addr()) % CACHE_LINE;
    if start != pending.start {
        buffer.copy_within(pending.clone(), start);
    }
    start..start + pending.len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Cursor;

    #[test]
    fn two_ranges_see_each_line_once_wherever_they_meet() {
        let text = "one\n\nt\0o\nthree\r\nlast";
        let size = text.len() as u64;
        for middle in 1..size {
            let mut lines = Vec::new();
            let mut keep = |line: Line| match line {
                Line::Bytes(bytes) => lines.push(String::from_utf8_lossy(bytes).into_owned()),
                Line::WithNuls(_) => lines.push("NULs".to_owned()),
                Line::TooLong => panic!("no line is long"),
            };
            for range in [0..middle, middle..size] {
                in_range(Cursor::new(text), range, size, &mut keep).unwrap();
            }
            assert_eq!(lines, ["one", "", "NULs", "three\r", "last"], "split at {middle}");
        }
    }

    #[test]
    fn a_file_may_grow_or_shrink_after_its_size_is_taken() {
        let count = |range, size| {
            let mut lines = 0;
            in_range(Cursor::new("one\ntwo\nthree\n"), range, size, &mut |_| lines += 1).unwrap();
            lines
        };
        assert_eq!([count(0..8, 8), count(0..99, 99), count(50..99, 99)], [2, 3, 0]);
    }
}
