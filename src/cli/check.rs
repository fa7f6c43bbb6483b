//! `shortfall check`.

use super::inputs::read_text;
use super::output::{self, Format};
use super::shared::Shared;
use super::verdict::Verdict;
use crate::client::events::{SESSION_START, WORKTREE_EVENTS, adds_context, known_events};
use crate::preflight::check::{self, Checked, HookSource, Options};
use crate::preflight::hook_input::{HookInput, project_from_environment};
use crate::report;
use crate::report::document::Document;
use crate::setup::config::Budgets;
use crate::system::files::read_document;
use crate::system::whole_file::WholeFile;
use crate::text::escape::{shell_path, terminal_line};
use anyhow::{Context, Result, bail, ensure};
use clap::builder::PossibleValuesParser;
use serde_json::json;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

/// Will this project's context arrive next time, and is it within budget?
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shortfall check
  shortfall check --run-hooks --hook-units 6000
  shortfall check my-plugin --run-hooks --events all --format github
  ./my-hook.sh | shortfall check --hook-output - --event SessionStart
  shortfall check --rules
  shortfall check --page limits.html")]
pub struct Args {
    /// A project, a plugin or a marketplace [default: the current folder]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Judge only this output of a hook; - is standard input
    #[arg(long, value_name = "FILE", requires = "event", conflicts_with_all = ["run_hooks", "as_hook", "rules"])]
    hook_output: Option<PathBuf>,
    /// The event that --hook-output is for
    #[arg(long, requires = "hook_output", value_parser = PossibleValuesParser::new(known_events()), hide_possible_values = true)]
    event: Option<String>,
    /// Execute the SessionStart hooks, or those of --events, instead of judging them from transcripts
    #[arg(long, conflicts_with_all = ["as_hook", "rules"])]
    run_hooks: bool,
    /// The events whose hooks --run-hooks executes: a list with commas, or `all` for all but the worktree events
    #[arg(long, requires = "run_hooks", value_name = "LIST", value_delimiter = ',', default_value = SESSION_START,
        value_parser = PossibleValuesParser::new(known_events().chain(["all"])), hide_possible_values = true)]
    events: Vec<String>,
    /// Run as a SessionStart hook: read its input, print a short note or nothing, and exit 0
    #[arg(long, conflicts_with = "rules")]
    as_hook: bool,
    /// With --as-hook, always answer in JSON, with a line for the user too
    #[arg(long, requires = "as_hook")]
    tell_user: bool,
    /// Also say what was examined and what was not [default: on a terminal]
    #[arg(long, conflicts_with_all = ["as_hook", "rules"])]
    verbose: bool,
    /// List each rule's limit and first failing value
    #[arg(long)]
    rules: bool,
    /// Write a web page that measures a pasted text against these limits, with nothing installed
    #[arg(long, value_name = "FILE", conflicts_with_all = ["hook_output", "run_hooks", "as_hook", "verbose", "rules"])]
    page: Option<PathBuf>,
    #[command(flatten)]
    budgets: BudgetArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Budgets (these win over shortfall.toml)")]
struct BudgetArgs {
    /// UTF-16 units in one hook's text [default: the client's cap]
    #[arg(long, value_name = "N")]
    hook_units: Option<u64>,
    /// Lines in memory/MEMORY.md [default: 80]
    #[arg(long, value_name = "N")]
    memory_index_lines: Option<u64>,
    /// KiB in CLAUDE.md, rounded down [default: 8]
    #[arg(long, value_name = "N")]
    instructions_kib: Option<u64>,
    /// MiB in the newest transcript, rounded up [default: 60]
    #[arg(long, value_name = "N")]
    transcript_mib: Option<u64>,
    /// MiB in .claude/worktrees, rounded up [default: 100]
    #[arg(long, value_name = "N")]
    worktrees_mib: Option<u64>,
}

pub fn run(args: Args, shared: &Shared) -> Result<Verdict> {
    if args.as_hook {
        if let Err(error) = run_as_hook(&args, shared) {
            output::warn_of_error(&error);
        }
        return Ok(Verdict::Passed);
    }
    let options = args.options(shared, None)?;
    if let Some(file) = &args.page {
        write_page(file, &report::check::page::html(&check::page(&options)?)?)?;
        return Ok(Verdict::Passed);
    }
    let mut checked = if args.rules { check::thresholds(&options)? } else { check::check(&options)? };
    if args.rules {
        ensure!(!matches!(shared.format(), Format::Github | Format::Sarif), "--rules is table, json, csv or markdown");
        let rows = &checked.thresholds;
        shared.format().print(&json!({"rules": rows}), rows, || report::check::thresholds(rows))?;
    } else {
        print_findings(&checked, &args, shared)?;
    }
    if shared.format() == Format::Github {
        // They are among the annotations.
        checked.warnings.clear();
    }
    let last_error = checked.errors.pop();
    warn_of(&checked);
    if let Some(error) = last_error {
        bail!("the check is incomplete: {error:#}");
    }
    Ok(Verdict::found_if(!checked.findings.is_empty()))
}

fn write_page(file: &Path, html: &str) -> Result<()> {
    let name = file.display().to_string();
    if file.exists() {
        let old = read_document(file).with_context(|| name.clone())?;
        let is_a_page = old.is_empty() || old.contains(&format!("content=\"{}\"", report::check::page::MARK));
        ensure!(is_a_page, "{name} exists, and is not such a page. Name another file.");
    }
    WholeFile::default().write(file, |out| out.write_all(html.as_bytes())).with_context(|| name.clone())?;
    output::print_raw(&format!("Wrote {}.\n", terminal_line(&name)))
}

fn print_findings(checked: &Checked, args: &Args, shared: &Shared) -> Result<()> {
    let (format, rows) = (shared.format(), &checked.findings);
    let is_verbose = args.verbose || (format == Format::Table && io::stdout().is_terminal());
    let examined = checked.examined.as_ref().filter(|_| is_verbose);
    let with_examined = |mut document: Document| {
        let folder = args.folder.as_ref().map(|folder| format!(" {}", shell_path(folder)));
        if let Some(examined) = examined {
            report::check::add_examined(
                &mut document,
                examined,
                &format!("shortfall check{}", folder.unwrap_or_default()),
            );
        }
        shared.own_flags().add_to(document)
    };
    let mut whole = json!({"findings": rows});
    if let Some(examined) = examined {
        whole["hooks"] = json!(examined.hooks);
    }
    match format {
        Format::Github => output::print_raw(&report::check::github::annotations(checked, &std::env::current_dir()?))?,
        Format::Sarif => output::print_json(&report::check::sarif::log(checked, &std::env::current_dir()?))?,
        _ => format.print(&whole, rows, || with_examined(report::check::findings(rows)))?,
    }
    if !matches!(format, Format::Table | Format::Markdown) {
        output::note_document(&with_examined(Document::default()));
    }
    Ok(())
}

/// Whether the command line is `check --as-hook`, which a mistyped flag must not fail either.
pub fn must_exit_zero(arguments: &[OsString]) -> bool {
    ["check", "--as-hook"].iter().all(|word| arguments.iter().any(|argument| argument == word))
}

fn run_as_hook(args: &Args, shared: &Shared) -> Result<()> {
    let input = HookInput::from_stdin().inspect_err(output::warn_of_error).unwrap_or_default();
    let event = input.hook_event_name.clone().unwrap_or_else(|| SESSION_START.to_owned());
    let checked = check::check(&args.options(shared, Some(input))?)?;
    warn_of(&checked);
    let was_started_by_client = project_from_environment().is_some();
    let may_be_json = args.tell_user || (was_started_by_client && checked.is_the_whole_hook && adds_context(&event));
    match report::check::reply(&checked.findings, &event).filter(|_| may_be_json) {
        Some(reply) => output::print_raw(&format!("{reply}\n")),
        None => output::print_raw(&report::check::note(&checked.findings)),
    }
}

fn warn_of(checked: &Checked) {
    checked.warnings.iter().for_each(|warning| output::warn(warning));
    checked.errors.iter().for_each(output::warn_of_error);
}

impl Args {
    fn options(&self, shared: &Shared, hook_input: Option<HookInput>) -> Result<Options> {
        let of_hook = hook_input.as_ref().and_then(|input| project_from_environment().or(input.cwd.clone()));
        let hooks = match (&self.hook_output, &self.event) {
            (Some(path), Some(event)) => {
                let input = read_text(Some(path))?;
                HookSource::Given { place: input.place(), event: event.clone(), stdout: input.text }
            }
            _ if self.run_hooks => {
                // A worktree hook changes the user's repository whatever its input, so `all` leaves it out.
                let is_in_all = |event: &str| !WORKTREE_EVENTS.contains(&event);
                let is_named = |event: &&str| {
                    self.events.iter().any(|named| named == event || (named == "all" && is_in_all(event)))
                };
                HookSource::Run { events: known_events().filter(is_named).map(str::to_owned).collect() }
            }
            _ => HookSource::Transcripts,
        };
        let BudgetArgs { hook_units, memory_index_lines, instructions_kib, transcript_mib, worktrees_mib } =
            self.budgets;
        Ok(Options {
            folder: self.folder.clone().or(of_hook).unwrap_or_else(|| ".".into()),
            roots: shared.roots.clone(),
            config_file: shared.config.clone(),
            budgets: Budgets { hook_units, memory_index_lines, instructions_kib, transcript_mib, worktrees_mib },
            hooks,
            hook_input,
            is_shared: matches!(shared.format(), Format::Github | Format::Sarif),
        })
    }
}
