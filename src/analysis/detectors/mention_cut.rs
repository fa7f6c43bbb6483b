//! A file or a folder that the user named with `@` was attached only in part, or not at all.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Source;

pub const DETECTOR: Detector = Detector {
    name: "mention-cut",
    weight: Weight::Loss,
    headline: "did not arrive whole",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.source == Source::Mention && case.text.is_loss
}

fn advise(case: &Case) -> Advice {
    let fix = "Mention a smaller folder, or a file in ranges of lines such as @FILE#L1-500 and @FILE#L501-1000.";
    Advice::new(case, fix).in_short("Mention it in parts.")
}
