//! What each release allows. `shortfall probe` measures it, and what it saved outranks the values built in here.

use super::release::Release;
use std::collections::BTreeMap;

/// The newest release that the built-in values were measured on.
pub const NEWEST_MEASURED: Release = Release(2, 1, 361);
/// Limits that were probed on this release or a later one also apply to the releases after theirs. It does not move with
/// `NEWEST_MEASURED`, because a saved file must keep its meaning.
const OLDEST_INHERITED_PROBE: Release = Release(2, 1, 358);

/// A blocking hook's text keeps this much, half from each end, where a release cuts it at all.
pub const OBJECTION_CAP: u64 = 50_000;
/// The client lets about this much more pass before it cuts.
pub const OBJECTION_SLACK: u64 = 1_000;
/// A background task's notification keeps 100,000 units, with the client's own words among them.
pub const NOTIFICATION_CAP: u64 = 99_000;
/// Each tool has its own cap, and Grep's is the lowest.
pub const SMALLEST_RESULT_CAP: u64 = 20_000;

const HOOK_CAP: u64 = 10_000;
const PREVIEW: u64 = 2_000;
/// Each value, with the first release that has it.
const SKILL_DESCRIPTION: [(Release, u64); 2] = [(Release(2, 1, 86), 250), (Release(2, 1, 105), 1_536)];
const SKILL_LISTING: [(Release, u64); 4] = [
    (Release(0, 0, 0), 16_000),
    (Release(2, 1, 86), 8_000),
    (Release(2, 1, 129), 40_000),
    (Release(2, 1, 139), 30_000),
];

/// One release's limits, in UTF-16 units unless the name says otherwise. `None` is no limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub release: Release,
    /// A longer text of a hook is saved to a file and previewed.
    pub hook_cap: Option<u64>,
    pub hook_preview: Option<u64>,
    pub skill_description: Option<u64>,
    /// With the release's default model: the budget is a share of the context window.
    pub skill_listing: Option<u64>,
    pub memory_lines: Option<u64>,
    pub memory_size: Option<u64>,
    pub bash_output_bytes: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self::built_in(NEWEST_MEASURED)
    }
}

impl Limits {
    pub fn built_in(release: Release) -> Self {
        let caps_hooks = release >= Release::CAPS_HOOKS;
        Self {
            release,
            hook_cap: caps_hooks.then_some(HOOK_CAP),
            hook_preview: caps_hooks.then_some(PREVIEW),
            skill_description: in_release(&SKILL_DESCRIPTION, release),
            skill_listing: in_release(&SKILL_LISTING, release),
            memory_lines: Some(200),
            memory_size: Some(25_000),
            bash_output_bytes: Some(30_000),
        }
    }

    fn with_probed(self, probed: &ProbedLimits) -> Self {
        let pick = |name: &str, built_in| probed.get(name).copied().unwrap_or(built_in);
        Self {
            release: self.release,
            hook_cap: pick("hook_cap", self.hook_cap),
            hook_preview: pick("hook_preview", self.hook_preview),
            skill_description: pick("skill_description", self.skill_description),
            skill_listing: pick("skill_listing", self.skill_listing),
            memory_lines: pick("memory_lines", self.memory_lines),
            memory_size: pick("memory_size", self.memory_size),
            bash_output_bytes: pick("bash_output", self.bash_output_bytes),
        }
    }

    /// The most units that a preview holds. A release that previews no hook still previews tool results.
    pub fn preview(&self) -> u64 {
        self.hook_preview.unwrap_or(PREVIEW)
    }

    /// Every cap on a skill's description that some release has had.
    pub fn all_skill_description_caps() -> impl Iterator<Item = u64> {
        SKILL_DESCRIPTION.into_iter().map(|(_, cap)| cap)
    }
}

fn in_release(values: &[(Release, u64)], release: Release) -> Option<u64> {
    values.iter().rfind(|(since, _)| release >= *since).map(|(_, value)| *value)
}

/// By the names that `probe` prints. A limit that is left out keeps its built-in value.
pub type ProbedLimits = BTreeMap<String, Option<u64>>;

/// The limits of every release: the built-in ones, and over them those that the user has probed.
#[derive(Clone, Debug, Default)]
pub struct KnownLimits {
    pub probed: BTreeMap<Release, ProbedLimits>,
    pub last_probed: Option<Release>,
}

impl KnownLimits {
    /// A release that is not known is taken for the installed one.
    pub fn of(&self, release: Option<Release>) -> Limits {
        let release = release.or(self.last_probed).unwrap_or(NEWEST_MEASURED);
        // For a recent release that was not probed, the newest earlier measurements are the best guide.
        let oldest_that_applies = release.min(OLDEST_INHERITED_PROBE);
        match self.probed.range(oldest_that_applies..=release).next_back() {
            Some((_, probed)) => Limits::built_in(release).with_probed(probed),
            None => Limits::built_in(release),
        }
    }

    /// The limits of the next session: those of the release probed last, unless a transcript has `seen` a newer.
    pub fn installed(&self, seen: Option<Release>) -> Limits {
        self.of(self.last_probed.max(seen))
    }
}
