//! The tables, as plain rows. Every command is a view of them.
//!
//! `delivery`, `account` and `rows` declare the rows, and `kinds` the words in their columns. `chains` follows each request
//! back to the start of its context. `column` lets SQL, files and the
//! manual see any row as named columns. `tables` holds all rows of a scan, and `filter`, `aliases` and `redact` change
//! them as the user asks. `name_hash` identifies a name that is not passed on. `accepted` picks out the rows whose loss
//! the user knows of. `problem_scope` finds the sessions that a problem concerns, and `coverage` the time that the rows
//! cover. `sums` adds dollars up exactly. `shared_text` is the rows' string type. `own_commands` finds the calls of this
//! program in a hook's command, and `rescue` is the user's policy for that hook.

pub mod accepted;
mod account;
pub mod aliases;
pub mod chains;
pub mod column;
pub mod coverage;
mod delivery;
pub mod filter;
mod kinds;
pub mod name_hash;
pub mod own_commands;
pub mod problem_scope;
pub mod redact;
pub mod rescue;
mod rows;
mod shared_text;
pub mod sums;
mod tables;

pub use crate::client::verdict::{Cause, Channel, Flaw, Outcome};
pub use account::{ContextItem, LISTINGS_OWN_WORDS, Part, Position, RebuildCause, Sender, SideCall};
pub use delivery::{Delivery, DeliveryId, HookId};
pub use kinds::*;
pub use rows::*;
pub use shared_text::{Text, TextPool};
pub use tables::Tables;
