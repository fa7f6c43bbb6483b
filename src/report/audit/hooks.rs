//! The facts about a hook's finding.

use super::view::View;
use crate::analysis::finding::{Evidence, Finding, Owner, Weight};
use crate::model::{Cause, Outcome};
use crate::report::document::known_facts;
use crate::report::titles::{plugin_in_words, quotation};
use crate::text::words::{counted, grouped, part_of, percent, shortened, some_of, usd};

/// Fewer lost headings than this say too little of what is gone.
const FEW_HEADINGS: usize = 3;

/// A warning gets fewer.
pub fn facts(found: &Finding, view: &View) -> Vec<(&'static str, String)> {
    let (evidence, owner, is_partial) = (&found.evidence, &found.owner, found.arrived_in_part());
    let (quote_name, quote) = quotation(&evidence.latest, view.quotes_text).unzip();
    let is_plain_from_title = matches!(found.cause, Some(Cause::OverCap | Cause::TimedOut));
    let mut facts = known_facts([
        ("why", Some(found.explanation.clone()).filter(|_| !is_plain_from_title)),
        (quote_name.unwrap_or_default(), quote),
        ("plugin", plugin_in_words(&evidence.latest)),
        ("command", Some(command(owner, view))),
        (
            "script",
            owner
                .path
                .as_deref()
                .filter(|path| owner.command.as_deref().or(owner.name.as_deref()) != Some(path))
                .map(str::to_owned),
        ),
        ("set in", owner.declared_in.as_deref().map(str::to_owned)),
    ]);
    let affected = grouped(evidence.sessions_affected);
    let when = view.span(evidence.first_time, evidence.last_time) + &present_state(evidence);
    facts.extend(if found.weight == Weight::Loss {
        known_facts([
            (
                "sessions",
                evidence.sessions_ran.map(|ran| format!("{affected} of the {} it was seen to run in", grouped(ran))),
            ),
            ("projects", projects(evidence, view)),
            ("size", size(evidence, is_partial)),
            ("sizes", sizes_by_project(evidence, view)),
            ("when", Some(when)),
            ("lost", lost(evidence, view).filter(|_| is_partial)),
            ("cost", extra_cost(evidence).map(|cost| format!("reading it back took {cost}"))),
        ])
    } else {
        let place = projects(evidence, view).map(|names| format!(" of {names}")).unwrap_or_default();
        let is_near_cap = found.outcome == Outcome::Whole && evidence.latest.flaw.is_none();
        known_facts([
            ("size", is_near_cap.then(|| format!("{} units", part_of(evidence.latest_units, evidence.cap_units)))),
            ("when", Some(format!("{}{place}, {when}", counted(evidence.sessions_affected, "session")))),
            ("cost", extra_cost(evidence).map(|cost| format!("the second copies took {cost}"))),
        ])
    });
    facts.push(("fix", found.fix.clone()));
    facts
}

fn command(owner: &Owner, view: &View) -> String {
    let Some(command) = owner.command.as_deref().or(owner.name.as_deref()) else {
        return "unknown: no record names it, and the settings do not single one out".to_owned();
    };
    let inferred = if owner.name_is_inferred { " (inferred)" } else { "" };
    // A long command ends with what it runs.
    let tail = command.char_indices().nth_back(view.shown(66).min(2000)).filter(|_| command.contains(' '));
    format!("{}{inferred}", tail.map_or_else(|| command.to_owned(), |(at, _)| format!("…{}", &command[at..])))
}

fn projects(evidence: &Evidence, view: &View) -> Option<String> {
    let names: Vec<&str> = evidence.projects.iter().map(|project| view.names.get(Some(project))).collect();
    (!names.is_empty()).then(|| some_of(&names, view.shown(5)))
}

/// Where its latest text differs from project to project.
fn sizes_by_project(evidence: &Evidence, view: &View) -> Option<String> {
    let sizes = &evidence.sizes_by_project;
    let in_words =
        sizes.iter().map(|size| format!("{} in {}", grouped(size.units), view.names.get(Some(&size.project))));
    (sizes.first()?.units != sizes.last()?.units).then(|| some_of(&in_words.collect::<Vec<_>>(), view.shown(5)))
}

fn extra_cost(evidence: &Evidence) -> Option<String> {
    let dollars = evidence.extra_cost_usd.map(|cost| format!(", and {} to carry", usd(cost))).unwrap_or_default();
    Some(format!("{}{dollars}", counted(evidence.extra_tokens?, "token")))
}

fn size(evidence: &Evidence, is_partial: bool) -> Option<String> {
    let latest = evidence.latest_units?;
    let about = if evidence.size_is_rounded { "about " } else { "" };
    let mut size = format!("{about}{} units", grouped(latest));
    if let Some(largest) = evidence.largest_units.filter(|largest| *largest > latest) {
        size += &format!(" (at most {})", grouped(largest));
    }
    if let Some(cap) = evidence.cap_units.filter(|_| is_partial) {
        size += &format!(" against a cap of {}", grouped(cap));
    }
    if let Some(share) = evidence.arrived_share.filter(|_| is_partial) {
        size += &format!("; {} arrived", percent(share, 1.0));
    }
    Some(size)
}

fn present_state(evidence: &Evidence) -> String {
    let still_affected = evidence.projects_still_affected;
    match evidence.still_happening {
        Some(true) if still_affected < evidence.projects.len() as u64 => {
            format!("; still happening in {}", counted(still_affected, "project"))
        }
        Some(true) => "; still happening on its latest run".to_owned(),
        Some(false) => "; no longer happening".to_owned(),
        None if evidence.delivery_id.is_some() => "; later sessions do not show whether it is fixed".to_owned(),
        None => String::new(),
    }
}

fn lost(evidence: &Evidence, view: &View) -> Option<String> {
    let headings: Vec<String> =
        evidence.lost_headings.iter().map(|title| format!("\"{}\"", shortened(title, 50))).collect();
    let mut parts = Vec::from_iter((!headings.is_empty()).then(|| some_of(&headings, view.shown(6))));
    if let Some((lines, first)) =
        evidence.lost_lines.zip(evidence.first_lost_line).filter(|_| headings.len() < FEW_HEADINGS)
    {
        let excerpt = evidence.latest.lost_excerpt.as_ref().filter(|_| view.quotes_text);
        let excerpt = excerpt.map(|text| format!(": \"{}\"", shortened(text, 70))).unwrap_or_default();
        parts.push(format!("{}, from line {}{excerpt}", counted(lines, "line"), grouped(first)));
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}
