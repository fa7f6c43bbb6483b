//! Drives the real program, always in a scratch home.

mod agreement;
mod allowlist;
mod audit;
mod check;
mod check_authors;
mod check_hooks;
mod check_imports;
mod check_loading;
mod check_page;
mod client_records;
mod export;
mod files;
mod filters;
mod fit;
mod fit_shipping;
mod flags;
mod gates;
#[cfg(unix)]
mod interrupts;
mod layers;
mod ledger;
mod man_pages;
mod manual;
#[cfg(target_os = "linux")]
mod odd_paths;
mod one_judge;
mod probe;
mod query;
mod reconcile;
mod report;
mod rescue;
mod scan;
mod secrets;
mod show;
mod spend;
mod support;
mod verify;
