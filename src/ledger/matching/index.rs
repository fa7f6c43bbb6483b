//! The transcripts' texts and their sums, indexed by session, project and time.

use super::intervals::{Interval, IntervalIndex};
use super::labels::{Labels, Similarity};
use super::rows::{Criteria, LedgerRow, Scope, build_rows};
use super::sessions::{ProjectMatch, SessionIndex};
use super::sizes::Sizes;
use super::targets::{Period, Target, add_sums, assign_invocations};
use crate::ledger::reading::Book;
use crate::ledger::status::Status;
use crate::model::{Delivery, Outcome, Source, Tables};
use crate::text::time::Zone;
use foldhash::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Partition {
    Session(usize),
    Repository(usize),
    All,
}

pub struct TargetIndex<'a> {
    pub sessions: SessionIndex<'a>,
    pub projects: Vec<ProjectMatch>,
    pub labels: Labels<'a>,
    /// The single texts in time order, then the sums.
    pub targets: Vec<Target<'a>>,
    pub text_count: usize,
    /// For each session, the hooks that ran.
    pub hooks_by_session: HashMap<usize, Vec<usize>>,
    /// For each session, the first text of each sender.
    pub first_texts_by_session: HashMap<usize, HashMap<usize, usize>>,
    by_partition: HashMap<Partition, IntervalIndex>,
}

/// Also returns the rows of `books`, which refer to the index. Days are summed in each of `zones`.
pub fn build_index<'a>(books: &'a [Book], tables: &'a Tables, zones: &[Zone]) -> (TargetIndex<'a>, Vec<LedgerRow<'a>>) {
    let sessions = SessionIndex::new(tables);
    let mut labels = Labels::default();
    let (rows, projects) = build_rows(books, &sessions, &mut labels);

    // The parts that `rescue` sends count toward their original text.
    let mut deliveries: Vec<&Delivery> = tables.deliveries.iter().filter(|row| !row.is_rescue_part()).collect();
    deliveries.sort_by_key(|delivery| (delivery.time, delivery.line));
    let mut targets = Vec::new();
    let mut first_texts_by_session = HashMap::<usize, HashMap<usize, usize>>::default();
    for delivery in deliveries {
        let Some(text) = build_text(delivery, targets.len(), &sessions, &mut labels) else { continue };
        first_texts_by_session.entry(text.session).or_default().entry(text.senders[0].0).or_insert(targets.len());
        targets.push(text);
    }
    let text_count = targets.len();
    assign_invocations(&mut targets, &tables.requests);
    // Only a row without a session can book a day.
    let needs_days = rows.iter().any(|row| matches!(row.criteria.scope, Scope::Project(_) | Scope::AllProjects));
    add_sums(&mut targets, |session| sessions.sessions[session].interval, if needs_days { zones } else { &[] });

    let mut hooks_by_session = HashMap::<usize, Vec<usize>>::default();
    for run in &tables.hook_runs {
        let Some(session) = sessions.find_by_id(&run.session_id) else { continue };
        let repository = sessions.sessions[session].repository;
        let sender = labels.add_sender((Source::Hook, &run.label, Some(&run.name), Some(&run.event)), repository);
        hooks_by_session.entry(session).or_default().extend(sender);
    }
    let mut entries = HashMap::<Partition, Vec<_>>::default();
    for (index, target) in targets.iter().enumerate() {
        let mut add_entry = |partition| entries.entry(partition).or_default().push((target.interval, index));
        if target.period != Period::Day {
            add_entry(Partition::Session(target.session));
        }
        if needs_days && target.interval != Interval::UNBOUNDED {
            add_entry(Partition::All);
            target.repository.into_iter().for_each(|repository| add_entry(Partition::Repository(repository)));
        }
    }
    let by_partition =
        entries.into_iter().map(|(partition, entries)| (partition, IntervalIndex::new(entries))).collect();
    let index = TargetIndex {
        sessions,
        projects,
        labels,
        targets,
        text_count,
        hooks_by_session,
        first_texts_by_session,
        by_partition,
    };
    (index, rows)
}

/// `None` for a delivery that no row can match.
fn build_text<'a>(
    delivery: &'a Delivery,
    index: usize,
    sessions: &SessionIndex,
    labels: &mut Labels<'a>,
) -> Option<Target<'a>> {
    let session = sessions.find_by_id(&delivery.session_id)?;
    let repository = sessions.sessions[session].repository;
    let event = delivery.event.as_deref();
    let sender = labels.add_sender((delivery.source, &delivery.label, delivery.name.as_deref(), event), repository)?;
    Some(Target {
        delivery,
        session,
        invocation: index,
        texts: vec![index],
        senders: vec![(sender, repository)],
        repository: Some(repository),
        event,
        channel: delivery.channel,
        sizes: Sizes::from_delivery(delivery),
        status: match delivery.outcome {
            Outcome::Whole => Status::Confirmed,
            Outcome::Nothing => Status::NotDelivered,
            Outcome::Unknown => Status::Unverifiable,
            _ if delivery.read_back_units.is_some_and(|units| units > 0) => Status::ReadBack,
            _ => Status::Overstated,
        },
        period: Period::Text,
        interval: match (delivery.time, delivery.line) {
            (Some(time), Some(_)) => Interval::from_point(time.timestamp_millis()),
            _ => sessions.sessions[session].interval,
        },
        is_whole_invocation: false,
    })
}

impl TargetIndex<'_> {
    pub fn find_in_scope(&self, scope: Scope, interval: Interval) -> impl Iterator<Item = usize> {
        let partitions: Vec<Partition> = match scope {
            Scope::Sessions { start, end } => (start..end).map(Partition::Session).collect(),
            Scope::Project(project) => {
                vec![self.projects[project].unique_repository.map_or(Partition::All, Partition::Repository)]
            }
            Scope::AllProjects => vec![Partition::All],
            Scope::Unverifiable(_) => Vec::new(),
        };
        let indexes = partitions.into_iter().filter_map(|partition| self.by_partition.get(&partition));
        let overlapping = indexes.flat_map(move |index| index.find_overlapping(interval));
        overlapping.filter(move |&target| self.is_in_project(scope, self.targets[target].repository))
    }

    /// The sessions that overlap `interval`, for a `scope` without a session id.
    pub fn find_sessions(&self, scope: Scope, interval: Interval) -> impl Iterator<Item = usize> {
        let repository =
            if let Scope::Project(project) = scope { self.projects[project].unique_repository } else { None };
        let index = self.sessions.by_time.get(&repository);
        let overlapping = index.into_iter().flat_map(move |index| index.find_overlapping(interval));
        overlapping.filter(move |&session| self.is_in_project(scope, Some(self.sessions.sessions[session].repository)))
    }

    /// True for any scope that is not a project.
    fn is_in_project(&self, scope: Scope, repository: Option<usize>) -> bool {
        let Scope::Project(project) = scope else { return true };
        repository.is_some_and(|repository| self.projects[project].repositories.contains(&repository))
    }

    /// Compares a row's label, event and channel with `target`. For a sum, the least similar sender decides.
    pub fn get_similarity(&self, criteria: &Criteria, target: &Target) -> Similarity {
        let has_too_many_texts = target.period == Period::Invocation
            && criteria.sum.hooks.is_some_and(|count| target.texts.len() as u64 > count);
        if has_too_many_texts || criteria.sum.channel.is_some_and(|channel| target.channel != Some(channel)) {
            return Similarity::Excluded;
        }
        let mut by_label = Similarity::Equal;
        for &(sender, repository) in &target.senders {
            by_label = by_label.max(self.labels.get_similarity(criteria.label, sender, repository));
            if by_label == Similarity::Excluded {
                break;
            }
        }
        match (criteria.event, target.event) {
            // A hook may be named like an event, so its name takes precedence.
            _ if by_label <= Similarity::Similar => by_label,
            (Some(expected), Some(event)) if event != expected => Similarity::Excluded,
            (Some(_), Some(_)) if by_label == Similarity::Unrelated => Similarity::Event,
            _ => by_label,
        }
    }
}
