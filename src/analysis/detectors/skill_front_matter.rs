//! The client could not read a skill's front matter, and listed the body's first line in place of its description.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "skill-front-matter",
    weight: Weight::Loss,
    headline: "went unread",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.cause == Some(Cause::InvalidFrontMatter)
}

fn advise(case: &Case) -> Advice {
    let fix = "Make the front matter valid YAML, from the file's first byte: put `description`, and any other value \
        with a colon, on one line in double quotes.";
    Advice::edit(case, fix).in_short("Its front matter must be valid YAML.")
}
