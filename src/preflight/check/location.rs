//! The file and the line that a finding is best shown at, in a pull request or an editor.

use crate::system::files::read_document;
use crate::text::secrets::mask;
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Location {
    pub file: PathBuf,
    pub line: Option<u64>,
}

impl Location {
    /// The first line that declares this command for this event. `command` has its secrets masked.
    pub fn of_hook(file: &Path, event: &str, command: &str) -> Self {
        let text = read_document(file).unwrap_or_default();
        let in_json = Value::from(command).to_string();
        let is_command = |line: &str| {
            let line = mask(line);
            line.contains(&in_json) || line.trim_end_matches(['\'', '"', ' ']).ends_with(command)
        };
        let keys = [format!("\"{event}\""), format!("{event}:")];
        let mut from_event = (1..).zip(text.lines()).skip_while(|(_, line)| !keys.iter().any(|key| line.contains(key)));
        let of_event = from_event.clone().next();
        let line = from_event.find(|(_, line)| is_command(line)).or(of_event);
        Self { file: file.to_owned(), line: line.map(|(number, _)| number) }
    }

    pub fn of_description(file: &Path) -> Self {
        let text = read_document(file).unwrap_or_default();
        let line = (1..).zip(text.lines()).find(|(_, line)| line.starts_with("description:"));
        Self { file: file.to_owned(), line: line.map(|(number, _)| number) }
    }
}
