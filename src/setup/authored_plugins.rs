//! The plugins in an author's own folder, which need not be installed.

use super::plugins::{Catalogue, Plugin, is_plugin_folder};
use anyhow::{Result, anyhow};
use std::path::Path;

#[derive(Default)]
pub struct Authored {
    pub plugins: Vec<Plugin>,
    /// The names of a marketplace's plugins that lie in other repositories.
    pub elsewhere: Vec<String>,
    /// Each kept one plugin from being read.
    pub errors: Vec<anyhow::Error>,
}

/// The plugin that `folder` is, and each local plugin of the marketplace that it is.
pub fn in_folder(folder: &Path) -> Authored {
    let mut found = Authored::default();
    match Catalogue::in_folder(folder) {
        Ok(Some(catalogue)) => {
            for name in catalogue.plugin_names() {
                match catalogue.source_folder(name) {
                    Some(source) => found.add(listed(&catalogue, name, &source)),
                    None => found.elsewhere.push(name.to_owned()),
                }
            }
        }
        Ok(None) => {}
        Err(error) => found.errors.push(error),
    }
    if is_plugin_folder(folder) && found.plugins.iter().all(|plugin| plugin.folder != folder) {
        found.add(Plugin::read(folder));
        found.elsewhere.retain(|name| found.plugins.iter().all(|plugin| plugin.name != *name));
    }
    found
}

/// The plugin that holds `path`, which is absolute and need not exist. What lies in a `.claude` folder is a project's.
pub fn holding(path: &Path) -> Option<Plugin> {
    for folder in path.ancestors().take_while(|folder| !folder.ends_with(".claude")) {
        let holders = in_folder(folder).plugins.into_iter().filter(|plugin| path.starts_with(&plugin.folder));
        let nearest = holders.max_by_key(|plugin| plugin.folder.components().count());
        if nearest.is_some() || folder.join(".git").exists() {
            return nearest;
        }
    }
    None
}

fn listed(catalogue: &Catalogue, name: &str, source: &Path) -> Result<Plugin> {
    if !source.is_dir() {
        return Err(anyhow!("{}: marketplace.json has the plugin {name} here, and it is no folder", source.display()));
    }
    let mut plugin = Plugin::read(source)?;
    plugin.manifests.extend(catalogue.manifest_of(name));
    Ok(Plugin { name: name.to_owned(), marketplace: catalogue.name().map(str::to_owned), ..plugin })
}

impl Authored {
    fn add(&mut self, plugin: Result<Plugin>) {
        match plugin {
            Ok(plugin) => self.plugins.push(Plugin { is_authored: true, ..plugin }),
            Err(error) => self.errors.push(error),
        }
    }
}
