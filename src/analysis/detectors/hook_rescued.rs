//! A hook's text was previewed, and `rescue` sent the model all the rest.

use super::shortening::{cap_of, shorten_or_split};
use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::client::limits::Limits;

pub const DETECTOR: Detector = Detector {
    name: "hook-rescued",
    weight: Weight::Note,
    headline: "Previewed, and rescued in full:",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.is_rescued()
}

fn advise(case: &Case) -> Advice {
    let cap = cap_of(case.text, &case.installed).or(Limits::default().hook_cap).unwrap_or_default();
    Advice::new(case, format!("Nothing is missing. To need no rescue, its author can {}", shorten_or_split(cap, case)))
        .because("it was over the cap, and `rescue` sent the rest")
        .in_short("Nothing to do.")
}
