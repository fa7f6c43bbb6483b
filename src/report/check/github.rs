//! A check's result as workflow commands, which GitHub Actions shows as annotations.

use super::wording::{full_message, relative_path};
use crate::preflight::check::{Checked, Violation};
use crate::text::escape::terminal_text;
use std::path::Path;

/// Paths are relative to `base` where they lie in it. Empty for a healthy project.
pub fn annotations(checked: &Checked, base: &Path) -> String {
    let findings = checked.findings.iter().map(|finding| of_finding(finding, base));
    let errors =
        checked.errors.iter().map(|error| command("error", &[], &format!("The check is incomplete: {error:#}")));
    let warnings = checked.warnings.iter().map(|warning| command("warning", &[], warning));
    findings.chain(errors).chain(warnings).collect()
}

fn of_finding(finding: &Violation, base: &Path) -> String {
    let mut properties = Vec::new();
    if let Some(location) = &finding.location {
        let file = relative_path(&location.file, base).unwrap_or_else(|| location.file.display().to_string());
        properties.push(("file", file));
        properties.extend(location.line.map(|line| ("line", line.to_string())));
    }
    properties.push(("title", format!("shortfall {}", finding.rule)));
    command("error", &properties, &full_message(finding))
}

fn command(level: &str, properties: &[(&str, String)], message: &str) -> String {
    let property =
        |(name, value): &(&str, String)| format!("{name}={}", data(value).replace(':', "%3A").replace(',', "%2C"));
    let properties = Vec::from_iter(properties.iter().map(property)).join(",");
    let space = if properties.is_empty() { "" } else { " " };
    format!("::{level}{space}{properties}::{}\n", data(message))
}

/// A line end would let a user's text start a command of its own.
fn data(text: &str) -> String {
    terminal_text(text).replace('%', "%25").replace('\n', "%0A")
}
