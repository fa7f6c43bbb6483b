//! A delivery while it is being judged, with the texts that its row will not keep.

use super::cache::Cache;
use super::judge::Judge;
use super::label;
use crate::client::cut_markers::MiddleCut;
use crate::client::notice::Notice;
use crate::model::{Attribution, Cause, Channel, Delivery, DeliveryId, Outcome, Recovered, Section, Source, Text};
use crate::text::lines::newlines;
use crate::text::secrets::mask;
use crate::text::size::Size;
use crate::text::tokens::Estimate;
use crate::text::units::{prefix, units, without_torn_end};
use crate::text::words::shortened;
use crate::transcript::Detail;
use crate::transcript::entry::Entry;
use crate::transcript::key::Key;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Default)]
pub struct Draft {
    pub row: Delivery,
    /// The index of its record's entry.
    pub entry: usize,
    /// The tool call that it belongs to, and is sent with.
    pub call: Option<Key>,
    pub emitted: Option<String>,
    /// The part of the text that arrived, unless that is all of `emitted`.
    pub kept: Option<String>,
    /// How many bytes of `kept` are from the text's end, where its middle was cut.
    pub kept_tail: usize,
    /// What stood in the text's place, with the client's marker or notice.
    pub stand_in: Option<String>,
    pub emitted_tokens: Option<Estimate>,
    pub received_tokens: Option<Estimate>,
    /// The growth in usage cannot measure it, because an image came with it.
    pub has_other_blocks: bool,
    /// It is in the system prompt or among the tools of every request, wherever its record stands.
    pub is_there_from_the_start: bool,
    /// The scan has no use for its tokens.
    pub skips_tokens: bool,
}

impl Draft {
    /// `part` and `place` tell the texts of one record apart.
    pub fn new(source: Source, judge: &Judge, entry: usize, part: &str, place: u32) -> Self {
        let record = &judge.transcript.entries[entry];
        let row = Delivery {
            delivery_id: id_of(record, part, place),
            agent_id: record.origin.agent.clone(),
            time: record.time,
            line: Some(record.line),
            source,
            place,
            ..Delivery::default()
        };
        Self { row, entry, skips_tokens: judge.detail == Detail::Losses && !source.is_standing(), ..Self::default() }
    }

    pub fn name(&mut self, name: Text, label: Text) {
        (self.row.name, self.row.label, self.row.attribution) = (Some(name), label, Some(Attribution::Recorded));
    }

    pub fn sized(&mut self, size: Size) {
        (self.row.emitted_units, self.row.emitted_bytes, self.emitted_tokens) =
            (Some(size.units), Some(size.bytes), size.tokens);
    }

    /// The sender's whole text is known.
    pub fn emitted(&mut self, text: impl Into<String>) -> &mut Self {
        let text = text.into();
        self.sized(self.size_of(&text));
        if self.row.source == Source::Hook {
            self.row.text_hash = Some(format!("{:016x}", xxh3_64(text.as_bytes())).into());
        }
        self.emitted = Some(text);
        self
    }

    /// All that was emitted arrived.
    pub fn whole(&mut self) {
        let units = self.row.emitted_units;
        (self.row.kept_units, self.row.received_units, self.received_tokens) = (units, units, self.emitted_tokens);
        self.verdict(Outcome::Whole, None, false);
    }

    /// `received` stood in the text's place, and held `kept` of it.
    pub fn cut(&mut self, kept: &str, received: &str, cause: Cause) {
        self.row.kept_units = Some(units(kept));
        self.kept = Some(without_torn_end(kept).to_owned());
        self.received(received);
        self.stand_in = Some(received.to_owned());
        self.verdict(Outcome::Cut, Some(cause), true);
    }

    /// Only the two ends arrived.
    pub fn cut_in_the_middle(&mut self, cut: &MiddleCut, received: &str) {
        self.cut(&[cut.head, cut.tail].concat(), received, Cause::OverCap);
        self.kept_tail = cut.tail.len();
    }

    pub fn previewed(&mut self, notice: &Notice, received: &str, cause: Cause) {
        self.cut(notice.preview, received, cause);
        self.saved_at(notice);
        (self.row.outcome, self.row.recovered) = (Outcome::Preview, Some(Recovered::None));
    }

    pub fn saved_at(&mut self, notice: &Notice) {
        (self.row.saved_path, self.row.stated_size) = (Some(notice.path.into()), notice.stated_size);
    }

    pub fn nothing(&mut self, cause: Cause, is_loss: bool) {
        (self.row.kept_units, self.row.recovered, self.kept) = (Some(0), None, Some(String::new()));
        self.kept_tail = 0;
        self.received("");
        self.verdict(Outcome::Nothing, Some(cause), is_loss);
    }

    pub fn unknown(&mut self, cause: Cause) {
        (self.row.kept_units, self.row.received_units, self.received_tokens) = (None, None, None);
        self.kept = Some(String::new());
        self.verdict(Outcome::Unknown, Some(cause), false);
    }

    /// `received` holds a `marker` that no rule explains. It may be the client's, or only a quotation.
    pub fn unexplained(&mut self, marker: &str, received: &str) {
        self.unknown(Cause::Unexplained);
        self.received(received);
        self.quote(marker);
        (self.kept, self.stand_in) = (Some(received.to_owned()), Some(received.to_owned()));
    }

    pub fn received(&mut self, text: &str) {
        let size = self.size_of(text);
        (self.row.received_units, self.received_tokens) = (Some(size.units), size.tokens);
    }

    fn size_of(&self, text: &str) -> Size {
        let is_for_people = self.row.channel == Some(Channel::SystemMessage) && self.row.is_async != Some(true);
        if self.skips_tokens {
            Size::without_tokens(text)
        } else if self.row.source.is_routine() || is_for_people {
            Size::quick(text)
        } else {
            Size::of(text)
        }
    }

    fn verdict(&mut self, outcome: Outcome, cause: Option<Cause>, is_loss: bool) {
        (self.row.outcome, self.row.cause, self.row.is_loss) = (outcome, cause, is_loss);
    }

    /// Whether anything stood in the model's input for it.
    pub fn is_sent(&self) -> bool {
        matches!(self.row.outcome, Outcome::Whole | Outcome::Preview | Outcome::Cut)
            || self.row.received_units > Some(0)
    }

    pub fn arrived(&self) -> &str {
        self.kept.as_deref().or(self.emitted.as_deref()).unwrap_or_default()
    }

    /// What arrived in its place, and by a rescue.
    pub fn arrived_or_rescued(&self) -> &str {
        match (&self.emitted, self.row.arrived_units()) {
            (Some(text), Some(units)) if self.row.rescued_units > Some(0) => prefix(text, units),
            _ => self.arrived(),
        }
    }

    /// Keeps one line of what a hook printed, to show with its finding.
    pub fn quote(&mut self, line: &str) {
        self.row.quote = Some(shortened(&mask(prefix(line.trim(), 1_000)), 160).into());
    }

    /// Keeps the client's own words for a failure.
    pub fn reason(&mut self, words: &str) {
        self.row.reason = Some(shortened(&mask(prefix(words, 1_000)), 400).into());
    }

    /// The text before the cut, and what did not arrive. `None` if that is not known, or is not in one piece.
    pub fn around_the_cut(&self) -> Option<(&str, &str)> {
        let (text, arrived) = (self.emitted.as_deref()?, self.arrived());
        let (head, tail) = arrived.split_at_checked(arrived.len().checked_sub(self.kept_tail)?)?;
        if self.kept_tail > 0 {
            return Some((head, text.strip_prefix(head)?.strip_suffix(tail)?));
        }
        Some(text.split_at(prefix(text, self.row.arrived_units()?).len()))
    }

    /// Works out what follows from the verdict: the label, the lost lines and the sections.
    pub fn conclude(&mut self, cache: &Cache, sections: &mut Vec<Section>) {
        if self.row.label.is_empty() {
            self.row.label = match self.row.source {
                Source::Hook => label::for_text(self.emitted.as_deref().unwrap_or(self.arrived())).into(),
                _ => "unknown".into(),
            };
        }
        if let (None, Some(size), Some(kept)) =
            (self.emitted_tokens, self.row.size(), self.kept.as_deref().filter(|kept| !kept.is_empty()))
        {
            self.emitted_tokens =
                self.size_of(kept).tokens.map(|tokens| tokens.scaled(size as f64 / units(kept) as f64));
        }
        let cut = self.around_the_cut().filter(|_| self.row.is_loss).map(|(kept, rest)| (kept.len(), rest.len()));
        let (Some(text), Some((kept_bytes, lost_bytes))) = (&self.emitted, cut) else { return };
        let (kept, rest) = (&text[..kept_bytes], &text[kept_bytes..kept_bytes + lost_bytes]);
        let lost = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix('\n')).unwrap_or(rest);
        self.row.lost_lines = Some(newlines(lost) + u64::from(!lost.is_empty() && !lost.ends_with('\n')));
        self.row.first_lost_line = Some(newlines(&text[..kept_bytes + lost_bytes - lost.len()]) + 1);
        if !self.row.source.is_routine() {
            self.row.lost_excerpt =
                lost.lines().map(str::trim).find(|line| !line.is_empty()).map(|line| shortened(line, 160).into());
        }
        if matches!(self.row.source, Source::Hook | Source::Memory) && !kept.is_empty() && self.kept_tail == 0 {
            sections.extend(cache.sections(self.row.delivery_id, text, kept.len()));
        }
    }
}

pub fn id_of(record: &Entry, part: &str, place: u32) -> DeliveryId {
    DeliveryId::new(record.key().get(), part, place.into())
}
