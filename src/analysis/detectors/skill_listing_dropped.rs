//! After a compaction the client did not send the listing again, so the model no longer knew of any skill.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::client::release::Release;
use crate::model::{Cause, Source};

pub const DETECTOR: Detector = Detector {
    name: "skill-listing-dropped",
    weight: Weight::Loss,
    headline: "was not sent again after a compaction",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.source == Source::Skill && case.text.cause == Some(Cause::Compacted)
}

fn advise(case: &Case) -> Advice {
    let since = Release::LISTS_AFTER_COMPACTION;
    if case.limits.release < since {
        Advice::new(case, format!("Use Claude Code {since} or later."))
    } else {
        Advice::new(case, "Invoke a skill by its name, with a slash, or start a new session.")
    }
}
