//! What the requests of one run show of each planted text.

use super::plan::{Plan, Plant};
use super::sample::mark_of;
use crate::client::notice::{Notice, opens_like_notice};
use crate::model::Outcome;
use memchr::memmem;
use std::borrow::Cow;
use std::collections::BTreeSet;

/// How far before a preview its notice may open: a sentence and a path.
const LONGEST_NOTICE_HEAD: usize = 2_000;

/// What a run left to judge.
#[derive(Debug, Default)]
pub struct Wire {
    /// Every string in the requests that the model was to answer.
    pub texts: BTreeSet<String>,
    /// The ids of the hooks that the client never ran.
    pub idle_hooks: BTreeSet<usize>,
}

#[derive(Clone, Debug)]
pub struct Arrival {
    pub sent: Plant,
    pub outcome: Outcome,
    /// The start of the text, as far as it arrived.
    pub kept: String,
    /// For a preview, the size in its notice, with a KB taken as 1,024.
    pub stated_size: Option<u64>,
}

impl Arrival {
    pub fn is_whole(&self) -> bool {
        self.outcome == Outcome::Whole
    }
}

impl Wire {
    /// One arrival for each plant, in the plan's order.
    pub fn arrivals(&self, plan: &Plan) -> Vec<Arrival> {
        plan.plants.iter().map(|plant| self.arrival(plant)).collect()
    }

    fn arrival(&self, plant: &Plant) -> Arrival {
        let mark = memmem::Finder::new(mark_of(&plant.text));
        let places = self.texts.iter().flat_map(|text| mark.find_iter(text.as_bytes()).map(move |at| (text, at)));
        let found = places.map(|(text, at)| (text, at, shared_start(text, at, &plant.text)));
        let Some((text, at, kept)) = found.max_by_key(|(.., kept)| kept.len()) else {
            let outcome = if self.idle_hooks.contains(&plant.id) { Outcome::Unknown } else { Outcome::Nothing };
            return Arrival { sent: plant.clone(), outcome, kept: String::new(), stated_size: None };
        };
        let notice = notice_around(text, at);
        let outcome = match notice {
            Some(_) => Outcome::Preview,
            None if kept.len() == plant.text.len() => Outcome::Whole,
            None => Outcome::Cut,
        };
        let stated_size = notice.and_then(Notice::parse).and_then(|notice| notice.stated_size);
        Arrival { sent: plant.clone(), outcome, kept: kept.to_owned(), stated_size }
    }

    /// The listing of skills: the paragraph that holds the entry of the skill `name`.
    pub fn listing(&self, name: &str) -> Option<&str> {
        let entry = format!("- {name}");
        self.texts.iter().find_map(|text| {
            let at = text.find(&entry)?;
            let start = text[..at].rfind("\n\n").map_or(0, |gap| gap + 2);
            let length = ["\n\n", "\n</"].iter().filter_map(|end| text[at..].find(end)).min();
            Some(text[start..length.map_or(text.len(), |length| at + length)].trim_end())
        })
    }
}

/// How much of `sent` stands in `text` at `at`. Newer releases put a quote mark before each line of a file.
fn shared_start<'a>(text: &str, at: usize, sent: &'a str) -> &'a str {
    let (before, found) = text.split_at(at);
    let margin = before.rfind('\n').map_or("", |line_end| &before[line_end..]);
    let found: Cow<str> =
        if margin.len() > 1 && sent.contains('\n') { found.replace(margin, "\n").into() } else { found.into() };
    let length = found.bytes().zip(sent.bytes()).take_while(|(a, b)| a == b).count();
    &sent[..sent.floor_char_boundary(length)]
}

/// The rest of `text` from the notice whose preview starts at `at`. A notice's opening is the last tag before it.
fn notice_around(text: &str, at: usize) -> Option<&str> {
    let from = text.floor_char_boundary(at.saturating_sub(LONGEST_NOTICE_HEAD));
    Some(&text[from + text[from..at].rfind('<')?..]).filter(|rest| opens_like_notice(rest))
}
