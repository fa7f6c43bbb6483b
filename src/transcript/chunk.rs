//! The entries of one piece of a file.

use super::entry::Entry;
use super::entry::tool::Call;
use super::faults::Faults;
use super::key::Key;
use crate::text::time::Time;
use foldhash::HashMap;

/// Its lines and entries count from its own start.
#[derive(Default)]
pub struct Chunk {
    pub entries: Vec<Entry>,
    pub faults: Faults,
    pub calls: HashMap<Key, Call>,
    pub lines: u64,
    pub signs: Signs,
}

/// What the records tell of their file as a whole, those too that leave no entry.
#[derive(Clone, Copy, Default)]
pub struct Signs {
    /// When the first line was written, which in a fork is later than the records it copied.
    pub opened: Option<Time>,
    /// A record says that it was first written by another session.
    pub names_a_parent: bool,
    /// A record names its session as a transcript does.
    pub has_session_id: bool,
    /// A record names its session as a `stream-json` log does.
    pub has_stream_session_id: bool,
}

impl Signs {
    pub fn followed_by(self, later: Self) -> Self {
        Self {
            opened: self.opened.or(later.opened),
            names_a_parent: self.names_a_parent || later.names_a_parent,
            has_session_id: self.has_session_id || later.has_session_id,
            has_stream_session_id: self.has_stream_session_id || later.has_stream_session_id,
        }
    }
}

/// About how many entries and calls real transcripts have in so many bytes.
pub fn usual_counts(bytes: u64) -> (usize, usize) {
    let bytes = bytes.min(1 << 30) as usize;
    (bytes / 2_500, bytes / 12_000)
}
