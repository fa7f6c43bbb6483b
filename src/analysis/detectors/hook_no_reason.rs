//! A hook exited with code 2 and an empty stderr. If it gave its reason on stdout, no record keeps that.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::model::Flaw;

pub const DETECTOR: Detector = Detector {
    name: "hook-no-reason",
    weight: Weight::Warning,
    headline: "blocked without telling the model why",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.flaw == Some(Flaw::NoReason)
}

fn advise(case: &Case) -> Advice {
    Advice::edit(case, "Print the reason on stderr: `echo \"…\" >&2`.")
        .because("its stderr was empty, and with exit code 2 the client drops plain stdout")
}
