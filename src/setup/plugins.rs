//! One plugin's folder, and the catalogue of a marketplace.

use crate::system::files::read_json;
use crate::text::time::Time;
use anyhow::Result;
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Debug, Default)]
pub struct Plugin {
    pub name: String,
    pub marketplace: Option<String>,
    pub version: Option<String>,
    /// When it was first installed.
    pub installed: Option<Time>,
    /// When this version was.
    pub updated: Option<Time>,
    pub folder: PathBuf,
    /// Its `plugin.json`, and its entry in a `marketplace.json`, each with its file. Either can declare its parts.
    pub manifests: Vec<(PathBuf, Value)>,
    pub is_enabled: bool,
    /// It is read from its author's own folder, and need not be installed.
    pub is_authored: bool,
}

pub fn manifest_path(folder: &Path) -> PathBuf {
    folder.join(".claude-plugin").join("plugin.json")
}

pub fn usual_hooks_path(folder: &Path) -> PathBuf {
    folder.join("hooks").join("hooks.json")
}

/// A plugin needs no manifest, so its hooks file also tells.
pub fn is_plugin_folder(folder: &Path) -> bool {
    manifest_path(folder).is_file() || (usual_hooks_path(folder).is_file() && !folder.ends_with(".claude"))
}

impl Plugin {
    /// `None` without a manifest, which alone shows that the folder is a plugin's.
    pub fn in_folder(folder: &Path) -> Result<Option<Self>> {
        Ok(Some(Self::read(folder)?).filter(|plugin| !plugin.manifests.is_empty()))
    }

    /// The plugin in a folder of its own, as `--plugin-dir` loads it.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = manifest_path(folder);
        let manifest = read_json(&path)?;
        let text = |key: &str| manifest.as_ref()?[key].as_str().map(str::to_owned);
        Ok(Self {
            name: text("name").unwrap_or_else(|| folder.file_name().unwrap_or_default().to_string_lossy().into()),
            version: text("version"),
            folder: folder.to_owned(),
            manifests: Vec::from_iter(manifest.map(|manifest| (path, manifest))),
            is_enabled: true,
            ..Self::default()
        })
    }

    /// `NAME@MARKETPLACE`, as the settings name it.
    pub fn id(&self) -> String {
        format!("{}@{}", self.name, self.marketplace.as_deref().unwrap_or_default())
    }

    /// What the manifests give for `key`, as one value or as a list, each with its file.
    pub fn declared<'a>(&'a self, key: &'a str) -> impl Iterator<Item = (&'a Path, &'a Value)> {
        self.manifests.iter().flat_map(move |(file, manifest)| {
            let values = manifest.get(key).into_iter();
            let values = values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
            values.map(|value| (file.as_path(), value))
        })
    }

    /// The files or folders among those values.
    pub fn declared_paths(&self, key: &str) -> Vec<PathBuf> {
        let paths = self.declared(key).filter_map(|(_, value)| value.as_str());
        paths.map(|path| self.folder.join(path).components().collect()).collect()
    }

    /// An author's folder is also a project, whose own files lie in `.claude`.
    pub fn holds(&self, file: &Path) -> bool {
        file.strip_prefix(&self.folder).is_ok_and(|inside| !inside.starts_with(".claude"))
    }

    /// Several plugins may share a marketplace's own folder, and then each has only the skills that its entry names.
    pub fn shares_its_folder(&self) -> bool {
        let is_at_the_top = |source: &str| source.trim_end_matches('/') == ".";
        self.manifests.iter().any(|(_, entry)| entry["source"].as_str().is_some_and(is_at_the_top))
    }
}

/// A marketplace's list of plugins.
pub struct Catalogue {
    folder: PathBuf,
    file: PathBuf,
    json: Value,
}

impl Catalogue {
    pub fn in_folder(folder: &Path) -> Result<Option<Self>> {
        let file = folder.join(".claude-plugin").join("marketplace.json");
        Ok(read_json(&file)?.map(|json| Self { folder: folder.to_owned(), file, json }))
    }

    pub fn name(&self) -> Option<&str> {
        self.json["name"].as_str()
    }

    pub fn plugin_names(&self) -> impl Iterator<Item = &str> {
        self.entries().filter_map(|entry| entry["name"].as_str())
    }

    /// Where the plugin lies, if its source is a path and not a repository or a package.
    pub fn source_folder(&self, name: &str) -> Option<PathBuf> {
        let source = self.entry(name)?["source"].as_str()?;
        let base = self.json["metadata"]["pluginRoot"].as_str().filter(|_| !source.starts_with('.'));
        Some(self.folder.join(base.unwrap_or(".")).join(source).components().collect())
    }

    /// The plugin's entry, as one of its manifests.
    pub fn manifest_of(&self, name: &str) -> Option<(PathBuf, Value)> {
        Some((self.file.clone(), self.entry(name)?.clone()))
    }

    fn entries(&self) -> impl Iterator<Item = &Value> {
        self.json["plugins"].as_array().into_iter().flatten()
    }

    fn entry(&self, name: &str) -> Option<&Value> {
        self.entries().find(|entry| entry["name"] == name)
    }
}
