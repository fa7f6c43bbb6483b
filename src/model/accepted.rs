//! The findings that the user's `shortfall.toml` accepts.

use super::delivery::Delivery;
use super::redact::stand_in;
use super::shared_text::Text;
use foldhash::HashSet;
use serde::Deserialize;

/// Findings that the user knows of, and that should fail no check. A field that is left out fits any finding.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accepted {
    pub detector: String,
    label: Option<String>,
    event: Option<String>,
    plugin: Option<String>,
    /// For the people who read the file.
    #[serde(rename = "reason")]
    _reason: Option<String>,
    /// It is from a project's file, and not from the user's or from `--config`.
    #[serde(skip)]
    pub is_from_project: bool,
    /// The stand-ins of the only working directories that it applies to. `None` is all.
    #[serde(skip)]
    projects: Option<HashSet<Text>>,
}

impl Accepted {
    /// Names are compared by their stand-ins, which are the same for a transcript's row and an export's.
    pub fn covers(&self, detector: &str, text: &Delivery) -> bool {
        let is_same = |kind: &str, expected: &str, actual: Option<&str>| {
            actual.is_some_and(|actual| stand_in(kind, expected) == stand_in(kind, actual))
        };
        self.detector == detector
            && self.label.as_ref().is_none_or(|label| is_same(text.source.as_str(), label, Some(&text.label)))
            && self.event.as_deref().is_none_or(|event| text.event.as_deref() == Some(event))
            && self.plugin.as_ref().is_none_or(|plugin| is_same("plugin", plugin, text.plugin.as_deref()))
    }

    pub fn restrict_to_projects(&mut self, projects: &[Text]) {
        self.projects = Some(projects.iter().map(|project| stand_in("project", project)).collect());
    }

    pub fn covers_project(&self, project: Option<&Text>) -> bool {
        let Some(projects) = &self.projects else { return true };
        project.is_some_and(|project| projects.contains(&stand_in("project", project)))
    }
}
