//! Looks up the sessions and the repositories that a ledger's ids and project names refer to.

use super::intervals::{Interval, IntervalIndex};
use crate::client::folders::{base_name, below_home, components};
use crate::ledger::names::{is_absolute_path, key, words};
use crate::model::{Tables, Text};
use foldhash::{HashMap, HashSet};
use std::collections::BTreeSet;
use std::ops::Range;

pub struct SessionInfo {
    lowercase_id: String,
    pub repository: usize,
    pub interval: Interval,
    pub records_hooks: bool,
}

/// One spelling of a working directory or an alias.
#[derive(PartialEq, Eq, Hash)]
enum ProjectKey {
    Path(String),
    /// Without case and punctuation, so it also equals the client's directory name for the path.
    Normalized(String),
    BelowHome(String),
    /// The last components, normalized, and their count.
    Suffix(String, usize),
    Word(String),
}

pub struct ProjectMatch {
    pub repositories: BTreeSet<usize>,
    /// Set if the name identifies exactly one repository.
    pub unique_repository: Option<usize>,
}

#[derive(Default)]
pub struct SessionIndex<'a> {
    /// Sorted by id, so the sessions with one id prefix are a range.
    pub sessions: Vec<SessionInfo>,
    pub repositories: Vec<Option<&'a Text>>,
    /// By repository, and all of them under `None`.
    pub by_time: HashMap<Option<usize>, IntervalIndex>,
    by_project_key: HashMap<ProjectKey, BTreeSet<usize>>,
}

impl<'a> SessionIndex<'a> {
    pub fn new(tables: &'a Tables) -> Self {
        let mut index = Self::default();
        let mut repository_indexes = HashMap::default();
        let mut seen_ids = HashSet::default();
        let mut seen_paths = HashSet::default();
        let sessions = tables.sessions.iter().map(|row| (&row.session_id, &row.project, &row.repository, Some(row)));
        // A session whose transcript was deleted is still known from its saved files.
        let others = tables.deliveries.iter().map(|row| (&row.session_id, &row.project, &row.repository, None));
        for (id, project, repository, row) in sessions.chain(others).filter(|(id, ..)| seen_ids.insert(*id)) {
            let name = repository.as_ref().or(project.as_ref());
            let repository = *repository_indexes.entry(name).or_insert_with(|| {
                index.repositories.push(name);
                index.repositories.len() - 1
            });
            for path in project.iter().chain(name).filter(|path| seen_paths.insert((*path, repository))) {
                index.add_project(path, repository);
            }
            let interval = match row.map(|row| (row.start, row.last_time)) {
                Some((Some(start), Some(end))) => {
                    Interval { start: start.timestamp_millis(), end: end.timestamp_millis() }
                }
                _ => Interval::UNBOUNDED,
            };
            let records_hooks = row.is_some_and(|row| row.observable);
            index.sessions.push(SessionInfo { lowercase_id: id.to_lowercase(), repository, interval, records_hooks });
        }
        index.sessions.sort_by(|a, b| a.lowercase_id.cmp(&b.lowercase_id));
        let mut entries = HashMap::<Option<usize>, Vec<_>>::default();
        for (session_index, session) in index.sessions.iter().enumerate() {
            if session.interval != Interval::UNBOUNDED {
                entries.entry(None).or_default().push((session.interval, session_index));
                entries.entry(Some(session.repository)).or_default().push((session.interval, session_index));
            }
        }
        index.by_time =
            entries.into_iter().map(|(repository, entries)| (repository, IntervalIndex::new(entries))).collect();
        index
    }

    fn add_project(&mut self, path: &str, repository: usize) {
        let parts: Vec<&str> = components(path).collect();
        let mut keys = vec![ProjectKey::Path(parts.join("/")), ProjectKey::Normalized(key(path))];
        keys.extend(below_home(path).map(|parts| ProjectKey::BelowHome(parts.join("/"))));
        keys.extend(
            (0..parts.len()).map(|first| ProjectKey::Suffix(key(&parts[first..].join("/")), parts.len() - first)),
        );
        keys.extend(words(base_name(path)).into_iter().map(ProjectKey::Word));
        for project_key in keys {
            self.by_project_key.entry(project_key).or_default().insert(repository);
        }
    }

    pub fn find_by_id(&self, id: &str) -> Option<usize> {
        let id = id.to_lowercase();
        self.sessions.binary_search_by(|session| session.lowercase_id.cmp(&id)).ok()
    }

    pub fn find_by_prefix(&self, prefix: &str) -> Range<usize> {
        let prefix = prefix.to_lowercase();
        let start = self.sessions.partition_point(|session| session.lowercase_id < prefix);
        let count = self.sessions[start..].partition_point(|session| session.lowercase_id.starts_with(&prefix));
        start..start + count
    }

    /// The strictest spelling of `name` that some project has decides.
    pub fn find_project(&self, name: &str) -> Option<ProjectMatch> {
        let parts: Vec<&str> = components(name).collect();
        let mut keys = vec![ProjectKey::Path(parts.join("/")), ProjectKey::Normalized(key(name))];
        if !is_absolute_path(name) {
            keys.push(ProjectKey::Suffix(key(name), parts.len()));
        } else if parts.first() == Some(&"~") {
            keys.push(ProjectKey::BelowHome(parts[1..].join("/")));
        } else {
            keys.extend(below_home(name).map(|parts| ProjectKey::BelowHome(parts.join("/"))));
        }
        if let Some(repositories) = keys.iter().find_map(|project_key| self.by_project_key.get(project_key)) {
            let unique_repository = if repositories.len() == 1 { repositories.first().copied() } else { None };
            return Some(ProjectMatch { repositories: repositories.clone(), unique_repository });
        }
        let repositories: BTreeSet<usize> = if is_absolute_path(name) {
            // A hook may log a subdirectory of its project.
            let ancestors = (0..parts.len()).map(|length| ProjectKey::Path(parts[..length].join("/")));
            ancestors.filter_map(|ancestor| self.by_project_key.get(&ancestor)).flatten().copied().collect()
        } else {
            // The projects whose base name contains every word of `name`.
            let by_word = words(name).into_iter().map(|word| self.by_project_key.get(&ProjectKey::Word(word)));
            let sets = by_word.collect::<Option<Vec<_>>>()?;
            let smallest = sets.iter().min_by_key(|set| set.len())?;
            smallest.iter().copied().filter(|repository| sets.iter().all(|set| set.contains(repository))).collect()
        };
        (!repositories.is_empty()).then_some(ProjectMatch { repositories, unique_repository: None })
    }
}
