//! Which sessions a problem concerns. A problem has only a path, so that is compared with the sessions' transcripts.

use super::rows::Session;
use crate::client::folders::{LONGEST_FOLDER_NAME, components, project_folder, repository};
use foldhash::HashMap;
use std::path::Path;

/// How `/.claude/worktrees/` appears in the name of a directory under `projects/`.
const ENCODED_WORKTREES: &str = "--claude-worktrees-";

pub enum ProblemScope<'a> {
    /// The path is a transcript of these sessions, or one of their subagents or saved files.
    Sessions(&'a [&'a Session]),
    /// The path belongs to an unknown session, in a project of one of these.
    ProjectsOf(&'a [&'a Session]),
    /// The path belongs to a project without any readable session. This is its encoded working directory.
    UnreadProject(&'a str),
    /// It could hide a session of any project.
    Unknown,
}

#[derive(Default)]
pub struct SessionIndex<'t> {
    by_file_or_id: HashMap<&'t str, Vec<&'t Session>>,
    by_directory: HashMap<&'t Path, Vec<&'t Session>>,
    by_encoded_project: HashMap<String, Vec<&'t Session>>,
}

impl<'t> SessionIndex<'t> {
    pub fn new(sessions: &'t [Session]) -> Self {
        let mut index = Self::default();
        for session in sessions {
            for key in [&session.file, &session.session_id] {
                index.by_file_or_id.entry(key).or_default().push(session);
            }
            // A redacted path has no parent.
            if let Some(directory) = Path::new(&*session.file).parent().filter(|path| *path != Path::new("")) {
                index.by_directory.entry(directory).or_default().push(session);
            }
            if let Some(project) = &session.project {
                index.by_encoded_project.entry(project_folder(repository(project))).or_default().push(session);
            }
        }
        index
    }

    pub fn get_scope<'a>(&'a self, path: &'a str) -> ProblemScope<'a> {
        let file_stems = components(path).rev().filter_map(|component| component.split('.').next());
        if let Some(sessions) = [path].into_iter().chain(file_stems).find_map(|key| self.by_file_or_id.get(key)) {
            return ProblemScope::Sessions(sessions);
        }
        if let Some(sessions) = Path::new(path).ancestors().find_map(|directory| self.by_directory.get(directory)) {
            return ProblemScope::ProjectsOf(sessions);
        }
        let Some(directory_name) = components(path).rfind(|name| is_encoded_path(name)) else {
            return ProblemScope::Unknown;
        };
        let project = directory_name.split(ENCODED_WORKTREES).next().unwrap_or_default();
        match self.by_encoded_project.get(project) {
            Some(sessions) => ProblemScope::ProjectsOf(sessions),
            None => ProblemScope::UnreadProject(project),
        }
    }
}

/// As in `-home-dev-app` or `C--code-app`. A longer name is truncated, and so no longer shows its project.
fn is_encoded_path(name: &str) -> bool {
    (name.starts_with('-') || name.get(1..3) == Some("--")) && name.len() <= LONGEST_FOLDER_NAME
}
