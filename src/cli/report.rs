//! `shortfall report`.

use super::inputs::{load_accepted, load_known_projects, scan_options, unfiltered_options};
use super::ledger::{ReadingArgs, warn_of_reading};
use super::output::{print_raw, warn};
use super::shared::Shared;
use super::verdict::Verdict;
use crate::analysis::limits::SessionLimits;
use crate::analysis::overview::trend::Compared;
use crate::export::allowlist::Allowlist;
use crate::export::{self, Loaded};
use crate::ledger::Correction;
use crate::model::Tables;
use crate::model::filter::Filter;
use crate::model::redact::file_key;
use crate::pages::{self, INDEX, Inputs, PageFile, ReportScope, Site, read_ledger_and_bill, sanitize_labels};
use crate::reconcile;
use crate::report;
use crate::scan::Options;
use crate::system::files::deduplicate_files;
use crate::text::escape::terminal_line;
use crate::text::words::counted;
use anyhow::Result;
use std::path::PathBuf;

/// One page a project, to read or to send
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shortfall report --out reports
  shortfall report --out reports --ledger spend.jsonl --ledger ccusage.json
  shortfall report --out for-the-bug --project api --redact")]
pub struct Args {
    /// The output directory. The pages of the reported projects are replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Add this ledger's correction, or set this bill beside the transcripts; repeatable
    #[arg(long = "ledger", value_name = "FILE")]
    ledgers: Vec<PathBuf>,
    /// Replace paths, commands, headings and private names by stand-ins
    #[arg(long)]
    redact: bool,
    #[command(flatten)]
    reading: ReadingArgs,
}

pub fn run(args: Args, shared: &Shared) -> Result<Verdict> {
    let options = Options { needs_coverage: true, ..scan_options(shared)? };
    let (filter, prices, zone) = (options.filter.clone(), options.prices.clone(), shared.zone());
    let Loaded { mut tables, limits, coverage, .. } = load_known_projects(options, shared)?;
    let load = |filter: Filter| -> Result<Tables> {
        Ok(export::load(Options { filter, prices: prices.clone(), ..unfiltered_options(shared)? })?.tables)
    };
    let has_period = filter.since.is_some() || filter.until.is_some();
    let mut history = has_period.then(|| load(Filter { since: None, until: None, ..filter.clone() })).transpose()?;

    // A ledger or a bill is held against every session, so that a narrower report gives each row the same verdict.
    let needs_other_projects = !args.ledgers.is_empty() && !filter.projects.is_empty();
    let all_projects = needs_other_projects.then(|| load(Filter::default())).transpose()?;
    let all = all_projects.as_ref().or(history.as_ref()).unwrap_or(&tables);
    let ledger_files = deduplicate_files(&args.ledgers, warn)?;
    let (mut ledger, bill) =
        read_ledger_and_bill(&ledger_files, &args.reading.options(shared.timezone), &prices, all, warn)?;
    ledger.iter().for_each(warn_of_reading);
    ledger.iter_mut().for_each(|ledger| ledger.narrow(&filter));
    let reconciling = reconcile::Options { timezone: shared.timezone, filter: &filter, prices: &prices };
    let reconciled = bill.as_ref().map(|bill| reconcile::reconcile(bill, all, &reconciling)).transpose()?;
    reconciled.iter().flat_map(report::reconcile::warnings).for_each(|warning| warn(&warning));

    let allowlist = Allowlist::new(all);
    let accepted = load_accepted(shared, &tables)?;
    let mut prices_file = prices.file.clone();
    history.iter_mut().chain([&mut tables]).for_each(|tables| allowlist.apply_to_tables(tables));
    ledger.iter_mut().for_each(|ledger| sanitize_labels(ledger, &allowlist));
    if args.redact {
        history.iter_mut().chain([&mut tables]).for_each(Tables::redact);
        ledger.iter_mut().for_each(Correction::redact);
        prices_file = prices_file.map(|path| file_key(&path).to_string());
    }
    let site = Site::of(&Inputs {
        tables: &tables,
        history: history.as_ref(),
        compared: Compared::of(history.as_ref().unwrap_or(&tables), &filter, coverage, zone),
        limits: &SessionLimits::of(&tables, &limits),
        accepted: &accepted,
        ledger: ledger.as_ref(),
        prices_file,
        zone,
    });
    let scope = ReportScope { roots: &shared.roots, is_filtered: !filter.is_empty(), is_redacted: args.redact };
    write(&args, &scope, &report::site::files(&site, reconciled.as_ref()), site.projects.len())?;
    Ok(Verdict::Passed)
}

fn write(args: &Args, scope: &ReportScope, files: &[PageFile], projects: usize) -> Result<()> {
    let copies = pages::write(&args.out, files, scope)?;
    for copy in copies.iter().filter(|_| args.redact) {
        warn(&format!("{} is a copied or edited page. It was kept, and may not be redacted", copy.display()));
    }
    let index = args.out.join(INDEX).display().to_string();
    print_raw(&format!("Wrote {} and the pages of {}.\n", terminal_line(&index), counted(projects, "project")))
}
