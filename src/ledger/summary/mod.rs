//! Sums of rows. Amounts in different units are never added.

mod grouping;

use super::correction::Unbooked;
use super::row::{Row, amount, optional_amount, tidy_figure};
use super::status::Status;
use super::unit::Unit;
use crate::model::Text;
use grouping::Grouping;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub rows: usize,
    pub statuses: BTreeMap<Status, usize>,
    /// One for each unit, the one with the most rows first.
    pub totals: Vec<Total>,
    pub by_label: Vec<Total>,
    pub by_project: Vec<Total>,
    pub unbooked: Vec<UnbookedTotal>,
    /// Null unless some rows are from a log that gives no sizes. Those are in no total.
    pub without_amounts: Option<WithoutAmounts>,
}

#[derive(Clone, Debug, Serialize)]
pub struct WithoutAmounts {
    pub total: Count,
    pub by_label: Vec<Count>,
    pub by_project: Vec<Count>,
}

/// Rows, by what became of their texts.
#[derive(Clone, Debug, Serialize)]
pub struct Count {
    /// As in [`Total`].
    pub name: Option<Text>,
    pub rows: usize,
    pub confirmed: usize,
    pub overstated: usize,
    pub read_back: usize,
    pub not_delivered: usize,
    pub unverified_rows: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Total {
    /// The label or the project; null for all rows, and for rows that have none.
    pub name: Option<Text>,
    pub unit: Unit,
    pub rows: usize,
    #[serde(serialize_with = "amount")]
    pub booked: f64,
    /// A row that could not be verified counts as booked.
    #[serde(serialize_with = "amount")]
    pub received: f64,
    /// Negative where reading files back outweighs the losses.
    #[serde(serialize_with = "amount")]
    pub overstatement: f64,
    pub overstatement_percent: f64,
    pub unverified_rows: usize,
    #[serde(serialize_with = "amount")]
    pub unverified: f64,
    #[serde(serialize_with = "optional_amount")]
    pub booked_cost: Option<f64>,
    #[serde(serialize_with = "optional_amount")]
    pub received_cost: Option<f64>,
    /// Our own count, over the `counted_rows` that have one.
    pub emitted_tokens: Option<u64>,
    pub received_tokens: Option<u64>,
    pub counted_rows: usize,
    /// `received` and `received_cost` without the rows that could not be verified.
    #[serde(serialize_with = "amount")]
    pub verified_received: f64,
    #[serde(serialize_with = "optional_amount")]
    pub verified_received_cost: Option<f64>,
    #[serde(serialize_with = "optional_amount")]
    pub unverified_cost: Option<f64>,
    /// Rows with a money cell that could not be read. If there is one, the costs are null.
    pub unreadable_cost_rows: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct UnbookedTotal {
    pub label: Text,
    pub deliveries: usize,
    /// Null if that of any is unknown.
    pub received_units: Option<u64>,
    pub received_tokens: Option<u64>,
}

impl Summary {
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a Row>, unbooked: impl IntoIterator<Item = &'a Unbooked>) -> Self {
        let rows: Vec<&Row> = rows.into_iter().collect();
        let mut statuses = BTreeMap::new();
        rows.iter().for_each(|row| *statuses.entry(row.status).or_default() += 1);
        let mut by_label = BTreeMap::<&Text, Vec<&Unbooked>>::new();
        unbooked.into_iter().for_each(|delivery| by_label.entry(&delivery.label).or_default().push(delivery));
        let unbooked = by_label.into_iter().map(|(label, deliveries)| UnbookedTotal {
            label: label.clone(),
            deliveries: deliveries.len(),
            received_units: deliveries.iter().map(|delivery| delivery.received_units).sum(),
            received_tokens: deliveries.iter().map(|delivery| delivery.received_tokens).sum(),
        });
        let mut unbooked: Vec<UnbookedTotal> = unbooked.collect();
        unbooked.sort_by_key(|total| Reverse(total.deliveries));
        let mut totals = totals_by(&rows, Grouping::None);
        totals.sort_by_key(|total| Reverse(total.rows));
        Self {
            rows: rows.len(),
            statuses,
            totals,
            by_label: totals_by(&rows, Grouping::Label),
            by_project: totals_by(&rows, Grouping::Project),
            unbooked,
            without_amounts: counts_by(&rows, Grouping::None).pop().map(|total| WithoutAmounts {
                total,
                by_label: counts_by(&rows, Grouping::Label),
                by_project: counts_by(&rows, Grouping::Project),
            }),
        }
    }
}

/// The most overstated come first.
fn totals_by(rows: &[&Row], grouping: Grouping) -> Vec<Total> {
    let groups = grouping.split(rows.iter().copied().filter(|row| row.unit.is_some()));
    let total = |(name, rows): (_, Vec<&Row>)| Some(Total::of(name, rows[0].unit?, &rows));
    let mut totals: Vec<Total> = groups.into_iter().filter_map(total).collect();
    totals.sort_by(|a, b| a.unit.cmp(&b.unit).then(b.overstatement.total_cmp(&a.overstatement)));
    totals
}

/// Of the rows without an amount. Those with the most losses come first.
fn counts_by(rows: &[&Row], grouping: Grouping) -> Vec<Count> {
    let rows = rows.iter().copied().filter(|row| row.unit.is_none() && row.status != Status::Unreadable);
    let mut counts: Vec<Count> = grouping.split(rows).into_iter().map(|(name, rows)| Count::of(name, &rows)).collect();
    counts.sort_by_key(|count| Reverse(count.short()));
    counts
}

impl Count {
    fn of(name: Option<Text>, rows: &[&Row]) -> Self {
        let with = |status| rows.iter().filter(|row| row.status == status).count();
        Self {
            name,
            rows: rows.len(),
            confirmed: with(Status::Confirmed),
            overstated: with(Status::Overstated),
            read_back: with(Status::ReadBack),
            not_delivered: with(Status::NotDelivered),
            unverified_rows: rows.iter().filter(|row| !row.status.is_verified()).count(),
        }
    }

    /// The rows whose texts arrived in part, or not at all.
    pub fn short(&self) -> usize {
        self.overstated + self.not_delivered
    }
}

impl Total {
    fn of(name: Option<Text>, unit: Unit, rows: &[&Row]) -> Self {
        let sum = |figure: fn(&Row) -> Option<f64>| {
            rows.iter().filter_map(|row| figure(row)).reduce(|a, b| a + b).map(tidy_figure)
        };
        let unreadable_cost_rows = rows.iter().filter(|row| row.cost_problem.is_some()).count();
        let cost = |figure| sum(figure).filter(|_| unreadable_cost_rows == 0);
        let booked = sum(|row| row.booked).unwrap_or(0.0);
        let received = sum(|row| row.received.or(row.booked)).unwrap_or(0.0);
        let counted: Vec<(u64, u64)> =
            rows.iter().filter_map(|row| row.emitted_tokens.zip(row.received_tokens)).collect();
        let tokens = counted.iter().copied().reduce(|a, b| (a.0 + b.0, a.1 + b.1));
        Self {
            name,
            unit,
            rows: rows.len(),
            booked,
            received,
            overstatement: tidy_figure(booked - received),
            overstatement_percent: if booked == 0.0 { 0.0 } else { tidy_figure(100.0 * (booked - received) / booked) },
            unverified_rows: rows.iter().filter(|row| row.received.is_none()).count(),
            unverified: sum(|row| row.booked.filter(|_| row.received.is_none())).unwrap_or(0.0),
            booked_cost: cost(|row| row.booked_cost),
            received_cost: cost(|row| row.received_cost.or(row.booked_cost)),
            emitted_tokens: tokens.map(|sums| sums.0),
            received_tokens: tokens.map(|sums| sums.1),
            counted_rows: counted.len(),
            verified_received: sum(|row| row.received).unwrap_or(0.0),
            verified_received_cost: cost(|row| row.received_cost),
            unverified_cost: cost(|row| row.booked_cost.filter(|_| row.received.is_none())),
            unreadable_cost_rows,
        }
    }
}
