//! Hooks whose text is too large, or goes nowhere. The verdicts and the advice are the detectors'.

use super::rule::Rule;
use crate::analysis::detector::{Advice, Case};
use crate::analysis::detectors::{cap_of, first_match, how_to_keep_within, how_to_send_context};
use crate::analysis::finding::Weight;
use crate::model::name_hash::get_name_hash;
use crate::model::{Cause, Delivery, Outcome};
use crate::preflight::check::location::Location;
use crate::preflight::check::project::Project;
use crate::preflight::check::violation::{Limit, Violation};
use crate::preflight::hook_ceiling;
use anyhow::Result;
use std::path::Path;

pub const SIZE: Rule = Rule {
    name: "hook-size",
    summary: "A hook's text is over the cap, over your budget, or too long for its `fit` entries.",
    limits: |project| {
        hook_ceiling(project.budgets.hook_units, project.limits.hook_cap).map(Limit::Units).into_iter().collect()
    },
    check: sizes,
};
pub const CHANNEL: Rule = Rule {
    name: "hook-channel",
    summary: "A hook's text does not reach the model.",
    limits: |_| Vec::new(),
    check: channels,
};

fn sizes(project: &Project) -> Result<Vec<Violation>> {
    let texts = project.hooks.texts.iter().filter_map(|text| size(project, text));
    let mended = project.hooks.mended.iter().filter_map(|text| over_budget(project, text));
    Ok(budget_above_cap(project).into_iter().chain(texts).chain(mended).collect())
}

fn budget_above_cap(project: &Project) -> Option<Violation> {
    let (budget, cap) = (project.budgets.hook_units?, project.limits.hook_cap?);
    let message = "The budget for a hook is above the client's cap: a text within it can still be previewed.";
    let fix = format!("Set hook_units in shortfall.toml, or --hook-units, to {cap} or less.");
    (budget > cap).then(|| Violation::new("hook_units", message, fix).measuring(budget, Limit::Units(cap)))
}

fn size(project: &Project, text: &Delivery) -> Option<Violation> {
    if text.cause == Some(Cause::LeftOut) {
        let Advice { explanation, fix, .. } = advice(&project.case(text));
        let message = format!("The text of {} arrives only in part: {explanation}.", text.hook_in_words());
        return Some(violation(project, text, message, fix));
    }
    let problem = match text.outcome {
        Outcome::Preview => "the model gets only a preview",
        Outcome::Cut => "the model gets it only in part",
        Outcome::Whole => return over_budget(project, text),
        _ => return None,
    };
    // What was rescued in its own session is judged as the next one will have it.
    let unrescued = text.is_rescued().then(|| Delivery { is_loss: true, rescued_units: None, ..text.clone() });
    let text = unrescued.as_ref().unwrap_or(text);
    let case = project.case(text);
    let message = format!("The text of {} is over the cap: {problem}.", text.hook_in_words());
    let cap = project.limits.hook_cap;
    match text.size().zip(hook_ceiling(project.budgets.hook_units, cap)) {
        Some((size, ceiling)) if size > ceiling && cap_of(text, &project.limits) == cap => {
            // `rescue` does not help with a budget of the user's, nor the author of an output that is given alone.
            let is_for_rescue = Some(ceiling) == cap && !text.label.is_empty();
            let advice = if is_for_rescue { advice(&case) } else { how_to_keep_within(ceiling, &case) };
            Some(violation(project, text, message, advice.fix).measuring(size, Limit::Units(ceiling)))
        }
        _ => Some(violation(project, text, message, advice(&case).fix).sized(text.size())),
    }
}

/// For a text that reaches the model in full.
fn over_budget(project: &Project, text: &Delivery) -> Option<Violation> {
    let (size, budget) = text.size().zip(project.budgets.hook_units).filter(|(size, budget)| size > budget)?;
    let message = format!("The text of {} is over your budget.", text.hook_in_words());
    let fix = how_to_keep_within(budget, &project.case(text)).fix;
    Some(violation(project, text, message, fix).measuring(size, Limit::Units(budget)))
}

fn channels(project: &Project) -> Result<Vec<Violation>> {
    let report = |text: &Delivery| {
        let Advice { explanation, fix, .. } = advice(&project.case(text));
        let quote = text.reason.as_ref().or(text.quote.as_ref()).map(|words| format!(" ({words})")).unwrap_or_default();
        let message = format!("The text of {} does not reach the model: {explanation}{quote}.", text.hook_in_words());
        violation(project, text, message, fix).sized(text.size())
    };
    let is_harmless =
        |text: &&Delivery| !text.is_loss && text.cause.is_some_and(|it| it.is_refusal() || it == Cause::PromptBlocked);
    for text in project.hooks.texts.iter().filter(|text| text.flaw.is_some() || is_harmless(text)) {
        let case = project.case(text);
        if let Some(detector) = first_match(&case).filter(|detector| detector.weight == Weight::Warning) {
            let Advice { explanation, fix, .. } = (detector.advise)(&case);
            project.warn(format!("{} {}: {explanation}. {fix}", text.hook_in_words(), detector.headline));
        }
    }
    let lost = project.hooks.texts.iter().filter(|text| text.outcome == Outcome::Nothing && !is_harmless(text));
    let in_a_terminal = project.hooks.lost_in_a_terminal.iter().map(|text| dropped_by_rewake(project, text));
    Ok(lost.map(report).chain(in_a_terminal).collect())
}

fn dropped_by_rewake(project: &Project, text: &Delivery) -> Violation {
    let message = format!(
        "The text of {} does not reach the model in the terminal, which drops an asyncRewake hook's context.",
        text.hook_in_words()
    );
    let fix =
        "Write `async` in place of `asyncRewake`. Or, to wake the model, put the text on stderr and exit with code 2.";
    violation(project, text, message, Advice::edit(&project.case(text), fix).fix).sized(text.size())
}

/// An output that the user asks about is meant for the model, also where no detector would assume so.
fn advice(case: &Case) -> Advice {
    first_match(case).map_or_else(|| how_to_send_context(case), |detector| (detector.advise)(case))
}

pub fn violation(project: &Project, text: &Delivery, message: String, fix: String) -> Violation {
    let place = text.command.as_ref().or(text.name.as_ref()).unwrap_or(&text.file);
    // A shared row has only the hash of its command, and the line is found by the command itself.
    let mut commands = project.hooks.examined.iter().filter_map(|hook| hook.command.as_deref());
    let command = commands.find(|command| get_name_hash(command) == get_name_hash(place)).unwrap_or(place);
    let declared = text.declared_in.as_deref().zip(text.event.as_deref());
    // An output that the user gives may be in a file.
    let given = Some(Path::new(&*text.file)).filter(|file| text.time.is_none() && file.is_file());
    Violation {
        location: (declared.map(|(file, event)| Location::of_hook(Path::new(file), event, command)))
            .or_else(|| given.map(|file| Location { file: file.to_owned(), line: None })),
        cause: text.cause,
        plugin: text.plugin.clone(),
        script: text.path.clone(),
        declared_in: text.declared_in.clone(),
        recorded_at: text.time,
        ..Violation::new(&**place, message, fix)
    }
}
