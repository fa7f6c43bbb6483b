//! What is remembered between runs: one small file for each session, which is also the entries' lock.
//!
//! Losing it does no harm. The transcript is then read again, and the user may be told a second time.

use super::session::{LastListing, Session, modified};
use crate::delivery::rescue::part::Label;
use crate::preflight::hook_input::HookInput;
use crate::system::files::{LARGEST_DOCUMENT, read_bytes};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// In the user's config folder.
pub const FOLDER: &str = "shortfall-rescue";
const ENDING: &str = "session";
/// How every serialized [`State`] begins.
const STATE_PREFIX: &[u8] = br#"{"contexts":{"#;
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const MOST_SENT_TEXTS: usize = 16;
/// The hooks of one event start together, so another's file is at most this much older than this run.
const HEAD_START: Duration = Duration::from_secs(1);
const LONGEST_START: Duration = Duration::from_secs(30);

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct State {
    /// `main`, and each subagent.
    pub contexts: BTreeMap<String, Progress>,
    /// The hashes of what the user has been told of.
    pub told: BTreeSet<u64>,
    pub to_tell: Vec<String>,
    pub model: Option<String>,
    /// The hashes of the latest texts of which parts were sent.
    sent_texts: VecDeque<String>,
}

/// How far one context has come.
#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Progress {
    /// The hash of the input that the latest entries got.
    pub firing: Option<u64>,
    /// How much of the transcript has been looked at, and its last record there.
    pub read_bytes: u64,
    pub last_record: Option<u64>,
    pub saved_files: LastListing,
    /// The hashes of the hooks whose trouble has been looked into.
    pub looked_into: BTreeSet<u64>,
    /// When the session last started or was resumed.
    pub started: Option<SystemTime>,
    /// That start, until the next prompt or tool call.
    pub opening: Option<Opening>,
    /// The replies that no entry has taken yet.
    pub queue: VecDeque<String>,
    /// The parts that are queued or handed out, and that the transcript cannot show yet.
    pub in_flight: Vec<Label>,
    pub bytes_when_sent: u64,
    /// Since the start.
    pub handed_out_units: u64,
}

/// A start of a session, whose hooks' records are written only with the next prompt.
#[derive(Clone, Deserialize, Serialize)]
pub struct Opening {
    /// No file of its hooks is older.
    pub time: SystemTime,
    /// `startup`, `resume`, `clear`, `compact` or `fork`.
    pub source: Option<String>,
    /// A resumed session can run its hooks under another id, and then saves their texts under that.
    pub temporary_id: Option<String>,
}

impl Opening {
    pub fn of(input: &HookInput) -> Self {
        // The client names that id in this variable alone: `session-env/ID/FILE`.
        let file = std::env::var_os("CLAUDE_ENV_FILE").map(PathBuf::from);
        let temporary_id = file.and_then(|file| Some(file.parent()?.file_name()?.to_str()?.to_owned()));
        Self { time: SystemTime::now() - HEAD_START, source: input.source.clone(), temporary_id }
    }

    /// Older releases announce a fork's start under its parent's id.
    pub fn unannounced(session: &Session, progress: &Progress) -> Option<Self> {
        let is_first_run = progress.firing.is_none() && progress.started.is_none();
        let is_new = is_first_run && session.agent.is_none() && session.transcript_bytes() == 0;
        is_new.then_some(Self { time: SystemTime::UNIX_EPOCH, source: None, temporary_id: None })
    }

    /// Whether its entries may still be running.
    pub fn is_under_way(&self) -> bool {
        self.time.elapsed().is_ok_and(|time| time < LONGEST_START)
    }

    pub fn is_compaction(&self) -> bool {
        self.source.as_deref() == Some("compact")
    }

    pub fn may_be_a_fork(&self) -> bool {
        !matches!(self.source.as_deref(), Some("startup" | "clear" | "compact"))
    }
}

impl Progress {
    pub fn start(&mut self, opening: Opening, firing: u64) {
        let Self { read_bytes, last_record, saved_files, started, .. } = *self;
        // What was lost before a compaction in the middle of a turn is still news.
        let started = started.filter(|_| opening.is_compaction()).or(Some(opening.time));
        *self = Self { read_bytes, last_record, saved_files, started, ..Self::default() };
        (self.opening, self.firing) = (Some(opening), Some(firing));
    }

    pub fn forget_parts(&mut self) {
        self.in_flight.clear();
        self.queue.clear();
    }

    pub fn hand_out(&mut self, replies: Vec<String>, labels: Vec<Label>, transcript_bytes: u64) {
        self.handed_out_units += labels.iter().map(Label::body_units).sum::<u64>();
        self.queue.extend(replies);
        self.in_flight.extend(labels);
        self.bytes_when_sent = transcript_bytes;
    }
}

impl State {
    pub fn remember_sent(&mut self, labels: &[Label]) {
        for Label { text_hash, .. } in labels {
            if !self.sent_texts.contains(text_hash) {
                self.sent_texts.push_front(text_hash.clone());
            }
        }
        self.sent_texts.truncate(MOST_SENT_TEXTS);
    }
}

/// A session's file, locked until this is dropped.
pub struct Store {
    file: File,
    folder: PathBuf,
    path: PathBuf,
    as_read: Vec<u8>,
}

impl Store {
    /// Waits for the other entries.
    pub fn lock(session: &Session) -> Result<(Self, State)> {
        let folder = session.config.join(FOLDER);
        let path = folder.join(format!("{}.{ENDING}", session.id));
        let (file, as_read) = open_locked(&folder, &path).with_context(|| path.display().to_string())?;
        let state = serde_json::from_slice(&as_read).unwrap_or_default();
        Ok((Self { file, folder, path, as_read }, state))
    }

    /// In place, since the lock is on this very file.
    pub fn save(mut self, state: &State) -> Result<()> {
        let bytes = serde_json::to_vec(state)?;
        if bytes == self.as_read {
            return Ok(());
        }
        let written = self.file.rewind().and_then(|()| self.file.write_all(&bytes));
        written.and_then(|()| self.file.set_len(bytes.len() as u64)).with_context(|| self.path.display().to_string())
    }

    pub fn texts_of_other_sessions(&self) -> Vec<String> {
        let read = |path: PathBuf| serde_json::from_slice::<State>(&fs::read(path).ok()?).ok();
        self.others().filter_map(read).flat_map(|state| state.sent_texts).collect()
    }

    /// Removes the files of the sessions that have not run for a week.
    pub fn tidy(&self) {
        let is_old = |path: &PathBuf| modified(path).is_some_and(|time| time + KEPT_FOR < SystemTime::now());
        self.others().filter(is_old).for_each(|path| remove_state_file(&path));
    }

    fn others(&self) -> impl Iterator<Item = PathBuf> {
        files_in(&self.folder).filter(|path| *path != self.path)
    }
}

/// The sessions' files.
pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    all.filter(|path| path.extension().is_some_and(|ending| ending == ENDING))
}

/// Removes `path` if it holds a state, or the start of one that an interrupted run left.
pub fn remove_state_file(path: &Path) {
    let Ok(content) = read_bytes(path, LARGEST_DOCUMENT) else { return };
    let is_state = content.starts_with(STATE_PREFIX) || STATE_PREFIX.starts_with(&content);
    if is_state && !path.is_symlink() {
        let _ = fs::remove_file(path);
    }
}

fn open_locked(folder: &Path, path: &Path) -> io::Result<(File, Vec<u8>)> {
    fs::create_dir_all(folder)?;
    let mut options = File::options();
    // Its queue holds hooks' texts for a moment.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.read(true).write(true).create(true).open(path)?;
    file.lock()?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok((file, bytes))
}
