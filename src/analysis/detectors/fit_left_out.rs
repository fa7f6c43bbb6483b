//! A text has outgrown the hook entries that `fit` printed for it, so its end is never sent.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::client::shipped_parts::number_in;
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "fit-left-out",
    weight: Weight::Loss,
    headline: "arrived only in part",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.cause == Some(Cause::LeftOut)
}

fn advise(case: &Case) -> Advice {
    let command = case.text.command.as_deref().or(case.text.name.as_deref());
    // Without `--out`, the new entries would need `shortfall` on each user's machine.
    if command.and_then(number_in).is_some() {
        let fix = "Give it more entries: run `shortfall fit` on its source again with the same `--out` and with \
            `--print-settings`, and replace all of its entries with the output.";
        return Advice::edit(case, fix).in_short("Run `shortfall fit --out DIR --print-settings` on it again.");
    }
    let fix = "Shorten the text, or give it more entries: run `shortfall fit` on it again with `--print-settings`, and \
        replace all of its entries with the output.";
    Advice::edit(case, fix).in_short("Run `shortfall fit --print-settings` on it again.")
}
