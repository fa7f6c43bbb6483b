//! The targets that a row's ids, label and time allow in one pass, and the choice among them by size.

use super::index::TargetIndex;
use super::intervals::{Interval, IntervalIndex};
use super::labels::Similarity;
use super::rows::Criteria;
use super::sizes::{SizeTest, build_amount_interval};
use super::targets::{MAX_HOOK_DURATION, Period, Target};
use crate::ledger::reading::DAY;
use crate::model::{Channel, Source};

/// A row and a record at most this many milliseconds apart have the same time.
pub const SAME_TIME: i64 = 5_000;
/// A hook writes its row before the client records its text, so an earlier record counts as this many times as far.
const EARLIER_RECORD_WEIGHT: i64 = 10;
// In milliseconds: records whose distances from a row differ by less are equally near.
const SAME_SESSION_TOLERANCE: i64 = 50;
const OTHER_SESSION_TOLERANCE: i64 = 1_000;

/// How far from a row's time its text is searched for.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Window {
    /// The nearest invocation within [`SAME_TIME`], whatever its sizes. Only for a row with an exact time.
    Nearest,
    SameTime,
    HookDuration,
    Session,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grouping {
    SingleRows,
    /// The rows that were written together, summed.
    Batches,
    /// The same, for each label.
    BatchesByLabel,
    /// A batch, split into consecutive runs that each sum to a text.
    Runs,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pass {
    pub window: Window,
    pub grouping: Grouping,
    pub size_test: SizeTest,
}

impl Pass {
    /// The weaker the evidence of size and time, the more similar the label must be. `None` if the pass skips the row.
    pub fn get_required_similarity(self, criteria: &Criteria) -> Option<Similarity> {
        let is_in_window = match self.window {
            Window::Nearest => criteria.has_exact_time(),
            Window::SameTime => true,
            Window::HookDuration => criteria.times[0].is_some(),
            Window::Session => criteria.has_session(),
        };
        match self.size_test {
            _ if !is_in_window => None,
            SizeTest::Ignored => Some(Similarity::Event),
            SizeTest::Partial if self.window == Window::Session => None,
            SizeTest::Partial if !criteria.has_amount => {
                (criteria.has_session() || criteria.get_resolution() < DAY).then_some(Similarity::Unrelated)
            }
            SizeTest::Partial if !criteria.has_exact_time() => None,
            SizeTest::Partial if self.window <= Window::SameTime => Some(Similarity::Unrelated),
            SizeTest::Partial => Some(Similarity::Event),
            _ if !criteria.has_amount => None,
            SizeTest::Exact => Some(Similarity::Conflicting),
            // An unnamed row can have a notice's size by chance, so it takes the text only in a later window.
            SizeTest::Received if self.window == Window::SameTime => Some(Similarity::Event),
            _ => Some(Similarity::Unrelated),
        }
    }
}

/// The targets in `window` that the label does not exclude.
pub fn find_in_window(index: &TargetIndex, criteria: &Criteria, window: Window) -> Vec<usize> {
    let mut intervals: Vec<Interval> = match window {
        Window::Session => Vec::new(),
        Window::HookDuration => criteria.get_times().map(|time| time.add_margin(MAX_HOOK_DURATION)).collect(),
        _ if criteria.has_exact_time() => criteria.get_times().map(|time| time.add_margin(SAME_TIME)).collect(),
        // The record of a row from the end of a minute or a day is written in the next one.
        _ => criteria.get_times().map(|time| Interval { end: time.end + SAME_TIME, ..time }).collect(),
    };
    if intervals.is_empty() {
        intervals.push(Interval::UNBOUNDED);
    }
    let is_in_window = |target: &Target, interval: Interval| match target.period {
        Period::Session | Period::Day if window == Window::Nearest => false,
        Period::Day if criteria.get_resolution() >= DAY => {
            criteria.get_times().any(|time| time.start == target.interval.start)
        }
        Period::Day => criteria.get_times().any(|time| time.overlaps_with(target.interval)),
        // A text without a record is assumed to be from the start of its session, unless it is a repeat.
        Period::Text if criteria.has_exact_time() && window <= Window::SameTime => {
            !target.is_untimed_repeat() && interval.overlaps_with(Interval::from_point(target.interval.start))
        }
        _ => true,
    };
    let mut found = Vec::new();
    for interval in intervals {
        found.extend(index.find_in_scope(criteria.scope, interval).filter(|&target| {
            let target = &index.targets[target];
            is_in_window(target, interval) && index.get_similarity(criteria, target) < Similarity::Excluded
        }));
    }
    if window == Window::Nearest
        && let Some(nearest) = find_nearest(index, criteria, found.iter().copied())
    {
        found.retain(|&target| is_as_near(criteria, &index.targets[target], nearest));
    }
    found
}

pub fn find_nearest<'i, 'a>(
    index: &'i TargetIndex<'a>,
    criteria: &Criteria,
    targets: impl Iterator<Item = usize>,
) -> Option<&'i Target<'a>> {
    let timed = targets.map(|target| &index.targets[target]).filter(|target| target.period <= Period::Invocation);
    timed.min_by_key(|target| compute_distance(criteria, target))
}

fn compute_distance(criteria: &Criteria, target: &Target) -> i64 {
    if target.is_untimed_repeat() || target.interval == Interval::UNBOUNDED {
        return Interval::UNBOUNDED.end;
    }
    let recorded = target.interval.start;
    let distances =
        criteria.get_times().map(|time| (recorded - time.end).max((time.start - recorded) * EARLIER_RECORD_WEIGHT));
    distances.min().unwrap_or(0).max(0)
}

fn is_as_near(criteria: &Criteria, target: &Target, nearest: &Target) -> bool {
    let tolerance = if target.session == nearest.session { SAME_SESSION_TOLERANCE } else { OTHER_SESSION_TOLERANCE };
    let max_distance = compute_distance(criteria, nearest) + tolerance.max(criteria.get_resolution() / 2);
    target.period > Period::Invocation
        || target.invocation == nearest.invocation
        || compute_distance(criteria, target) <= max_distance
}

/// The candidates of all rows with equal [`Criteria`], indexed by the amounts that fit them.
pub struct Candidates<'i, 'a> {
    index: &'i TargetIndex<'a>,
    criteria: Criteria,
    pub targets: Vec<usize>,
    by_amount: IntervalIndex,
}

impl<'i, 'a> Candidates<'i, 'a> {
    pub fn new(index: &'i TargetIndex<'a>, criteria: Criteria, pass: Pass) -> Self {
        let required = pass.get_required_similarity(&criteria).unwrap_or(Similarity::Equal);
        let is_size_evidence = !matches!(pass.size_test, SizeTest::Partial | SizeTest::Ignored);
        let names_only_event =
            criteria.event.is_some() && criteria.label.is_none_or(|label| index.labels.is_event(label));
        let mut targets = Vec::new();
        let mut entries = Vec::new();
        for target_index in find_in_window(index, &criteria, pass.window) {
            let target = &index.targets[target_index];
            let has_allowed_period = if !criteria.has_amount && names_only_event {
                target.is_whole_invocation || (target.period == Period::Text && pass.size_test == SizeTest::Ignored)
            } else {
                target.period == Period::Text || (is_size_evidence && pass.grouping == Grouping::SingleRows)
            };
            let is_hook = target.delivery.source == Source::Hook;
            let required = if is_hook || is_size_evidence { required } else { Similarity::Equal };
            if !has_allowed_period || index.get_similarity(&criteria, target) > required {
                continue;
            }
            targets.push(target_index);
            let amounts = match target.sizes {
                Some(sizes) if criteria.has_amount && pass.size_test != SizeTest::Ignored => {
                    sizes.list_fitting_amounts(criteria.unit, pass.size_test)
                }
                _ if is_size_evidence => Vec::new(),
                _ => vec![Interval::UNBOUNDED],
            };
            entries.extend(amounts.into_iter().map(|amounts| (amounts, target_index)));
        }
        Self { index, criteria, targets, by_amount: IntervalIndex::new(entries) }
    }

    /// The targets that fit `amount`, which may be off by less than `rounding`.
    pub fn find_fitting(&self, amount: f64, rounding: f64) -> Vec<usize> {
        let query = build_amount_interval(amount - rounding * 0.999, amount + rounding * 0.999);
        let mut fitting: Vec<usize> = self.by_amount.find_overlapping(query).collect();
        fitting.sort_unstable();
        fitting.dedup();
        fitting
    }

    /// Keeps the `targets` that match the label and an exact time as well as the best free one, in pairing order.
    pub fn retain_best(&self, targets: &mut Vec<usize>, pass: Pass, is_free: impl Fn(usize) -> bool) {
        let all = &self.index.targets;
        let get_rank = |target: usize| {
            let target = &all[target];
            // Hooks often display the text that they send to the model. The ledger books the copy for the model.
            let is_displayed = target.channel == Some(Channel::SystemMessage);
            // A single text that fits exactly outranks a sum that does.
            let is_exact_sum = pass.size_test == SizeTest::Exact && target.period != Period::Text;
            (self.index.get_similarity(&self.criteria, target), is_displayed, is_exact_sum)
        };
        let best_rank = targets.iter().filter(|&&target| is_free(target)).map(|&target| get_rank(target)).min();
        if let Some(best_rank) = best_rank {
            targets.retain(|&target| get_rank(target) <= best_rank);
        }
        let free = targets.iter().copied().filter(|&target| is_free(target));
        if self.criteria.has_exact_time()
            && pass.window != Window::Session
            && let Some(nearest) = find_nearest(self.index, &self.criteria, free)
        {
            targets.retain(|&target| is_as_near(&self.criteria, &all[target], nearest));
        }
        targets.sort_by_key(|&target| {
            let target = &all[target];
            (target.period, if target.is_untimed_repeat() { target.interval.end + 1 } else { target.interval.start })
        });
    }
}
