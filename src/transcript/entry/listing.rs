//! The listing of skills.

use crate::client::release::Release;
use crate::client::skills::{Listed, parse_listing, strip_footer};
use crate::transcript::json::raw::{Field, Raw};
use crate::transcript::record::Attachment;

pub struct Listing {
    text: String,
    /// As JSON, where the record has them.
    names: Option<Box<str>>,
    /// It lists all skills, and not only some that were found later.
    pub is_complete: bool,
}

/// What the record tells about descriptions that were shortened to meet the budget.
#[derive(Clone, Copy, PartialEq)]
pub enum Shortening {
    /// The record has `names`. Those releases list skills by name alone, or else add a footer.
    Unlikely,
    /// The record has no `names`. Those releases shorten descriptions with no footer.
    Possible,
    /// The listing ends with the footer.
    Stated,
}

impl Listing {
    /// `None` for a shape that is not known.
    pub fn read(attachment: &Attachment) -> Option<Self> {
        let is_complete = attachment.is_initial.is_none_or(Raw::is_true);
        Some(Self {
            is_complete,
            text: attachment.content.text()?.into(),
            names: attachment.names.map(|raw| raw.0.into()),
        })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its skills, and whether the client may have shortened their descriptions to meet the budget.
    pub fn skills(&self, release: Release) -> (Vec<Listed<'_>>, Shortening) {
        let names = self.names.as_deref().map(Raw).texts().unwrap_or_default();
        match strip_footer(&self.text, release) {
            Some(entries) => (parse_listing(entries, &names), Shortening::Stated),
            None if names.is_empty() => (parse_listing(&self.text, &names), Shortening::Possible),
            None => (parse_listing(&self.text, &names), Shortening::Unlikely),
        }
    }
}
