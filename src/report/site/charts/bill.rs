//! The bill of each day, week or month as a bar, stacked by its parts.

use super::axes::legend;
use super::stacks::{self, Piece, Stack};
use crate::analysis::spend::{Period, PeriodBill, Spend, Timeline};
use crate::model::Part;
use crate::report::document::{Figure, Grid};
use crate::report::spend::bill::billed_cost;
use crate::report::titles::in_words;
use crate::text::words::usd;
use chrono::NaiveDate;
use maud::html;

/// The dearest parts have a colour each, and the others share one.
const COLOURS: usize = 6;
/// The scale is in whole numbers.
const STEPS_TO_A_DOLLAR: f64 = 1e6;

struct Series {
    class: String,
    name: String,
    parts: Vec<Part>,
}

/// `None` if no request has both a time and a price.
pub fn draw(timeline: &Timeline, spend: &Spend) -> Option<Figure> {
    let all = series(spend);
    let (unit, column, axis) = match timeline.period {
        Period::Day => ("day", "Day", "Day"),
        Period::Week => ("week", "Week of", "Week, from Monday"),
        Period::Month => ("month", "Month", "Month"),
    };
    let name =
        |day: NaiveDate| day.format(if matches!(timeline.period, Period::Month) { "%Y-%m" } else { "%F" }).to_string();
    let stack = |(day, bill): (&Option<NaiveDate>, &PeriodBill)| {
        let (first_day, total) = day.zip(bill.billed.total_usd)?;
        let piece = |series: &Series| {
            let cost = bill.cost_of(&series.parts).unwrap_or(0.0);
            let tooltip = format!("{}, {}: {}", name(first_day), series.name, usd(cost));
            Piece { class: series.class.clone(), size: (cost * STEPS_TO_A_DOLLAR).round() as u64, tooltip }
        };
        Some(Stack {
            first_day,
            pieces: all.iter().map(piece).collect(),
            total: billed_cost(&bill.billed, Some(total)),
        })
    };
    let bars: Vec<Stack> = timeline.bills.iter().filter_map(stack).collect();
    let plot = stacks::draw(&bars, timeline.period, ["Cost at list prices", axis], round_dollars)?;
    let entries = all.iter().map(|it| (it.class.as_str(), format!("{} {}", it.name, usd(spend.cost_of(&it.parts)))));

    let row = |(day, bill): (&Option<NaiveDate>, &PeriodBill)| -> Vec<String> {
        let costs = all.iter().map(|series| bill.cost_of(&series.parts)).chain([bill.billed.total_usd]);
        let name = day.map_or_else(|| "unknown".to_owned(), name);
        [name].into_iter().chain(costs.map(|cost| billed_cost(&bill.billed, cost))).collect()
    };
    let headers: Vec<&str> = all.iter().map(|series| series.name.as_str()).chain(["total"]).collect();
    let grid = Grid::new(&[column], &headers).with_rows(timeline.bills.iter().map(row));
    Some(Figure {
        caption: format!("The bill by part, each {unit}"),
        drawing: html! { (plot) (legend(entries)) },
        grid,
    })
}

/// From the dearest.
fn series(spend: &Spend) -> Vec<Series> {
    let parts: Vec<Part> = spend.parts.iter().map(|row| row.part).collect();
    let (dearest, others) = parts.split_at(parts.len().min(COLOURS));
    let own = |(rank, part): (usize, &Part)| Series {
        class: format!("series-{rank}"),
        name: in_words(part.as_str()),
        parts: vec![*part],
    };
    let rest = Series { class: "series-rest".to_owned(), name: "other parts".to_owned(), parts: others.to_vec() };
    dearest.iter().enumerate().map(own).chain((!others.is_empty()).then_some(rest)).collect()
}

fn round_dollars(steps: u64) -> String {
    let label = usd(steps as f64 / STEPS_TO_A_DOLLAR);
    let shorter = if label.starts_with("$0.0") { label.trim_end_matches('0') } else { label.trim_end_matches(".00") };
    shorter.trim_end_matches('.').to_owned()
}
