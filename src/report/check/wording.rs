//! The words and paths that several forms of a finding share.

use crate::preflight::check::{Violation, amount_in_words};
use std::path::{Component, Path};

pub fn amount(number: Option<u64>, unit: Option<&str>) -> Option<String> {
    Some(amount_in_words(number?, unit?))
}

/// A sentence with a space before it, or nothing for a finding that has no limit.
pub fn figures(finding: &Violation) -> String {
    let both = finding.value_in_words().zip(amount(finding.limit, finding.unit));
    both.map(|(value, limit)| format!(" It has {value}; the limit is {limit}.")).unwrap_or_default()
}

/// For a format that has one text for each finding.
pub fn full_message(finding: &Violation) -> String {
    format!("{}{}\nFix: {}", finding.message, figures(finding), finding.fix)
}

/// With `/` between its parts. `None` if `file` lies outside `base`.
pub fn relative_path(file: &Path, base: &Path) -> Option<String> {
    let inside = if file.is_relative() { file } else { file.strip_prefix(base).ok()? };
    let parts = inside.components().filter(|part| *part != Component::CurDir);
    Some(Vec::from_iter(parts.map(|part| part.as_os_str().to_string_lossy())).join("/"))
}
