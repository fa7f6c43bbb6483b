//! The headline figures: the bill, its change, and its largest part.

use super::parts;
use crate::analysis::overview::trend::{Total, Trend};
use crate::analysis::spend::{Periods, Spend};
use crate::pages::Page;
use crate::report::document::Tile;
use crate::report::spend::{self, comparison};
use crate::report::titles::in_words;
use crate::text::time::{Time, Zone};
use crate::text::words::{percent, usd};
use chrono::{NaiveTime, TimeDelta};

pub fn of(page: &Page, zone: Zone) -> Vec<Tile> {
    let spend = &page.overview.spend;
    let change = page.trend.as_ref().map(|trend| change(trend, zone));
    [Some(bill(spend)), change, largest_part(spend)].into_iter().flatten().collect()
}

fn bill(spend: &Spend) -> Tile {
    let (value, note) = match spend.billed.total_usd {
        Some(total) => {
            let note = format!("{}, {}.", spend::what_was_billed(spend), spend::at_which_prices(spend));
            (at_least(total, spend.total_is_lower_bound), note)
        }
        None if spend.billed.requests == 0 => ("none".to_owned(), spend::headline(spend)),
        None => ("unknown".to_owned(), spend::headline(spend)),
    };
    Tile { label: "The bill".to_owned(), value, notes: vec![note] }
}

fn at_least(amount: f64, is_lower_bound: bool) -> String {
    format!("{}{}", if is_lower_bound { "at least " } else { "" }, usd(amount))
}

fn change(trend: &Trend, zone: Zone) -> Tile {
    let Periods { start, middle, end } = trend.compared.periods;
    let spent = |total: &Total, from, to| {
        let amount = match total.usd {
            Some(0.0) if total.requests == 0 => "no requests".to_owned(),
            Some(amount) => at_least(amount, total.is_lower_bound),
            None => "no priced request".to_owned(),
        };
        format!("{}: {amount}.", period(from, to, zone))
    };
    let covered = &trend.compared.covered;
    let notes = [
        trend.now.as_ref().map(|total| spent(total, middle, end)),
        trend.before.as_ref().map(|total| spent(total, start, middle)),
        (start < covered.start)
            .then(|| format!("The transcripts do not cover all of {}.", period(start, middle, zone))),
        (covered.end < end).then(|| format!("The transcripts end on {}.", zone.day(Some(covered.end)))),
    ];
    Tile {
        label: "Change since the period before".to_owned(),
        value: change_in_words(trend),
        notes: notes.into_iter().flatten().collect(),
    }
}

fn change_in_words(trend: &Trend) -> String {
    let Some((before, change)) = trend.before_and_change_usd() else { return "unknown".to_owned() };
    let (amount, share) = comparison::change_in_words(change, before);
    let about = if trend.is_approximate() { "about " } else { "" };
    match share {
        _ if change == 0.0 && about.is_empty() => "none".to_owned(),
        Some(share) => format!("{about}{amount} ({share})"),
        None => format!("{about}{amount}"),
    }
}

/// Whole days are named as `--since` and `--until` take them: the last one is part of the period.
fn period(from: Time, to: Time, zone: Zone) -> String {
    if [from, to].iter().all(|time| zone.wall_clock(*time).time() == NaiveTime::MIN) {
        format!("{} to {}", zone.day(Some(from)), zone.day(Some(to - TimeDelta::seconds(1))))
    } else {
        format!("{} to {}", zone.minute(Some(from)), zone.minute(Some(to)))
    }
}

fn largest_part(spend: &Spend) -> Option<Tile> {
    let largest = spend.parts.first()?;
    Some(Tile {
        label: "Largest part of the bill".to_owned(),
        value: format!("{} {}", percent(largest.share_of_bill?, 1.0), in_words(largest.part.as_str())),
        notes: vec![format!("{}: {}.", parts::meaning(largest.part), usd(largest.cost_usd?))],
    })
}
