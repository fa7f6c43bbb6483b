//! Dividing a text among hooks, so that each part stays within the cap.
//!
//! `split` chooses where to cut, `blocks` keeps a divided fence or table readable, and `marks` labels the parts. `reply`
//! handles input that is a hook's JSON already. `shipped` keeps the parts as files, and `settings` prints the hook entries
//! that send either kind. `part_ownership` tells a source's parts from other files.

mod blocks;
pub mod marks;
pub mod part_ownership;
pub mod reply;
pub mod settings;
pub mod shipped;
mod split;

use crate::client::events::SESSION_START;
use crate::client::fate::{HookRun, fates};
use crate::client::hook_output::HookOutput;
use crate::client::limits::Limits;
use crate::model::{Channel, Outcome};
use crate::text::outline::{Heading, headings};
use crate::text::units::{trim, units};
use crate::text::words::is_listed;
use anyhow::{Result, ensure};
use split::Splitter;

/// At the usual cap, this many parts outgrow any context window.
pub const MOST_PARTS: u64 = 200;
/// Below this, a label and a footer leave no room for text.
const SMALLEST_CAP: u64 = 200;
/// The most line ends that a part's label and notes add.
const ADDED_LINE_ENDS: u64 = 4;
const SCRIPT_ENDINGS: &str = "sh bash zsh py js mjs cjs ts rb pl ps1";

pub struct Source<'a> {
    pub text: &'a str,
    /// The file's name, for the labels.
    pub name: Option<&'a str>,
    pub cap: u64,
    /// Whether the parts go out as `additionalContext`, which the client neither trims nor parses.
    pub is_wrapped: bool,
}

pub struct Plan {
    /// Each is within the cap. There may be fewer than were allowed.
    pub parts: Vec<String>,
    /// The size of the text that found no room.
    pub left_out_units: u64,
}

impl Source<'_> {
    /// Whether it is more likely a hook's script than what that prints.
    pub fn looks_like_a_script(&self) -> bool {
        let ending = self.name.and_then(|name| name.rsplit_once('.')).map(|(_, ending)| ending);
        self.text.starts_with("#!") || ending.is_some_and(|ending| is_listed(SCRIPT_ENDINGS, ending))
    }

    /// The fewest parts that hold all of the text, with its fences and tables readable.
    pub fn fewest_parts(&self) -> Result<u64> {
        if self.unlabelled().is_some() {
            return Ok(1);
        }
        let (text, room) = (self.text.trim_end(), self.room(&self.title(&headings(self.text)))?);
        Ok(Splitter { text, room, blocks: &blocks::find(text, room) }.at_lines(0).count() as u64)
    }

    /// Divides the text into at most `allowed` parts. `place` is asked where the model can read the
    /// whole text, if some of it is left out.
    pub fn plan(&self, allowed: u64, place: impl FnOnce() -> Option<String>) -> Result<Plan> {
        if let Some(text) = self.unlabelled() {
            return Ok(Plan { parts: vec![text.to_owned()], left_out_units: 0 });
        }
        let text = self.text.trim_end();
        let outline = headings(text);
        let title = self.title(&outline);
        let room = self.room(&title)?;
        let splitter = Splitter { text, room, blocks: &blocks::find(text, room) };
        let whole = |splitter: Splitter| {
            let pieces = splitter.at_headings(&outline, allowed as usize)?;
            Some(Vec::from_iter(pieces.into_iter().map(|piece| splitter.readable(piece))))
        };
        // The repeated lines must never push out any of the text itself.
        let (bodies, left_out_units) = match whole(splitter).or_else(|| whole(Splitter { blocks: &[], ..splitter })) {
            Some(bodies) => (bodies, 0),
            None => with_footer(splitter, allowed, &outline, place().as_deref()),
        };
        let count = bodies.len() as u64;
        let needs_labels = count > 1 || left_out_units == 0 || text.trim_start().starts_with('{');
        let labelled = |(number, body): (u64, String)| {
            if needs_labels { marks::label(&title, number, count) + &body } else { body }
        };
        Ok(Plan { parts: (1..).zip(bodies).map(labelled).collect(), left_out_units })
    }

    /// All of the text in parts that are to be kept as files, with `\n` line ends.
    pub fn parts_to_ship(&self) -> Result<Vec<String>> {
        let text = self.text.replace("\r\n", "\n");
        // A checkout on Windows may end each line in CRLF, which must not take a part over the cap. JSON has only one line.
        let (text, cap) = match self.is_wrapped {
            true => (text, self.cap),
            false => {
                (text.replace('\n', "\r\n"), self.cap.saturating_sub(ADDED_LINE_ENDS).max(self.cap.min(SMALLEST_CAP)))
            }
        };
        let source = Source { text: &text, cap, ..*self };
        let needed = source.fewest_parts()?;
        ensure!(needed <= MOST_PARTS, "the text needs {needed} parts, and the most is {MOST_PARTS}");
        Ok(source.plan(needed, || None)?.parts.iter().map(|part| part.replace("\r\n", "\n")).collect())
    }

    /// The text, if it arrives as it is.
    fn unlabelled(&self) -> Option<&str> {
        let trimmed = trim(self.text);
        if units(trimmed) > self.cap {
            None
        } else if self.is_wrapped {
            Some(if units(self.text) <= self.cap { self.text } else { trimmed })
        } else {
            // The client would take a JSON object for the hook's reply. A label in front prevents that.
            (trimmed.is_empty() || self.arrives_as_plain_text()).then_some(self.text)
        }
    }

    /// By the newest release's rules, which are the strictest, so that the same parts hold after an upgrade.
    fn arrives_as_plain_text(&self) -> bool {
        let limits = Limits { hook_cap: Some(self.cap), ..Limits::default() };
        let stdout = HookOutput::parse(self.text, SESSION_START);
        let fates = fates(HookRun::printing(SESSION_START, &stdout), &limits);
        fates.iter().any(|fate| fate.channel == Some(Channel::Stdout) && fate.outcome == Outcome::Whole)
    }

    fn title(&self, outline: &[Heading]) -> String {
        marks::title(self.name.or(outline.first().map(|heading| heading.title)).unwrap_or("text"))
    }

    /// What a part holds besides its label and a closing line end.
    fn room(&self, title: &str) -> Result<u64> {
        ensure!(self.cap >= SMALLEST_CAP, "a part needs at least {SMALLEST_CAP} units, and the limit is {}", self.cap);
        Ok(self.cap - units(&marks::label(title, MOST_PARTS, MOST_PARTS)) - 1)
    }
}

/// As much of the text as fits in `count` parts beside a footer that names the rest, and the size of that rest.
fn with_footer(splitter: Splitter, count: u64, outline: &[Heading], place: Option<&str>) -> (Vec<String>, u64) {
    let Splitter { text, room, .. } = splitter;
    let full: Vec<_> = splitter.at_lines(0).take(count as usize - 1).collect();
    let start = full.last().map_or(0, |piece| piece.end);
    let mut bodies: Vec<String> = full.into_iter().map(|piece| splitter.readable(piece)).collect();
    let mut reserved = 0;
    loop {
        let last = Splitter { room: room - reserved, ..splitter }.piece_from(start);
        let footer = marks::footer(text, last.end, outline, place, room);
        // A shorter piece leaves more headings out, so the footer is measured again.
        if units(&footer) <= reserved {
            bodies.push(splitter.readable(last.clone()) + &footer);
            return (bodies, units(&text[last.end..]));
        }
        reserved = units(&footer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::parts::parts_needed;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn parts_are_within_the_cap_and_lose_nothing_unannounced(
            lines in prop::collection::vec(r"(## )?[a漢😀 ]{0,40}|[a😀]{100,400}|(> |- )?(```|~~~~)a?|\|a\|\n\|-\|", 0..60),
            cap in 200..900_u64,
            allowed in 1..12_u64,
        ) {
            let text = lines.join("\n");
            let source = Source { text: &text, name: Some("d.md"), cap, is_wrapped: true };
            let plan = source.plan(allowed, || Some("/a/d.md".to_owned())).unwrap();
            prop_assert!(plan.parts.len() as u64 <= allowed);
            prop_assert!(plan.parts.iter().all(|part| part.encode_utf16().count() as u64 <= cap));
            prop_assert!(plan.left_out_units == 0 || source.fewest_parts().unwrap() > allowed);
            let sent: String = plan.parts.iter().flat_map(|part| marks::parts_in(part)).map(|part| part.body).collect();
            if units(text.trim()) > cap {
                prop_assert!(text.starts_with(&sent));
                prop_assert_eq!(units(&sent) + plan.left_out_units, units(text.trim_end()));
            }
        }
    }

    #[test]
    fn the_estimate_is_enough_for_lines_of_ordinary_length() {
        assert_eq!([10_000, 10_001, 25_000].map(|size| parts_needed(size, 10_000)), [1, 2, 3]);
        for lines in (20..200).step_by(7) {
            let text = format!("{}\n", "a".repeat(499)).repeat(lines);
            let source = Source { text: &text, name: None, cap: 10_000, is_wrapped: false };
            assert!(source.fewest_parts().unwrap() <= parts_needed(units(&text), 10_000));
        }
    }
}
