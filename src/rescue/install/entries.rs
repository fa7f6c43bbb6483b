//! The hook entries that run `rescue`.

use crate::client::events::{POST_TOOL_BATCH, SESSION_START, USER_PROMPT_SUBMIT};
use crate::model::own_commands::ENTRY_ARGUMENTS;
use anyhow::{Context, Result};
use regex::Regex;
use serde_json::{Value, json};
use std::path::Path;
use std::sync::LazyLock;

/// Each entry starts a process after every batch of tool calls. A budget that needs more takes several batches.
const MOST_ENTRIES: u64 = 24;
const TIMEOUT_SECONDS: u64 = 30;

pub struct Entries<'a> {
    pub program: &'a Path,
    /// The client runs equal commands once, so each entry has its own name.
    pub scope: &'a str,
    pub budget: u64,
    pub cap: u64,
    pub has_tool_batches: bool,
}

impl Entries<'_> {
    /// Each event, with its commands. One entry sends one reply, so there are as many as the budget fills.
    pub fn commands(&self) -> Result<Vec<(&'static str, Vec<String>)>> {
        // The client runs hooks in a POSIX shell on Windows too.
        let path = self.program.to_str().context("this program's path is not UTF-8")?.trim_start_matches(r"\\?\");
        let program = path.replace(std::path::MAIN_SEPARATOR, "/");
        let command = |number: u64| build_command(&program, &format!("{}-{number}", self.scope));
        // Labels and line ends take up to an eighth of a reply.
        let count = self.budget.div_ceil((self.cap - self.cap / 8).max(1)).clamp(1, MOST_ENTRIES);
        let senders: Vec<String> = (1..=count).map(command).collect::<Result<_>>()?;
        let mut events = vec![(SESSION_START, senders.clone()), (USER_PROMPT_SUBMIT, senders.clone())];
        events.extend(self.has_tool_batches.then_some((POST_TOOL_BATCH, senders)));
        Ok(events)
    }
}

/// Installed entries are recognised by this exact form, so a new form must be added beside it.
fn build_command(program: &str, entry_name: &str) -> Result<String> {
    let program = shlex::try_quote(program)?;
    let arguments = format!("{ENTRY_ARGUMENTS} {entry_name}");
    // Where the program has moved, the one on the PATH stands in. Where it is gone, the entry does nothing.
    Ok(format!("{{ {program} {arguments} || shortfall {arguments}; }} 2>/dev/null || true"))
}

/// Whether `--install` wrote `command` for `event`: building it again from its program and entry name must give the
/// same bytes.
pub fn is_installed_entry(event: &str, command: &str) -> bool {
    static ENTRY_NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("^(user|project|local)-[0-9]+$").expect("a valid pattern"));
    let words = shlex::split(command).unwrap_or_default();
    let [_brace, program, _rescue, _entry_flag, entry_name, ..] = words.as_slice() else { return false };
    [SESSION_START, USER_PROMPT_SUBMIT, POST_TOOL_BATCH].contains(&event)
        && ENTRY_NAME.is_match(entry_name)
        && build_command(program, entry_name).is_ok_and(|expected| expected == command)
}

/// The group that stands in an event's list.
pub fn group(commands: &[String]) -> Value {
    let entry = |command| json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
    json!({"hooks": Vec::from_iter(commands.iter().map(entry))})
}
