//! What a release of Claude Code does. No I/O.
//!
//! `limits` holds one value for each release, with what the user has probed laid over the built-in figures. `fate` takes
//! such a value and one run of a hook, as `hook_output` and `reply` parse it, and says what reaches the model, in the words of
//! `verdict`. The other files each know one of the client's formats: its notices, markers, messages, errors,
//! folders, hook entries, imports, plugins, models and skills.

pub mod cut_markers;
pub mod events;
pub mod fate;
pub mod folders;
pub mod hook_entries;
pub mod hook_errors;
pub mod hook_messages;
pub mod hook_output;
pub mod hook_schema;
pub mod imports;
pub mod limits;
pub mod memory;
pub mod models;
pub mod notice;
pub mod parts;
pub mod plugins;
pub mod read_output;
pub mod release;
pub mod reply;
pub mod shipped_parts;
pub mod skills;
pub mod tools;
pub mod verdict;
