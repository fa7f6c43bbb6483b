//! A text bears the mark of a cut that no rule knows, as a new release may add.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "unexplained-marker",
    weight: Weight::Warning,
    headline: "may have been cut",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.cause == Some(Cause::Unexplained)
}

fn advise(case: &Case) -> Advice {
    let id = case.text.delivery_id;
    Advice::new(
        case,
        format!(
            "`shortfall show {id}` gives its record. If the marker is the client's, please report it to shortfall's authors."
        ),
    )
}
