//! A hook's text was too long, and the model got only a preview or its start.

use super::shortening::{cap_of, how_to_keep_within, shorten_or_split};
use crate::analysis::detector::{Advice, Case, Detector, always};
use crate::analysis::finding::Weight;
use crate::client::events::SESSION_START;
use crate::client::release::Release;
use crate::model::rescue::DEFAULT_BUDGET;
use crate::model::{Channel, Source};
use crate::text::words::grouped;

pub const DETECTOR: Detector = Detector {
    name: "hook-over-cap",
    weight: Weight::Loss,
    headline: "arrived only in part",
    matches,
    advise,
    is_worth_telling: always,
};

fn matches(case: &Case) -> bool {
    case.text.source == Source::Hook && case.text.arrived_in_part()
}

fn advise(case: &Case) -> Advice {
    let is_over = |cap: &u64| case.text.size().is_none_or(|size| size > *cap);
    match (case.text.channel, cap_of(case.text, &case.installed).filter(is_over)) {
        (Some(Channel::Stderr | Channel::ToolOutput), _) => {
            let cap = grouped(cap_of(case.text, &case.installed).unwrap_or_default());
            Advice::edit(case, format!("Keep it within {cap} units: report only the first errors, or a summary."))
        }
        (_, Some(cap)) if case.text.can_be_rescued() && !case.reader_is_author && case.text.is_mod.is_none() => {
            let instead = match how_to_keep_within(cap, case) {
                for_a_plugin if for_a_plugin.is_for_the_author => for_a_plugin.fix,
                _ => format!("Or {}", shorten_or_split(cap, case)),
            };
            let advice = Advice::new(case, format!("{} {instead}", how_to_rescue(case)));
            if case.has_rescue { advice } else { advice.in_short("Run `shortfall rescue --install`.") }
        }
        (_, Some(cap)) => how_to_keep_within(cap, case),
        (_, None) => Advice::new(
            case,
            "It is within the cap that shortfall knows for the installed release. \
            Measure that with `shortfall probe --save`, then use `shortfall fit`.",
        ),
    }
}

fn how_to_rescue(case: &Case) -> String {
    let when = if case.event() == SESSION_START { "" } else { " with the next tool call or prompt" };
    let needs_more = |size: &u64| *size > DEFAULT_BUDGET || case.text.rescued_units.is_some();
    let raise = case.text.size().filter(needs_more).map(|size| {
        // A budget that this text alone did not use up is shared with others.
        let enough = if size > DEFAULT_BUDGET { size } else { size + DEFAULT_BUDGET };
        format!("set `budget_units` to {} or more under `[rescue]` in shortfall.toml", enough.next_multiple_of(10_000))
    });
    match (case.has_rescue, raise) {
        (false, None) => format!("Run `shortfall rescue --install`: the model then gets the rest{when}."),
        (true, None) if case.text.agent_id.is_some() && case.limits.release < Release::RECORDS_SUBAGENT_TOOL_HOOKS => {
            format!(
                "`rescue` is installed, and may have sent the rest: in a subagent, only releases from {} on record that.",
                Release::RECORDS_SUBAGENT_TOOL_HOOKS
            )
        }
        (true, None) => format!(
            "`rescue` is installed, and sends the rest{when} unless shortfall.toml exempts it or its budget is used up."
        ),
        (_, Some(raise)) => {
            format!("It is past the budget of `rescue`: {raise}, and run `shortfall rescue --install`.")
        }
    }
}
