//! A skill's description was cut or left out, for its own length or for that of the whole listing.

use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::client::release::Release;
use crate::model::{Cause, Delivery, SkillOwner, Source};
use crate::text::words::grouped;

pub const DETECTOR: Detector = Detector {
    name: "skill-cut",
    weight: Weight::Loss,
    headline: "did not arrive whole",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.source == Source::Skill && case.text.is_loss
}

fn advise(case: &Case) -> Advice {
    let (text, since) = (case.text, Release::HAS_SKILL_SETTINGS);
    let cap = case.installed.skill_description.unwrap_or(u64::MAX);
    if case.installed.release < since {
        Advice::new(case, format!("Use Claude Code {since} or later, which allows more and has settings for this."))
    } else if text.cause != Some(Cause::OverCap) {
        how_to_make_room(case, cap)
    } else if case.limits.release < since && text.emitted_units.is_none_or(|size| size <= cap) {
        Advice::new(case, format!("From release {since} on, the cap is {} units.", grouped(cap)))
    } else {
        let longest = case.beside.iter().copied().chain([text]).filter_map(|skill| skill.emitted_units).max();
        let needed = longest.filter(|size| *size > cap).unwrap_or(cap * 2).next_multiple_of(500);
        let own = if text.skill_owner == Some(SkillOwner::User) { ", or shorten your own descriptions" } else { "" };
        Advice::new(case, format!("Set `skillListingMaxDescChars` to {needed} in your settings{own}."))
    }
}

/// The budget is a share of the window, a hundredth by default, and the listing has just filled it.
fn how_to_make_room(case: &Case, cap: u64) -> Advice {
    let listed: u64 = case.beside.iter().map(|skill| skill.received_units.unwrap_or(0)).sum();
    // A description whose file is not at hand may be as long as the cap allows.
    let whole = |skill: &&Delivery| skill.emitted_units.unwrap_or(cap).min(cap);
    let needed: u64 = case.beside.iter().map(whole).sum();
    let times = (needed + needed / 10).div_ceil(listed.max(1)).clamp(2, 50);
    let fraction = times as f64 / 100.0;
    let fix = format!(
        "Set `skillListingBudgetFraction` to {fraction} in your settings (if it is set, to {times} times its value), \
        or turn off the plugins that you do not use."
    );
    Advice::new(case, fix).in_short("Raise `skillListingBudgetFraction`.")
}
