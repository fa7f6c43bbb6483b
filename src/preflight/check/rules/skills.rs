//! Skills' descriptions, one by one and together.

use super::rule::Rule;
use crate::analysis::detectors::first_match;
use crate::client::models;
use crate::client::skills::measure_listed_text;
use crate::model::{Cause, Delivery, Source};
use crate::preflight::check::location::Location;
use crate::preflight::check::project::Project;
use crate::preflight::check::skills::Skill;
use crate::preflight::check::violation::{Limit, Violation};
use crate::text::time::Time;
use crate::text::units::{prefix, units};
use crate::text::words::{counted, grouped, shortened, some_of};
use anyhow::Result;
use serde_json::Value;
use std::cmp::Reverse;
use std::path::PathBuf;

pub const DESCRIPTION: Rule = Rule {
    name: "skill-description",
    summary: "The client cuts a skill's description.",
    limits: |project| description_cap(project).map(Limit::Units).into_iter().collect(),
    check: descriptions,
};
pub const FRONT_MATTER: Rule = Rule {
    name: "skill-front-matter",
    summary: "The client cannot read a skill's front matter.",
    limits: |_| Vec::new(),
    check: front_matter,
};
pub const LISTING: Rule = Rule {
    name: "skill-listing",
    summary: "The skills together are over the listing's budget.",
    limits: |project| listing_budget(project).map(Limit::Units).into_iter().collect(),
    check: listing,
};

const FIX_FOR_USERS: &str = "Raise skillListingBudgetFraction, turn off the plugins that you do not use, or shorten your \
    own descriptions and set disable-model-invocation on those that only you start.";
const FIX_FOR_AUTHORS: &str = "Shorten the descriptions, set disable-model-invocation on the skills that only people start, or divide the plugin.";

const DEFAULT_FRACTION: f64 = 0.01;
/// The default budget with a window of 200,000 tokens.
const SMALL_WINDOW_BUDGET: u64 = 8_000;
/// The client's own skills take less. Beyond this, a listing names skills that were since removed.
const MOST_BUILT_IN_UNITS: u64 = 7_000;

fn description_cap(project: &Project) -> Option<u64> {
    project.settings.skill_description_cap(&project.limits)
}

fn descriptions(project: &Project) -> Result<Vec<Violation>> {
    let Some(cap) = description_cap(project) else { return Ok(Vec::new()) };
    let judge = |skill: &Skill| {
        let description = skill.description.as_deref().filter(|description| units(description) > cap)?;
        // The client's ellipsis takes the last unit.
        let (kept, lost) = description.split_at(prefix(description, cap.saturating_sub(1)).len());
        let ending = kept.char_indices().nth_back(39).map_or(kept, |(at, _)| &kept[at..]);
        let mut excerpt = String::new();
        if !project.is_shared {
            excerpt = format!(" after \"…{ending}\", and lose \"{}\"", shortened(lost, 100));
        }
        let message = format!("The description of {} would be cut{excerpt}.", skill.name);
        let row =
            Delivery { cause: Some(Cause::OverCap), emitted_units: Some(units(description)), ..skill.row.clone() };
        Some(violation(project, skill, &row, message)?.measuring(units(description), Limit::Units(cap)))
    };
    Ok(project.skills().iter().filter_map(judge).collect())
}

fn front_matter(project: &Project) -> Result<Vec<Violation>> {
    let judge = |skill: &Skill| {
        let message = format!(
            "The client cannot read the front matter of {}, and would list its first line as its description.",
            skill.name
        );
        violation(project, skill, &Delivery { cause: Some(Cause::InvalidFrontMatter), ..skill.row.clone() }, message)
    };
    Ok(project.skills().iter().filter(|skill| skill.has_unread_description).filter_map(judge).collect())
}

/// With the audit's advice for such a `row`. `None` if the user accepts it.
fn violation(project: &Project, skill: &Skill, row: &Delivery, message: String) -> Option<Violation> {
    let case = project.case(row);
    let detector = first_match(&case).filter(|detector| !project.accepts(detector.name, row))?;
    // An author cannot change the settings of a plugin's users.
    let fix = match description_cap(project).filter(|_| case.reader_is_author && row.cause == Some(Cause::OverCap)) {
        Some(cap) => format!("Keep `description` and `when_to_use` within {} units together.", grouped(cap)),
        None => (detector.advise)(&case).fix,
    };
    let location = Some(Location::of_description(&skill.file));
    Some(Violation { plugin: row.plugin.clone(), location, ..Violation::in_file(&skill.file, message, fix) })
}

/// The skills that the main thread of the newest session was told of, the latest entry for each.
fn latest_listing(project: &Project) -> Vec<&Delivery> {
    let rows = project.recent.deliveries.iter().rev();
    let mut rows =
        rows.filter(|row| row.source == Source::Skill && row.name.is_some() && row.agent_id.is_none()).peekable();
    let session = rows.peek().map(|row| row.session_id.clone());
    let mut entries: Vec<&Delivery> = rows.filter(|row| Some(&row.session_id) == session.as_ref()).collect();
    entries.sort_by_key(|row| &row.name);
    entries.dedup_by_key(|row| &row.name);
    entries
}

/// `- name: description` and a line end.
fn entry_units(name: &str, description_units: u64) -> u64 {
    units(name) + 3 + if description_units == 0 { 0 } else { 2 + description_units }
}

fn listed_units(row: &Delivery) -> u64 {
    entry_units(row.name.as_deref().unwrap_or_default(), row.received_units.unwrap_or(0))
}

fn listing_budget(project: &Project) -> Option<u64> {
    let fixed = project.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET").and_then(|value| value.trim().parse().ok());
    if let Some(fixed) = fixed.filter(|fixed| *fixed > 0) {
        return Some(fixed);
    }
    let entries = latest_listing(project);
    let size: u64 = entries.iter().map(|row| listed_units(row)).sum();
    let of_release = project.limits.skill_listing?;
    let model = project.variable("ANTHROPIC_MODEL").or_else(|| Some(project.settings.get("/model")?.as_str()?.into()));
    let of_model = model.and_then(|model| models::listing_budget(&model, project.limits.release));
    let fraction = project.settings.get("/skillListingBudgetFraction").and_then(Value::as_f64);
    let scale_budget =
        |budget: u64| (budget as f64 * fraction.unwrap_or(DEFAULT_FRACTION) / DEFAULT_FRACTION).round() as u64;
    // An account can have a larger window than the model's name tells, and then the same session's listing shows it.
    let default = of_model.filter(|budget| !is_disproved(project, scale_budget(*budget), size)).unwrap_or(of_release);
    if fraction.is_some() {
        return Some(scale_budget(default));
    }
    // A transcript does not name the model's window, but a listing that was cut this short shows it.
    let was_cut = |row: &&Delivery| {
        let is_described = |skill: &Skill| {
            row.name.as_deref() == Some(&skill.name) && skill.description.as_ref().is_some_and(|text| !text.is_empty())
        };
        row.cause == Some(Cause::OverBudget) && project.skills().iter().any(is_described)
    };
    let has_small_window = of_model.is_none() && size <= SMALL_WINDOW_BUDGET + 1 && entries.iter().any(was_cut);
    Some(if has_small_window { default.min(SMALL_WINDOW_BUDGET) } else { default })
}

/// Whether the last listing was larger than `budget`, with the settings that still hold.
fn is_disproved(project: &Project, budget: u64, listed_units: u64) -> bool {
    let changed = |(path, _): &(PathBuf, Value)| Some(Time::from(path.metadata().ok()?.modified().ok()?));
    let moves_budget = |json: &Value| json.get("model").is_some() || json.get("skillListingBudgetFraction").is_some();
    let last_change = project.settings.files.iter().filter(|(_, json)| moves_budget(json)).filter_map(changed).max();
    // The names and the client's own descriptions are listed even over the budget, so they alone show nothing.
    let shows_budget =
        |row: &&Delivery| row.time > last_change && row.received_units > Some(0) && is_on_disk(project, row);
    listed_units > budget + 1 && latest_listing(project).iter().any(shows_budget)
}

fn is_on_disk(project: &Project, row: &Delivery) -> bool {
    project.skills().iter().any(|skill| row.name.as_deref() == Some(&skill.name))
}

/// A marketplace's plugins are installed one by one, so each is measured beside the other skills, and not beside the rest.
fn listing(project: &Project) -> Result<Vec<Violation>> {
    let (authored, others): (Vec<&Skill>, Vec<&Skill>) =
        project.skills().iter().partition(|skill| project.case(&skill.row).reader_is_author);
    if let Some(violation) = listing_of(project, &others, FIX_FOR_USERS) {
        return Ok(vec![violation]);
    }
    let of_plugin = |skills: &[&Skill]| listing_of(project, &[skills, &others].concat(), FIX_FOR_AUTHORS);
    Ok(authored.chunk_by(|a, b| a.row.plugin == b.row.plugin).filter_map(of_plugin).collect())
}

fn listing_of(project: &Project, skills: &[&Skill], fix: &str) -> Option<Violation> {
    let cap = description_cap(project).unwrap_or(u64::MAX);
    let sized = |skill: &'_ Skill| {
        let listed = prefix(skill.description.as_ref()?, cap);
        Some(entry_units(&skill.name, measure_listed_text(listed, project.limits.release)))
    };
    let mut own: Vec<(u64, &Skill)> = skills.iter().filter_map(|skill| Some((sized(skill)?, *skill))).collect();
    own.sort_by_key(|(size, _)| Reverse(*size));
    let (budget, (_, largest)) = (listing_budget(project)?, own.first()?);

    let entries = latest_listing(project);
    let others: u64 = entries.iter().filter(|row| !is_on_disk(project, row)).map(|row| listed_units(row)).sum();
    let built_in = others.min(MOST_BUILT_IN_UNITS);
    // The last entry has no line end.
    let total = own.iter().map(|(size, _)| size).sum::<u64>() + built_in - 1;
    if total <= budget {
        return None;
    }
    let share = match built_in {
        0 => String::new(),
        _ => format!(" and about {} units of the client's own", grouped(built_in)),
    };
    let longest: Vec<String> = own.iter().map(|(size, skill)| format!("{} ({})", skill.name, grouped(*size))).collect();
    let message = format!(
        "The listing of {}{share} is over the shared budget, so descriptions would be shortened or dropped. Longest: {}.",
        counted(own.len(), "skill"),
        some_of(&longest, 3),
    );
    let place = largest.file.ancestors().find(|folder| folder.ends_with("skills") || folder.ends_with("commands"));
    let violation =
        Violation::in_file(place.unwrap_or(&largest.file), message, fix).measuring(total, Limit::Units(budget));
    Some(Violation {
        at_least: entries.is_empty(),
        location: Some(Location::of_description(&largest.file)),
        ..violation
    })
}
