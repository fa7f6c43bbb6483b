//! The flags that several commands take. They are global, so each may stand before or after the command.

use super::output::Format;
use crate::report::suggestion::OwnFlags;
use crate::text::escape::{shell_path, shell_word};
use crate::text::time::Zone;
use crate::text::words::is_listed;
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// What runs when no command is named.
const DEFAULT_COMMAND: &str = "audit";

const EXPORT_FORMAT_HELP: &str = "The files' format: parquet, csv or jsonl [default: that of the folder, or parquet]";
const CHECK_FORMAT_HELP: &str = "How to print the result: table, json, csv, markdown, github or sarif [default: table]";

/// Each flag, by its field's name, and the commands that take it.
const TAKERS: [(&str, &str); 7] = [
    ("roots", "rescue"),
    ("roots config", "audit show context spend ledger reconcile report query export verify check fit"),
    ("timezone threads projects since until", "audit show context spend ledger reconcile report query export verify"),
    ("format", "audit show context spend ledger reconcile query export verify check probe"),
    ("prices", "spend reconcile report query export"),
    ("all", "audit show context reconcile"),
    ("fail_on_loss fail_on_any_loss", "audit"),
];

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// A config folder, a `projects` folder, one project, one transcript or an export; repeatable
    /// [default: $CLAUDE_CONFIG_DIR, or ~/.claude, ~/.config/claude, and Xcode's and Cowork's folders]
    #[arg(long = "root", global = true, value_name = "PATH")]
    pub roots: Vec<PathBuf>,
    /// Read budgets, aliases and accepted findings from this file instead of .claude/shortfall.toml
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The zone of dates that are shown, or given without one, such as Europe/Berlin [default: local]
    #[arg(long, global = true, value_name = "ZONE", allow_hyphen_values = true)]
    pub timezone: Option<Zone>,
    /// How many threads to scan with [default: one a core]
    #[arg(long, global = true, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Only this project: its path, the end of its path, or its alias; repeatable
    #[arg(long = "project", global = true, value_name = "NAME", value_parser = parse_project)]
    pub projects: Vec<String>,
    /// Only from this day or time on: 2026-11-01, 2026-11-01T09:00, or 7d for a week ago
    #[arg(long, global = true, value_name = "WHEN")]
    pub since: Option<String>,
    /// Only up to the end of this day, or up to this time
    #[arg(long, global = true, value_name = "WHEN")]
    pub until: Option<String>,
    /// A TOML file that adds to the built-in prices, or replaces some
    #[arg(long, global = true, value_name = "FILE")]
    pub prices: Option<PathBuf>,
    /// How to print the result [default: table]
    #[arg(long, global = true, value_enum)]
    pub format: Option<Format>,
    /// List everything, where a few would be shown or several would share a line
    #[arg(long, global = true)]
    pub all: bool,
    /// Exit 1 if a hook lost text
    #[arg(long, global = true)]
    pub fail_on_loss: bool,
    /// Exit 1 if any source lost text: also a skill, a memory, a mention or an MCP server
    #[arg(long, global = true)]
    pub fail_on_any_loss: bool,
}

impl Shared {
    pub fn zone(&self) -> Zone {
        self.timezone.unwrap_or_default()
    }

    pub fn format(&self) -> Format {
        self.format.unwrap_or_default()
    }

    pub fn own_flags(&self) -> OwnFlags {
        let flag = |name: &str, value: &str| format!(" --{name} {}", shell_word(value));
        let roots = self.roots.iter().map(|root| ("root", root)).chain(self.config.iter().map(|file| ("config", file)));
        let bounds = [("since", &self.since), ("until", &self.until)];
        let bounds = bounds.into_iter().filter_map(|(name, value)| Some(flag(name, value.as_ref()?)));
        OwnFlags {
            roots: roots.map(|(name, path)| format!(" --{name} {}", shell_path(path))).collect(),
            filters: self.projects.iter().map(|name| flag("project", name)).chain(bounds).collect(),
        }
    }

    /// Of a list that is given on both sides of the command, clap keeps only the later part.
    pub fn add_lists_before_command(&mut self, arguments: &[OsString]) {
        let up_to_command = flags().allow_external_subcommands(true).try_get_matches_from(arguments);
        let Ok(before) = up_to_command.and_then(|matches| Self::from_arg_matches(&matches)) else { return };
        prepend(before.roots, &mut self.roots);
        prepend(before.projects, &mut self.projects);
    }
}

/// An unset shell variable gives an empty name, which must not select every project.
fn parse_project(name: &str) -> Result<String, &'static str> {
    if name.trim().is_empty() {
        Err("expected a project's path, the end of its path, or its alias")
    } else {
        Ok(name.to_owned())
    }
}

fn prepend<T: PartialEq>(mut earlier: Vec<T>, list: &mut Vec<T>) {
    earlier.retain(|item| !list.contains(item));
    list.splice(..0, earlier);
}

fn flags() -> Command {
    Shared::augment_args(Command::new("shortfall"))
}

fn takes(command: &str, flag: &Arg) -> bool {
    TAKERS.iter().any(|(flags, commands)| is_listed(flags, flag.get_id().as_str()) && is_listed(commands, command))
}

/// Gives each command its own copy of the shared flags, so that its help can hide or reword them.
pub fn tailor_help(cli: Command) -> Command {
    let shared: Vec<Arg> = cli.get_arguments().cloned().collect();
    let tailored = |command: &str, flag: &Arg| match (command, flag.get_id().as_str()) {
        ("export", "format") => flag.clone().help(EXPORT_FORMAT_HELP).hide_possible_values(true),
        ("check", "format") => flag.clone().help(CHECK_FORMAT_HELP).hide_possible_values(true),
        _ => flag.clone().hide(!takes(command, flag)),
    };
    let cli = cli.mut_subcommands(|command| {
        let copies: Vec<Arg> = shared.iter().map(|flag| tailored(command.get_name(), flag)).collect();
        command.args(copies)
    });
    cli.mut_args(|flag| tailored(DEFAULT_COMMAND, &flag))
}

/// A flag that its command would ignore is an error: `check --project typo` must not pass.
pub fn refuse_unused(cli: &mut Command, matches: &ArgMatches) -> Result<(), clap::Error> {
    let name = matches.subcommand_name().unwrap_or(DEFAULT_COMMAND);
    let is_given = |flag: &&Arg| matches.value_source(flag.get_id().as_str()) == Some(ValueSource::CommandLine);
    let given = cli.get_arguments().filter(|flag| flag.is_global_set()).filter(is_given);
    let unused: Vec<&Arg> = given.filter(|flag| !takes(name, flag)).collect();
    if let Some(flag) = unused.first() {
        let message = format!("`{name}` does not take --{}", flag.get_long().unwrap_or_default());
        return Err(cli.error(ErrorKind::UnknownArgument, message));
    }
    match (name, matches.get_one::<Format>("format")) {
        ("export", Some(Format::Table | Format::Markdown | Format::Github | Format::Sarif)) => {
            Err(cli.error(ErrorKind::InvalidValue, "the --format of `export` is parquet, csv or jsonl"))
        }
        ("check", Some(Format::Parquet | Format::Jsonl)) => Err(cli
            .error(ErrorKind::InvalidValue, "the --format of `check` is table, json, csv, markdown, github or sarif")),
        ("check", _) => Ok(()),
        (name, Some(Format::Parquet | Format::Jsonl | Format::Github | Format::Sarif)) if name != "export" => {
            Err(cli.error(ErrorKind::InvalidValue, format!("the --format of `{name}` is table, json, csv or markdown")))
        }
        _ => Ok(()),
    }
}
