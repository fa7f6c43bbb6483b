//! The skills on disk, as the client would list them.

use crate::client::plugins::plugin_of_skill;
use crate::client::release::Release;
use crate::client::skills::{SkillFile, as_newer_releases_list};
use crate::model::{Delivery, SkillOwner, Source, Text};
use crate::setup::settings::Settings;
use crate::setup::skills::SkillPath;
use serde_json::Value;
use std::path::PathBuf;

pub struct Skill {
    pub name: String,
    pub file: PathBuf,
    /// As the listing would hold it, before any cut. `None` if it is not listed, or its file cannot be read.
    pub description: Option<String>,
    /// Its author wrote a description that the client cannot read.
    pub has_unread_description: bool,
    /// Its name and its owner, for the detectors to judge.
    pub row: Delivery,
}

impl Skill {
    /// `text` is its file's, if that could be read.
    pub fn new(
        name: String,
        SkillPath { file, owner }: SkillPath,
        text: Option<&str>,
        settings: &Settings,
        release: Release,
    ) -> Self {
        let mode = settings.get(&format!("/skillOverrides/{name}")).and_then(Value::as_str);
        let is_hidden = matches!(mode, Some("off" | "user-invocable-only"));
        let listed = text.map(SkillFile::parse).filter(|skill| skill.is_listed && !is_hidden);
        let description = listed.as_ref().map(|skill| match mode {
            Some("name-only") => String::new(),
            _ if release < Release::ESCAPES_DESCRIPTIONS => skill.description.clone(),
            _ => as_newer_releases_list(&skill.description),
        });
        let plugin = plugin_of_skill(&name).filter(|_| owner == SkillOwner::Plugin);
        let installed = settings.enabled_plugins().find(|installed| Some(installed.name.as_str()) == plugin);
        let row = Delivery {
            source: Source::Skill,
            label: name.as_str().into(),
            skill_owner: Some(owner),
            plugin: plugin.map(Text::from),
            marketplace: installed.and_then(|plugin| plugin.marketplace.as_deref()).map(Text::from),
            is_loss: true,
            ..Delivery::default()
        };
        let has_unread_description =
            mode != Some("name-only") && listed.is_some_and(|it| it.unread_description.is_some());
        Self { name, file, description, has_unread_description, row }
    }
}
