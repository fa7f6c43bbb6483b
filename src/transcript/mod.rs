//! From bytes to typed entries. This is the only place that knows the records' JSON.
//!
//! `discover` finds the transcripts and the `saved` files. `read` opens one (`content`) and cuts it into chunks. In each
//! chunk, `lines` finds the lines, `parse` makes a `record` of each with the parsers in `json`, and `decoder` keeps what
//! matters of it as an `entry`. `joined` puts the chunks together, and `tree` says which entries each request carried.
//! `live` reads the end of a transcript that is still being written.

mod chunk;
mod content;
mod decoder;
mod detail;
pub mod discover;
pub mod entry;
mod faults;
pub mod file_names;
mod interner;
pub mod joined;
mod json;
pub mod key;
mod lines;
pub mod live;
mod parse;
pub mod read;
mod record;
pub mod saved;
pub mod tree;

pub use detail::Detail;
#[cfg(any(fuzzing, test))]
pub use parse::assert_parsers_agree;
