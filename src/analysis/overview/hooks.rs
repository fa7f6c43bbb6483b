//! Each hook that had a text for the model: what the charts draw of one with a finding, and a row for any other.

use super::cuts::CutText;
use super::sizes::SizeTrend;
use crate::analysis::finding::{Finding, Weight};
use crate::analysis::history::{HookHistory, is_for_the_model};
use crate::analysis::judged::Judged;
use crate::model::{Delivery, DeliveryId, HookId, Outcome, Source};
use crate::text::time::Zone;
use foldhash::{HashMap, HashSet};
use std::cmp::Reverse;

#[derive(Default)]
pub struct Hooks {
    pub charted: Vec<ChartedHook>,
    /// From the one with the largest text.
    pub healthy: Vec<HealthyHook>,
}

/// A hook with a loss or a warning, or one that needed a rescue.
pub struct ChartedHook {
    /// Its findings' latest cases, by which they are known.
    pub cases: HashSet<DeliveryId>,
    pub sizes: Option<SizeTrend>,
    pub cut: Option<CutText>,
}

pub struct HealthyHook {
    pub hook: HookId,
    pub sessions: u64,
    pub texts: u64,
    /// No record shows what became of the others.
    pub whole_texts: u64,
    pub largest_units: Option<u64>,
}

impl Hooks {
    pub fn of(judged: &Judged, zone: Zone) -> Self {
        let is_trouble = |found: &&Finding| found.weight != Weight::Note || found.evidence.latest.is_rescued();
        let troubles = judged.findings.iter().filter(|found| found.owner.source == Source::Hook).filter(is_trouble);
        let mut cases = HashMap::<HookId, HashSet<DeliveryId>>::default();
        for latest in troubles.map(|found| &found.evidence.latest) {
            cases.entry(latest.hook_id()).or_default().insert(latest.delivery_id);
        }
        let mut hooks = Self::default();
        for history in judged.histories.values() {
            let all_cases = || history.texts.iter().copied().chain(&history.failed_runs);
            let is_a_case =
                |text: &&Delivery| cases.get(&text.hook_id()).is_some_and(|ids| ids.contains(&text.delivery_id));
            let own: HashSet<DeliveryId> = all_cases().filter(is_a_case).map(|text| text.delivery_id).collect();
            if own.is_empty() {
                hooks.healthy.extend(HealthyHook::of(history));
            } else {
                let (sizes, cut) =
                    (SizeTrend::of(history, judged.limits, zone), CutText::latest_of(history, judged.tables));
                hooks.charted.push(ChartedHook { cases: own, sizes, cut });
            }
        }
        hooks.healthy.sort_by_key(|hook| Reverse(hook.largest_units));
        hooks
    }
}

impl HealthyHook {
    /// `None` if it had no text for the model.
    fn of(history: &HookHistory) -> Option<Self> {
        let counts =
            |text: &&Delivery| text.is_whole_or_lost() || (text.outcome == Outcome::Unknown && is_for_the_model(text));
        let texts: Vec<&Delivery> = history.texts.iter().copied().filter(counts).collect();
        Some(Self {
            hook: texts.last()?.hook_id(),
            sessions: history.sessions.len() as u64,
            texts: texts.len() as u64,
            whole_texts: texts.iter().filter(|text| text.has_all_arrived()).count() as u64,
            largest_units: texts.iter().filter_map(|text| text.size()).max(),
        })
    }
}
