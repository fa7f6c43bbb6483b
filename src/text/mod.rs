//! Measuring, comparing and wording text. Nothing here knows about Claude Code.
//!
//! `units`, `tokens` and `size` count a text, `outline` finds its headings, and `coverage` says how much of it other
//! texts hold. `encoding` turns bytes into text, and `yaml` reads front matter. `escape` and `secrets` make a user's text
//! safe to show, and `words` and `time` put figures and dates as people read them. `blocks`, `lines` and `search` are the
//! fast searches under the others.

pub mod blocks;
pub mod coverage;
pub mod encoding;
pub mod escape;
pub mod keyword;
pub mod lines;
pub mod outline;
pub mod search;
pub mod secrets;
pub mod size;
pub mod time;
pub mod tokens;
pub mod units;
pub mod words;
pub mod yaml;
