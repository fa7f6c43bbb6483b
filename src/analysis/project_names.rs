//! The shortest end of each project's path that tells it from the others.

use crate::client::folders::components;
use crate::model::{Tables, Text};
use foldhash::{HashMap, HashSet};

pub const UNKNOWN: &str = "(unknown)";

pub struct ProjectNames(HashMap<Text, String>);

impl ProjectNames {
    pub fn of(tables: &Tables) -> Self {
        let of_sessions = tables.sessions.iter().map(|row| &row.repository);
        let of_deliveries =
            tables.deliveries.chunk_by(|a, b| a.repository == b.repository).map(|run| &run[0].repository);
        let paths: HashSet<&Text> = of_sessions.chain(of_deliveries).flatten().collect();
        let endings = |path: &str| {
            let parts: Vec<&str> = components(path).collect();
            (0..parts.len()).rev().map(|from| parts[from..].join("/")).collect::<Vec<_>>()
        };
        let mut users = HashMap::<String, u32>::default();
        paths.iter().flat_map(|path| endings(path)).for_each(|ending| *users.entry(ending).or_default() += 1);
        let name = |path: &Text| {
            endings(path).into_iter().find(|ending| users[ending] == 1).unwrap_or_else(|| path.to_string())
        };
        Self(paths.into_iter().map(|path| (path.clone(), name(path))).collect())
    }

    pub fn get<'a>(&'a self, repository: Option<&'a Text>) -> &'a str {
        repository.map_or(UNKNOWN, |path| self.0.get(path).map_or(&**path, String::as_str))
    }
}
