//! Puts results into words and layouts. It computes no figure, and opens no file.
//!
//! Each command has a file or a folder here that turns its result into a `document`: headings, paragraphs, findings and
//! tables of plain strings. `render` has one renderer for each format, which escapes them. What is no document, such as a
//! chart or an annotation, escapes its own text. `titles` and `suggestion` word what several commands print.

pub mod audit;
pub mod check;
pub mod document;
pub mod ledger;
pub mod probe;
pub mod query;
pub mod reconcile;
pub mod render;
pub mod show;
pub mod site;
pub mod spend;
pub mod suggestion;
mod titles;
pub mod verify;
