//! What is wrong with a transcript's lines.

use crate::model::{Problem, ProblemKind};

pub type Fault = (ProblemKind, String);

/// Past this many the rest are only counted: the file is not a transcript.
pub const MOST_FAULTS: usize = 10_000;

#[derive(Default)]
pub struct Faults {
    first: Vec<(u64, Fault)>,
    unlisted: u64,
    last_line: u64,
}

impl Faults {
    /// Whether some record may be missing from the entries.
    pub fn may_hide_a_record(&self) -> bool {
        self.unlisted > 0 || self.first.iter().any(|(_, (kind, _))| *kind != ProblemKind::UnknownRecord)
    }

    pub fn push(&mut self, line: u64, fault: Fault) {
        if self.first.len() < MOST_FAULTS {
            self.first.push((line, fault))
        } else {
            self.unlisted += 1
        }
        self.last_line = line;
    }

    /// Adds those of a chunk that starts after `lines`.
    pub fn append(&mut self, next: Self, lines: u64) {
        next.first.into_iter().for_each(|(line, fault)| self.push(lines + line, fault));
        if next.unlisted > 0 {
            (self.unlisted, self.last_line) = (self.unlisted + next.unlisted, lines + next.last_line);
        }
    }

    /// Each with its line.
    pub fn listed(&self) -> Vec<(u64, Fault)> {
        let detail = || format!("{}{}", self.unlisted, Problem::UNLISTED);
        let rest = (self.unlisted > 0).then(|| (self.last_line, (ProblemKind::OverLimit, detail())));
        self.first.iter().cloned().chain(rest).collect()
    }
}
