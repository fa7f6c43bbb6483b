//! The named questions in `queries/`, built into the binary.

pub struct Query {
    pub name: &'static str,
    pub sql: &'static str,
}

macro_rules! queries {
    ($($name:literal,)*) => { &[$(Query { name: $name, sql: include_str!(concat!("../../queries/", $name, ".sql")) }),*] };
}

pub const QUERIES: &[Query] = queries![
    "previews-by-hook",
    "previews-by-project",
    "previews-by-week",
    "hook-by-project",
    "saved-files-never-read",
    "session-arms",
    "bill-by-part",
];

impl Query {
    /// Also by its file in the repository, or with `_` for `-`.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = name.trim_start_matches("queries/").trim_end_matches(".sql").replace('_', "-");
        QUERIES.iter().find(|query| query.name == name)
    }

    /// Whether it asks only about hooks' texts and previews, and not about tokens or costs. An audit's scan finds those.
    pub fn is_about_losses(&self) -> bool {
        ["previews-by-hook", "previews-by-project", "previews-by-week", "hook-by-project", "session-arms"]
            .contains(&self.name)
    }

    /// The file's opening comment.
    pub fn purpose(&self) -> &'static str {
        self.sql.lines().next().unwrap_or_default().trim_start_matches("-- ")
    }
}
