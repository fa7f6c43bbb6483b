//! The names of the files that `fit --out` writes. They stand in hooks' commands, so their shape must stay.

use regex::Regex;
use std::sync::LazyLock;

/// `guide.md.part-2.txt`, or `guide.md.Stop.part-2.json` for a part that is wrapped for an event.
pub fn file_name(text_name: &str, event: Option<&str>, number: usize) -> String {
    match event {
        Some(event) => format!("{text_name}.{event}.part-{number}.json"),
        None => format!("{text_name}.part-{number}.txt"),
    }
}

/// `.guide.md.parts.json`, or `.guide.md.Stop.parts.json`: the file that records the source of the parts.
pub fn build_manifest_name(text_name: &str, event: Option<&str>) -> String {
    match event {
        Some(event) => format!(".{text_name}.{event}.parts.json"),
        None => format!(".{text_name}.parts.json"),
    }
}

/// The number of the last part that a file's name or a command names.
pub fn number_in(text: &str) -> Option<usize> {
    static ENDING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\.part-([0-9]{1,3})\.(?:txt|json)").expect("the pattern is valid"));
    ENDING.captures_iter(text).last()?[1].parse().ok()
}
