//! `shortfall show`.

use super::inputs::{load, scan_options};
use super::output::{Format, note, print_json, print_raw};
use super::shared::Shared;
use super::verdict::Verdict;
use crate::analysis::limits::SessionLimits;
use crate::export::Loaded;
use crate::model::Delivery;
use crate::report;
use crate::show::{Closeup, Subject, Timeline, find};
use crate::text::escape::terminal_text;
use anyhow::{Result, bail};

/// What exactly a session got, and where the cut fell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  shortfall show last
  shortfall show last --project api
  shortfall show 8ad0577a10fc --lost")]
pub struct Args {
    /// The id of a session or a delivery, a unique start of one, or `last`
    #[arg(value_name = "SESSION|DELIVERY")]
    id: String,
    /// Print only the text that did not arrive; for a session, of all but its tool results
    #[arg(long)]
    lost: bool,
}

pub fn run(args: Args, shared: &Shared) -> Result<Verdict> {
    let Loaded { tables, limits, .. } = load(scan_options(shared)?, shared)?;
    let (limits, format, zone) = (SessionLimits::of(&tables, &limits), shared.format(), shared.zone());
    let flags = shared.own_flags();
    let closeups = |rows: &[_]| Closeup::of_all(&tables, rows, &limits);
    match find(&tables, &args.id)? {
        Subject::Delivery(row) if args.lost => print_lost(&closeups(&[row])?, format)?,
        Subject::Delivery(row) => {
            for closeup in closeups(&[row])? {
                let rows = std::slice::from_ref(&closeup.delivery);
                format.print(&closeup, rows, || flags.add_to(report::show::delivery::document(&closeup, zone)))?;
            }
        }
        Subject::Session(session) => {
            let timeline = Timeline::of(&tables, session)?;
            if args.lost {
                let rows = timeline.deliveries.iter().map(|row| row.0);
                let lost: Vec<&Delivery> = rows.filter(|row| row.is_loss && !row.source.is_routine()).collect();
                print_lost(&closeups(&lost)?, format)?;
            } else {
                let document = || flags.add_to(report::show::timeline::document(&timeline, zone, shared.all));
                format.print(&timeline, &timeline.deliveries, document)?;
            }
        }
    }
    Ok(Verdict::Passed)
}

fn print_lost(closeups: &[Closeup], format: Format) -> Result<()> {
    if format == Format::Json {
        let lost = |closeup: &Closeup| serde_json::json!({"delivery_id": closeup.delivery.0.delivery_id, "lost_text": closeup.lost_text});
        return print_json(&closeups.iter().map(lost).collect::<Vec<_>>());
    }
    for closeup in closeups {
        let row = closeup.delivery.0;
        let missing = || format!("no file here holds the missing text of {} ({})", row.label, row.delivery_id);
        match closeup.lost_text.as_deref() {
            Some("") => {}
            Some(lost) => print_raw(&(terminal_text(lost.trim_matches('\n')) + "\n"))?,
            None if closeups.len() == 1 => bail!(missing()),
            None => note(&missing()),
        }
    }
    Ok(())
}
