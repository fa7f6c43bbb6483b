//! Joins the transcripts' rows. Forks, mirrors and duplicate files hold copies; each counts once.

use super::carry_costs::{Pricing, forget_unknown_cost};
use super::context_items::Accounts;
use super::one_file::{FileFacts, FileRows, ScannedFile};
use super::options::Options;
use super::placed::Placed;
use super::plain_sums::PlainTexts;
use super::sessions::SessionPart;
use super::{lineage, saved_files, shared_ids, skill_prefixes};
use crate::delivery::cache::Cache;
use crate::model::{
    Cause, DeclaredHook, Delivery, DeliveryCopy, DeliveryId, HookRuns, Outcome, Problem, Request, Section, Session,
    Source, Tables, Text,
};
use crate::spend::account::Senders;
use crate::spend::carry::CarryCost;
use crate::spend::side_calls;
use crate::transcript::Detail;
use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::hash::Hash;

/// In rows. A huge history must not ask for more than the system grants at once.
const MOST_ROOM: u64 = 1 << 20;

pub struct Scanned {
    /// Neither filtered nor given aliases.
    pub tables: Tables,
    /// What each delivery cost in the requests that are not among the options' `known_requests`. Empty without those.
    pub new_costs: HashMap<DeliveryId, CarryCost>,
}

#[derive(Default)]
pub struct Gathered {
    files: Vec<ScannedFile>,
    deliveries: Vec<Delivery>,
    plain_texts: PlainTexts,
    requests: Vec<Request>,
    senders: Senders,
    problems: Vec<Problem>,
}

impl Gathered {
    /// For transcripts of `bytes` in all. A list that outgrows its room is copied, while unused room costs no memory.
    pub fn with_room_for(bytes: u64, options: &Options) -> Self {
        let rows = |bytes_a_row: u64| (bytes / bytes_a_row).min(MOST_ROOM) as usize;
        let (deliveries, requests) = match options.detail {
            Detail::Losses => (rows(20_000), 0),
            _ if options.sums_rows => (rows(20_000), rows(8_000)),
            _ => (rows(4_000), rows(8_000)),
        };
        Self { deliveries: Vec::with_capacity(deliveries), requests: Vec::with_capacity(requests), ..Self::default() }
    }

    pub fn add(&mut self, mut rows: FileRows) {
        self.plain_texts.add(rows.plain_texts);
        self.senders.take_from(&mut rows.facts.account);
        self.files.push(ScannedFile {
            facts: rows.facts,
            number: self.files.len(),
            first_delivery: self.deliveries.len(),
            first_request: self.requests.len(),
        });
        append(&mut self.deliveries, rows.deliveries);
        append(&mut self.requests, rows.requests);
        self.problems.extend(rows.problems);
    }

    pub fn assemble(mut self, cache: &Cache, options: &Options) -> Scanned {
        self.put_originals_first();
        shared_ids::tell_apart(&mut self.files, &mut self.requests);
        self.plain_texts.line_up_with(&mut self.files, &mut self.deliveries);
        let (files, deliveries, requests) = (&self.files[..], &mut self.deliveries, &mut self.requests);
        let of_requests = || {
            let first = originals(files.iter().map(|file| (file.first_request, &file.facts.requests[..])));
            take_fullest_usage(requests, &first);
            first
        };
        let the_rest = || {
            let first = originals(files.iter().map(|file| (file.first_delivery, &file.facts.deliveries[..])));
            (first, sessions(files), hook_runs(files))
        };
        let (first_request, (first_delivery, sessions, hook_runs)) = rayon::join(of_requests, the_rest);
        place_in_projects(deliveries, requests, &sessions);

        let accounts = Accounts::link(files, &self.senders.list, requests, &first_request);
        let items = || match options.skips_items {
            true => Vec::new(),
            false if options.sums_items() => accounts.into_sums(requests),
            false => accounts.rows(requests),
        };
        let mut plain_texts = self.plain_texts;
        let pricing =
            Pricing { files, requests, first_request: &first_request, first_delivery: &first_delivery, options };
        let price_texts = || {
            let has_costs = options.detail > Detail::Losses;
            let new_costs = if has_costs { pricing.add_to(deliveries, &mut plain_texts) } else { HashMap::default() };
            (new_costs, plain_texts.into_sums(|id| sessions.get(id)?.0.project.as_ref(), &options.filter))
        };
        let (context_items, (new_costs, mut sums)) = rayon::join(items, price_texts);

        let mut tables = Tables { problems: self.problems, hook_runs, context_items, ..Tables::default() };
        tables.declared_hooks = declared_hooks(&self.files, &sessions, cache);
        if !options.expects_next_request {
            judge_texts_without_a_request(&mut self.deliveries, &first_delivery);
        }
        sums.iter_mut().for_each(forget_unknown_cost);
        place_in_projects(&mut sums, &mut [], &sessions);

        let totals: Vec<_> = self.files.iter_mut().flat_map(|file| std::mem::take(&mut file.facts.totals)).collect();
        tables.copies = copies(&self.deliveries, &first_delivery);
        tables.sections = take_sections(&mut self.files);
        let paths = self.files.iter().map(|file| file.facts.path.clone());
        tables.read_files = paths.filter(|path| !path.is_empty()).collect();
        // The files' facts are many small pieces, and the rest need not wait until they are freed.
        rayon::spawn(move || drop(self.files));

        tables.deliveries = keep_originals(self.deliveries, &first_delivery);
        tables.deliveries.append(&mut sums);
        skill_prefixes::take_own_from_plugins(&mut tables.deliveries, &mut tables.context_items);
        tables.requests = keep_originals(self.requests, &first_request);
        tables.side_calls = side_calls::rows(&totals, &tables.requests, &options.prices);
        for row in &mut tables.side_calls {
            let Some((session, _)) = sessions.get(&row.session_id) else { continue };
            (row.project, row.repository) = (session.project.clone(), session.repository.clone());
        }
        saved_files::explain(&mut tables, &sessions, cache);
        tables.sessions = sessions.into_values().filter_map(|(row, is_main)| is_main.then_some(row)).collect();
        Scanned { tables, new_costs }
    }

    fn put_originals_first(&mut self) {
        let ages = lineage::ages(self.files.iter().map(|file| &file.facts));
        self.files.sort_by_cached_key(|ScannedFile { facts, .. }| {
            (ages.get(&lineage::identity(facts)), Reverse(facts.size), facts.path.clone())
        });
    }
}

/// Each session's row, and whether it is more than the parent that a stray subagent names.
fn sessions(files: &[ScannedFile]) -> HashMap<Text, (Session, bool)> {
    let parts = || files.iter().flat_map(|file| &file.facts.sessions);
    let mut joined = HashMap::<&Text, SessionPart>::with_capacity(files.len());
    for part in parts().filter(|part| part.is_main).chain(parts().filter(|part| !part.is_main)) {
        joined.entry(&part.id).and_modify(|first| first.join(part)).or_insert_with(|| part.clone());
    }
    joined.into_iter().map(|(id, part)| (id.clone(), (part.to_row(), part.is_main))).collect()
}

/// Each delivery's, from the first file that has any.
fn take_sections(files: &mut [ScannedFile]) -> Vec<Section> {
    let (mut sections, mut with_sections) = (Vec::new(), HashSet::default());
    for file in files {
        let mut own = std::mem::take(&mut file.facts.sections);
        own.retain(|section| !with_sections.contains(&section.delivery_id));
        with_sections.extend(own.iter().map(|section| section.delivery_id));
        sections.extend(own);
    }
    sections
}

/// Those of each project, by the config folder of its newest session.
fn declared_hooks(
    files: &[ScannedFile],
    sessions: &HashMap<Text, (Session, bool)>,
    cache: &Cache,
) -> Vec<DeclaredHook> {
    let mut newest = HashMap::<&Text, (&Session, &FileFacts)>::default();
    for facts in files.iter().map(|file| &file.facts) {
        for (session, _) in facts.sessions.iter().filter(|part| part.is_main).filter_map(|part| sessions.get(&part.id))
        {
            let Some(project) = &session.project else { continue };
            let known = newest.entry(project).or_insert((session, facts));
            if session.start > known.0.start {
                *known = (session, facts);
            }
        }
    }
    let rows = |(project, (session, facts)): (_, (_, &FileFacts))| {
        cache.project(facts.config.as_ref(), Some(project)).declared_hooks(session)
    };
    newest.into_iter().flat_map(rows).collect()
}

/// A text that no request carried, in any transcript that holds it, did not arrive. Nothing was wrong with it.
fn judge_texts_without_a_request(deliveries: &mut [Delivery], first: &[usize]) {
    for (at, &first) in first.iter().enumerate() {
        deliveries[first].awaits_request &= deliveries[at].awaits_request;
    }
    for row in deliveries.iter_mut().filter(|row| row.awaits_request) {
        (row.outcome, row.cause, row.is_loss) = (Outcome::Nothing, Some(Cause::NoRequest), false);
        (row.recovered, row.lost_lines, row.first_lost_line) = (None, None, None);
        (row.kept_units, row.received_units) = (Some(0), Some(0));
        row.received_tokens = row.received_tokens.map(|_| 0);
    }
}

fn hook_runs(files: &[ScannedFile]) -> Vec<HookRuns> {
    let count = files.iter().map(|file| file.facts.hook_runs.len()).sum();
    let (mut seen, mut sums) = (HashSet::with_capacity(count), HashMap::<_, HookRuns>::with_capacity(count));
    for facts in files.iter().map(|file| &file.facts) {
        let identities = || facts.hook_runs.iter().map(|row| (facts.first_record, row.key()));
        // A backup of a file has the same first record, and its runs were counted with the original.
        for (row, _) in facts.hook_runs.iter().zip(identities()).filter(|(_, identity)| !seen.contains(identity)) {
            sums.entry(row.key()).and_modify(|sum| sum.add(row)).or_insert_with(|| row.clone());
        }
        seen.extend(identities());
    }
    sums.into_values().collect()
}

fn place_in_projects(deliveries: &mut [Delivery], requests: &mut [Request], sessions: &HashMap<Text, (Session, bool)>) {
    type Last = Option<(Text, Option<Text>, Option<Text>)>;
    // Neighbouring rows are nearly always of one session.
    let place = |last: &mut Last, id: &Text| {
        last.take_if(|(known, ..)| known != id);
        let (_, project, repository) = last.get_or_insert_with(|| match sessions.get(id) {
            Some((row, _)) => (id.clone(), row.project.clone(), row.repository.clone()),
            None => (id.clone(), None, None),
        });
        (project.clone(), repository.clone())
    };
    let (deliveries, requests) = (deliveries.par_iter_mut(), requests.par_iter_mut());
    deliveries.for_each_with(None, |last, row| (row.project, row.repository) = place(last, &row.session_id));
    requests.for_each_with(None, |last, row| (row.project, row.repository) = place(last, &row.session_id));
}

/// A copy that was taken while a response streamed counts less output than it ended with.
fn take_fullest_usage(requests: &mut [Request], first: &[usize]) {
    for (at, &first) in first.iter().enumerate() {
        if at != first && requests[at].output_tokens > requests[first].output_tokens {
            let Request { session_id, agent_id, project, repository, time, .. } = requests[first].clone();
            let Request { rebuilt_tokens, rebuild_cost_usd, rebuild_cause, .. } = requests[first];
            let fuller = Request { rebuilt_tokens, rebuild_cost_usd, rebuild_cause, ..requests[at].clone() };
            requests[first] = Request { session_id, agent_id, project, repository, time, ..fuller };
        }
    }
}

/// One file can hold most of all rows. It comes first, and its rows stay where they are.
fn append<R>(rows: &mut Vec<R>, mut more: Vec<R>) {
    if rows.is_empty() && more.len() > rows.capacity() / 2 { *rows = more } else { rows.append(&mut more) }
}

/// For each row, the index of the first with its key, in the order of `files`; mirrors come last.
/// Each file comes with the index of its first row.
fn originals<'a, K: Hash + Eq + Copy + 'a, P: 'a>(
    files: impl Iterator<Item = (usize, &'a [Placed<K, P>])> + Clone,
) -> Vec<usize> {
    let count = files.clone().map(|(_, rows)| rows.len()).sum();
    let (mut first, mut seen) = (vec![0; count], HashMap::with_capacity(count));
    for are_mirrors in [false, true] {
        let rows = files.clone().flat_map(|(start, rows)| (start..).zip(rows));
        rows.filter(|(_, row)| row.is_mirror == are_mirrors)
            .for_each(|(at, row)| first[at] = *seen.entry(row.key).or_insert(at));
    }
    first
}

/// In any order.
fn keep_originals<R>(mut rows: Vec<R>, first: &[usize]) -> Vec<R> {
    (0..rows.len()).rev().filter(|at| first[*at] != *at).for_each(|at| drop(rows.swap_remove(at)));
    rows
}

fn copies(deliveries: &[Delivery], first: &[usize]) -> Vec<DeliveryCopy> {
    let mut recovered = HashMap::default();
    for (at, &first) in first.iter().enumerate().filter(|(at, first)| at != *first) {
        let row = &deliveries[at];
        if row.source == Source::Hook && row.session_id != deliveries[first].session_id {
            let most = recovered.entry((row.delivery_id, &row.session_id)).or_insert(None);
            *most = row.recovered.max(*most);
        }
    }
    recovered
        .into_iter()
        .map(|((delivery_id, session), recovered)| DeliveryCopy { delivery_id, session_id: session.clone(), recovered })
        .collect()
}
