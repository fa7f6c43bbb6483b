//! Each project's own rows, and the name of its pages.

use crate::analysis::project_names::UNKNOWN;
use crate::client::folders::base_name;
use crate::model::chains::Chains;
use crate::model::problem_scope::{ProblemScope, SessionIndex};
use crate::model::{ContextItem, Tables, Text};
use crate::spend::item_costs;
use foldhash::HashMap;
use std::collections::{BTreeMap, BTreeSet};
use xxhash_rust::xxh3::xxh3_64;

/// Safe on any file system, and different for two projects of one name.
pub fn file_stem(project: Option<&Text>) -> String {
    let path = project.map_or(UNKNOWN, |path| path);
    let words = base_name(path).split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(40).collect();
    format!("{}-{:08x}", if name.is_empty() { "project" } else { &name }, xxh3_64(path.as_bytes()) >> 32)
}

/// Each project's own rows, still sorted.
pub fn by_project(tables: &Tables) -> BTreeMap<Option<Text>, Tables> {
    let mut projects = BTreeMap::<Option<Text>, Tables>::new();
    let of_session: HashMap<_, _> = tables.sessions.iter().map(|row| (&row.session_id, &row.repository)).collect();
    let of_delivery: HashMap<_, _> =
        tables.deliveries.iter().filter(|row| row.is_loss).map(|row| (row.delivery_id, &row.repository)).collect();
    let mut items = items_by_project(tables);
    macro_rules! share_out {
        ($($table:ident by |$row:ident| $project:expr;)*) => {$(
            for $row in &tables.$table {
                if let Some(project) = $project {
                    projects.entry(project.clone()).or_default().$table.push($row.clone());
                }
            }
        )*};
    }
    share_out! {
        sessions by |row| Some(&row.repository);
        deliveries by |row| Some(&row.repository);
        requests by |row| Some(&row.repository);
        side_calls by |row| Some(&row.repository);
        sections by |row| of_delivery.get(&row.delivery_id).copied();
        copies by |row| of_session.get(&row.session_id).copied();
        hook_runs by |row| of_session.get(&row.session_id).copied();
        declared_hooks by |row| Some(&row.repository);
    }
    share_out_problems(tables, &mut projects);
    for (project, own) in &mut projects {
        own.context_items = std::mem::take(items.entry(project.clone()).or_default());
        item_costs::price(own);
    }
    projects
}

/// Each project gets the problems that `--project` would keep for it.
fn share_out_problems(tables: &Tables, projects: &mut BTreeMap<Option<Text>, Tables>) {
    let session_index = SessionIndex::new(&tables.sessions);
    for problems in tables.problems.chunk_by(|a, b| a.file == b.file) {
        let affected: BTreeSet<Option<Text>> = match session_index.get_scope(&problems[0].file) {
            ProblemScope::Sessions(sessions) | ProblemScope::ProjectsOf(sessions) => {
                sessions.iter().map(|session| session.repository.clone()).collect()
            }
            ProblemScope::UnreadProject(_) => BTreeSet::new(),
            ProblemScope::Unknown => projects.keys().cloned().collect(),
        };
        for project in affected {
            projects.entry(project).or_default().problems.extend_from_slice(problems);
        }
    }
}

/// A request that goes on from another project's takes over all that it held, as it does under `--project`.
fn items_by_project(tables: &Tables) -> HashMap<Option<Text>, Vec<ContextItem>> {
    let chains = Chains::of(tables);
    let own_items = chains.own_items(tables);
    let mut projects = HashMap::<_, Vec<ContextItem>>::default();
    for (at, request) in tables.requests.iter().enumerate() {
        let items = projects.entry(request.repository.clone()).or_default();
        let previous = chains.previous[at].map(|previous| &tables.requests[previous as usize]);
        let loses_its_start = previous.is_some_and(|previous| previous.repository != request.repository);
        items.extend(chains.items_of(at, request, loses_its_start, &own_items));
    }
    projects
}
