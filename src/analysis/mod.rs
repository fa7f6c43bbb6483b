//! From rows to findings and summaries. It reads no file, and leaves the layout to `report`.
//!
//! A `detector` picks out the texts of one kind of trouble, and holds the advice for it, by the session's `limits`;
//! `detectors` has a file for each.
//! `findings` gathers each owner's cases, and the `unseen_hooks`, into one `finding` with its `evidence`, and asks the
//! hook's `history` whether it still happens. `arms` gives each session its verdict. `judged` runs those steps, and the
//! summaries count its results: `audit` with its `topics`, `spend`, and for the reports' pages an `overview`.
//! `audit_lists` has the audit's rows, `causes` the words for a cause, and `project_names` each project's shortest name.

pub mod arms;
pub mod audit;
mod audit_lists;
pub mod causes;
pub mod detector;
pub mod detectors;
pub mod evidence;
pub mod finding;
mod findings;
pub mod history;
pub mod judged;
pub mod limits;
pub mod overview;
pub mod project_names;
pub mod spend;
pub mod topics;
mod unseen_hooks;
