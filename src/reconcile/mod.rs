//! Sets a bill beside the transcripts, and explains each difference.
//!
//! `bill` reads the files into lines, and `charges` lists what the transcripts cost. `cells` groups the two by the bill's
//! own grain, and `explain` finds the reasons for each group's difference. `rows` makes a `row` of each, and `summary`
//! adds those up. `usage` and `rates` are the tokens and their prices. Start at [`reconcile`].

mod bill;
mod cells;
mod charges;
mod explain;
mod rates;
mod row;
mod rows;
mod summary;
mod usage;

pub use bill::{Bill, Grain};
pub use row::{Explanation, Reason, Row};
pub use summary::Summary;

use crate::model::Tables;
use crate::model::filter::Filter;
use crate::spend::prices::Prices;
use crate::text::time::Zone;
use anyhow::{Result, ensure};
use bill::{Kind, Statement};
use cells::{Cell, Narrowing};
use chrono::TimeDelta;
use explain::Explainer;
use serde::Serialize;

pub struct Options<'a> {
    /// The zone that the user named, if any.
    pub timezone: Option<Zone>,
    pub filter: &'a Filter,
    pub prices: &'a Prices,
}

#[derive(Serialize)]
pub struct Reconciliation<'b> {
    pub files: &'b [Statement],
    pub grain: Grain,
    /// The first and the last day that were compared.
    pub first_day: Option<String>,
    pub last_day: Option<String>,
    /// The zone in which the rows' days are cut, for a bill by day, week or month.
    pub timezone: Option<String>,
    /// Set if the bill's tokens show that its days are not those of the user's zone.
    pub timezone_found: Option<String>,
    pub warnings: &'b [String],
    pub summary: Summary,
    pub rows: Vec<Row>,
}

/// `tables` must be sorted and not filtered: the bill sets the period, and `options.filter` then narrows the rows.
pub fn reconcile<'b>(bill: &'b Bill, tables: &Tables, options: &Options) -> Result<Reconciliation<'b>> {
    let users_zone = options.timezone.unwrap_or_default();
    let narrowing = Narrowing::new(options.filter, users_zone, bill, tables)?;
    // An event's cost holds its request's advisor and web searches; the other bills list those apart.
    let charges = charges::charges(tables, bill.kind != Kind::Telemetry);
    ensure!(
        bill.grain != Grain::Project || charges.iter().any(|charge| charge.folder.is_some()),
        "this report is by project's folder, and a redacted export does not hold those; use `ccusage daily --json`"
    );

    let has_local_days = bill.kind == Kind::Ccusage && bill.grain.is_calendar();
    let found = has_local_days.then(|| cells::zone::better_than(users_zone, bill, &charges)).flatten();
    let bills_zone = found.unwrap_or(if has_local_days { users_zone } else { Zone::UTC });
    let cells_in = |zone: Zone| -> Vec<Cell> {
        cells::of(bill, &charges, tables, zone).into_iter().filter(|cell| narrowing.keeps(&cell.key)).collect()
    };
    let cells = cells_in(bills_zone);
    ensure!(cells.iter().any(|cell| !cell.lines.is_empty()), "--project, --since and --until leave no row of the bill");

    let explainer = Explainer { kind: bill.kind, prices: options.prices, zone: users_zone };
    let mut rows = rows::of(&cells, bill.grain, &explainer);
    let mut rows_zone = bills_zone;
    if found.is_some() && options.timezone.is_some() {
        rows = rows::in_users_zone(rows, &cells, &cells_in(users_zone), bill.grain, bills_zone);
        rows_zone = users_zone;
    }
    let has_unreadable_rows = bill.statements.iter().any(|statement| !statement.unreadable.is_empty());
    let [first_day, last_day] = days_of(&cells, bill.grain, users_zone);
    Ok(Reconciliation {
        files: &bill.statements,
        grain: bill.grain,
        first_day,
        last_day,
        timezone: bill.grain.is_calendar().then(|| rows_zone.to_string()),
        timezone_found: found.map(|zone| zone.to_string()),
        warnings: &bill.warnings,
        summary: Summary::of(&rows, &cells, &charges, has_unreadable_rows),
        rows,
    })
}

/// The first and the last day of the bill's rows, or of their requests where the rows have no dates.
fn days_of(cells: &[Cell], grain: Grain, users_zone: Zone) -> [Option<String>; 2] {
    let periods = cells.iter().flat_map(|cell| &cell.lines).flat_map(|line| &line.period);
    let billed =
        periods.flat_map(|period| [period.start, period.end - TimeDelta::milliseconds(1)]).map(|it| it.and_utc());
    let undated = cells.iter().filter(|cell| cell.key.start.is_none()).flat_map(|cell| &cell.charges);
    let times = billed.chain(undated.filter_map(|charge| charge.time));
    // Days are already on the bill's clock.
    let zone = if grain.is_calendar() { Zone::UTC } else { users_zone };
    [times.clone().min(), times.max()].map(|time| time.map(|time| zone.day(Some(time))))
}
