//! The audit's headline: what was scanned, what came of it, and what may be missing.

use super::findings;
use super::view::View;
use crate::analysis::audit::Conclusion;
use crate::analysis::finding::Weight;
use crate::analysis::topics;
use crate::client::release::Release;
use crate::model::Source;
use crate::report::document::{Document, Tone};
use crate::text::words::{counted, grouped, some_of};

pub struct Sentence {
    pub tone: Tone,
    pub full: String,
    /// Without the words that the findings below it repeat.
    pub short: String,
}

pub fn scope(view: &View) -> String {
    let summary = &view.audit.summary;
    let (sessions, projects) = (counted(summary.counts.sessions, "session"), counted(summary.projects, "project"));
    let hidden = match summary.counts.sessions_not_observable {
        0 => String::new(),
        count => format!(
            " {} cannot be observed: releases before {} do not record what hooks print.",
            grouped(count),
            Release::RECORDS_HOOKS
        ),
    };
    format!("Scanned {sessions} in {projects}, {}.{hidden}", view.span(summary.first_time, summary.last_time))
}

/// The worst thing first. Unless that is a hook's loss, the sentence on hooks is the second.
pub fn sentences(view: &View) -> Vec<Sentence> {
    let topics = topics::of(view.audit.open());
    let worst = topics.first().and_then(|topic| {
        let tone = match (topic.first().weight, topic.first().owner.source) {
            (Weight::Loss, Source::Hook) | (Weight::Note, _) => return None,
            (Weight::Loss, _) => Tone::Bad,
            (Weight::Warning, _) => Tone::Warning,
        };
        let all = counted(view.audit.summary.counts.sessions, "session");
        let text = format!("In {} of {all}, {}.", grouped(topic.sessions()), findings::title(topic));
        Some(Sentence { tone, full: text.clone(), short: text })
    });
    worst.into_iter().chain(of_hooks(view)).collect()
}

fn of_hooks(view: &View) -> Option<Sentence> {
    let (summary, counts) = (&view.audit.summary, &view.audit.summary.counts);
    let all = counted(counts.sessions, "session");
    let with_a_loss = format!("{} of {all}", grouped(counts.sessions_with_hook_loss));
    let among = |observable: u64| match counts.sessions_not_observable {
        0 => format!("{}, {}", counted(observable, "session"), view.span(summary.first_time, summary.last_time)),
        hidden => format!("{}; {} more cannot be observed", counted(observable, "session"), grouped(hidden)),
    };
    let (tone, text) = match view.audit.conclusion() {
        Conclusion::Previewed => {
            let got = format!("{} of {all} got only a preview", grouped(counts.sessions_previewed));
            let unread = format!("{} never read the rest", grouped(counts.sessions_preview_only));
            return Some(Sentence {
                tone: Tone::Bad,
                full: format!("{got} of a hook's context; {unread}"),
                short: format!("{got}; {unread}"),
            });
        }
        Conclusion::Cut => (Tone::Bad, format!("{with_a_loss} got a hook's text only in part.")),
        Conclusion::CutOrVanished => {
            (Tone::Bad, format!("{with_a_loss} got a hook's text only in part, or not at all."))
        }
        Conclusion::Vanished => (Tone::Bad, format!("{with_a_loss} lost a hook's text with no notice.")),
        Conclusion::LostOutsideTheSessions => (
            Tone::Bad,
            format!("{} lost outside these sessions, as in a subagent.", counted(summary.hook_losses, "hook text")),
        ),
        Conclusion::OtherLoss => return None,
        Conclusion::OnlyAccepted => (Tone::Plain, format!("Only accepted losses were seen in {all}.")),
        Conclusion::NoSession => (Tone::Warning, "No session was found to audit.".to_owned()),
        Conclusion::NotObservable => {
            (Tone::Warning, format!("Unknown: {all}, all from releases that do not record hooks."))
        }
        Conclusion::NoLossSeen { observable_sessions } => {
            (Tone::Warning, format!("No loss of hook text was seen in {}.", among(observable_sessions)))
        }
        Conclusion::AllClear { observable_sessions } => {
            (Tone::Good, format!("No hook text was lost in {}.", among(observable_sessions)))
        }
    };
    Some(Sentence { tone, full: text.clone(), short: text })
}

pub fn add_caveats(document: &mut Document, view: &View) {
    let summary = &view.audit.summary;
    let releases: Vec<_> = summary.unknown_shape_releases.iter().collect();
    let reasons = [
        (!releases.is_empty()).then(|| {
            format!("release {} wrote records in a shape that shortfall does not know", some_of(&releases, 4))
        }),
        (summary.skipped_lines_and_files > 0)
            .then(|| format!("{} of the lines or files could not be read", grouped(summary.skipped_lines_and_files))),
        (summary.hook_texts_unknown > 0)
            .then(|| format!("no record shows what became of {}", counted(summary.hook_texts_unknown, "hook text"))),
    ];
    let reasons: Vec<String> = reasons.into_iter().flatten().collect();
    if !reasons.is_empty() {
        document.paragraph(Tone::Warning, format!("These figures may be incomplete: {}.", reasons.join("; ")));
    }
    if let Some(release) = &summary.unmeasured_release {
        let advice = "`shortfall probe --save` does that.";
        document.paragraph(Tone::Warning, format!("Release {release} is not measured yet. {advice}"));
    }
}
