//! An audit, and how it is to be shown.

use crate::analysis::audit::Audit;
use crate::analysis::project_names::ProjectNames;
use crate::text::time::{Time, Zone};

pub struct View<'a> {
    pub audit: &'a Audit,
    pub names: &'a ProjectNames,
    pub zone: Zone,
    /// List everything, where the first screen lists a few.
    pub shows_all: bool,
    /// Quote the first words that were lost. What is made to be shared does not.
    pub quotes_text: bool,
}

impl View<'_> {
    /// How many items of a list to show, where the first screen has room for `few`.
    pub(super) fn shown(&self, few: usize) -> usize {
        if self.shows_all { usize::MAX } else { few }
    }

    pub(super) fn span(&self, first: Option<Time>, last: Option<Time>) -> String {
        let (first, last) = (self.zone.day(first), self.zone.day(last));
        if first == last { first } else { format!("{first} to {last}") }
    }
}
