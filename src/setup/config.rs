//! `shortfall.toml`: the user's budgets, aliases, accepted findings and choices for `rescue`.

use crate::model::Text;
use crate::model::accepted::Accepted;
use crate::model::aliases::Aliases;
use crate::model::rescue::RescuePolicy;
use crate::system::files::{if_present, read_user_text};
use crate::text::secrets::mask;
use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const FILE_NAME: &str = "shortfall.toml";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub budgets: Budgets,
    pub aliases: Aliases,
    #[serde(rename = "accept")]
    pub accepted: Vec<Accepted>,
    pub rescue: RescuePolicy,
}

/// What `check` allows. `None` leaves a rule's default.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Budgets {
    pub hook_units: Option<u64>,
    pub memory_index_lines: Option<u64>,
    pub instructions_kib: Option<u64>,
    pub transcript_mib: Option<u64>,
    pub worktrees_mib: Option<u64>,
}

impl Budgets {
    pub fn or(self, fallback: Self) -> Self {
        Self {
            hook_units: self.hook_units.or(fallback.hook_units),
            memory_index_lines: self.memory_index_lines.or(fallback.memory_index_lines),
            instructions_kib: self.instructions_kib.or(fallback.instructions_kib),
            transcript_mib: self.transcript_mib.or(fallback.transcript_mib),
            worktrees_mib: self.worktrees_mib.or(fallback.worktrees_mib),
        }
    }
}

impl Config {
    /// The named file alone; or else the project's file, key by key over the user's.
    pub fn load(named: Option<&Path>, project: &Path, user_folder: Option<&Path>) -> Result<Self> {
        if let Some(path) = named {
            return Self::parse(&read_user_text(path).with_context(|| path.display().to_string())?, path);
        }
        let mut config = Self::default();
        let project_config = project.join(".claude");
        for folder in user_folder.into_iter().chain([project_config.as_path()]) {
            let path = folder.join(FILE_NAME);
            let mut own = Self::parse(&if_present(&path, read_user_text)?.unwrap_or_default(), &path)?;
            own.accepted.iter_mut().for_each(|entry| entry.is_from_project = Some(folder) != user_folder);
            config.budgets = own.budgets.or(config.budgets);
            config.accepted.extend(own.accepted);
            config.rescue.overlay(own.rescue);
            config.aliases.labels.extend(own.aliases.labels);
            config.aliases.projects.extend(own.aliases.projects);
        }
        Ok(config)
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        let mut config: Self = toml::from_str(text).map_err(|error| describe_error(&error, text, path))?;
        config.aliases.labels = by_masked_command(config.aliases.labels);
        Ok(config)
    }
}

/// The file can be a link to any other, and the error can end up in a pull request. So it quotes no key, value or line.
fn describe_error(error: &toml::de::Error, text: &str, path: &Path) -> anyhow::Error {
    let prefix = &text[..text.floor_char_boundary(error.span().map_or(0, |span| span.start))];
    let line_number = prefix.split('\n').count();
    let column_number = prefix.chars().rev().take_while(|character| *character != '\n').count() + 1;
    let message = error.message();
    let problem = if message.starts_with("unknown field") { "unknown key" } else { "invalid key or value" };
    // What the parser expected comes last, and is from the grammar or from `Config`.
    let cause = match message.rsplit_once(", expected ") {
        Some((_, expected)) => format!("{problem}, expected {expected}"),
        None if message.starts_with("missing field") => message.to_owned(),
        None => "not valid TOML".to_owned(),
    };
    anyhow!("{}: line {line_number}, column {column_number}: {cause}", path.display())
}

/// Rows hold their commands masked. Commands that differ only in a secret are then one hook, with all their aliases.
fn by_masked_command(aliases: BTreeMap<String, Text>) -> BTreeMap<String, Text> {
    let mut masked = BTreeMap::<String, BTreeSet<Text>>::new();
    for (command, alias) in aliases {
        masked.entry(mask(&command)).or_default().insert(alias);
    }
    masked.into_iter().map(|(command, aliases)| (command, Vec::from_iter(aliases).join(" / ").into())).collect()
}
