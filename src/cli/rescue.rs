//! `shortfall rescue`.

use super::output;
use super::shared::Shared;
use super::verdict::Verdict;
use crate::preflight::hook_input::{HookInput, is_trial_run};
use crate::rescue;
use crate::rescue::install::{Installed, Scope, Target};
use crate::setup::own_program;
use crate::setup::places::user_config_folder;
use crate::text::escape::terminal_text;
use crate::text::words::{counted, grouped};
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::panic;

/// Send the model the rest of each hook text that it got only a preview of
#[derive(clap::Args)]
#[command(after_help = "With no flag it is the hook itself, and on a terminal it says where it is installed.

Examples:
  shortfall rescue --install
  shortfall rescue --install --scope project
  shortfall rescue --uninstall")]
#[command(group = clap::ArgGroup::new("change").args(["install", "uninstall"]))]
pub struct Args {
    /// Add the hook's entries to the settings
    #[arg(long)]
    install: bool,
    /// Take them out again
    #[arg(long)]
    uninstall: bool,
    /// Whose settings [default: user]
    #[arg(long, value_enum, requires = "change")]
    scope: Option<Scope>,
    /// Only tells one entry's command from the next
    #[arg(long, hide = true, conflicts_with = "change")]
    entry: Option<String>,
}

pub fn run(args: Args, shared: &Shared) -> Result<Verdict> {
    let target = |scope| -> Result<Target> {
        let config = user_config_folder(&shared.roots).context("no config folder of Claude Code was found")?;
        Ok(Target { scope, config, project: std::env::current_dir()? })
    };
    let said = if args.install {
        let target = target(args.scope.unwrap_or_default())?;
        let installed = target.install()?;
        installed.warnings.iter().for_each(|warning| output::warn(warning));
        what_was_added(&installed, &target) + &about_the_copy(&installed) + about_the_plugin(&target)
    } else if args.uninstall {
        let target = target(args.scope.unwrap_or_default())?;
        let uninstalled = target.uninstall()?;
        if uninstalled.user_entry_count > 0 {
            output::warn(&format!(
                "{}: kept {} whose command runs rescue but was not written by --install",
                target.path().display(),
                counted(uninstalled.user_entry_count, "hook"),
            ));
        }
        let removed = match uninstalled.removed_count {
            0 => format!(
                "{} has no entry that --install wrote. `--scope` names other settings.\n",
                target.path().display()
            ),
            count => format!("Removed {} from {}.\n", counted(count, "hook"), target.path().display()),
        };
        removed + about_the_plugin(&target)
    } else if args.entry.is_none() && io::stdin().is_terminal() {
        where_it_is_installed([Scope::User, Scope::Project, Scope::Local].map(target))?
    } else {
        // Exit code 2 would block the prompt, so not even a bug may fail it.
        if let Ok(Err(error)) = panic::catch_unwind(run_as_hook) {
            output::warn_of_error(&error);
        }
        return Ok(Verdict::Passed);
    };
    output::print_raw(&terminal_text(&said))?;
    Ok(Verdict::Passed)
}

/// Whether the command line is the hook's, which a mistyped flag must not fail either.
pub fn must_exit_zero(arguments: &[OsString]) -> bool {
    let has = |word: &str| arguments.iter().any(|argument| argument == word);
    arguments.get(1).is_some_and(|command| command == "rescue") && has("--entry") && !has("--install")
}

fn run_as_hook() -> Result<()> {
    let input = HookInput::from_stdin()?;
    let reply = if is_trial_run() { None } else { rescue::answer(&input)? };
    reply.map_or(Ok(()), |reply| output::print_raw(&(reply + "\n")))
}

fn what_was_added(installed: &Installed, target: &Target) -> String {
    let path = target.path();
    if installed.was_there {
        return format!("rescue is already installed in {}.\n", path.display());
    }
    let mut said = format!("Added to {}:\n", path.display());
    for (event, commands) in &installed.events {
        said += &format!("  {event:18}{}\n", counted(commands.len(), "hook"));
    }
    let scope = if target.scope == Scope::User { String::new() } else { format!(" --scope {}", target.scope.name()) };
    said + &format!(
        "Each runs this, with its own number:\n  {}\n\
        From the next session on, the model gets the rest of each previewed hook text,\n\
        up to {} units in one context. To undo this: shortfall rescue --uninstall{scope}\n",
        installed.events[0].1[0],
        grouped(installed.budget),
    )
}

fn about_the_copy(installed: &Installed) -> String {
    let Some(copy) = &installed.copy else { return String::new() };
    format!(
        "This program lies in a cache that may be cleared, so the hooks run a copy:\n  {}\n\
        --install renews the copy, and --uninstall removes it.\n",
        copy.display()
    )
}

fn about_the_plugin(target: &Target) -> &'static str {
    match (target.has_plugin(), own_program::is_on_the_path()) {
        (false, _) => "",
        (true, true) => "The plugin shortfall is on, and runs rescue with hooks of its own.\n",
        (true, false) => "The plugin shortfall is on, but does nothing until shortfall is on the PATH.\n",
    }
}

fn where_it_is_installed(targets: [Result<Target>; 3]) -> Result<String> {
    let (mut lines, mut plugin) = (Vec::new(), "");
    for target in targets {
        let target = target?;
        plugin = about_the_plugin(&target);
        lines.extend(target.is_installed()?.then(|| format!("rescue is installed in {}.\n", target.path().display())));
    }
    lines.dedup();
    let not_installed = "rescue is not installed. `shortfall rescue --install` adds it to your settings.\n";
    Ok(if lines.is_empty() && plugin.is_empty() { not_installed.to_owned() } else { lines.concat() + plugin })
}
