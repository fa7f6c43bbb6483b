//! `shortfall export`.

use super::inputs::{scan_options, warn_of_input};
use super::output::{Format, print_raw};
use super::shared::Shared;
use super::verdict::Verdict;
use crate::export::{Encoding, ExportFolder, Manifest, update};
use crate::scan::Options;
use crate::text::escape::terminal_line;
use crate::text::words::counted;
use anyhow::{Result, ensure};
use std::path::PathBuf;

/// Keep the tables after the transcripts are deleted, or bring machines together
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shortfall export --out ~/shortfall-history
  shortfall export --out fleet/laptop-7 --machine laptop-7 --redact
  shortfall audit --root ~/shortfall-history --root ~/.claude")]
pub struct Args {
    /// The folder to write, or to merge into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace paths, commands, headings and private names by stand-ins
    #[arg(long)]
    redact: bool,
    /// A name for the transcripts' machine, which `spend --by machine` groups by. --redact keeps it
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    machine: Option<String>,
}

pub fn run(args: Args, shared: &Shared) -> Result<Verdict> {
    let options = Options { machine: args.machine.map(Into::into), ..scan_options(shared)? };
    let out = args.out.display();
    // Reading it as a root would wait for the lock that this run holds.
    let is_out = |export: ExportFolder| export.path().canonicalize().ok() == args.out.canonicalize().ok();
    ensure!(
        !options.roots.iter().flat_map(|root| ExportFolder::find(root)).any(is_out),
        "{out} is merged into anyway: leave it out of --root"
    );

    let folder = ExportFolder::for_writing(&args.out)?;
    let old = folder.manifest()?;
    let manifest = Manifest::new(
        shared.format.map(encoding).or(old.as_ref().map(|old| old.format)).unwrap_or_default(),
        args.redact,
    );
    if let Some(old) = old {
        ensure!(
            old.format == manifest.format,
            "{out} holds a {} export. Leave out --format, or use another folder.",
            old.format.extension()
        );
        let flag = if old.redacted { "with" } else { "without" };
        ensure!(old.redacted == args.redact, "{out} was exported {flag} --redact. Do the same, or use another folder.");
    }
    let held = update(&folder, manifest, options, |loaded| warn_of_input(loaded, shared))?;
    let counts = [(held.sessions, "session"), (held.deliveries, "delivery"), (held.requests, "request")];
    let counts = counts.map(|(count, noun)| counted(count, noun)).join(", ");
    print_raw(&format!("{} now holds {counts}.\n", terminal_line(&out.to_string())))?;
    Ok(Verdict::Passed)
}

fn encoding(format: Format) -> Encoding {
    match format {
        Format::Csv => Encoding::Csv,
        Format::Json | Format::Jsonl => Encoding::Jsonl,
        _ => Encoding::Parquet,
    }
}
