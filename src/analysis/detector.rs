//! What a detector is made of.

use super::causes;
use super::finding::{Finding, Weight};
use crate::client::events::{COMPACTION_EVENTS, adds_context, takes_stdout};
use crate::client::limits::Limits;
use crate::model::{Cause, Delivery, Flaw, Outcome, Source};
use crate::text::escape::shell_word;

pub struct Detector {
    /// It stands in JSON, so it never changes.
    pub name: &'static str,
    pub weight: Weight,
    /// For a loss or a warning, the words after its owner's name, or after a count of owners. For a note, the words
    /// before its owners' names.
    pub headline: &'static str,
    pub matches: fn(&Case) -> bool,
    pub advise: fn(&Case) -> Advice,
    /// Whether one of its findings is worth telling, beside all that were found. Most use [`always`].
    pub is_worth_telling: fn(&Finding, &[Finding]) -> bool,
}

impl Detector {
    /// Whether a case of its leaves it open that some text is missing, though no loss is proven.
    pub fn may_hide_a_loss(&self, case: &Case) -> bool {
        let text = case.text;
        let is_unknown = text.source != Source::Hook || text.outcome == Outcome::Unknown;
        let may_lack_text = text.outcome != Outcome::Whole && (is_unknown || case.expects_text());
        self.weight == Weight::Warning
            && (may_lack_text || matches!(text.flaw, Some(Flaw::NoReason | Flaw::FailureBlocked)))
    }
}

pub fn always(_: &Finding, _: &[Finding]) -> bool {
    true
}

/// One text to judge, be it recorded or foretold.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub text: &'a Delivery,
    /// Of the release that it was sent to.
    pub limits: Limits,
    /// Of the release that a fix has to work on.
    pub installed: Limits,
    /// Its project's settings run `rescue` today.
    pub has_rescue: bool,
    /// For advice: the other skills in its listing, or the text that it repeats. Empty where those are not at hand.
    pub beside: &'a [&'a Delivery],
    /// The advice goes to the author of the text's plugin.
    pub reader_is_author: bool,
}

impl Case<'_> {
    /// A hook's event. Empty where a saved file is the only evidence, and for any other source.
    pub fn event(&self) -> &str {
        self.text.event.as_deref().unwrap_or_default()
    }

    /// Whether the text is from a plugin that the reader cannot change for good.
    pub fn is_someone_elses(&self) -> bool {
        self.text.is_from_a_plugin() && !self.reader_is_author
    }

    /// Whether a hook that broke off here is likely to have had something to tell the model.
    pub fn expects_text(&self) -> bool {
        let event = self.event();
        match self.text.cause {
            Some(cause) if cause.is_refusal() => false,
            // Of a hook that never ran, crashed or stopped the turn, nothing is known.
            Some(cause) if cause.is_failure_to_start() || matches!(cause, Cause::HookFailed | Cause::Stopped) => {
                adds_context(event) || COMPACTION_EVENTS.contains(&event)
            }
            // Most hooks on the other events print nothing.
            _ => takes_stdout(event),
        }
    }
}

pub struct Advice {
    pub explanation: String,
    pub fix: String,
    /// The fix in a few words, for where a finding gets one line.
    pub gist: Option<&'static str>,
    /// Only a plugin's author can carry it out.
    pub is_for_the_author: bool,
}

impl Advice {
    /// A fix that any user can carry out, with the usual words for the text's cause.
    pub fn new(case: &Case, fix: impl Into<String>) -> Self {
        let explanation = causes::explanation(case.text).to_owned();
        Self { explanation, fix: fix.into(), gist: None, is_for_the_author: false }
    }

    /// A fix that changes the sender's own files. An edit to a plugin is gone at its next update, so that goes to its author.
    pub fn edit(case: &Case, fix: impl Into<String>) -> Self {
        let (text, fix) = (case.text, fix.into());
        if !case.is_someone_elses() {
            return Self::new(case, fix);
        }
        let update = match (&text.plugin, &text.marketplace) {
            (Some(plugin), Some(marketplace)) => {
                format!("`claude plugin update {}`", shell_word(&format!("{plugin}@{marketplace}")))
            }
            _ => "updating the plugin".to_owned(),
        };
        let fix = format!("If {update} does not mend it, send its author this: {fix}");
        Self { is_for_the_author: true, ..Self::new(case, fix) }
    }

    pub fn in_short(self, gist: &'static str) -> Self {
        Self { gist: Some(gist), ..self }
    }

    pub fn because(self, explanation: impl Into<String>) -> Self {
        Self { explanation: explanation.into(), ..self }
    }
}
