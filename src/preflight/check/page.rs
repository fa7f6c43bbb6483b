//! What the page of `check --page` is made from: the limits in force, and cases at their edges.
//!
//! The page has the rules again in JavaScript. Each case holds this program's answer, so the page can test itself.

use super::threshold::Threshold;
use super::violation::Limit;
use crate::client::events::{SESSION_START, known_events, takes_context, takes_stdout};
use crate::client::fate::{HookRun, fates};
use crate::client::hook_output::{HookOutput, as_context};
use crate::client::limits::Limits;
use crate::client::memory::{counted_text, kept_of};
use crate::client::notice::preview_units;
use crate::client::release::Release;
use crate::client::skills::as_newer_releases_list;
use crate::model::Outcome;
use crate::text::units::{prefix, trim, units};
use serde::Serialize;

/// A budget may be set so high that a text of its size would not fit in a browser.
const LONGEST_CASE: u64 = 1_000_000;

#[derive(Serialize)]
pub struct Page {
    pub release: String,
    hook_cap: Option<u64>,
    hook_preview: u64,
    escapes_descriptions: bool,
    pub events: Vec<Event>,
    thresholds: Vec<Threshold>,
    cases: Vec<Case>,
}

#[derive(Serialize)]
pub struct Event {
    pub name: &'static str,
    takes_stdout: bool,
}

/// A text, as pieces that are each repeated.
type Pieces = Vec<(String, u64)>;

#[derive(Serialize)]
struct Case {
    rule: &'static str,
    #[serde(flatten)]
    input: Input,
    expected: Answer,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Input {
    Output { event: &'static str, pieces: Pieces },
    Text { pieces: Pieces },
    Size { bytes: u64 },
}

#[derive(Serialize)]
struct Answer {
    count: u64,
    passes: bool,
    /// How many units arrive. A budget cuts nothing, and has none.
    kept: Option<u64>,
}

impl Page {
    /// `rules` has each limit with its rule's name.
    pub(super) fn new(limits: &Limits, rules: &[(&'static str, Limit)]) -> Self {
        let events = known_events().filter(|event| takes_context(event, limits.release));
        let cases = rules.iter().flat_map(|&(rule, limit)| cases_at(rule, limit, limits));
        Self {
            release: limits.release.to_string(),
            hook_cap: limits.hook_cap,
            hook_preview: limits.preview(),
            escapes_descriptions: limits.release >= Release::ESCAPES_DESCRIPTIONS,
            events: events.map(|name| Event { name, takes_stdout: takes_stdout(name) }).collect(),
            thresholds: rules.iter().map(|&(rule, limit)| Threshold::new(rule, Some(limit))).collect(),
            cases: cases.collect(),
        }
    }
}

/// The last value that passes and the first that fails, each in several forms.
fn cases_at(rule: &'static str, limit: Limit, limits: &Limits) -> Vec<Case> {
    let within_budget = |count| Answer { count, passes: !limit.is_exceeded_by(count), kept: None };
    let mut cases = Vec::new();
    for size in [limit.first_failing() - 1, limit.first_failing()] {
        let mut add = |texts: Vec<Pieces>, answer: &dyn Fn(&str) -> Answer| {
            let case =
                |pieces: Pieces| Case { rule, expected: answer(&joined(&pieces)), input: Input::Text { pieces } };
            cases.extend(texts.into_iter().map(case));
        };
        match (rule, limit) {
            ("transcript-size" | "worktrees-size", _) => {
                cases.push(Case { rule, input: Input::Size { bytes: size }, expected: within_budget(size) });
            }
            _ if size > LONGEST_CASE => {}
            ("hook-size", _) => cases.extend(hook_cases(size, limit, limits)),
            ("skill-description", _) => {
                let escaped = pieces(&[("<a>\n  b ", 1), ("c", size.saturating_sub(12))]);
                add([of_units(size), vec![escaped]].concat(), &|text| of_description(text, limit, limits));
            }
            ("auto-memory", Limit::Lines(_)) => {
                let uncounted = pieces(&[("---\nname: a\n---\n<!-- one\ntwo -->\n", 1), ("- a\n", size)]);
                add(vec![pieces(&[("- a\n", size)]), uncounted], &|text| of_memory(text, limits));
            }
            ("auto-memory", _) => add(of_units(size), &|text| of_memory(text, limits)),
            ("memory-index-lines", _) => {
                let texts = vec![pieces(&[("- a\n", size)]), pieces(&[("- a\n", size), ("- b", 1)])];
                add(texts, &|text| within_budget(text.matches('\n').count() as u64));
            }
            ("instructions-size", _) => {
                let texts = vec![pieces(&[("a", size)]), pieces(&[("漢", size / 3), ("a", size % 3)])];
                add(texts, &|text| within_budget(text.len() as u64));
            }
            _ => {}
        }
    }
    cases
}

fn pieces(parts: &[(&str, u64)]) -> Pieces {
    parts.iter().map(|&(text, times)| (text.to_owned(), times)).collect()
}

fn joined(pieces: &Pieces) -> String {
    pieces.iter().map(|(text, times)| text.repeat(*times as usize)).collect()
}

/// Texts of so many units: on one line, in wide characters, in pairs, in long lines, and with space around them.
fn of_units(size: u64) -> Vec<Pieces> {
    let (line, last) = (format!("{}\n", "a".repeat(299)), size.saturating_sub(1));
    vec![
        pieces(&[("a", size)]),
        pieces(&[("漢", size)]),
        pieces(&[("a", size % 2), ("😀", size / 2)]),
        pieces(&[(&line, last / 300), ("b", size - last / 300 * 300)]),
        pieces(&[(" \n", 1), ("a", size), ("\n", 1)]),
    ]
}

fn hook_cases(size: u64, limit: Limit, limits: &Limits) -> Vec<Case> {
    let in_reply = |reply: &str| {
        let (before, after) = reply.split_once('@').unwrap_or_default();
        pieces(&[(before, 1), ("a", size), (after, 1)])
    };
    let mut outputs: Vec<_> = of_units(size).into_iter().map(|text| (SESSION_START, text)).collect();
    outputs.extend([
        (SESSION_START, in_reply(&as_context(SESSION_START, "@"))),
        (SESSION_START, in_reply(&as_context("PreToolUse", "@"))),
        (SESSION_START, in_reply(r#"{"additionalContext": "@"}"#)),
        ("PostToolUse", in_reply(&as_context("PostToolUse", "@"))),
        ("PostToolUse", pieces(&[("a", size)])),
    ]);
    let case = |(event, pieces): (&'static str, Pieces)| {
        let stdout = HookOutput::parse(&joined(&pieces), event);
        let fate = *fates(HookRun::printing(event, &stdout), limits).first()?;
        let (text, count) = (fate.text?, units(fate.text?));
        let kept = match fate.outcome {
            Outcome::Whole => count,
            Outcome::Preview => preview_units(text, limits),
            _ => 0,
        };
        let expected = Answer { count, passes: kept == count && !limit.is_exceeded_by(count), kept: Some(kept) };
        Some(Case { rule: "hook-size", input: Input::Output { event, pieces }, expected })
    };
    outputs.into_iter().filter_map(case).collect()
}

fn of_description(text: &str, cap: Limit, limits: &Limits) -> Answer {
    let is_escaped = limits.release >= Release::ESCAPES_DESCRIPTIONS;
    let listed = if is_escaped { as_newer_releases_list(text) } else { text.trim().to_owned() };
    let (count, passes) = (units(&listed), !cap.is_exceeded_by(units(&listed)));
    // The client's ellipsis takes the last unit.
    let kept = if passes { count } else { units(prefix(&listed, cap.amount().saturating_sub(1))) };
    Answer { count, passes, kept: Some(kept) }
}

fn of_memory(file: &str, limits: &Limits) -> Answer {
    let joined = counted_text(file);
    let index = trim(&joined);
    let kept = kept_of(index, limits.memory_lines, limits.memory_size);
    Answer { count: units(index), passes: kept == index, kept: Some(units(kept)) }
}
