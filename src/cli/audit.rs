//! `shortfall audit`.

use super::inputs::{load, load_accepted, load_known_projects, release, scan_options};
use super::shared::Shared;
use super::verdict::Verdict;
use crate::analysis::audit::Audit;
use crate::analysis::judged::Judged;
use crate::analysis::limits::SessionLimits;
use crate::analysis::project_names::ProjectNames;
use crate::export::Loaded;
use crate::report;
use crate::report::audit::View;
use crate::scan::{Detail, Options};
use anyhow::{Result, bail};

/// What did not reach the model, whose it was, and how to mend it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shortfall audit
  shortfall audit --project api --since 7d --fail-on-loss
  shortfall audit --root ~/backup/.claude --format json")]
pub struct Args {}

pub fn run(shared: &Shared) -> Result<Verdict> {
    let options = Options { detail: Detail::Losses, ..scan_options(shared)? };
    let is_a_check = shared.fail_on_loss || shared.fail_on_any_loss;
    let Loaded { tables, limits, .. } =
        if is_a_check { load_known_projects(options, shared) } else { load(options, shared) }?;
    let accepted = load_accepted(shared, &tables)?;
    let limits = SessionLimits::of(&tables, &limits);
    let audit = || Audit::of(&Judged::new(&tables, &limits).accepting(&accepted));
    let (audit, names) = rayon::join(audit, || ProjectNames::of(&tables));
    let view = View { audit: &audit, names: &names, zone: shared.zone(), shows_all: shared.all, quotes_text: true };
    shared.format().print(&audit, &audit.hooks, || report::audit::document(&view, &shared.own_flags()))?;
    if is_a_check && let Some(problem) = tables.list_unreadable_transcripts().first() {
        bail!("the audit is incomplete, so it cannot pass: {}: {}", problem.file, problem.detail);
    }
    release(tables);
    Ok(Verdict::found_if(
        (shared.fail_on_loss && audit.has_hook_loss()) || (shared.fail_on_any_loss && audit.has_any_loss()),
    ))
}
