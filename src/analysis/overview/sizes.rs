//! The sizes of one hook's texts over time.

use crate::analysis::history::HookHistory;
use crate::analysis::limits::SessionLimits;
use crate::model::{Delivery, HookId, Outcome};
use crate::text::time::{Time, Zone};
use std::collections::BTreeMap;

pub struct SizeTrend {
    pub hook: HookId,
    /// In the order of time, and never empty.
    pub points: Vec<Point>,
    pub days: BTreeMap<String, Day>,
    /// In the release of the latest text.
    pub cap: Option<u64>,
    pub first_over_cap: Option<Time>,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub time: Time,
    pub units: u64,
    pub arrival: Arrival,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arrival {
    Whole,
    Rescued,
    NotWhole,
}

impl Arrival {
    fn of(text: &Delivery) -> Self {
        match text.outcome {
            Outcome::Whole => Self::Whole,
            _ if text.is_rescued() => Self::Rescued,
            _ => Self::NotWhole,
        }
    }
}

#[derive(Default)]
pub struct Day {
    pub texts: u64,
    pub not_whole: u64,
    pub rescued: u64,
    pub largest_units: u64,
}

impl SizeTrend {
    /// `None` if no text has both a time and a size.
    pub fn of(hook: &HookHistory, limits: &SessionLimits, zone: Zone) -> Option<Self> {
        let point = |text: &Delivery| Some(Point { time: text.time?, units: text.size()?, arrival: Arrival::of(text) });
        let latest = hook.whole_or_lost().rfind(|text| point(text).is_some())?;
        let points: Vec<Point> = hook.whole_or_lost().filter_map(point).collect();
        let mut days = BTreeMap::<String, Day>::new();
        for point in &points {
            let day = days.entry(zone.day(Some(point.time))).or_default();
            day.texts += 1;
            day.not_whole += u64::from(point.arrival == Arrival::NotWhole);
            day.rescued += u64::from(point.arrival == Arrival::Rescued);
            day.largest_units = day.largest_units.max(point.units);
        }
        let over_cap = hook.whole_or_lost().filter(|text| text.arrived_in_part());
        Some(Self {
            hook: latest.hook_id(),
            points,
            days,
            cap: limits.case(latest).limits.hook_cap,
            first_over_cap: over_cap.filter_map(point).map(|point| point.time).next(),
        })
    }
}
