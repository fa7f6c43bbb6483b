//! JSON values that borrow from their line, and the fast parser that fills them.
//!
//! A struct that `skim::borrowed!` declares can be filled by the skimmer or by serde_json. Its fields are `raw` spans,
//! decoded only when they are asked for, or a `list` of such structs. `spans` and `unescape` are the inner loops.

pub mod list;
pub mod raw;
pub mod skim;
mod spans;
mod unescape;
