//! Reads one transcript: a large one in chunks, in parallel.

use super::chunk::Chunk;
use super::content::{self, Content};
use super::decoder::Decoder;
use super::detail::Detail;
use super::discover::TranscriptFile;
use super::entry::Entry;
use super::faults::Fault;
use super::joined::{LARGE_BYTES, Transcript};
use super::lines;
use crate::model::ProblemKind;
use crate::system::files::open_regular;
use crate::text::time::Time;
use indicatif::ProgressBar;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

const CHUNK_BYTES: u64 = 4 << 20;
pub const ONLY_LINE_INVALID: &str = "its only line is no record";
const BROKEN_STREAM: &str = "nothing can be read from here on";
const STREAM_LOG: &str = "a stream-json log, which does not show what the model received; \
    name the session's transcript, under projects/ in the config folder";

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub detail: Detail,
    /// Read only this many bytes at each end of a larger file. A compressed one is read whole.
    pub ends_only: Option<u64>,
    /// Counts bytes.
    pub progress: Option<&'a ProgressBar>,
}

pub fn read(file: &TranscriptFile, options: Options) -> io::Result<Transcript> {
    let transcript = match content::open(&file.path)? {
        Content::Plain(opened) => read_in_chunks(file, &opened, options)?,
        Content::Stream(stream) => {
            let transcript = read_stream(stream, options.detail);
            options.progress.inspect(|progress| progress.inc(file.size));
            transcript
        }
    };
    if transcript.signs.has_stream_session_id && !transcript.signs.has_session_id {
        return Err(io::Error::other(STREAM_LOG));
    }
    if transcript.entries.is_empty() {
        ensure_undamaged(&transcript.faults.listed())?;
    }
    Ok(transcript)
}

/// For a file without any record. One whose only line is torn may still be being written.
fn ensure_undamaged(faults: &[(u64, Fault)]) -> io::Result<()> {
    let is_damage = |(_, (kind, detail)): &&(u64, Fault)| {
        matches!(kind, ProblemKind::InvalidLine | ProblemKind::OverLimit) || detail.starts_with(BROKEN_STREAM)
    };
    let Some((line_number, (kind, detail))) = faults.iter().find(is_damage) else { return Ok(()) };
    if faults.len() == 1 && *line_number == 1 && *kind != ProblemKind::TornLine {
        return Err(io::Error::other(format!("{ONLY_LINE_INVALID}: {detail}")));
    }
    Err(io::Error::other(format!("no record could be read; line {line_number}: {detail}")))
}

/// The time of a transcript's latest record, from as little of its end as will do.
pub fn last_time(path: &Path) -> Option<Time> {
    let latest = |entries: &[Entry]| entries.iter().filter_map(|entry| entry.time).max();
    let file = match content::open(path).ok()? {
        Content::Plain(file) => file,
        Content::Stream(stream) => return latest(&read_stream(stream, Detail::Losses).entries),
    };
    let size = file.metadata().ok()?.len();
    [16 << 10, 256 << 10, CHUNK_BYTES].into_iter().find_map(|tail| {
        let chunk = decode(&file, size.saturating_sub(tail)..size, size, Detail::Losses).ok()?;
        latest(&chunk.entries)
    })
}

fn decode(file: &File, range: Range<u64>, size: u64, detail: Detail) -> io::Result<Chunk> {
    let mut decoder = Decoder::new(detail, range.end - range.start);
    lines::in_range(file, range, size, &mut |line| decoder.line(line))?;
    Ok(decoder.finish())
}

/// A stream that breaks off, as a cut gzip file does, keeps the lines before the break.
pub fn read_stream(stream: impl Read, detail: Detail) -> Transcript {
    let mut decoder = Decoder::new(detail, 0);
    let mut counted = stream.take(u64::MAX);
    let ending = lines::in_stream(&mut counted, &mut |line| decoder.line(line));
    let mut chunk = decoder.finish();
    if let Err(error) = ending {
        chunk.faults.push(chunk.lines + 1, (ProblemKind::TornLine, format!("{BROKEN_STREAM}: {error}")));
    }
    let mut transcript = Transcript::default();
    transcript.bytes = u64::MAX - counted.limit();
    transcript.append(chunk);
    transcript
}

fn read_in_chunks(file: &TranscriptFile, opened: &File, options: Options) -> io::Result<Transcript> {
    let size = file.size;
    let ranges: Vec<_> = match options.ends_only.filter(|end| size / 2 > *end) {
        Some(end) => vec![0..end, size - end..size],
        None => (0..size).step_by(CHUNK_BYTES as usize).map(|start| start..size.min(start + CHUNK_BYTES)).collect(),
    };
    let queue = Queue::default();
    let add = |opened: &File, number: usize, range: Range<u64>| {
        let length = range.end - range.start;
        queue.add(number, decode(opened, range, size, options.detail)?);
        options.progress.inspect(|progress| progress.inc(length));
        io::Result::Ok(())
    };
    let mut ranges = ranges.into_iter().enumerate();
    if size > LARGE_BYTES && options.ends_only.is_none() {
        locked(&queue.joined).0.reserve(size);
        // A bridge hands the ranges out in order, so that few chunks wait. Each thread needs a file position of its own.
        ranges.par_bridge().try_for_each(|(number, range)| add(&open_regular(&file.path)?, number, range))?;
    } else {
        ranges.try_for_each(|(number, range)| add(opened, number, range))?;
    }
    let mut joined = locked(&queue.joined);
    queue.join_waiting(&mut joined);
    joined.0.bytes = size;
    joined.0.has_gap = options.ends_only.is_some_and(|end| size / 2 > end);
    Ok(std::mem::take(&mut joined.0))
}

/// Joins each chunk as soon as all before it are in, while the other threads read on.
#[derive(Default)]
struct Queue {
    /// With the number of the next chunk.
    joined: Mutex<(Transcript, usize)>,
    waiting: Mutex<BTreeMap<usize, Chunk>>,
}

impl Queue {
    fn add(&self, number: usize, chunk: Chunk) {
        locked(&self.waiting).insert(number, chunk);
        if let Ok(mut joined) = self.joined.try_lock() {
            self.join_waiting(&mut joined);
        }
    }

    fn join_waiting(&self, (transcript, next): &mut (Transcript, usize)) {
        let take = |number: usize| locked(&self.waiting).remove(&number);
        while let Some(chunk) = take(*next) {
            transcript.append(chunk);
            *next += 1;
        }
    }
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
