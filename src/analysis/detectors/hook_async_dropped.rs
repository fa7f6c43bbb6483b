//! The client dropped an async hook's reply, as older releases do with a long or an indented one.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::client::release::Release;
use crate::model::Cause;

pub const DETECTOR: Detector = Detector {
    name: "hook-async-dropped",
    weight: Weight::Loss,
    headline: "vanished with no notice",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.is_loss && case.text.cause == Some(Cause::AsyncDropped)
}

fn advise(case: &Case) -> Advice {
    // Where the client kept only the size, the reply was too long. Otherwise it may have been either.
    let mended_in = match case.text.emitted_units {
        None => Release::SENDS_LONG_ASYNC_REPLIES,
        Some(_) => Release::READS_INDENTED_ASYNC_REPLIES,
    };
    let own = if case.is_someone_elses() { "" } else { ", or take `async` off the hook" };
    Advice::new(case, format!("Upgrade Claude Code to {mended_in} or later{own}."))
}
