//! The short hash that identifies a name which is not passed on.
//!
//! A hook's name has up to three forms: `notes.sh --user ada` on the terminal, `notes.sh #3fa2b1c9d0` in an export, and
//! `name-3fa2b1c9d0` in a redacted one. All three have the same hash, so rows of any two can be joined.

use super::shared_text::Text;
use regex::{Captures, Regex};
use std::borrow::Cow;
use std::sync::LazyLock;
use xxhash_rust::xxh3::xxh3_64;

const HASH_DIGIT_COUNT: usize = 10;
const HASH_SEPARATOR: &str = " #";

/// Stands for the program where none is known.
pub const UNKNOWN_PROGRAM: &str = "unnamed";

/// Exports store these, so the algorithm must never change.
pub fn get_name_hash(name: &str) -> u64 {
    match split_hashed_name(name) {
        Some((_, hash)) => hash,
        None => xxh3_64(name.as_bytes()) >> 24,
    }
}

/// `program`, followed by the hash of `name`.
pub fn format_hashed_name(program: &str, name: &str) -> Text {
    format!("{program}{HASH_SEPARATOR}{:010x}", get_name_hash(name)).into()
}

/// The program and the hash in a result of [`format_hashed_name`].
pub fn split_hashed_name(name: &str) -> Option<(&str, u64)> {
    let (prefix, hash) = split_trailing_hash(name)?;
    Some((prefix.strip_suffix(HASH_SEPARATOR)?, hash))
}

pub fn split_trailing_hash(text: &str) -> Option<(&str, u64)> {
    let (prefix, digits) = text.split_at_checked(text.len().checked_sub(HASH_DIGIT_COUNT)?)?;
    let hash = u64::from_str_radix(digits, 16).ok()?;
    Some((prefix, hash))
}

/// Some releases name a subagent after the first words of its prompt. Any id but a hexadecimal one is therefore hashed.
pub fn sanitize_agent_id(agent_id: &str) -> Cow<'_, str> {
    const CLIENT_PREFIXES: [&str; 3] = ["acompact-", "aprompt_suggestion-", "aside_question-"];
    let digits = CLIENT_PREFIXES.iter().find_map(|prefix| agent_id.strip_prefix(prefix)).unwrap_or(agent_id);
    if agent_id == "sidechain" || digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return agent_id.into();
    }
    format!("a{:016x}", xxh3_64(agent_id.as_bytes())).into()
}

/// The same for the id in the path of a subagent's transcript or output file.
pub fn sanitize_agent_path(path: &str) -> Cow<'_, str> {
    static AGENT_FILE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(agent-|tasks[/\\])([^/\\]+?)(\.jsonl|\.meta\.json|\.output)").expect("the pattern is valid")
    });
    AGENT_FILE
        .replace_all(path, |found: &Captures| format!("{}{}{}", &found[1], sanitize_agent_id(&found[2]), &found[3]))
}
