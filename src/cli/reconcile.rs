//! `shortfall reconcile`.

use super::inputs::{load, scan_options};
use super::output::{self, Format};
use super::shared::Shared;
use super::verdict::Verdict;
use crate::ledger;
use crate::ledger::options::{Condition, DateOrder, Decimal, parse_encoding};
use crate::model::aliases::Aliases;
use crate::reconcile::{self, Bill, Row};
use crate::report::reconcile::{self as report, Shown};
use crate::system::files::deduplicate_files;
use anyhow::{Result, bail};
use encoding_rs::Encoding;
use std::mem::take;
use std::path::PathBuf;

/// Set a bill beside the transcripts, and explain each difference
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ccusage claude daily --json > bill.json && shortfall reconcile bill.json
  shortfall reconcile telemetry.jsonl --project api --since 7d
  shortfall reconcile usage.csv cost.csv --where api_key=laptop
  shortfall reconcile bill.json --root history --format csv")]
pub struct Args {
    /// ccusage's JSON, OpenTelemetry's events, or the Console's usage or cost CSV. Several files are one bill
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take only rows or events with this value, or with `!=` those without it (repeatable)
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    conditions: Vec<Condition>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// The decimal mark, where 1.234 could be read in two ways
    #[arg(long, value_enum, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// The order of day and month, where 01/02/2026 could be read in two ways
    #[arg(long, value_enum, value_name = "ORDER")]
    date_order: Option<DateOrder>,
    /// The encoding of text files without a byte order mark, such as windows-1252 [default: utf-8]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
}

pub fn run(args: Args, shared: &Shared) -> Result<Verdict> {
    let Args { files, conditions, table, decimal, date_order, encoding } = args;
    let files = deduplicate_files(&files, output::warn)?;
    let reading = ledger::Options { conditions, table, decimal, date_order, encoding, ..ledger::Options::default() };
    let mut scan = scan_options(shared)?;
    // The bill sets the period, so every request is read.
    let (filter, prices) = (take(&mut scan.filter), scan.prices.clone());
    let bill = Bill::read(&files, &reading, &prices)?;
    let tables = load(scan, shared)?.tables;
    if let Some(name) = filter.unknown_projects(&tables, &Aliases::default()).first() {
        bail!("--project {name}: no transcript is of this project. `audit --all` lists them");
    }
    let options = reconcile::Options { timezone: shared.timezone, filter: &filter, prices: &prices };
    let result = reconcile::reconcile(&bill, &tables, &options)?;

    let format = shared.format();
    if matches!(format, Format::Json | Format::Csv) {
        report::warnings(&result).iter().for_each(|warning| output::warn(warning));
    }
    let rows = if format == Format::Csv { result.rows.iter().map(Row::flattened).collect() } else { Ok(Vec::new()) }?;
    let shown = if shared.all { Shown::All } else { Shown::Largest };
    format.print(&result, &rows, || report::document(&result, shown, shared.zone()))?;
    Ok(Verdict::Passed)
}
