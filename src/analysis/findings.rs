//! Runs the detectors, and gathers each owner's cases into one finding.

use super::detector::{Advice, Case, Detector};
use super::detectors;
use super::evidence::Related;
use super::finding::{Evidence, Finding, Owner, ProjectSize, Weight};
use super::history::{Histories, HookHistory, LaterRun};
use super::limits::SessionLimits;
use super::unseen_hooks;
use crate::model::{Cause, Delivery, Outcome, SkillOwner, Source, Tables, Text};
use crate::text::time::Time;
use foldhash::{HashMap, HashSet};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The gravest first, and of one weight the one that lost most.
pub fn find(tables: &Tables, histories: &Histories, limits: &SessionLimits) -> Vec<Finding> {
    let observable = tables.sessions.iter().filter(|row| row.observable);
    let last_starts = observable.map(|row| (row.repository.as_ref(), row.start)).collect();
    let unseen = unseen_hooks::rows(tables);
    let finder = Finder { related: Related::of(tables), limits, last_starts };
    let others = tables.deliveries.iter().filter(|row| row.source != Source::Hook && row.outcome != Outcome::Whole);
    let (mut all, others) = rayon::join(|| finder.of_hooks(histories), || finder.of_other_texts(others.chain(&unseen)));
    all.extend(others);
    all.sort_by_key(|found| {
        let (evidence, is_anothers) = (&found.evidence, found.owner.skill_owner != Some(SkillOwner::User));
        let size = Reverse((evidence.total_lost_units, found.may_hide_a_loss));
        (found.weight, size, found.owner.source, is_anothers, Reverse(evidence.sessions_affected))
    });
    let is_worth_telling = |finding: &Finding| {
        let detector = detectors::ALL.iter().find(|detector| detector.name == finding.detector);
        detector.is_some_and(|detector| (detector.is_worth_telling)(finding, &all))
    };
    let mut is_kept = all.iter().map(is_worth_telling).collect::<Vec<_>>().into_iter();
    all.retain(|_| is_kept.next() == Some(true));
    all
}

struct Finder<'a> {
    related: Related<'a>,
    limits: &'a SessionLimits,
    /// The start of each project's last session that records hooks.
    last_starts: HashMap<Option<&'a Text>, Option<Time>>,
}

/// One detector's texts of one owner, in the order of time.
struct Cases<'a> {
    detector: &'static Detector,
    texts: Vec<&'a Delivery>,
}

impl<'a> Finder<'a> {
    fn of_hooks(&self, histories: &'a Histories) -> Vec<Finding> {
        let of_texts = histories.values().flat_map(|history| self.of_hooks_texts(history));
        let of_failed_runs = histories.values().flat_map(|history| self.of_failed_runs(history));
        of_texts.chain(of_failed_runs).collect()
    }

    fn of_hooks_texts(&self, history: &'a HookHistory) -> Vec<Finding> {
        let finding = |cases: Cases<'a>| {
            let ids: HashSet<_> = cases.texts.iter().map(|text| text.delivery_id).collect();
            let exposed = history.texts_in_sessions.iter().filter(|held| ids.contains(&held.text.delivery_id));
            let mut finding = self.hook_finding(&cases, history, exposed.map(|held| &held.session.session_id));
            self.add_present_state(&mut finding.evidence, &cases, history);
            finding
        };
        self.gather(history.texts.iter().copied(), |text| (text.cause, text.flaw.filter(|_| !text.is_loss)))
            .map(finding)
            .collect()
    }

    /// They are counted by session and have no times of their own, so they do not show whether it still happens.
    fn of_failed_runs(&self, history: &'a HookHistory) -> Vec<Finding> {
        let finding =
            |cases: Cases<'a>| self.hook_finding(&cases, history, cases.texts.iter().map(|row| &row.session_id));
        self.gather(history.failed_runs.iter(), |_| ()).map(finding).collect()
    }

    /// Of texts that have no history: those of other sources, and the rows that stand for unseen hooks.
    fn of_other_texts(&self, texts: impl Iterator<Item = &'a Delivery>) -> Vec<Finding> {
        let finding = |cases: Cases<'a>| self.finding(&cases, cases.texts.iter().map(|text| &text.session_id));
        self.gather(texts, |text| (text.source, &text.name, &text.event, &text.plugin, text.cause))
            .map(finding)
            .collect()
    }

    /// Sorts the texts that some detector matches by `key`, and by that detector.
    fn gather<'t, K: Ord>(
        &self,
        texts: impl Iterator<Item = &'t Delivery>,
        key: impl Fn(&'t Delivery) -> K,
    ) -> impl Iterator<Item = Cases<'t>> {
        let mut groups = BTreeMap::new();
        for text in texts {
            if let Some(detector) = detectors::first_match(&self.limits.case(text)) {
                let cases = groups.entry((key(text), detector.name)).or_insert(Cases { detector, texts: Vec::new() });
                cases.texts.push(text);
            }
        }
        groups.into_values()
    }

    fn hook_finding<'s>(
        &self,
        cases: &Cases<'a>,
        history: &HookHistory,
        sessions: impl Iterator<Item = &'s Text>,
    ) -> Finding {
        let mut finding = self.finding(cases, sessions);
        let evidence = &mut finding.evidence;
        evidence.sessions_ran = Some(history.sessions.len() as u64);
        evidence.cap_units = detectors::cap_of(&evidence.latest, &self.limits.case(&evidence.latest).limits);
        evidence.hook_sends_text = history.whole_or_lost().next().is_some();
        let sizes = history.latest_sizes().into_iter();
        evidence.sizes_by_project =
            sizes.map(|(project, units)| ProjectSize { project: project.clone(), units }).collect();
        evidence.sizes_by_project.sort_by_key(|size| (Reverse(size.units), size.project.clone()));
        let broke_off = evidence.latest.is_without_text() && !finding.cause.is_some_and(Cause::is_refusal);
        finding.may_hide_a_loss |= finding.weight == Weight::Warning && broke_off && evidence.hook_sends_text;
        finding
    }

    /// `sessions` had the cases in their context. One may stand several times.
    fn finding<'s>(&self, Cases { detector, texts }: &Cases<'a>, sessions: impl Iterator<Item = &'s Text>) -> Finding {
        let latest = texts[texts.len() - 1];
        let case = Case { beside: self.related.beside(latest), ..self.limits.case(latest) };
        let Advice { explanation, fix, gist, is_for_the_author } = (detector.advise)(&case);
        Finding {
            detector: detector.name,
            weight: detector.weight,
            headline: detector.headline,
            owner: Owner::of(latest),
            outcome: latest.outcome,
            cause: latest.cause,
            evidence: self.related.evidence(texts, sessions.collect()),
            accepted: false,
            may_hide_a_loss: detector.may_hide_a_loss(&case),
            explanation,
            fix,
            gist,
            is_for_the_author,
        }
    }

    fn add_present_state(&self, evidence: &mut Evidence, cases: &Cases, history: &HookHistory) {
        let last_in_each_project: HashMap<_, _> = cases.texts.iter().map(|text| (&text.repository, *text)).collect();
        let states: Vec<_> = last_in_each_project.values().map(|text| self.still_happens(text, history)).collect();
        evidence.projects_still_affected = states.iter().filter(|state| **state == Some(true)).count() as u64;
        evidence.still_happening = if evidence.projects_still_affected > 0 {
            Some(true)
        } else {
            states.iter().all(Option::is_some).then_some(false)
        };
    }

    /// `None` if the sessions since do not tell.
    fn still_happens(&self, last_case: &Delivery, history: &HookHistory) -> Option<bool> {
        let last_start = self.last_starts.get(&last_case.repository.as_ref()).copied().flatten();
        match history.later_run(last_case) {
            LaterRun::RanAgain => Some(false),
            LaterRun::Unclear => None,
            // The hook may be gone, or have had nothing to say.
            LaterRun::NotYet if last_start > last_case.time => None,
            LaterRun::NotYet => Some(true),
        }
    }
}
