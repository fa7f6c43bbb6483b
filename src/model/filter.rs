//! `--project`, `--since` and `--until`.

use super::aliases::Aliases;
use super::problem_scope::{ProblemScope, SessionIndex};
use super::rows::Session;
use super::shared_text::Text;
use super::tables::Tables;
use crate::client::folders::{components, project_folder, repository};
use crate::text::time::Time;
use foldhash::HashSet;

#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Each is a path, its last parts, or an alias.
    pub projects: Vec<String>,
    pub since: Option<Time>,
    /// The first instant that is left out.
    pub until: Option<Time>,
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        self.projects.is_empty() && !self.has_period()
    }

    pub fn has_period(&self) -> bool {
        self.since.is_some() || self.until.is_some()
    }

    pub fn keeps(&self, project: Option<&Text>, time: Option<Time>, aliases: &Aliases) -> bool {
        self.keeps_span(time, time) && self.keeps_project(project, aliases)
    }

    pub fn keeps_span(&self, start: Option<Time>, end: Option<Time>) -> bool {
        self.since.is_none_or(|since| end.is_some_and(|end| end >= since))
            && self.until.is_none_or(|until| start.is_some_and(|start| start < until))
    }

    pub fn keeps_project(&self, project: Option<&Text>, aliases: &Aliases) -> bool {
        self.projects.is_empty()
            || project.is_some_and(|project| self.projects.iter().any(|wanted| names(wanted, project, aliases)))
    }

    /// Those of `projects` that name nothing in the tables.
    pub fn unknown_projects(&self, tables: &Tables, aliases: &Aliases) -> Vec<String> {
        let of_sessions = tables.sessions.iter().flat_map(|row| [&row.project, &row.repository]);
        let paths = of_sessions.chain(tables.deliveries.iter().flat_map(|row| [&row.project, &row.repository]));
        let is_unknown = |wanted: &&String| !paths.clone().flatten().any(|path| names(wanted, path, aliases));
        self.projects.iter().filter(is_unknown).cloned().collect()
    }

    /// A row that is in `stored` already passes `since` and `until`: they limit what an export gains, not what it updates.
    pub fn apply(&self, tables: &mut Tables, aliases: &Aliases, stored: &Tables) {
        if self.is_empty() {
            return;
        }
        // An export's rows carry the aliases of the machine that wrote them.
        let named = |project: &Option<Text>, repository: &Option<Text>| {
            self.keeps_project(project.as_ref(), aliases) || self.keeps_project(repository.as_ref(), aliases)
        };
        let stored_deliveries: HashSet<_> = stored.deliveries.iter().map(|row| row.delivery_id).collect();
        let stored_requests: HashSet<_> = stored.requests.iter().map(|row| &row.message_id).collect();
        let stored_calls: HashSet<_> = stored.side_calls.iter().map(|row| (&row.session_id, row.time)).collect();
        let stored_sessions: HashSet<_> = stored.sessions.iter().map(|row| &row.session_id).collect();
        let keeps_time = |time: Option<Time>, is_stored: bool| is_stored || self.keeps_span(time, time);
        let is_in_project = |row: &Session| named(&row.project, &row.repository);
        let keeps_session = |row: &Session| {
            (self.keeps_span(row.start, row.last_time) || stored_sessions.contains(&row.session_id))
                && is_in_project(row)
        };

        let session_index = SessionIndex::new(&tables.sessions);
        let keeps_file = |path: &Text| match session_index.get_scope(path) {
            ProblemScope::Sessions(sessions) => sessions.iter().any(|session| keeps_session(session)),
            ProblemScope::ProjectsOf(sessions) => sessions.iter().any(|session| is_in_project(session)),
            ProblemScope::UnreadProject(encoded_path) => self.may_keep_encoded_project(encoded_path, aliases),
            ProblemScope::Unknown => true,
        };
        tables.problems.retain(|row| keeps_file(&row.file));
        // A merge drops the stored problems of each file in this list.
        tables.read_files.retain(keeps_file);

        tables.deliveries.retain(|row| {
            keeps_time(row.time, stored_deliveries.contains(&row.delivery_id)) && named(&row.project, &row.repository)
        });
        tables.retain_requests(|row| {
            keeps_time(row.time, stored_requests.contains(&row.message_id)) && named(&row.project, &row.repository)
        });
        tables.side_calls.retain(|row| {
            let is_stored = stored_calls.contains(&(&row.session_id, row.time));
            keeps_time(row.time, is_stored) && named(&row.project, &row.repository)
        });
        tables.sessions.retain(keeps_session);
        for row in tables.deliveries.iter_mut().filter(|row| !stored_deliveries.contains(&row.delivery_id)) {
            // An export holds a delivery's cost as one sum, which cannot be split at a date.
            if self.until.is_some() && row.last_request_time >= self.until {
                row.cost_usd = None;
            }
        }
        let deliveries: HashSet<_> = tables.deliveries.iter().map(|row| row.delivery_id).collect();
        let sessions: HashSet<_> = tables.sessions.iter().map(|row| row.session_id.clone()).collect();
        tables.sections.retain(|row| deliveries.contains(&row.delivery_id));
        tables.copies.retain(|row| deliveries.contains(&row.delivery_id) && sessions.contains(&row.session_id));
        tables.hook_runs.retain(|row| sessions.contains(&row.session_id));
        let projects: HashSet<_> = tables.sessions.iter().filter_map(|row| row.project.clone()).collect();
        tables.declared_hooks.retain(|row| projects.contains(&row.project));
        tables.saved_files.retain(|row| {
            row.delivery_id.map_or_else(|| sessions.contains(&row.session_id), |id| deliveries.contains(&id))
        });
    }

    /// `encoded_path` has `-` for every character but letters and digits, so several projects can share it.
    fn may_keep_encoded_project(&self, encoded_path: &str, aliases: &Aliases) -> bool {
        let is_selected = |alias: &Text| self.projects.iter().any(|name| *name == **alias);
        let alias_patterns =
            aliases.projects.iter().filter(|(_, alias)| is_selected(alias)).map(|(pattern, _)| pattern);
        let matches_path = |name: &String| {
            let suffix = format!("-{}", project_folder(name).trim_matches('-'));
            let path = format!("-{encoded_path}");
            if name.ends_with('*') { path.contains(&suffix) } else { path.ends_with(&suffix) }
        };
        self.projects.is_empty() || self.projects.iter().chain(alias_patterns).any(matches_path)
    }
}

fn names(wanted: &str, project: &str, aliases: &Aliases) -> bool {
    let ends_with = |path: &str| {
        let mut own = components(path).rev();
        // `/` has no component, and names only itself.
        let has_component = components(wanted).next().is_some();
        path == wanted || (has_component && components(wanted).rev().all(|part| own.next() == Some(part)))
    };
    let repository = repository(project);
    ends_with(project) || ends_with(repository) || aliases.project(repository).is_some_and(|alias| **alias == *wanted)
}
