//! Whether a project's context will arrive next time, and is within its budgets.
//!
//! `project` gathers all there is to look at: the settings, the `skills`, the newest `transcripts`, and what the `hooks`
//! print. Each of the `rules` then reports its violations. A hook's text gets its verdict and its advice from the same
//! detectors as in the audit. `examined` says what all that covered, `location` where a finding is shown in CI, and
//! `note_form` how a check that runs as a hook may answer. `page` is the limits for a browser.

mod examined;
mod hooks;
mod location;
mod note_form;
mod options;
mod page;
mod project;
mod rules;
mod skills;
mod threshold;
mod transcripts;
mod violation;

pub use examined::{Basis, Examined, ExaminedHook};
pub use location::Location;
pub use options::{HookSource, Options};
pub use page::Page;
pub use threshold::Threshold;
pub use violation::{Violation, amount_in_words};

use crate::setup::hook_files::Folders;
use anyhow::Result;
use project::Project;

#[derive(Default)]
pub struct Checked {
    pub findings: Vec<Violation>,
    pub thresholds: Vec<Threshold>,
    pub warnings: Vec<String>,
    /// Each kept a rule from running, or left it without the user's settings.
    pub errors: Vec<anyhow::Error>,
    /// `None` where only one output was judged.
    pub examined: Option<Examined>,
    /// The check runs as a hook, and the client alone reads its output.
    pub is_the_whole_hook: bool,
}

pub fn check(options: &Options) -> Result<Checked> {
    let mut checked = Checked::default();
    let project = Project::load(options, &mut checked.errors)?;
    let is_one_output = matches!(options.hooks, HookSource::Given { .. });
    for rule in if is_one_output { rules::FOR_HOOKS } else { rules::ALL } {
        match (rule.check)(&project) {
            Ok(found) => checked.findings.extend(found.into_iter().map(|found| Violation { rule: rule.name, ..found })),
            Err(error) => checked.errors.push(error),
        }
    }
    checked.examined = (!is_one_output).then(|| project.examined());
    let event = options.hook_input.as_ref().and_then(|input| input.hook_event_name.as_deref());
    let folders = Folders { project: Some(&project.folder), config: project.config.as_deref() };
    checked.is_the_whole_hook = !checked.findings.is_empty()
        && event.is_some_and(|event| note_form::is_the_whole_hook(event, &project.settings, folders));
    checked.warnings = project.warnings.into_inner();
    Ok(checked)
}

/// The limits in force, without judging anything.
pub fn thresholds(options: &Options) -> Result<Checked> {
    let mut checked = Checked::default();
    let project = Project::load(options, &mut checked.errors)?;
    for rule in rules::ALL {
        let threshold = |limit| Threshold::new(rule.name, limit);
        let limits = (rule.limits)(&project);
        checked.thresholds.extend(limits.is_empty().then(|| threshold(None)));
        checked.thresholds.extend(limits.into_iter().map(Some).map(threshold));
    }
    Ok(checked)
}

/// A page would outlive a warning, so settings that cannot be read are an error.
pub fn page(options: &Options) -> Result<Page> {
    let mut errors = Vec::new();
    let project = Project::load(options, &mut errors)?;
    let limits_of = |rule: &'static rules::Rule| (rule.limits)(&project).into_iter().map(|limit| (rule.name, limit));
    let limits: Vec<_> = rules::ALL.iter().flat_map(limits_of).collect();
    errors.pop().map_or_else(|| Ok(Page::new(&project.limits, &limits)), Err)
}

/// Each rule's name, and what a finding of it means.
pub fn rule_summaries() -> impl Iterator<Item = (&'static str, &'static str)> {
    rules::ALL.iter().map(|rule| (rule.name, rule.summary))
}
