//! The word that sums up a row's verdict.

use serde::{Serialize, Serializer};

/// What the transcripts say about a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Confirmed,
    Overstated,
    ReadBack,
    NotDelivered,
    Unmatched,
    Mismatch,
    Ambiguous,
    Unverifiable,
    #[default]
    Unreadable,
}

impl Status {
    const NAMES: [(Self, &'static str); 9] = [
        (Self::Confirmed, "confirmed"),
        (Self::Overstated, "overstated"),
        (Self::ReadBack, "read_back"),
        (Self::NotDelivered, "not_delivered"),
        (Self::Unmatched, "unmatched"),
        (Self::Mismatch, "mismatch"),
        (Self::Ambiguous, "ambiguous"),
        (Self::Unverifiable, "unverifiable"),
        (Self::Unreadable, "unreadable"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub fn named(word: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(_, name)| *name == word).map(|(status, _)| *status)
    }

    /// Whether a row with this status has a received amount.
    pub fn is_verified(self) -> bool {
        self <= Self::NotDelivered
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
