//! `shortfall spend`.

use super::inputs::{load, release, scan_options};
use super::shared::Shared;
use super::verdict::Verdict;
use crate::analysis::project_names::ProjectNames;
use crate::analysis::spend::{Comparison, EarlierPeriod, Periods, Spend};
use crate::export::{self, Loaded};
use crate::model::coverage::covers_period;
use crate::model::filter::Filter;
use crate::report::spend::{self as report, By, Rows, comparison};
use crate::scan::Options;
use anyhow::{Result, ensure};
use chrono::Utc;

/// Where the money went, and what is worth changing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shortfall spend
  shortfall spend --by plugin --since 30d
  shortfall spend --compare --since 7d
  shortfall spend --by hook --prices my-prices.toml --format csv")]
pub struct Args {
    /// Show this one breakdown in full. JSON always holds them all
    #[arg(long, value_enum)]
    by: Option<By>,
    /// Set the period of --since and --until beside the one before it [default: 7 days]
    #[arg(long)]
    compare: bool,
}

pub fn run(args: Args, shared: &Shared) -> Result<Verdict> {
    if args.compare {
        compare(args.by.unwrap_or(By::Part), shared)?;
        return Ok(Verdict::Passed);
    }
    let options = Options { is_unordered: true, sums_rows: true, ..scan_options(shared)? };
    let prices_file = options.prices.file.clone();
    let tables = load(options, shared)?.tables;
    let (spend, names) = rayon::join(|| Spend::of(&tables, shared.zone()), || ProjectNames::of(&tables));
    let (spend, format) = (Spend { prices_file, ..spend }, shared.format());
    let document = || shared.own_flags().add_to(report::document(&spend, args.by, &names));
    match args.by.map(|by| by.rows(&spend)) {
        None => format.print(&spend, &spend.senders, document)?,
        Some(Rows::Parts) => format.print(&spend, &spend.parts, document)?,
        Some(Rows::Owners(owners)) => format.print(&spend, owners, document)?,
        Some(Rows::Senders(source)) => format.print(&spend, &Vec::from_iter(spend.senders_of(source)), document)?,
        Some(Rows::Groups(groups)) => format.print(&spend, groups, document)?,
    }
    release(tables);
    Ok(Verdict::Passed)
}

fn compare(by: By, shared: &Shared) -> Result<()> {
    let is_a_period = matches!(by, By::Day | By::Week | By::Month);
    ensure!(!is_a_period, "--compare sets two periods side by side, and no day, week or month is in both");
    let filter = scan_options(shared)?.filter;
    let Periods { start, middle, end } = Periods::new(filter.since, filter.until.unwrap_or_else(Utc::now))?;
    let options = |since, until| -> Result<Options> {
        let filter = Filter { since: Some(since), until: Some(until), ..filter.clone() };
        Ok(Options { filter, is_unordered: true, sums_rows: true, needs_coverage: true, ..scan_options(shared)? })
    };
    let (now, before) = (options(middle, end)?, options(start, middle)?);
    let prices_file = now.prices.file.clone();
    // Both read the same input, so one warning of its problems is enough.
    let mut now = load(now, shared)?.tables;
    let Loaded { tables: before, coverage, .. } = export::load(before)?;
    let is_covered = |period| coverage.as_ref().is_some_and(|coverage| covers_period(coverage, &period));
    let spend_of = |tables| Spend { prices_file: prices_file.clone(), ..Spend::of(tables, shared.zone()) };
    let comparison = Comparison {
        spend: spend_of(&now),
        is_covered: is_covered(middle..end),
        before: EarlierPeriod {
            since: start,
            until: middle,
            is_covered: is_covered(start..middle),
            spend: spend_of(&before),
        },
    };
    now.sessions.extend(before.sessions);
    let pairs = comparison::pairs(&comparison, by, &ProjectNames::of(&now));
    shared.format().print(&comparison, &pairs, || comparison::document(&comparison, by, &pairs, shared.zone()))
}
