//! `shortfall verify`.

use super::inputs::{load, read_text, scan_options};
use super::output;
use super::shared::Shared;
use super::verdict::Verdict;
use crate::model::{Session, Tables};
use crate::preflight::hook_input::HookInput;
use crate::preflight::verify::{Arrival, Wanted};
use crate::report;
use crate::scan::{Detail, Options};
use crate::setup::places::roots_to_scan;
use crate::text::words::counted;
use anyhow::{Result, ensure};
use foldhash::HashSet;
use rayon::prelude::*;
use serde_json::json;
use std::path::{Path, PathBuf};

/// Is this text in that session's context, whole?
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shortfall verify digest.md --session 0b1c2d3e
  shortfall verify digest.md
  shortfall verify digest.md --as-hook || shortfall fit digest.md")]
pub struct Args {
    /// The text; - is standard input
    file: PathBuf,
    /// Exit 0 only if the text is whole in this session's present context. The id's start is enough
    #[arg(long, value_name = "ID", conflicts_with = "as_hook")]
    session: Option<String>,
    /// Take the session from a hook's input, and print nothing on standard output
    #[arg(long)]
    as_hook: bool,
}

pub fn run(args: Args, shared: &Shared) -> Result<Verdict> {
    ensure!(!args.as_hook || args.file != Path::new("-"), "--as-hook reads standard input, so the text needs a file");
    let input = read_text(Some(&args.file))?;
    let (wanted, name) = (Wanted::new(&input.text), input.place());
    let roots = roots_to_scan(&shared.roots);
    if args.as_hook {
        let answer = match HookInput::from_stdin() {
            Ok(hook) => wanted.in_hook_session(&hook, &roots),
            Err(error) => wanted.unproven(None, format!("{error:#}")),
        };
        if !answer.whole {
            output::note(&report::verify::sentence(&name, &answer));
        }
        return Ok(Verdict::found_if(!answer.whole));
    }
    if let Some(id) = &args.session {
        let answer = wanted.in_session(id, &roots);
        shared.format().print(&answer, &[&answer], || report::verify::answer(&name, &answer))?;
        return Ok(Verdict::found_if(!answer.whole));
    }
    let options = Options { detail: Detail::Losses, ..scan_options(shared)? };
    let Tables { sessions, read_files, .. } = load(options, shared)?.tables;
    // A path in an export may lead anywhere, so only the files that this scan found are opened.
    let found: HashSet<_> = read_files.iter().collect();
    let exported = sessions.iter().filter(|session| !found.contains(&session.file)).count();
    if exported > 0 {
        let sessions = counted(exported, "session");
        output::warn(&format!("an export holds no texts, so the answer is unknown for {sessions}"));
    }
    let arrival = |session: &Session| match found.contains(&session.file) {
        true => wanted.arrival(session),
        false => Ok(wanted.unknown_arrival(session)),
    };
    let read: Vec<Result<Arrival>> = sessions.par_iter().map(arrival).collect();
    let or_unknown = |(arrival, session): (Result<Arrival>, &Session)| {
        arrival.inspect_err(output::warn_of_error).unwrap_or_else(|_| wanted.unknown_arrival(session))
    };
    let arrivals: Vec<Arrival> = read.into_iter().zip(&sessions).map(or_unknown).collect();
    let zone = shared.zone();
    shared
        .format()
        .print(&json!({"sessions": arrivals}), &arrivals, || report::verify::arrivals(&name, &arrivals, zone))?;
    Ok(Verdict::Passed)
}
