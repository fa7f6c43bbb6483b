//! A hook failed, and the record holds none of its output.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::client::events::{takes_objections, takes_stdout};
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "hook-silent-failure",
    weight: Weight::Warning,
    headline: "may have lost text",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    // On a tool's event, a search that finds nothing fails too. Older exports do not tell that from a crash.
    let is_only_counted = case.text.file.is_empty() && case.text.quote.is_none();
    case.text.cause == Some(Cause::HookFailed)
        && case.expects_text()
        && (takes_stdout(case.event()) || !is_only_counted)
}

fn advise(case: &Case) -> Advice {
    let fix = if takes_objections(case.event()) {
        "Run the command by hand, and mend what fails. If the error is for the model, exit with code 2."
    } else {
        "Run the command by hand, and mend what fails: a hook's plain output counts only with exit code 0."
    };
    Advice::edit(case, fix).because("the hook failed, and no output of it is recorded")
}
