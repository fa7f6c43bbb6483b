//! What a scan would otherwise read or work out again for each transcript. Its threads share it.

use super::label::HookName;
use super::project::Project;
use super::sections;
use crate::client::limits::KnownLimits;
use crate::client::skills::SkillFile;
use crate::model::{Delivery, DeliveryId, Section, Text};
use crate::setup::hook_files;
use crate::system::files::read_document;
use crate::system::memo::Memo;
use crate::transcript::saved::SavedFiles;
use memchr::memmem;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// A config folder and a working directory.
type Place = (Option<Arc<Path>>, Option<Text>);

#[derive(Default)]
pub struct Cache {
    pub saved: SavedFiles,
    pub limits: KnownLimits,
    hook_names: Memo<Text, HookName>,
    origins: Memo<Text, Arc<Delivery>>,
    /// By a text's hash, and the bytes of it that arrived.
    sections: Memo<(u64, usize), Arc<[Section]>>,
    projects: Memo<Place, Arc<Project>>,
    skill_files: Memo<PathBuf, Option<Arc<SkillFile>>>,
    plugin_texts: Memo<PathBuf, Arc<Vec<u8>>>,
    phrases: Memo<(PathBuf, u64), bool>,
}

impl Cache {
    pub fn new(saved: SavedFiles, limits: KnownLimits) -> Self {
        Self { saved, limits, ..Self::default() }
    }

    pub fn hook_name(&self, command: &Text) -> HookName {
        self.hook_names.get(command.clone(), || HookName::of(command))
    }

    /// A row with only what a path in a hook's command tells of its plugin.
    pub fn origin_in(&self, command: &Text) -> Arc<Delivery> {
        self.origins.get(command.clone(), || {
            let mut origin = Delivery::default();
            origin.name_plugin_by_path(command);
            Arc::new(origin)
        })
    }

    /// Most hooks print the same text in every session.
    pub fn sections(&self, delivery_id: DeliveryId, text: &str, kept_bytes: usize) -> Vec<Section> {
        let key = (xxh3_64(text.as_bytes()), kept_bytes);
        let known = self.sections.get(key, || sections::of(delivery_id, text, kept_bytes).collect());
        known.iter().map(|section| Section { delivery_id, ..section.clone() }).collect()
    }

    pub fn project(&self, config: Option<&Arc<Path>>, cwd: Option<&Text>) -> Arc<Project> {
        self.projects.get((config.cloned(), cwd.cloned()), || Arc::new(Project::load(config, cwd.map(|cwd| &**cwd))))
    }

    /// `None` if it cannot be read.
    pub fn skill_file(&self, file: &Path) -> Option<Arc<SkillFile>> {
        self.skill_files.get(file.to_owned(), || Some(Arc::new(SkillFile::parse(&read_document(file).ok()?))))
    }

    /// Whether one of a plugin's files holds `phrase`.
    pub fn plugin_holds(&self, folder: &Path, phrase: &str) -> bool {
        self.phrases.get((folder.to_owned(), xxh3_64(phrase.as_bytes())), || {
            let text = self.plugin_texts.get(folder.to_owned(), || Arc::new(hook_files::text_of_plugin(folder)));
            memmem::find(&text, phrase.as_bytes()).is_some()
        })
    }
}
