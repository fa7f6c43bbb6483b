//! `shortfall ledger`.

use super::inputs::{self, load, unfiltered_options};
use super::output::{self, Format};
use super::shared::Shared;
use super::verdict::Verdict;
use crate::analysis::project_names::ProjectNames;
use crate::ledger::options::{Assignment, Condition, DateOrder, Decimal, parse_encoding};
use crate::ledger::summary::Summary;
use crate::ledger::write::Destination;
use crate::ledger::{self, Choices, Correction, Options, Row, Unbooked, Unit};
use crate::reconcile::Bill;
use crate::report;
use crate::system::files::deduplicate_files;
use crate::text::escape::shell_word;
use crate::text::time::Zone;
use crate::text::words::counted;
use anyhow::{Result, bail, ensure};
use encoding_rs::Encoding;
use serde::Serialize;
use std::path::{PathBuf, absolute};

/// Correct a ledger of what hooks sent by what the model received
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shortfall ledger spend.jsonl
  shortfall ledger spend.jsonl --write corrected.csv
  shortfall ledger spend.jsonl --adjustments entries.jsonl
  shortfall ledger spend.csv --timezone Europe/Berlin --map amount=Size --unit bytes
  shortfall ledger hooks.sqlite --table events --where kind=inject")]
pub struct Args {
    /// The ledger: JSON Lines, JSON, OTLP JSON, CSV, TSV, Markdown, SQLite, .xlsx or .ods. Several files are read as one
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write a corrected copy, as .jsonl, .csv or .tsv
    #[arg(long, value_name = "OUT")]
    write: Option<PathBuf>,
    /// Write compensating entries to append to the ledger, as .jsonl, .csv or .tsv
    #[arg(long, value_name = "OUT")]
    adjustments: Option<PathBuf>,
    /// Replace OUT if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    reading: ReadingArgs,
}

/// The flags that settle how a ledger is read.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading the ledger")]
pub struct ReadingArgs {
    /// Name the column for time, session, project, label, amount, unit or cost; `ROLE=` for none
    #[arg(long, value_name = "ROLE=COLUMN", value_delimiter = ',')]
    map: Vec<Assignment>,
    /// What the amounts count
    #[arg(long, value_enum, ignore_case = true)]
    unit: Option<Unit>,
    /// Take only rows with this value, or with `!=` those without it (repeatable)
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    conditions: Vec<Condition>,
    /// The table of a SQLite database, the worksheet, the list in JSON, or the heading above a Markdown table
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

impl ReadingArgs {
    /// `timezone` is for the ledger's times that name none.
    pub fn options(&self, timezone: Option<Zone>) -> Options {
        Options {
            map: self.map.clone(),
            unit: self.unit,
            conditions: self.conditions.clone(),
            table: self.table.clone(),
            timezone,
            decimal: self.decimal,
            date_order: self.date_order,
            encoding: self.encoding,
        }
    }
}

#[derive(Serialize)]
struct Json<'a> {
    files: &'a [Choices],
    summary: &'a Summary,
    rows: &'a [Row],
    unbooked: &'a [Unbooked],
    unbooked_elsewhere: usize,
}

pub fn run(args: Args, shared: &Shared) -> Result<Verdict> {
    let destination =
        |path: &Option<PathBuf>| path.as_ref().map(|path| Destination::new(path, &args.files, args.force)).transpose();
    let (copy, adjustments) = (destination(&args.write)?, destination(&args.adjustments)?);
    if let (Some(copy), Some(adjustments)) = (&copy, &adjustments) {
        ensure!(absolute(&copy.path)? != absolute(&adjustments.path)?, "--write and --adjustments name the same file");
    }
    let options = args.reading.options(shared.timezone);
    let filter = inputs::filter(shared)?;
    ensure!(
        filter.is_empty() || (copy.is_none() && adjustments.is_none()),
        "--project, --since and --until narrow the summary only; to correct a part of the ledger, use --where"
    );
    let tables = load(unfiltered_options(shared)?, shared)?.tables;
    let files = deduplicate_files(&args.files, output::warn)?;
    let mut correction = match ledger::correct(&files, &options, &tables) {
        Ok(correction) => correction,
        Err(error) => {
            let bill = Bill::find_refused_bill(error, &options)?;
            let path = bill.path.display().to_string();
            let command = format!("shortfall reconcile {}", shell_word(&path));
            bail!("{path}: this is a bill: {bill}. To set it beside the transcripts, run `{command}`");
        }
    };
    if let Some(destination) = copy {
        let copy = correction.corrected_copy();
        destination.write(&copy)?;
        output::note(&format!("wrote {} to {}", counted(copy.rows(), "row"), destination.path.display()));
    }
    if let Some(destination) = adjustments {
        let entries = correction.adjustments();
        destination.write(&entries)?;
        output::note(&format!(
            "wrote {} to {}",
            counted(entries.rows(), "compensating entry"),
            destination.path.display()
        ));
    }
    warn_of_reading(&correction);
    // All rows were matched, so that a narrower view gives each the same verdict.
    correction.narrow(&filter);
    let summary = Summary::of(&correction.rows, &correction.unbooked);
    if shared.format() == Format::Csv {
        correction.files.iter().for_each(|file| output::note(&report::ledger::choices_in_a_line(file)));
    }
    let json = Json {
        files: &correction.files,
        summary: &summary,
        rows: &correction.rows,
        unbooked: &correction.unbooked,
        unbooked_elsewhere: correction.unbooked_elsewhere,
    };
    shared.format().print(&json, &correction.rows, || {
        report::ledger::document(&correction, &summary, &ProjectNames::of(&tables))
    })?;
    Ok(Verdict::Passed)
}

pub fn warn_of_reading(correction: &Correction) {
    correction.warnings().iter().for_each(|warning| output::warn(warning));
}
