//! A skill's body lost text: in a compaction, or in the output of one of its inline commands.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::{Cause, Source};
use crate::text::words::grouped;

pub const DETECTOR: Detector = Detector {
    name: "skill-body-cut",
    weight: Weight::Loss,
    headline: "lost text",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.source == Source::SkillBody && case.text.is_loss
}

fn advise(case: &Case) -> Advice {
    if case.text.cause == Some(Cause::Compacted) {
        let fix = "Invoke it again after a compaction, which keeps 20,000 units each of the last few skills.";
        return Advice::new(case, fix).in_short("Invoke it again after a compaction.");
    }
    let cap = grouped(case.installed.bash_output_bytes.unwrap_or_default());
    Advice::edit(
        case,
        format!("Keep the output of each inline command within {cap} bytes, or put the text in the body."),
    )
    .because("the output of an inline command is over the cap")
}
