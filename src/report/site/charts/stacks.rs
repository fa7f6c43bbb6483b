//! Stacked bars over days, weeks or months.

use super::axes::{Scale, Tick, across, pixels};
use crate::analysis::spend::Period;
use chrono::{Datelike, Days, Months, NaiveDate};
use maud::{Markup, html};

/// The chart has room for the latest of these many periods. Its table has all.
const MOST_BARS: i64 = 104;
/// How many labels fit under the bars, and above them. On a phone, only the major ones are shown.
const MOST_LABELS: usize = 16;
const MOST_MAJOR_LABELS: usize = 4;
const MOST_MAJOR_TOTALS: usize = 6;

pub struct Stack {
    pub first_day: NaiveDate,
    /// From the bottom.
    pub pieces: Vec<Piece>,
    pub total: String,
}

pub struct Piece {
    pub class: String,
    pub size: u64,
    pub tooltip: String,
}

/// `stacks` are in the order of time. `None` if there is none.
pub fn draw(stacks: &[Stack], period: Period, titles: [&str; 2], label: fn(u64) -> String) -> Option<Markup> {
    let last = stacks.last()?.first_day;
    let stacks = &stacks[stacks.partition_point(|stack| between(stack.first_day, last, period) >= MOST_BARS)..];
    let first = stacks.first()?.first_day;
    let count = between(first, last, period) as usize + 1;
    let place = |slot: usize| (slot as f64 + 0.5) / count as f64;
    let height = |stack: &Stack| stack.pieces.iter().fold(0_u64, |sum, piece| sum.saturating_add(piece.size));
    let scale = Scale::reaching(stacks.iter().map(height).max()?).labelled(label);
    let marks = html! {
        @for stack in stacks {
            @let middle = place(between(first, stack.first_day, period) as usize);
            (bar(stack, middle, (0.7 / count as f64).min(0.1), &scale))
            @if count <= MOST_LABELS {
                text.strong.minor[count > MOST_MAJOR_TOTALS] x=(across(middle)) y=(pixels(scale.y(height(stack)) - 5.0)) text-anchor="middle" { (stack.total) }
            }
        }
    };
    let step = count.div_ceil(MOST_LABELS);
    let major_step = step * count.div_ceil(step).div_ceil(MOST_MAJOR_LABELS);
    let tick = |slot: usize| {
        let label = short_name(later(first, slot as u32, period)?, period);
        Some(Tick { at: place(slot), label, is_minor: !slot.is_multiple_of(major_step) })
    };
    let ticks: Vec<Tick> = (0..count).step_by(step).filter_map(tick).collect();
    Some(scale.frame(titles[0], titles, &ticks, &marks))
}

fn bar(stack: &Stack, middle: f64, width: f64, scale: &Scale) -> Markup {
    let (mut below, mut shapes) = (0_u64, Vec::new());
    for Piece { class, size, tooltip } in stack.pieces.iter().filter(|piece| piece.size > 0) {
        let above = below.saturating_add(*size);
        let (low, high) = (scale.y(below), scale.y(above));
        shapes.push(html! {
            rect class=(class) x=(across(middle - width / 2.0)) width=(across(width)) y=(pixels(high)) height=(pixels((low - high - 0.5).max(0.5))) {
                title { (tooltip) }
            }
        });
        below = above;
    }
    html! { @for shape in &shapes { (shape) } }
}

fn between(first: NaiveDate, last: NaiveDate, period: Period) -> i64 {
    let month = |day: NaiveDate| i64::from(day.year()) * 12 + i64::from(day.month());
    match period {
        Period::Day => (last - first).num_days(),
        Period::Week => (last - first).num_weeks(),
        Period::Month => month(last) - month(first),
    }
}

fn later(first: NaiveDate, periods: u32, period: Period) -> Option<NaiveDate> {
    match period {
        Period::Day => first.checked_add_days(Days::new(periods.into())),
        Period::Week => first.checked_add_days(Days::new(7 * u64::from(periods))),
        Period::Month => first.checked_add_months(Months::new(periods)),
    }
}

fn short_name(first_day: NaiveDate, period: Period) -> String {
    first_day.format(if matches!(period, Period::Month) { "%b %y" } else { "%-d %b" }).to_string()
}
