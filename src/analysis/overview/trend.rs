//! The bill of a period, beside that of the one before it.
//!
//! A period that the transcripts cover only in part would pass for a cheap one. So it has no total, and there is no change.

use crate::analysis::spend::{Periods, Spend, USUAL_DAYS};
use crate::model::coverage::covers_period;
use crate::model::filter::Filter;
use crate::model::{Tables, Text};
use crate::text::time::{Time, Zone};
use chrono::{Days, NaiveDate, NaiveTime};
use foldhash::HashSet;
use std::ops::Range;

/// What all pages of a report compare.
#[derive(Clone)]
pub struct Compared {
    pub periods: Periods,
    /// The time in which no transcript is taken to be missing.
    pub covered: Range<Time>,
}

pub struct Trend {
    pub compared: Compared,
    /// Each is `None` unless its period is covered.
    pub before: Option<Total>,
    pub now: Option<Total>,
}

pub struct Total {
    pub requests: u64,
    /// `None` if there are requests, and none has a price.
    pub usd: Option<f64>,
    pub is_lower_bound: bool,
}

impl Compared {
    /// `history` has the rows of all times.
    pub fn of(history: &Tables, filter: &Filter, coverage: Option<Range<Time>>, zone: Zone) -> Option<Self> {
        let last = history.requests.iter().filter_map(|row| row.time).max()?;
        let covered = coverage?;
        let periods = match (filter.since, filter.until) {
            (None, None) => {
                let weeks = whole_days_before(last, USUAL_DAYS, zone)?;
                let mut times = history.requests.iter().filter_map(|row| row.time);
                let has_requests = times.any(|time| (weeks.start..weeks.end).contains(&time));
                if has_requests { weeks } else { whole_days_before(last, 4 * USUAL_DAYS, zone)? }
            }
            (since, until) => Periods::new(since, until.unwrap_or(covered.end)).ok()?,
        };
        Some(Self { periods, covered })
    }
}

/// The day of the `last` request may not be over, and is left out.
fn whole_days_before(last: Time, days: u8, zone: Zone) -> Option<Periods> {
    let last_day = zone.wall_clock(last).date();
    let midnight = |day: NaiveDate| zone.instants(day.and_time(NaiveTime::MIN)).first().copied();
    let periods_back = |count: u64| midnight(last_day.checked_sub_days(Days::new(count * u64::from(days)))?);
    Some(Periods { start: periods_back(2)?, middle: periods_back(1)?, end: periods_back(0)? })
}

impl Trend {
    /// `history` has the page's rows of all times.
    pub fn of(history: &Tables, compared: &Compared) -> Self {
        let Compared { periods: Periods { start, middle, end }, covered } = compared;
        let total = |from: Time, to: Time| covers_period(covered, &(from..to)).then(|| Total::of(history, &(from..to)));
        Self { compared: compared.clone(), before: total(*start, *middle), now: total(*middle, *end) }
    }

    /// The earlier period's cost, and what the later one adds to that. `None` unless both are covered and priced.
    pub fn before_and_change_usd(&self) -> Option<(f64, f64)> {
        let (before, now) = (self.before.as_ref()?.usd?, self.now.as_ref()?.usd?);
        Some((before, now - before))
    }

    /// What is missing from either total can move the change either way.
    pub fn is_approximate(&self) -> bool {
        self.before.iter().chain(&self.now).any(|total| total.is_lower_bound)
    }
}

impl Total {
    fn of(tables: &Tables, period: &Range<Time>) -> Self {
        let spend = Spend::of(&billed_rows(tables, period), Zone::UTC);
        let requests = spend.billed.requests;
        let usd = spend.billed.total_usd.or(spend.unpriced_models.is_empty().then_some(0.0));
        Self { requests, usd, is_lower_bound: spend.total_is_lower_bound }
    }
}

/// The rows that make a period's total, or show that it lacks something.
fn billed_rows(tables: &Tables, period: &Range<Time>) -> Tables {
    let is_in = |time: Option<Time>| time.is_some_and(|time| period.contains(&time));
    let requests: Vec<_> = tables.requests.iter().filter(|row| is_in(row.time)).cloned().collect();
    let ids: HashSet<&Text> = requests.iter().map(|row| &row.message_id).collect();
    let context_items = tables.context_items.iter().filter(|item| ids.contains(&item.message_id)).cloned().collect();
    Tables {
        deliveries: tables.deliveries.iter().filter(|row| is_in(row.time)).cloned().collect(),
        side_calls: tables.side_calls.iter().filter(|row| is_in(row.time)).cloned().collect(),
        problems: tables.list_unreadable_transcripts().into_iter().cloned().collect(),
        context_items,
        requests,
        ..Tables::default()
    }
}
