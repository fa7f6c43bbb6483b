//! Exports: the tables in a folder, to outlive the transcripts and to leave the machine.
//!
//! [`load`], in `loading`, is how every command gets its tables: it reads the exports among the roots, scans the rest, and has `merge`
//! join them. [`update`] adds those tables to an export, unless its `contents` show that it has them. `folder` reads
//! and replaces an export as a whole, with one file for each table in some `encoding`, by way of a `staging` directory.
//! `upgrade` brings an older format up to date. The `allowlist` reduces rows to what may be passed on, here or elsewhere.

pub mod allowlist;
mod contents;
mod encoding;
mod folder;
mod loading;
mod merge;
mod staging;
mod update;
mod upgrade;

pub use encoding::Encoding;
pub use folder::{ExportFolder, Manifest};
pub use loading::{Loaded, load};
pub use update::update;
