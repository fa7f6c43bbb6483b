//! Where the cut fell in a hook's text, section by section.

use crate::analysis::history::HookHistory;
use crate::model::{Outcome, Section, Tables, Text};
use crate::text::time::Time;

/// The sections past this many are joined into one part.
const MOST_SECTIONS: usize = 30;
/// A part is whole though the blank line after it is missing.
const LINE_END_UNITS: u64 = 2;

pub struct CutText {
    pub time: Option<Time>,
    pub units: u64,
    pub kept_units: u64,
    /// From the text's start to its end.
    pub parts: Vec<Part>,
}

pub struct Part {
    pub title: Title,
    pub start: u64,
    pub units: u64,
    pub arrived_units: u64,
    pub lost_units: u64,
    /// The first lost unit lies in it.
    pub holds_the_cut: bool,
    /// `Whole`, `Cut` or `Nothing`.
    pub outcome: Outcome,
}

#[derive(Clone)]
pub enum Title {
    Heading(Text),
    /// What stands before the first heading.
    Opening,
    /// All of a text that has no heading.
    NoHeadings,
    MoreSections(usize),
}

impl CutText {
    /// `None` if none of the hook's texts was cut, or the sizes of the latest are not known.
    pub fn latest_of(hook: &HookHistory, tables: &Tables) -> Option<Self> {
        let text = hook.whole_or_lost().rfind(|text| text.arrived_in_part() && text.is_loss)?;
        let (units, kept_units) = (text.size()?.max(1), text.arrived_units()?);
        let starts = starts_of_parts(tables.sections_of(text.delivery_id));
        let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([units]);
        let parts =
            starts.iter().zip(ends).map(|((start, title), end)| Part::new(title.clone(), *start, end, kept_units));
        Some(Self { time: text.time, units, kept_units, parts: parts.collect() })
    }
}

fn starts_of_parts(sections: &[Section]) -> Vec<(u64, Title)> {
    let (shown, more) = sections.split_at(sections.len().min(MOST_SECTIONS));
    let opening = match sections.first() {
        None => Some((0, Title::NoHeadings)),
        Some(first) => (first.start_units > 0).then_some((0, Title::Opening)),
    };
    let shown = shown.iter().map(|section| (section.start_units, Title::Heading(section.heading.clone())));
    let rest = more.first().map(|next| (next.start_units, Title::MoreSections(more.len())));
    opening.into_iter().chain(shown).chain(rest).collect()
}

impl Part {
    /// The text arrived up to `kept`.
    fn new(title: Title, start: u64, end: u64, kept: u64) -> Self {
        let end = end.max(start);
        let cut = kept.clamp(start, end);
        let outcome = if end <= kept + LINE_END_UNITS {
            Outcome::Whole
        } else if start < kept {
            Outcome::Cut
        } else {
            Outcome::Nothing
        };
        let holds_the_cut = (start..end).contains(&kept);
        Self {
            title,
            start,
            units: end - start,
            arrived_units: cut - start,
            lost_units: end - cut,
            holds_the_cut,
            outcome,
        }
    }
}
