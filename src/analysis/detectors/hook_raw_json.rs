//! The client took a hook's reply for plain text, so the model got the JSON with its escapes.

use super::sending::how_to_mend_reply;
use crate::analysis::causes;
use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::{Cause, Delivery, Flaw, Outcome};

pub const DETECTOR: Detector = Detector {
    name: "hook-raw-json",
    weight: Weight::Warning,
    headline: "arrived as raw JSON",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    mistake(case).is_some()
}

fn advise(case: &Case) -> Advice {
    let why = causes::explanation(&Delivery { cause: mistake(case), ..Delivery::default() });
    how_to_mend_reply(case, mistake(case)).because(why)
}

fn mistake(case: &Case) -> Option<Cause> {
    case.text.flaw.filter(|_| case.text.outcome == Outcome::Whole).and_then(Flaw::as_cause)
}
