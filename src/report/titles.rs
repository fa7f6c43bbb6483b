//! How every report names a hook, a finding, a delivery and a session.

use crate::analysis::finding::Finding;
use crate::model::{Cause, Delivery, DeliveryId, HookId, Outcome, Source};

/// Enough of an id to be unique among millions.
pub fn short_id(id: DeliveryId) -> String {
    id.to_string()[..12].to_owned()
}

pub fn hook_title(hook: &HookId) -> String {
    let origin = match (&hook.plugin, &hook.marketplace) {
        (Some(plugin), _) => format!(", plugin {plugin}"),
        (None, Some(marketplace)) => format!(", marketplace {marketplace}"),
        _ => String::new(),
    };
    format!("{} ({}{origin})", hook.label, hook.event.as_deref().unwrap_or("event unknown"))
}

pub fn finding_title(finding: &Finding) -> String {
    delivery_title(&finding.evidence.latest)
}

pub fn delivery_title(row: &Delivery) -> String {
    match row.source {
        Source::Hook => hook_title(&row.hook_id()),
        source => format!("{} {}", source.noun(), row.label),
    }
}

/// For a text that is not a hook's, and did not arrive whole.
pub fn what_arrived(row: &Delivery) -> &'static str {
    match row.outcome {
        Outcome::Nothing if row.source == Source::Skill && row.cause == Some(Cause::OverBudget) => {
            "listed by name alone"
        }
        Outcome::Nothing => "left out",
        Outcome::Unknown => "unknown",
        _ => "cut",
    }
}

/// A row's plugin with its version and marketplace, as far as those are known. `None` if it has none.
pub fn plugin_in_words(row: &Delivery) -> Option<String> {
    let version = row.plugin_version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
    match (&row.plugin, &row.marketplace) {
        (Some(plugin), Some(marketplace)) => Some(format!("{plugin}{version}, from the marketplace {marketplace}")),
        (Some(plugin), None) => Some(format!("{plugin}{version}")),
        (None, Some(marketplace)) => Some(format!("unknown; only its marketplace, {marketplace}, is recorded")),
        _ => row.is_from_a_plugin().then(|| "unknown: the installed plugins do not single one out".to_owned()),
    }
}

/// The client's words for a failure, or else the part of the hook's output that shows it, with the name of that fact.
pub fn quotation(row: &Delivery, quotes_text: bool) -> Option<(&'static str, String)> {
    if let Some(reason) = &row.reason {
        return Some(("error", reason.to_string()));
    }
    let name = match row.cause {
        Some(Cause::UnknownJsonKey) => "key",
        Some(Cause::HookFailed) => "error",
        Some(Cause::Unexplained) => "marker",
        _ => "stray",
    };
    Some((name, format!("\"{}\"", row.quote.as_ref().filter(|_| quotes_text)?)))
}

/// The first two groups of a UUID.
pub fn short_session_id(id: &str) -> String {
    id.chars().take(13).collect()
}

/// A keyword such as `tool_results`, for people.
pub fn in_words(keyword: &str) -> String {
    keyword.replace('_', " ")
}
