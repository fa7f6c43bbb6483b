//! Pairs a text that was sent with the hook that printed it.
//!
//! A hook's own record holds its JSON, and so announces a text. What became of the text stands in a later record, which
//! does not name the hook, and may hold only a preview.

use crate::client::hook_output::Payload;
use crate::client::notice::Notice;
use crate::model::Channel;
use crate::transcript::entry::hook::{HookRecord, RecordKind};
use crate::transcript::key::Key;

/// How many announcements back, and ahead, the one that belongs to a text can be.
const LOOK_BACK: usize = 256;
const LOOK_AHEAD: usize = 16;

#[derive(Clone, Copy)]
pub struct Announcement<'e> {
    pub entry: usize,
    pub hook: &'e HookRecord,
    pub channel: Channel,
    pub text: &'e str,
    is_claimed: bool,
}

/// A text in the later record.
pub struct Sent<'a> {
    pub entry: usize,
    pub record: &'a HookRecord,
    pub channel: Channel,
    pub text: &'a str,
    /// If the text is a notice: that, and what its saved file holds.
    pub notice: Option<&'a Notice<'a>>,
    pub saved_text: Option<&'a str>,
}

/// How well an announcement fits. The least is the best, and an earlier field counts before a later one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    position: Position,
    firing: Firing,
    likeness: Likeness,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Position {
    Before,
    After,
}

/// Which firing of the event an announcement is from.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Firing {
    Same,
    /// The last one before the text. Some events give their two records different ids.
    Latest,
    Earlier,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Identical,
    StartAndSize,
    StartOnly,
}

/// In the order of their records.
pub struct Announcements<'e>(Vec<Announcement<'e>>);

impl<'e> Announcements<'e> {
    pub fn of(hooks: &[(usize, &'e HookRecord)]) -> Self {
        let mut all = Vec::new();
        for &(entry, hook) in hooks {
            let RecordKind::Success { output, .. } = &hook.kind else { continue };
            let mut announce = |channel, text| all.push(Announcement { entry, hook, channel, text, is_claimed: false });
            if let Some(Payload::Context(text)) = &output.payload {
                announce(Channel::AdditionalContext, text);
            }
            if let Some(text) = &output.system_message {
                announce(Channel::SystemMessage, text);
            }
        }
        Self(all)
    }

    /// Takes the announcement that fits `sent` best. Of equals it takes the first, since the hooks of one firing are
    /// listed in the order of their records.
    pub fn claim(&mut self, sent: &Sent) -> Option<Announcement<'e>> {
        let candidates = self.candidates(sent);
        let latest_before = candidates.iter().map(|(at, _)| &self.0[*at]).rfind(|text| text.entry < sent.entry);
        let latest_firing = latest_before.map(|text| text.hook.firing);
        let (best, _) =
            candidates.into_iter().min_by_key(|&(at, likeness)| sent.rank(&self.0[at], likeness, latest_firing))?;
        self.0[best].is_claimed = true;
        Some(self.0[best])
    }

    pub fn unclaimed(&self) -> impl Iterator<Item = &Announcement<'e>> {
        self.0.iter().filter(|text| !text.is_claimed)
    }

    /// The index of each nearby announcement that could be the sender's.
    fn candidates(&self, sent: &Sent) -> Vec<(usize, Likeness)> {
        let here = self.0.partition_point(|text| text.entry < sent.entry);
        let nearby = here.saturating_sub(LOOK_BACK)..self.0.len().min(here + LOOK_AHEAD);
        let open = nearby.filter(|at| !self.0[*at].is_claimed && sent.could_follow(&self.0[*at]));
        open.filter_map(|at| Some((at, sent.likeness(self.0[at].text)?))).collect()
    }
}

impl Sent<'_> {
    /// An announcement may be written after its text, but only in the same firing.
    fn could_follow(&self, announced: &Announcement) -> bool {
        let (own, other) = (self.record, announced.hook);
        let is_same_firing = other.firing == own.firing && other.subject == own.subject;
        announced.channel == self.channel
            && other.event == own.event
            && (announced.entry < self.entry || is_same_firing)
    }

    /// `None` if `announced` is another text.
    fn likeness(&self, announced: &str) -> Option<Likeness> {
        if announced == self.text || self.saved_text == Some(announced) {
            return Some(Likeness::Identical);
        }
        let notice = self.notice?;
        if notice.stands_for(announced) {
            Some(Likeness::StartAndSize)
        } else {
            notice.previews(announced).then_some(Likeness::StartOnly)
        }
    }

    fn rank(&self, announced: &Announcement, likeness: Likeness, latest_firing: Option<Option<Key>>) -> Rank {
        let position = if announced.entry < self.entry { Position::Before } else { Position::After };
        let firing = if announced.hook.firing == self.record.firing {
            Firing::Same
        } else if Some(announced.hook.firing) == latest_firing {
            Firing::Latest
        } else {
            Firing::Earlier
        };
        Rank { position, firing, likeness }
    }
}
