//! The figures behind one finding.

use super::finding::{Evidence, ListingShare};
use crate::model::{Cause, Delivery, DeliveryId, Flaw, Source, Tables, Text};
use foldhash::{HashMap, HashSet};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The rows that bear on other rows, found in one pass.
pub struct Related<'a> {
    tables: &'a Tables,
    /// The listings in which some skill was cut, by their records.
    listings: HashMap<(&'a Text, Option<u64>), Vec<&'a Delivery>>,
    /// The first copy of each text that was sent twice, by its session and its hash.
    originals: HashMap<(&'a Text, Option<&'a Text>), &'a Delivery>,
    /// The tool results that read each saved text.
    readers: HashMap<DeliveryId, Vec<&'a Delivery>>,
}

impl<'a> Related<'a> {
    pub fn of(tables: &'a Tables) -> Self {
        let rows = || tables.deliveries.iter();
        let skills = || rows().filter(|row| row.source == Source::Skill);
        let mut listings: HashMap<_, Vec<_>> =
            skills().filter(|row| row.is_loss).map(|row| ((&row.file, row.line), Vec::new())).collect();
        for row in skills() {
            listings.entry((&row.file, row.line)).and_modify(|listing| listing.push(row));
        }
        let text_of = |row: &'a Delivery| (&row.session_id, row.text_hash.as_ref());
        let is_repeat = |row: &&Delivery| row.flaw == Some(Flaw::SentTwice);
        let repeated: HashSet<_> = rows().filter(is_repeat).map(text_of).collect();
        let first_copies =
            rows().filter(|row| row.text_hash.is_some() && !is_repeat(row) && repeated.contains(&text_of(row)));
        let mut readers = HashMap::<_, Vec<_>>::default();
        rows()
            .filter(|row| !row.is_rescue_part())
            .filter_map(|row| Some((row.reads_back?, row)))
            .for_each(|(id, row)| readers.entry(id).or_default().push(row));
        Self { tables, listings, originals: first_copies.map(|row| (text_of(row), row)).collect(), readers }
    }

    /// The other skills in a skill's listing, or the text that a hook's repeats.
    pub fn beside(&self, text: &'a Delivery) -> &[&'a Delivery] {
        match text.source {
            Source::Skill => self.listings.get(&(&text.file, text.line)).map_or(&[], Vec::as_slice),
            _ => self.originals.get(&(&text.session_id, text.text_hash.as_ref())).map_or(&[], std::slice::from_ref),
        }
    }

    /// `texts` are in the order of time, and `sessions` had them in their context.
    pub fn evidence(&self, texts: &[&'a Delivery], sessions: HashSet<&Text>) -> Evidence {
        let latest = texts[texts.len() - 1];
        let lost_sections = self.tables.sections_of(latest.delivery_id).iter().filter(|section| !section.arrived);
        let extra = self.paid_for_needlessly(texts);
        let is_crowded_out = latest.source == Source::Skill && latest.cause == Some(Cause::OverBudget);
        Evidence {
            delivery_id: Some(latest.delivery_id).filter(|_| !latest.file.is_empty()),
            projects: most_affected_first(texts),
            sessions_affected: sessions.len() as u64,
            sessions_ran: None,
            first_time: texts.iter().find_map(|text| text.time),
            last_time: latest.time,
            still_happening: None,
            projects_still_affected: 0,
            latest_units: latest.size(),
            largest_units: texts.iter().filter_map(|text| text.size()).max(),
            size_is_rounded: latest.emitted_units.is_none() && latest.stated_size.is_some(),
            cap_units: None,
            arrived_share: arrived_share(texts),
            total_lost_units: texts.iter().map(|text| text.lost_units()).sum(),
            lost_headings: lost_sections.map(|section| section.heading.clone()).collect(),
            lost_lines: latest.lost_lines,
            first_lost_line: latest.first_lost_line,
            reason: latest.reason.clone(),
            sizes_by_project: Vec::new(),
            listing_shares: if is_crowded_out { listing_shares(self.beside(latest)) } else { Vec::new() },
            // One part that is not known makes the sum unknown.
            extra_tokens: extra
                .iter()
                .map(|text| text.received_tokens)
                .sum::<Option<_>>()
                .filter(|_| !extra.is_empty()),
            extra_cost_usd: extra.iter().map(|text| known_cost(text)).sum::<Option<_>>().filter(|_| !extra.is_empty()),
            hook_sends_text: false,
            latest: latest.clone(),
            session_ids: sessions.into_iter().cloned().collect(),
            working_directories: texts.iter().map(|text| text.project.clone()).collect(),
        }
    }

    /// The second copies among a hook's `texts`, and the results that read any of them back.
    fn paid_for_needlessly(&self, texts: &[&'a Delivery]) -> Vec<&'a Delivery> {
        let of_hooks = || texts.iter().copied().filter(|text| text.source == Source::Hook);
        let readers = of_hooks().filter_map(|text| self.readers.get(&text.delivery_id)).flatten().copied();
        of_hooks().filter(|text| text.flaw == Some(Flaw::SentTwice) && !text.is_loss).chain(readers).collect()
    }
}

fn known_cost(text: &Delivery) -> Option<f64> {
    text.cost_usd.filter(|_| text.unpriced_requests == 0)
}

fn listing_shares(listing: &[&Delivery]) -> Vec<ListingShare> {
    let mut shares = BTreeMap::new();
    for skill in listing {
        let share =
            shares.entry(&skill.plugin).or_insert(ListingShare { plugin: skill.plugin.clone(), skills: 0, units: 0 });
        share.skills += 1;
        share.units += skill.received_units.unwrap_or(0);
    }
    let mut shares: Vec<ListingShare> = shares.into_values().collect();
    shares.sort_by_key(|share| Reverse(share.units));
    shares
}

fn most_affected_first(texts: &[&Delivery]) -> Vec<Text> {
    let mut counts = HashMap::<&Text, usize>::default();
    texts
        .iter()
        .filter_map(|text| text.repository.as_ref())
        .for_each(|project| *counts.entry(project).or_default() += 1);
    let mut projects: Vec<&Text> = counts.keys().copied().collect();
    projects.sort_by_key(|project| (Reverse(counts[project]), *project));
    projects.into_iter().cloned().collect()
}

fn arrived_share(texts: &[&Delivery]) -> Option<f64> {
    let sizes = || texts.iter().filter_map(|text| text.arrived_units().zip(text.size()));
    let kept: u64 = sizes().map(|(kept, _)| kept).sum();
    let emitted: u64 = sizes().map(|(_, emitted)| emitted).sum();
    (emitted > 0).then(|| kept as f64 / emitted as f64)
}
