//! The settings declare a hook that left no record. It may be silent, or the client may drop its output without a trace.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Cause;
use crate::text::escape::shell_word;

pub const DETECTOR: Detector = Detector {
    name: "hook-never-seen",
    weight: Weight::Note,
    headline: "No record was ever left by",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.cause == Some(Cause::NeverSeen)
}

fn advise(case: &Case) -> Advice {
    let project = shell_word(case.text.project.as_deref().unwrap_or("."));
    Advice::new(
        case,
        format!(
            "`shortfall check {project} --run-hooks --events {}` runs it, and judges its output.",
            shell_word(case.event())
        ),
    )
}
