//! A check's result as a SARIF 2.1.0 log, which code scanning services and editors read.

use super::wording::{full_message, relative_path};
use crate::preflight::check::{Checked, Location, Violation, rule_summaries};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::path::Path;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const BASE_ID: &str = "%SRCROOT%";
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Paths are relative to `base` where they lie in it.
pub fn log(checked: &Checked, base: &Path) -> Value {
    let rule = |(name, summary)| json!({"id": name, "shortDescription": {"text": summary}});
    let notification = |level: &str, text: String| json!({"level": level, "message": message(&text)});
    let errors = checked.errors.iter().map(|error| notification("error", format!("{error:#}")));
    let warnings = checked.warnings.iter().map(|warning| notification("warning", warning.clone()));
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "shortfall",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Vec::from_iter(rule_summaries().map(rule)),
            }},
            "originalUriBaseIds": {BASE_ID: {"uri": format!("{}/", file_uri(base).trim_end_matches('/'))}},
            "invocations": [{
                "executionSuccessful": checked.errors.is_empty(),
                "toolExecutionNotifications": Vec::from_iter(errors.chain(warnings)),
            }],
            "results": Vec::from_iter(checked.findings.iter().map(|finding| result(finding, base))),
        }],
    })
}

fn result(finding: &Violation, base: &Path) -> Value {
    let locations = Vec::from_iter(finding.location.iter().map(|place| location(place, base)));
    json!({"ruleId": finding.rule, "level": "error", "message": message(&full_message(finding)), "locations": locations})
}

/// In a message, single braces make a placeholder, and `[text](target)` a link.
fn message(text: &str) -> Value {
    let text = if text.contains("](") { text.replace('[', r"\[").replace(']', r"\]") } else { text.to_owned() };
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn location(Location { file, line }: &Location, base: &Path) -> Value {
    let artifact = match relative_path(file, base) {
        Some(path) => json!({"uri": utf8_percent_encode(&path, ESCAPED_IN_PATHS).to_string(), "uriBaseId": BASE_ID}),
        None => json!({"uri": file_uri(file)}),
    };
    let mut place = json!({"artifactLocation": artifact});
    if let Some(line) = line {
        place["region"] = json!({"startLine": line});
    }
    json!({"physicalLocation": place})
}

fn file_uri(path: &Path) -> String {
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // A drive's colon stays.
    let encoded =
        utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_PATHS).to_string().replacen("%3A/", ":/", 1);
    format!("file:///{encoded}")
}
