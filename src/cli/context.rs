//! `shortfall context`.

use super::inputs::{load, scan_options};
use super::shared::Shared;
use super::verdict::Verdict;
use crate::report;
use crate::show::{At, Context, find_session};
use anyhow::Result;

/// What is in a session's context before you type, by part, plugin and sender
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shortfall context
  shortfall context last --project api --all
  shortfall context 9799452e --at last")]
pub struct Args {
    /// The id of a session, a unique start of one, or `last`
    #[arg(default_value = "last")]
    session: String,
    /// Which of its requests: a number from 1, or `last`
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_at)]
    at: At,
}

fn parse_at(text: &str) -> Result<At, &'static str> {
    let number = text.parse().ok().filter(|number| *number > 0).map(At::Number);
    number.or((text == "last").then_some(At::Last)).ok_or("expected a number from 1, or `last`")
}

pub fn run(args: Args, shared: &Shared) -> Result<Verdict> {
    let tables = load(scan_options(shared)?, shared)?.tables;
    let context = Context::of(&tables, find_session(&tables, &args.session)?, args.at)?;
    let document = || report::show::context::document(&context, shared.zone(), shared.all);
    shared.format().print(&context, &context.items, document)?;
    Ok(Verdict::Passed)
}
