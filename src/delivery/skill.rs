//! Deliveries of skills' descriptions.

use super::draft::Draft;
use super::judge::{DRAFTS_TO_A_THREAD, Judge};
use super::project::Project;
use crate::client::limits::Limits;
use crate::client::plugins::plugin_of_skill;
use crate::client::skills::{Listed, SkillFile, as_newer_releases_list};
use crate::model::{Cause, SkillOwner, Source, Text};
use crate::text::units::{units, without_torn_end};
use crate::transcript::Detail;
use crate::transcript::discover::path_text;
use crate::transcript::entry::Body;
use crate::transcript::entry::listing::{Listing, Shortening};
use crate::transcript::joined::Node;
use rayon::prelude::*;
use std::sync::Arc;
use unicode_width::UnicodeWidthStr;

const LISTINGS_TO_A_THREAD: usize = 32;
/// The client takes 100 units of a body's first line.
const LONGEST_TITLE_BYTES: usize = 300;

/// What a listing's other entries tell about one that ends in `…`.
struct Ellipses {
    /// The per-skill caps that may have been in force.
    caps: Vec<u64>,
    /// The least width of an entry that the shared budget cut, judged by the widest such entry that is at no cap.
    min_cut_width: usize,
    /// How many such entries have at least that width.
    as_wide: usize,
    shortening: Shortening,
}

fn is_at(cap: u64, listed: &str) -> bool {
    (cap.saturating_sub(1)..=cap).contains(&units(listed))
}

impl Ellipses {
    fn of(skills: &[Listed], set_cap: Option<u64>, shortening: Shortening) -> Self {
        let texts = || skills.iter().filter_map(|skill| skill.description).filter(|text| text.ends_with('…'));
        // With a footer, descriptions that end at an older release's cap were cut there by the budget.
        let is_shared =
            |cap: &u64| shortening != Shortening::Stated && texts().filter(|text| is_at(*cap, text)).count() > 1;
        let caps: Vec<u64> = Limits::all_skill_description_caps().filter(is_shared).chain(set_cap).collect();
        // The budget spares the client's own skills, so those can stand at the cap above it.
        let widths = || texts().filter(|text| !caps.iter().any(|cap| is_at(*cap, text))).map(str::width);
        let widest = widths().max().unwrap_or(0);
        // A release that writes the footer cuts back to a space in the second half of the width.
        let min_cut_width = if shortening == Shortening::Stated { widest / 2 } else { widest.saturating_sub(1) };
        let as_wide = widths().filter(|width| *width >= min_cut_width).count();
        Self { caps, min_cut_width, as_wide, shortening }
    }
}

/// One listing, split into its skills.
struct Shown<'e> {
    entry: usize,
    skills: Vec<Listed<'e>>,
    ellipses: Ellipses,
    project: Arc<Project>,
}

impl<'e> Shown<'e> {
    fn of(judge: &Judge, entry: usize, listing: &'e Listing) -> Self {
        let limits = judge.limits(entry);
        let (skills, shortening) = listing.skills(limits.release);
        let project = judge.project(entry);
        let cap = project.settings.skill_description_cap(&limits);
        Self { entry, ellipses: Ellipses::of(&skills, cap, shortening), skills, project }
    }

    fn draft(&self, judge: &Judge, place: usize) -> Draft {
        let (skill, project) = (&self.skills[place], &self.project);
        let mut draft = Draft::new(Source::Skill, judge, self.entry, "skill", place as u32);
        name_skill(&mut draft, skill.name, project);
        match self.unread_description(judge, skill) {
            Some(written) => {
                draft.emitted(written).nothing(Cause::InvalidFrontMatter, true);
                draft.received(skill.description.unwrap_or_default());
            }
            None => {
                let on_disk = || Some(self.file_of(judge, skill)?.description.as_str().into());
                judge_one(&mut draft, skill, &self.ellipses, project, on_disk);
            }
        }
        draft
    }

    fn file_of(&self, judge: &Judge, skill: &Listed) -> Option<Arc<SkillFile>> {
        judge.cache.skill_file(&self.project.skills.get(skill.name)?.file)
    }

    /// The description in the skill's file, if the listing has the body's first line in its place.
    fn unread_description(&self, judge: &Judge, skill: &Listed) -> Option<String> {
        let listed = skill.description.filter(|listed| listed.len() <= LONGEST_TITLE_BYTES)?;
        let file = self.file_of(judge, skill)?;
        // Older releases do not find the front matter behind a byte order mark, and list its first line.
        let is_title = listed == "---" || (file.needs_newer_release && listed == file.title);
        let by_older_release = (is_title && file.description != listed).then(|| file.description.clone());
        file.unread_description.clone().filter(|_| listed == file.title).or(by_older_release)
    }

    /// An audit needs the skills that may be cut. To tell who takes the room of a full listing, it needs all.
    fn wanted_places(&self, judge: &Judge) -> Vec<usize> {
        let is_full = self.ellipses.shortening == Shortening::Stated
            || self.ellipses.as_wide > 1
            || self.skills.iter().any(|skill| skill.description.is_none());
        let wants_all = judge.detail > Detail::Losses || judge.has_request_records || is_full;
        let may_be_cut = |skill: &Listed| {
            skill.description.is_some_and(|text| text.ends_with('…')) || self.unread_description(judge, skill).is_some()
        };
        (0..self.skills.len()).filter(|place| wants_all || may_be_cut(&self.skills[*place])).collect()
    }
}

/// Gives the draft of a skill's description or body its name, its owner and its file.
pub fn name_skill(draft: &mut Draft, name: &str, project: &Project) {
    let shared = Text::from(name);
    draft.name(shared.clone(), shared);
    let (row, on_disk) = (&mut draft.row, project.skills.get(name));
    row.skill_owner = on_disk.map(|found| found.owner).or(plugin_of_skill(name).map(|_| SkillOwner::Plugin));
    row.path = on_disk.map(|found| path_text(&found.file));
    if row.skill_owner == Some(SkillOwner::Plugin) {
        row.plugin = plugin_of_skill(name).map(Text::from);
        project.describe_plugin(row);
    }
}

pub fn judge(judge: &Judge, drafts: &mut Vec<Draft>) {
    let listings = judge.transcript.entries.iter().enumerate().filter_map(|(at, entry)| match &entry.body {
        Body::Skills(listing) => Some((at, &**listing)),
        _ => None,
    });
    let listings = listings.collect::<Vec<_>>().into_par_iter().with_min_len(LISTINGS_TO_A_THREAD);
    let listings: Vec<Shown> = listings.map(|(at, listing)| Shown::of(judge, at, listing)).collect();
    let wanted: Vec<_> = listings
        .iter()
        .flat_map(|shown| shown.wanted_places(judge).into_iter().map(move |place| (shown, place)))
        .collect();
    drafts.par_extend(
        wanted.into_par_iter().with_min_len(DRAFTS_TO_A_THREAD).map(|(shown, place)| shown.draft(judge, place)),
    );
    if !listings.is_empty() {
        drafts.extend(not_listed_again(judge));
    }
}

/// One draft for each compaction after which the model went on with no listing at all.
fn not_listed_again(judge: &Judge) -> Vec<Draft> {
    let (mut drafts, mut last_listing) = (Vec::new(), None);
    // The boundary, and how many responses have followed it.
    let mut unlisted = None::<(usize, u32)>;
    let mut conclude = |unlisted: Option<(usize, u32)>, last_listing: Option<(usize, &Listing)>| {
        let (Some((boundary, 1..)), Some((listed_at, listing))) = (unlisted, last_listing) else { return };
        if !judge.tree().outlasts_compactions(listed_at as Node, boundary as Node + 1) {
            let mut draft = Draft::new(Source::Skill, judge, boundary, "listing", 0);
            draft.row.label = "listing".into();
            draft.emitted(listing.text()).nothing(Cause::Compacted, true);
            drafts.push(draft);
        }
    };
    for (at, entry) in judge.transcript.entries.iter().enumerate().filter(|(_, entry)| !entry.origin.is_mirror) {
        match (&entry.body, &mut unlisted) {
            (Body::Compaction(_), _) => conclude(unlisted.replace((at, 0)), last_listing),
            (Body::Response(_), Some((_, responses))) if judge.transcript.node_of_entry[at] as usize == at => {
                *responses += 1
            }
            (Body::Skills(listing), _) if listing.is_complete => {
                // After a compaction in the middle of a turn, the listing comes one request late.
                conclude(unlisted.take().filter(|(_, responses)| *responses > 1), last_listing);
                last_listing = Some((at, &**listing));
            }
            _ => {}
        }
    }
    conclude(unlisted, last_listing);
    drafts
}

fn judge_one(
    draft: &mut Draft,
    skill: &Listed,
    ellipses: &Ellipses,
    project: &Project,
    on_disk: impl Fn() -> Option<Text>,
) {
    let Some(listed) = skill.description else {
        let is_chosen =
            project.settings.get(&format!("/skillOverrides/{}", skill.name)).is_some_and(|mode| mode == "name-only");
        if let Some(description) = on_disk() {
            draft.emitted(&*description);
        }
        return draft.nothing(Cause::OverBudget, !is_chosen);
    };
    let Some(kept) = listed.strip_suffix('…').map(without_torn_end) else { return draft.emitted(listed).whole() };
    // The file may have changed since, so it counts only where it agrees with the listing.
    let forms = on_disk().map(|text| [text.to_string(), as_newer_releases_list(&text)]);
    let written = forms.into_iter().flatten().find(|text| text.starts_with(kept));
    let is_at_cap = ellipses.caps.iter().any(|cap| is_at(*cap, listed));
    let is_widest = listed.width() >= ellipses.min_cut_width;
    // Two authors can end at one width by chance, so where no release is known to shorten it takes three.
    let signs = match ellipses.shortening {
        Shortening::Unlikely => ellipses.as_wide,
        Shortening::Possible => ellipses.as_wide + 1,
        Shortening::Stated => ellipses.as_wide + 2,
    };
    // The budget spares a skill that was used, so a single wide entry may be its author's, and the narrow ones cut.
    let is_width_uncertain = ellipses.shortening == Shortening::Stated && ellipses.as_wide == 1;
    match written {
        Some(text) if text == listed => return draft.emitted(listed).whole(),
        Some(text) if units(&text) > units(listed) => {
            draft.emitted(text);
        }
        _ if is_at_cap || (is_widest && signs > 2) => {}
        _ if (is_widest && signs == 2) || is_width_uncertain => return draft.unknown(Cause::NoRecord),
        _ => return draft.emitted(listed).whole(),
    }
    draft.cut(kept, listed, if is_at_cap { Cause::OverCap } else { Cause::OverBudget });
}
