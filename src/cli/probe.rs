//! `shortfall probe`.

use super::output;
use super::shared::Shared;
use super::verdict::Verdict;
use crate::probe::{self, Probed};
use crate::report;
use crate::setup::{places, saved_limits};
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::time::Duration;

/// Measure the installed client's limits, at no cost in tokens
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shortfall probe
  shortfall probe --save
  shortfall probe --client node_modules/.bin/claude --format json")]
pub struct Args {
    /// The client's program, npm shim or cli.js [default: `claude` on PATH]
    #[arg(long, value_name = "PATH")]
    client: Option<PathBuf>,
    /// Store the measured limits in your config folder, for the other commands
    #[arg(long)]
    save: bool,
    /// The time limit for each run of the client
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
}

pub fn run(args: Args, shared: &Shared) -> Result<Verdict> {
    let probed = probe::probe(args.client.as_deref(), Duration::from_secs(args.timeout), output::note)?;
    shared.format().print(&probed, &probed.limits, || report::probe::document(&probed))?;
    if args.save {
        save(&probed)?;
    }
    Ok(Verdict::found_if(!probed.is_as_expected()))
}

fn save(probed: &Probed) -> Result<()> {
    let folder = places::user_config_folder(&[]).context("no home folder to save in; set CLAUDE_CONFIG_DIR")?;
    let path = saved_limits::save(&folder, probed.release, probed.to_save())?;
    output::note(&format!("Saved the limits of {} in {}", probed.release, path.display()));
    for limit in &probed.limits {
        if let (Some(_), Some(assumed)) = (limit.value, limit.expected_unit)
            && limit.unit != Some(assumed)
        {
            let (name, assumed) = (limit.name, assumed.as_str());
            output::warn(&format!(
                "check and fit count {name} in {assumed}, which for this client is right for ASCII only"
            ));
        }
    }
    Ok(())
}
