//! The rules say that a text was sent, and the client's record of the request lacks it. No mechanism is known for that.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "not-in-request",
    weight: Weight::Loss,
    headline: "did not reach the request whole",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.cause == Some(Cause::NotInRequest)
}

fn advise(case: &Case) -> Advice {
    Advice::new(case, "No known limit explains this. `shortfall probe` measures what the installed release sends.")
}
