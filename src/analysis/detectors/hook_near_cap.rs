//! A hook's text still arrives, but a little more would make it a preview.

use super::shortening::cap_of;
use crate::analysis::detector::{Advice, Case, Detector};
use crate::analysis::finding::{Finding, Weight};
use crate::model::{Channel, Outcome, Source};

pub const DETECTOR: Detector = Detector {
    name: "hook-near-cap",
    weight: Weight::Warning,
    headline: "is within 10% of the cap",
    matches,
    advise,
    is_worth_telling,
};

fn matches(case: &Case) -> bool {
    let text = case.text;
    // A block, a tool's output, an async hook's text and PostCompact's have other caps, or none.
    let has_cap = text.source == Source::Hook
        && !matches!(text.channel, Some(Channel::Stderr | Channel::ToolOutput))
        && text.is_async != Some(true)
        && case.event() != "PostCompact";
    let is_near = |(units, cap): (u64, u64)| (cap - cap / 10..=cap).contains(&units);
    has_cap
        && text.outcome == Outcome::Whole
        && text.emitted_units.zip(cap_of(text, &case.limits)).is_some_and(is_near)
        // `fit` fills its output on purpose, and never passes the cap.
        && !text.is_fitted()
}

fn advise(case: &Case) -> Advice {
    Advice::edit(case, "Trim it, or send it in parts.").because("a little more would make it a preview")
}

/// It is news only while it holds, and for a hook that is not over the cap already.
fn is_worth_telling(finding: &Finding, all: &[Finding]) -> bool {
    let is_same_hook = |other: &Finding| other.evidence.latest.hook_id() == finding.evidence.latest.hook_id();
    let is_over = |other: &Finding| other.arrived_in_part() && other.evidence.still_happening == Some(true);
    finding.evidence.still_happening != Some(false) && !all.iter().any(|other| is_over(other) && is_same_hook(other))
}
