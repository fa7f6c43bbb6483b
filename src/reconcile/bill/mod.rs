//! Reads files as one [`Bill`].
//!
//! `ccusage`, `telemetry` and `console` each know one kind of file, and read it into a `statement`. The last two get its
//! values through `table`. `overlap` then removes what the statements book twice.

mod ccusage;
mod console;
mod overlap;
mod statement;
mod table;
mod telemetry;

pub use statement::{Agent, Grain, Kind, Line, NO_MODEL, Statement, WEB_SEARCH};

use crate::ledger::{IsABill, Options, SeveralLists, open_sheets};
use crate::spend::prices::Prices;
use crate::system::files::{LARGEST_DOCUMENT, read_bytes};
use crate::text::words::some_of;
use anyhow::{Context, Result, ensure};
use chrono::NaiveDateTime;
use serde_json::{Deserializer, Value};
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use table::Table;

pub struct Bill {
    pub statements: Vec<Statement>,
    pub kind: Kind,
    pub grain: Grain,
    /// Every line names its model.
    pub has_models: bool,
    /// What the user should know of how the files were joined.
    pub warnings: Vec<String>,
    /// The times that the files cover, in order and apart.
    pub spans: Vec<Range<NaiveDateTime>>,
}

impl Bill {
    pub fn read(files: &[PathBuf], options: &Options, prices: &Prices) -> Result<Self> {
        let mut statements = Vec::new();
        for file in files {
            statements.extend(read_file(file, options, prices)?);
        }
        let warnings = overlap::remove(&mut statements)?;
        let Some(first) = statements.iter().find(|statement| !statement.lines.is_empty()) else {
            return Err(why_empty(&statements, options));
        };
        Ok(Self {
            kind: first.kind,
            grain: first.grain,
            has_models: statements.iter().flat_map(|statement| &statement.lines).all(|line| line.model.is_some()),
            spans: joined(statements.iter().filter_map(|statement| statement.span.clone()).collect()),
            warnings,
            statements,
        })
    }

    /// Returns the file that `ledger` refused with `error`, if it is a known bill. Otherwise returns an error that does
    /// not name `reconcile`, which would refuse the file too.
    pub fn find_refused_bill(error: anyhow::Error, options: &Options) -> Result<IsABill> {
        let refused = error.downcast::<IsABill>()?;
        let options = Options { table: options.table.clone(), encoding: options.encoding, ..Options::default() };
        let statements = read_file(&refused.path, &options, &Prices::default());
        ensure!(
            !statements.is_err_and(|error| error.is::<UnknownFormat>() || error.is::<SeveralLists>()),
            "{}: going by its columns, {refused}. If a column is the size of a hook's text, name it with --map amount=COLUMN",
            refused.path.display()
        );
        Ok(refused)
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.statements.iter().flat_map(|statement| &statement.lines)
    }

    /// `time` is on the bill's own clock.
    pub fn covers(&self, time: NaiveDateTime) -> bool {
        self.spans.get(self.spans.partition_point(|span| span.end <= time)).is_some_and(|span| span.contains(&time))
    }
}

fn read_file(path: &Path, options: &Options, prices: &Prices) -> Result<Vec<Statement>> {
    let file = path.display().to_string();
    let reports = read_reports(path, &file, options, prices).with_context(|| file.clone())?;
    if !reports.is_empty() {
        ensure!(options.conditions.is_empty(), "{file}: --where chooses a table's rows, and this is ccusage's report");
        return Ok(reports);
    }
    let mut statements = Vec::new();
    for sheet in open_sheets(&[path.to_owned()], options) {
        let sheet = sheet?;
        statements.push(read_table(&file, &Table { sheet: &sheet, options }, prices).with_context(|| file.clone())?);
    }
    Ok(statements)
}

/// The ccusage reports in a file. They nest sums in sums, so no flat table of one would count each value once.
fn read_reports(path: &Path, file: &str, options: &Options, prices: &Prices) -> Result<Vec<Statement>> {
    // What cannot be read as text is left to the tables' readers, which say why.
    let bytes = read_bytes(path, LARGEST_DOCUMENT).unwrap_or_default();
    let text = options.decode_text(&bytes).unwrap_or_default();
    if !["\"inputTokens\"", "\"daily\"", "\"blocks\"", "\"totalTokens\""].iter().any(|key| text.contains(key)) {
        return Ok(Vec::new());
    }
    // npx and ccusage may print notices first, such as `[ccusage] Loaded pricing`.
    let opens = |line: &str| line.starts_with('{') || line.starts_with("[{") || line.trim_end() == "[";
    let notices = text.split_inclusive('\n').take_while(|line| !opens(line.trim_start()));
    let json: String = notices.clone().map(|_| "\n").chain([&text[notices.map(str::len).sum()..]]).collect();
    let mut reports = Vec::new();
    for document in Deserializer::from_str(&json).into_iter::<Value>() {
        reports.extend(ccusage::read(file, &document.context("it is not valid JSON")?, prices)?);
    }
    Ok(reports)
}

fn read_table(file: &str, table: &Table, prices: &Prices) -> Result<Statement> {
    for read in [console::read, telemetry::read] {
        if let Some(statement) = read(file, table, prices)? {
            return Ok(statement);
        }
    }
    Err(UnknownFormat { columns: some_of(&table.sheet.names(), 6) }.into())
}

/// The error for a table that is none of the known bills.
#[derive(Debug)]
struct UnknownFormat {
    columns: String,
}

impl fmt::Display for UnknownFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "this is not ccusage's JSON, OpenTelemetry's events, or the Console's usage or cost CSV (its columns: {}). \
             Another table of costs is read once its columns are named usage_date_utc, model and cost_usd. \
             For a log of what hooks sent, use `shortfall ledger`",
            self.columns
        )
    }
}

impl std::error::Error for UnknownFormat {}

fn why_empty(statements: &[Statement], options: &Options) -> anyhow::Error {
    if let Some((file, row)) = statements.iter().find_map(|it| Some((&it.file, it.unreadable.first()?))) {
        return anyhow::anyhow!("{file}: no row can be read; {}: {}", row.place, row.reason);
    }
    let files: Vec<&String> = statements.iter().map(|statement| &statement.file).collect();
    let row = if statements.iter().all(|it| it.kind == Kind::Telemetry) { "`api_request` event" } else { "row" };
    let kept = if options.conditions.is_empty() { "" } else { " that --where keeps" };
    anyhow::anyhow!("{}: the bill has no {row}{kept}", some_of(&files, 3))
}

fn joined(mut spans: Vec<Range<NaiveDateTime>>) -> Vec<Range<NaiveDateTime>> {
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    spans
}
