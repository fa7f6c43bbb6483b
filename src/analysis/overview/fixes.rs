//! What the reader can do: the audit's findings, each with what the spend says that mending it does to the bill.

use crate::analysis::audit::Audit;
use crate::analysis::finding::{Finding, Weight};
use crate::analysis::spend::{Change, ChangeKind};
use crate::analysis::topics::{self, Topic};
use crate::model::{Flaw, Source, Text};
use foldhash::{HashMap, HashSet};

pub struct Fixes<'a> {
    /// The losses and warnings that may still happen, from the gravest.
    pub repairs: Vec<Repair<'a>>,
    /// The changes that are about no finding, from the one that saves most.
    pub savings: Vec<&'a Change>,
}

pub struct Repair<'a> {
    pub topic: Topic<'a>,
    pub effect: Effect,
}

#[derive(Clone, Copy)]
pub enum Effect {
    /// Negative where the bill would have been higher.
    Saves(f64),
    /// The spend has one figure for all events of a hook, and an earlier repair has it.
    CountedAlready,
    Unknown,
}

/// A kind of change, and its hook's label and plugin.
type Subject<'a> = (ChangeKind, &'a Text, Option<&'a Text>);

impl<'a> Fixes<'a> {
    pub fn of(audit: &'a Audit, changes: &'a [Change]) -> Self {
        let subject = |change: &'a Change| (change.kind, &change.name, change.plugin.as_ref());
        let mut effects: HashMap<Subject, Effect> =
            changes.iter().map(|change| (subject(change), Effect::Saves(change.saved_usd))).collect();
        let is_to_do = |found: &&Finding| found.weight != Weight::Note && found.evidence.still_happening != Some(false);
        let repair = |topic: Topic<'a>| {
            let effect = subject_of(topic.first()).and_then(|subject| effects.get_mut(&subject));
            let effect = effect.map_or(Effect::Unknown, |effect| std::mem::replace(effect, Effect::CountedAlready));
            Repair { topic, effect }
        };
        let repairs = topics::of(audit.open().filter(is_to_do)).into_iter().map(repair).collect();

        let found: HashSet<Subject> = audit.findings.iter().filter_map(subject_of).collect();
        let savings = changes.iter().filter(|change| change.saved_usd > 0.0 && !found.contains(&subject(change)));
        Self { repairs, savings: savings.collect() }
    }
}

fn subject_of(found: &Finding) -> Option<Subject<'_>> {
    let kind = match found.evidence.latest.flaw {
        _ if found.owner.source != Source::Hook => return None,
        _ if found.weight == Weight::Loss && found.arrived_in_part() => ChangeKind::DeliverWhole,
        Some(Flaw::SentTwice) if found.weight != Weight::Loss => ChangeKind::SentTwice,
        _ => return None,
    };
    Some((kind, &found.owner.label, found.owner.plugin.as_ref()))
}
