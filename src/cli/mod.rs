//! The command line: arguments in, one call, output.
//!
//! Each command has a file, with its own arguments and its `run`. `shared` holds the flags that several take, `inputs`
//! turns those into tables, and `output` prints. A command ends in a `verdict`, which this file makes an exit code.

mod audit;
mod check;
mod context;
mod export;
mod fit;
mod inputs;
mod ledger;
mod manual;
mod output;
mod probe;
mod query;
mod reconcile;
mod report;
mod rescue;
mod shared;
mod show;
mod spend;
mod verdict;
mod verify;

use crate::system::interrupts;
use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use shared::Shared;
use std::ffi::OsString;
use std::process::ExitCode;
use verdict::Verdict;

/// Finds the text that Claude Code cut on its way to the model, and what it really cost
#[derive(Parser)]
#[command(name = "shortfall", bin_name = "shortfall", version, max_term_width = 100)]
#[command(after_help = "With no command, it runs `audit`. Exit codes: 0, 1 if a check found something, 2 for an error.

Examples:
  shortfall
  shortfall --project api --since 7d
  shortfall show last")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Subcommand)]
enum Command {
    Audit(audit::Args),
    Rescue(rescue::Args),
    Show(show::Args),
    Spend(spend::Args),
    Context(context::Args),
    Ledger(ledger::Args),
    Reconcile(reconcile::Args),
    Report(report::Args),
    Query(query::Args),
    Export(export::Args),
    Check(check::Args),
    Verify(verify::Args),
    Fit(fit::Args),
    Probe(probe::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

fn dispatch(command: Command, shared: &Shared) -> Result<Verdict> {
    match command {
        Command::Audit(_) => audit::run(shared),
        Command::Rescue(args) => rescue::run(args, shared),
        Command::Show(args) => show::run(args, shared),
        Command::Spend(args) => spend::run(args, shared),
        Command::Context(args) => context::run(args, shared),
        Command::Report(args) => report::run(args, shared),
        Command::Ledger(args) => ledger::run(args, shared),
        Command::Reconcile(args) => reconcile::run(args, shared),
        Command::Query(args) => query::run(args, shared),
        Command::Export(args) => export::run(args, shared),
        Command::Check(args) => check::run(args, shared),
        Command::Verify(args) => verify::run(args, shared),
        Command::Fit(args) => fit::run(args, shared),
        Command::Probe(args) => probe::run(args, shared),
        Command::Completions(args) => manual::completions(args, definition()),
        Command::Man(args) => manual::man(args, definition()),
    }
}

fn definition() -> clap::Command {
    shared::tailor_help(Cli::command())
}

fn parse(arguments: &[OsString]) -> Result<Cli, clap::Error> {
    let mut definition = definition();
    let matches = definition.try_get_matches_from_mut(arguments)?;
    shared::refuse_unused(&mut definition, &matches)?;
    let mut cli = Cli::from_arg_matches(&matches)?;
    if cli.command.is_some() && arguments[1].as_encoded_bytes().starts_with(b"-") {
        cli.shared.add_lists_before_command(arguments);
    }
    Ok(cli)
}

/// The first release also took a command's own flags before it, as in `--as-hook check`, and scripts may rely on that.
fn parse_as_first_release(arguments: &[OsString]) -> Option<Cli> {
    let definition = Cli::command();
    let mut commands = (2..arguments.len()).filter(|at| definition.find_subcommand(&arguments[*at]).is_some());
    commands.find_map(|at| {
        parse(&[&arguments[..1], &arguments[at..=at], &arguments[1..at], &arguments[at + 1..]].concat()).ok()
    })
}

/// Runs the `shortfall` program. `arguments` starts with the program's name.
///
/// The exit code is 0, or 1 for a check that found something, or 2 for an error.
pub fn run_cli(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let arguments = Vec::from_iter(arguments);
    let parsed = match parse(&arguments) {
        Err(usage) if usage.kind() == ErrorKind::UnknownArgument => parse_as_first_release(&arguments).ok_or(usage),
        parsed => parsed,
    };
    let cli = match parsed {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            let is_a_hook = check::must_exit_zero(&arguments) || rescue::must_exit_zero(&arguments);
            return ExitCode::from(if usage.use_stderr() && !is_a_hook { 2 } else { 0 });
        }
    };
    let command = cli.command.unwrap_or(Command::Audit(audit::Args {}));
    // For these two, Ctrl-C is a run that failed.
    let runs_programs = matches!(command, Command::Probe(_) | Command::Check(_));
    match dispatch(command, &cli.shared) {
        _ if interrupts::was_interrupted() && !runs_programs => ExitCode::from(interrupts::EXIT_CODE),
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Found) => ExitCode::from(1),
        Err(error) => {
            output::note(&format!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}
