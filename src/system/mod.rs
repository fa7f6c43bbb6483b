//! Files and programs, handled so that a failure leaves nothing half done. Nothing here knows about Claude Code.
//!
//! `files` and `compression` read. `whole_file` writes through a file from `temporary`, which is removed on an error, on
//! Ctrl-C (`interrupts`), or else by the next run. `process` runs another program within a time limit. `memo` keeps
//! what threads would otherwise each read or work out again. `ownership` helps to tell this program's files from the user's.

pub mod compression;
pub mod files;
pub mod interrupts;
pub mod memo;
pub mod ownership;
pub mod process;
pub mod temporary;
pub mod whole_file;
