//! The budget that all skills share. The search is over the size of the planted entries; the
//! budget is the size of the whole listing, the client's own skills included, at the last that fits.

use crate::client::skills::parse_listing;
use crate::model::Outcome;
use crate::probe::gauge::Reading;
use crate::probe::plan::{Place, Plan, SkillForm};
use crate::probe::sample::{LARGEST, SMALLEST, Sample, Unit};
use crate::probe::search::{Bound, Search};
use crate::probe::wire::{Arrival, Wire};
use crate::text::units::units;
use std::ops::Range;
use unicode_width::UnicodeWidthChar;

/// What an entry adds to its description: `- sample0000: ` and a line end.
const FRAME: u64 = 15;
const LONGEST_DESCRIPTION: u64 = 400;
/// Below this, a size cannot always be shared out among descriptions that have room for a mark.
const SHORTEST_USABLE_CAP: u64 = 2 * SMALLEST + FRAME;

/// How a client counts the listing.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Count {
    Utf16,
    /// Terminal columns: a wide character takes two, and a line end inside an entry none.
    Columns,
    Bytes,
}

impl Count {
    /// In the order of what one CJK character costs: 1, 2 and 3.
    const ALL: [Self; 3] = [Self::Utf16, Self::Columns, Self::Bytes];

    fn measure(self, listing: &str) -> u64 {
        match self {
            Self::Utf16 => units(listing),
            Self::Bytes => listing.len() as u64,
            Self::Columns => {
                let columns: usize = listing.chars().filter_map(UnicodeWidthChar::width).sum();
                (columns + parse_listing(listing, &[] as &[&str]).len().saturating_sub(1)) as u64
            }
        }
    }
}

pub struct Listing {
    search: Search,
    planted: Option<(u64, Range<usize>)>,
    /// The first listing seen: one planted skill beside the client's own, none of them trimmed.
    untrimmed: Option<String>,
    /// The last listing that fitted, which is also the largest.
    fullest: Option<String>,
    above: Option<&'static str>,
    /// How many of [`Count::ALL`] are ruled out.
    ruled_out: usize,
    count: Option<Count>,
}

impl Listing {
    pub fn new() -> Self {
        let search = Search::new(12_000, LARGEST);
        Self { search, planted: None, untrimmed: None, fullest: None, above: None, ruled_out: 0, count: None }
    }

    pub fn plan(&mut self, plan: &mut Plan, description_cap: Bound) {
        let (Bound::At(cap @ SHORTEST_USABLE_CAP..) | Bound::NoneUpTo(cap)) = description_cap else { return };
        let tests_count = self.count.is_none() && self.ruled_out < Count::ALL.len();
        let (size, swaps_in_cjk) = match self.search.bound() {
            None => (self.search.next_sizes(1)[0], false),
            Some(Bound::At(size)) if tests_count => (size, true),
            Some(_) => return,
        };
        let first = plan.plants.len();
        // Two to spare, for the CJK character.
        let skills = size.div_ceil((cap - 2).min(LONGEST_DESCRIPTION) + FRAME);
        for index in 0..skills {
            let entry = size / skills + u64::from(index < size % skills);
            plan.plant(Place::Skill(SkillForm::Plain), Sample::prose(entry - FRAME));
        }
        if swaps_in_cjk {
            // The full listing still fits once the character replaces as many letters as it costs.
            let text = &mut plan.plants[first].text;
            text.truncate(text.len() - self.ruled_out - 1);
            text.push('一');
        }
        self.planted = Some((size, first..plan.plants.len()));
    }

    pub fn observe(&mut self, arrivals: &[Arrival], wire: &Wire) {
        let all_skills = arrivals.iter().filter(|arrival| matches!(arrival.sent.place, Place::Skill(_)));
        let listing = all_skills.map(|skill| skill.sent.name()).find_map(|name| wire.listing(&name));
        self.untrimmed = self.untrimmed.take().or_else(|| listing.map(str::to_owned));
        let Some((size, ids)) = self.planted.take() else { return };
        let skills = &arrivals[ids];
        // The client may make room by trimming its own entries first.
        let own_size = |listing: &str| (units(listing) + 1).saturating_sub(planted_size(listing));
        let keeps_own = listing.map(own_size) >= self.untrimmed.as_deref().map(own_size);
        let fits = keeps_own && skills.iter().all(Arrival::is_whole);
        if self.search.bound().is_some() {
            self.count = fits.then_some(Count::ALL[self.ruled_out]);
            self.ruled_out += usize::from(!fits);
            return;
        }
        if fits {
            self.fullest = listing.map(str::to_owned);
        } else {
            self.above = what_became_of(skills, wire).or(self.above);
            if let Some(listing) = listing.filter(|_| !self.search.has_failure()) {
                self.search.guess(guesses(listing, self.untrimmed.as_deref().unwrap_or(listing), skills.len() as u64));
            }
        }
        self.search.record(size, fits);
    }

    pub fn reading(&self) -> Reading {
        match (self.search.bound(), &self.fullest) {
            (Some(Bound::At(_)), Some(listing)) => {
                let unit = self.count.map(|count| match count {
                    Count::Utf16 => Unit::Utf16,
                    Count::Columns => Unit::Chars,
                    Count::Bytes => Unit::Bytes,
                });
                let budget = self.count.unwrap_or(Count::Utf16).measure(listing);
                Reading { bound: Bound::At(budget), unit, above: self.above }
            }
            (Some(Bound::At(_)), None) => Reading::without_limit(Bound::Unknown("the listing has an unknown shape")),
            (Some(bound), _) => Reading::without_limit(bound),
            (None, _) => Reading::without_limit(Bound::Unknown("too little of a description arrives")),
        }
    }
}

/// An overfull listing is trimmed to just under the budget: try the next round figure, and
/// failing that, narrow the search to the room that trimming can leave unused.
fn guesses(trimmed: &str, untrimmed: &str, skills: u64) -> Vec<u64> {
    let size_at = |count: Count, total: u64| (total + planted_size(untrimmed)).saturating_sub(count.measure(untrimmed));
    let round = [Count::Columns, Count::Utf16].map(|it| size_at(it, it.measure(trimmed).next_multiple_of(1000)));
    let used = size_at(Count::Utf16, units(trimmed));
    let both_sides = round.into_iter().flat_map(|size| [size, size + 1]);
    both_sides.chain([used, used + skills.max(LONGEST_DESCRIPTION + FRAME)]).collect()
}

fn planted_size(listing: &str) -> u64 {
    listing.lines().filter(|line| line.starts_with("- sample")).map(|line| units(line) + 1).sum()
}

fn what_became_of(skills: &[Arrival], wire: &Wire) -> Option<&'static str> {
    match skills.iter().find(|skill| skill.outcome == Outcome::Nothing) {
        Some(skill) if wire.listing(&skill.sent.name()).is_some() => Some("some listed by name alone"),
        Some(_) => Some("some left out"),
        None => skills.iter().any(|skill| !skill.is_whole()).then_some("descriptions shortened"),
    }
}
