//! One hook's sizes over time, against the cap.

use super::axes::{BOTTOM, Scale, TOP, Tick, across, legend, pixels};
use crate::analysis::overview::sizes::{Arrival, Day, Point, SizeTrend};
use crate::report::document::{Figure, Grid};
use crate::report::titles::hook_title;
use crate::text::time::{Time, Zone};
use crate::text::words::grouped;
use maud::html;
use std::collections::BTreeMap;

/// However many texts there are, the chart draws the largest for each of these steps and each outcome.
const TIME_STEPS: f64 = 240.0;

pub fn draw(trend: &SizeTrend, zone: Zone) -> Figure {
    let (first, last) = (trend.points[0].time, trend.points[trend.points.len() - 1].time);
    let span = (last - first).num_milliseconds() as f64;
    let place =
        |time: Time| if span > 0.0 { 0.02 + 0.96 * (time - first).num_milliseconds() as f64 / span } else { 0.5 };
    let mut drawn = BTreeMap::new();
    for &point in &trend.points {
        let largest = drawn.entry(((place(point.time) * TIME_STEPS) as u32, point.arrival)).or_insert(point);
        if point.units > largest.units {
            *largest = point;
        }
    }
    let above_cap = trend.cap.map_or(1, |cap| cap.saturating_add(1));
    let scale = Scale::reaching(trend.points.iter().map(|point| point.units).fold(above_cap, u64::max));
    let marks = html! {
        @if let Some(time) = trend.first_over_cap { line.event x1=(across(place(time))) x2=(across(place(time))) y1=(TOP) y2=(BOTTOM) {} }
        @if let Some(y) = trend.cap.map(|cap| pixels(scale.y(cap))) { line.limit x1="0" x2="100%" y1=(y) y2=(y) {} }
        @for Point { time, units, arrival } in drawn.values() {
            @if *arrival != Arrival::NotWhole {
                circle class=(if *arrival == Arrival::Whole { "whole" } else { "rescued" }) cx=(across(place(*time))) cy=(pixels(scale.y(*units))) r="3.5" {}
            } @else {
                rect.preview x=(across(place(*time))) y=(pixels(scale.y(*units) - 3.5)) width="7" height="7" transform="translate(-3.5)" {}
            }
        }
        @if let Some(cap) = trend.cap {
            text.strong x="100%" y=(pixels(scale.y(cap) + 15.0)) text-anchor="end" { "cap " (grouped(cap)) }
        }
        @if let Some(time) = trend.first_over_cap {
            @let is_left = place(time) < 0.5;
            text.strong x=(across(place(time))) dx=(if is_left { 5 } else { -5 }) y=(BOTTOM - 8.0) text-anchor=(if is_left { "start" } else { "end" }) { "over on " (zone.day(Some(time))) }
        }
    };
    let mut ticks: Vec<Tick> = [first, first + (last - first) / 2, last]
        .map(|time| Tick { at: place(time), label: zone.day(Some(time)), is_minor: false })
        .into();
    ticks.dedup_by(|a, b| a.label == b.label);
    let title = hook_title(&trend.hook);
    let caption = match trend.first_over_cap {
        Some(time) => format!("{title}: first over the cap on {}", zone.day(Some(time))),
        None => format!("{title}: size of each text"),
    };
    let has_rescues = trend.days.values().any(|day| day.rescued > 0);
    let rescued = has_rescues.then_some(("rescued round", "rescued in full"));
    let drawing = html! {
        (scale.frame(&caption, ["Size, UTF-16 units", "Date"], &ticks, &marks))
        (legend([("whole round", "arrived whole"), ("preview", "did not")].into_iter().chain(rescued)))
    };
    let row = |(date, day): (&String, &Day)| {
        [date.clone(), grouped(day.texts), grouped(day.not_whole), grouped(day.rescued), grouped(day.largest_units)]
    };
    let grid = Grid::new(&["Day"], &["Texts", "Not whole", "Rescued", "Largest"]).with_rows(trend.days.iter().map(row));
    Figure { caption, drawing, grid }
}
