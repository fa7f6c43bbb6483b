//! Packs what a context lacks into replies that are each within the cap, and together within the budget.

use super::context::{Context, HookText};
use super::unchanged::KnownLines;
use crate::delivery::rescue::part::{Kind, Label, gaps};
use crate::model::{Delivery, Outcome, Recovered};
use crate::text::lines::newlines;
use crate::text::units::{prefix, units};
use crate::text::words::shortened;
use std::ops::Range;

/// A part ends at a line end, or else between words, if one is within this many bytes of its room's end.
const NEAR_THE_END: usize = 600;
/// A reply or a budget with less room than this is full.
const SMALLEST_PART: u64 = 200;
/// For the numbers in a label, which are not known before its part is cut.
const ROOM_FOR_NUMBERS: u64 = 40;

pub struct Plan<'c> {
    pub replies: Vec<String>,
    pub labels: Vec<Label>,
    pub rescues: Vec<Rescue<'c>>,
    cap: u64,
    budget_left: u64,
}

/// What is done about one preview.
pub struct Rescue<'c> {
    pub row: &'c Delivery,
    text: &'c str,
    pub sent: String,
    pub left_out_units: u64,
    parts: usize,
}

pub fn of(context: &Context) -> Plan<'_> {
    let used: u64 = context.labels.iter().map(Label::body_units).sum();
    let mut plan = Plan {
        replies: Vec::new(),
        labels: Vec::new(),
        rescues: Vec::new(),
        cap: context.limits.hook_cap.unwrap_or(u64::MAX),
        budget_left: context.config.rescue.budget().saturating_sub(used),
    };
    let mut known = KnownLines::default();
    let mut previews = Vec::new();
    for HookText { row, text } in &context.texts {
        let Some(text) = text.as_deref() else { continue };
        let was_read_back = row.recovered == Some(Recovered::Whole) && row.rescued_units.is_none();
        if row.outcome == Outcome::Whole || was_read_back {
            known.add(text);
        } else if row.can_be_rescued() && !context.config.rescue.exempts(row) {
            previews.push((row, text));
        }
    }
    // What is complete comes first, to be known. Then the shortest, so that a runaway hook takes only what is left.
    previews.sort_by_cached_key(|(row, text)| (!missing(row, text, &context.labels).is_empty(), text.len()));
    for (row, text) in previews {
        let mut rescue = Rescue { row, text, sent: String::new(), left_out_units: 0, parts: 0 };
        for gap in missing(row, text, context.labels.iter().chain(&plan.labels)) {
            plan.add_gap(&mut rescue, gap, &known);
        }
        let left_out =
            |label: &&Label| label.kind == Kind::LeftOut && row.text_hash.as_deref() == Some(&label.text_hash);
        let reach = context.labels.iter().chain(&plan.labels).find(left_out).map(|label| label.range.start);
        known.add(reach.map_or(text, |units| prefix(text, units)));
        plan.rescues.extend((!rescue.sent.is_empty() || rescue.left_out_units > 0).then_some(rescue));
    }
    plan
}

/// The ranges of bytes past the preview that no label speaks of.
fn missing<'l>(row: &Delivery, text: &str, labels: impl IntoIterator<Item = &'l Label>) -> Vec<Range<usize>> {
    let preview = prefix(text, row.kept_units.unwrap_or(0));
    // A word that the preview ends in is sent again, whole.
    let ends_a_line = text[preview.len()..].starts_with('\n');
    let last_space = preview.rfind([' ', '\n']).filter(|space| !ends_a_line && preview.len() - space < 100);
    let start = units(&preview[..last_space.map_or(preview.len(), |space| space + 1)]);
    let own = labels.into_iter().filter(|label| row.text_hash.as_deref() == Some(&label.text_hash));
    let in_bytes = |gap: Range<u64>| prefix(text, gap.start).len()..prefix(text, gap.end).len();
    gaps(start..units(text), own.map(|label| label.range.clone())).into_iter().map(in_bytes).collect()
}

impl<'c> Plan<'c> {
    fn add_gap(&mut self, rescue: &mut Rescue<'c>, gap: Range<usize>, known: &KnownLines) {
        let runs = known.runs_in(&rescue.text[gap.clone()]);
        let runs = runs.into_iter().map(|run| gap.start + run.start..gap.start + run.end);
        let mut at = gap.start;
        for unchanged in runs.chain(std::iter::once(gap.end..gap.end)) {
            at = self.add_bodies(rescue, at..unchanged.start);
            if at < unchanged.start {
                rescue.left_out_units += units(&rescue.text[at..gap.end]);
                return self.add_part(rescue, Kind::LeftOut, at..gap.end);
            }
            at = unchanged.end;
            if !unchanged.is_empty() {
                self.add_part(rescue, Kind::Unchanged, unchanged);
            }
        }
    }

    /// Returns how far into `range` the budget reached.
    fn add_bodies(&mut self, rescue: &mut Rescue<'c>, mut range: Range<usize>) -> usize {
        while !range.is_empty() {
            let around_body = units(&rescue.part(Kind::Sent, range.start..range.start).1) + ROOM_FOR_NUMBERS;
            let room_after = |used: u64| self.cap.saturating_sub(used + around_body);
            let in_last_reply = self.replies.last().map(|reply| room_after(units(reply) + 1));
            let room =
                in_last_reply.filter(|room| *room >= SMALLEST_PART).unwrap_or(room_after(0)).min(self.budget_left);
            let body = first_piece(&rescue.text[range.clone()], room);
            if room < SMALLEST_PART && body.len() < range.len() {
                break;
            }
            self.budget_left -= units(body);
            rescue.sent += body;
            self.add_part(rescue, Kind::Sent, range.start..range.start + body.len());
            range.start += body.len();
        }
        range.start
    }

    fn add_part(&mut self, rescue: &mut Rescue<'c>, kind: Kind, range: Range<usize>) {
        let (label, part) = rescue.part(kind, range);
        rescue.parts += 1;
        self.labels.push(label);
        match self.replies.last_mut().filter(|reply| units(reply) + 1 + units(&part) <= self.cap) {
            Some(reply) => *reply += &format!("\n{part}"),
            None => self.replies.push(part),
        }
    }
}

impl Rescue<'_> {
    /// Hooks finish in any order, so each part says where it belongs.
    fn part(&self, kind: Kind, range: Range<usize>) -> (Label, String) {
        let (before, body) = (&self.text[..range.start], &self.text[range]);
        let start = units(before);
        let text_hash = self.row.text_hash.as_deref().unwrap_or_default().to_owned();
        let label = Label { kind, text_hash, range: start..start + units(body), text_units: units(self.text) };
        let first_line = newlines(before) + u64::from(body.starts_with('\n')) + 1;
        let last_line = first_line.max(newlines(before) + newlines(body) + u64::from(!body.ends_with('\n')));
        let lines = format!("lines {first_line} to {last_line}");
        let news = match kind {
            Kind::Sent => format!("Here is part {} of the rest, {lines}", self.parts + 1),
            Kind::Unchanged => {
                let opening = shortened(body.lines().find(|line| !line.trim().is_empty()).unwrap_or_default(), 60);
                format!("Its {lines}, from \"{opening}\" on, stand above already and are not sent again")
            }
            Kind::LeftOut => {
                let place = self.row.saved_path.as_deref().unwrap_or("the file that the preview names");
                format!("Its {lines} are past the budget and were left out. Read them in {place}")
            }
        };
        let part = label.write(&format!("you got only a preview from {}. {news}", self.row.hook_in_words()), body);
        (label, part)
    }
}

fn first_piece(text: &str, room: u64) -> &str {
    let window = prefix(text, room);
    if window.len() == text.len() {
        return text;
    }
    let last = |mark: char| window.rfind(mark).filter(|at| window.len() - at <= NEAR_THE_END);
    last('\n').or_else(|| last(' ')).map_or(window, |at| &window[..=at])
}
