//! The user's own names for hooks and projects.

use super::name_hash::{get_name_hash, split_hashed_name};
use super::shared_text::Text;
use super::tables::Tables;
use crate::client::folders::{base_name, repository};
use foldhash::HashMap;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Aliases {
    /// From a label or a whole command.
    pub labels: BTreeMap<String, Text>,
    /// From a path or its last part. A trailing `*` matches any ending.
    pub projects: BTreeMap<String, Text>,
}

impl Aliases {
    pub fn apply(&self, tables: &mut Tables) {
        if self.labels.is_empty() && self.projects.is_empty() {
            return;
        }
        tables.safe_names.extend(self.labels.values().cloned());
        // An item has no command, so it takes the alias that its hook's texts get.
        let mut renamed = HashMap::default();
        for row in &mut tables.deliveries {
            let before = row.label.clone();
            self.rename_label(&mut row.label, row.name.as_deref());
            renamed.extend((row.label != before).then(|| (before, row.label.clone())));
        }
        for row in &mut tables.context_items {
            renamed.get(&row.label).or(self.find_alias(&row.label)).inspect(|alias| row.label = (*alias).clone());
        }
        for row in &mut tables.hook_runs {
            self.rename_label(&mut row.label, Some(&row.name));
        }
        for row in &mut tables.declared_hooks {
            self.rename_label(&mut row.label, Some(&row.name));
            row.repository = self.project(repository(&row.project)).cloned().or(row.repository.take());
        }
        let deliveries = tables.deliveries.iter_mut().map(|row| (&row.project, &mut row.repository));
        let requests = tables.requests.iter_mut().map(|row| (&row.project, &mut row.repository));
        let sessions = tables.sessions.iter_mut().map(|row| (&row.project, &mut row.repository));
        let side_calls = tables.side_calls.iter_mut().map(|row| (&row.project, &mut row.repository));
        for (project, grouped_by) in deliveries.chain(requests).chain(sessions).chain(side_calls) {
            // By the project's own path: an export's `repository` may be an alias already.
            if let Some(alias) = project.as_deref().and_then(|path| self.project(repository(path))) {
                *grouped_by = Some(alias.clone());
            }
        }
    }

    fn rename_label(&self, label: &mut Text, name: Option<&str>) {
        if let Some(alias) = name.and_then(|name| self.find_alias(name)).or_else(|| self.find_alias(label)) {
            *label = alias.clone();
        }
    }

    /// An export has only the hash of a command or a label. That of an older export's row may be an alias already.
    fn find_alias(&self, name: &str) -> Option<&Text> {
        let Some((_, hash)) = split_hashed_name(name) else { return self.labels.get(name) };
        let found = self.labels.iter().find(|(key, alias)| get_name_hash(key) == hash || get_name_hash(alias) == hash);
        found.map(|(_, alias)| alias)
    }

    pub fn project(&self, path: &str) -> Option<&Text> {
        let matches = |pattern: &str, text: &str| {
            pattern.strip_suffix('*').map_or(pattern == text, |start| text.starts_with(start))
        };
        let fitting =
            self.projects.iter().filter(|(pattern, _)| matches(pattern, path) || matches(pattern, base_name(path)));
        fitting.max_by_key(|(pattern, _)| pattern.len()).map(|(_, alias)| alias)
    }
}
