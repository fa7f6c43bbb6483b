//! The reports' pages: what is on each, and the folder that holds them.
//!
//! `contents` works out the figures of the index and, from the rows of each of the `projects`, of its page. `backticks`
//! finds the users' texts that could pass for code. `report::site` renders the pages, and `folder` writes the files. It
//! removes an earlier run's page only where the `seal` in it proves that it is one, and `index_links` lists the pages
//! that it keeps. `books` reads a ledger and a bill.

mod backticks;
mod books;
mod contents;
mod folder;
mod index_links;
mod projects;
mod seal;

pub use books::read_ledger_and_bill;
pub use contents::{Booked, Inputs, Page, Site, sanitize_labels};
pub use folder::{INDEX, PageFile, ReportScope, write};
pub use projects::file_stem;
pub use seal::SIGNATURE;
