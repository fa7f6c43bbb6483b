//! Finds the text that Claude Code cut on its way to the model.
//!
//! The one idea is the [`Delivery`]: a text sent toward the model, what arrived of it, and the
//! evidence. [`Scan::read`] finds them all. [`Scan::findings`] says what is wrong with them and how to
//! fix it, and [`Scan::audit`] and [`Scan::spend`] sum them up.
//!
//! ```no_run
//! use shortfall::{Outcome, Scan, Source};
//!
//! let scan = Scan::read(["sample-transcripts"])?;
//! for text in scan.deliveries() {
//!     if text.source == Source::Hook && text.outcome == Outcome::Preview {
//!         println!("{}: {:?} of {:?} units", text.label, text.kept_units, text.emitted_units);
//!     }
//! }
//! for finding in scan.findings() {
//!     println!("{} of {}: {}", finding.weight, finding.owner.label, finding.fix);
//! }
//! # Ok::<(), shortfall::Error>(())
//! ```

mod analysis;
mod api;
mod cli;
mod client;
mod delivery;
mod export;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzzing;
mod ledger;
mod model;
mod pages;
mod preflight;
mod probe;
mod reconcile;
mod report;
mod rescue;
mod scan;
mod setup;
mod show;
mod spend;
mod system;
mod tables;
mod text;
mod transcript;

pub use analysis::audit::{Audit, AuditSummary, ProjectSummary, SessionCounts, ToolPreviews};
pub use analysis::finding::{Evidence, Finding, ListingShare, Owner, ProjectSize, Weight};
pub use analysis::spend::{
    Bill, BillGroup, Change, ChangeKind, Missing, OwnerCost, PartCost, RebuildCost, SenderCost, Spend, TextCost,
    TextGroup,
};
pub use api::{Error, Scan};
pub use cli::run_cli;
pub use model::{
    Attribution, Cause, Channel, Delivery, DeliveryId, Flaw, Outcome, Part, Problem, ProblemKind, RebuildCause,
    Recovered, Request, Section, Session, SkillOwner, Source, Text, TokenBasis,
};
