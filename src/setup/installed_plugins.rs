//! The plugins that are installed, and the folders that the client reads them from.

use super::places::locate;
use super::plugins::{Catalogue, Plugin, manifest_path};
use crate::system::files::read_json;
use crate::text::time;
use anyhow::Result;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Where the plugins are looked for.
pub struct Sources<'a> {
    pub config: &'a Path,
    /// The folders under which a plugin may be installed for this project alone.
    pub project: Vec<&'a Path>,
    /// The client's `plugins` folder.
    pub folder: PathBuf,
    /// The settings' `enabledPlugins`.
    pub switches: Map<String, Value>,
    /// The settings' `extraKnownMarketplaces`.
    pub marketplaces: Map<String, Value>,
}

struct Marketplace {
    catalogue: Catalogue,
    /// The client reads its plugins from their sources, not from the cache, and needs no record of their install.
    is_local: bool,
}

pub fn load(sources: &Sources) -> Result<Vec<Plugin>> {
    let records = read_json(&sources.folder.join("installed_plugins.json"))?.unwrap_or_default();
    let known = read_json(&sources.folder.join("known_marketplaces.json"))?.unwrap_or_default();
    let records = &records["plugins"];
    let recorded = records.as_object().into_iter().flat_map(Map::keys);
    let mut marketplaces = BTreeMap::new();
    let mut plugins = Vec::new();
    for id in recorded.chain(sources.switches.keys().filter(|id| records.get(id).is_none())) {
        let (_, name) = split_id(id);
        let marketplace = marketplaces.entry(name).or_insert_with(|| marketplace(name, &known, sources));
        plugins.extend(installed(id, &records[id], marketplace.as_ref(), sources)?);
    }
    plugins.extend(among_skills(sources)?);
    Ok(plugins)
}

fn split_id(id: &str) -> (&str, &str) {
    id.split_once('@').unwrap_or((id, ""))
}

fn marketplace(name: &str, known: &Value, sources: &Sources) -> Option<Marketplace> {
    let record = known.get(name).or(sources.marketplaces.get(name))?;
    let folder = record["installLocation"].as_str().or(record["source"]["path"].as_str())?;
    let catalogue = Catalogue::in_folder(&locate(folder, Some(sources.config))?).ok()??;
    Some(Marketplace { catalogue, is_local: record["source"]["source"] == "directory" })
}

/// `None` if its files are not there.
fn installed(id: &str, installs: &Value, market: Option<&Marketplace>, sources: &Sources) -> Result<Option<Plugin>> {
    let (name, marketplace) = split_id(id);
    let install = install_for(installs, sources);
    let source = market.filter(|it| it.is_local).and_then(|it| it.catalogue.source_folder(name));
    let cached = || locate(install["installPath"].as_str()?, Some(sources.config));
    let Some(folder) = source.filter(|folder| folder.is_dir()).or_else(cached) else { return Ok(None) };
    // A list, as well as `false`, turns a plugin off.
    let is_enabled = sources.switches.get(id).is_some_and(|switch| switch == true);
    let mut manifests = match Plugin::read(&folder) {
        Err(_) if !is_enabled => return Ok(None),
        plugin => plugin?.manifests,
    };
    manifests.extend(market.and_then(|it| it.catalogue.manifest_of(name)));
    Ok(Some(Plugin {
        name: name.to_owned(),
        marketplace: Some(marketplace.to_owned()).filter(|name| !name.is_empty()),
        version: install["version"].as_str().filter(|version| *version != "unknown").map(str::to_owned),
        installed: install["installedAt"].as_str().and_then(time::parse),
        updated: install["lastUpdated"].as_str().and_then(time::parse),
        folder,
        manifests,
        is_enabled,
        is_authored: false,
    }))
}

/// A plugin may be installed once for the user, and once for each project.
fn install_for<'a>(installs: &'a Value, sources: &Sources) -> &'a Value {
    let Some(all) = installs.as_array() else { return installs };
    let folder_of = |install: &Value| locate(install["projectPath"].as_str()?, Some(sources.config));
    let of_project = all.iter().find(|install| folder_of(install).is_some_and(|it| sources.project.contains(&&*it)));
    let of_user = || all.iter().find(|install| install["projectPath"].is_null());
    of_project.or_else(of_user).unwrap_or(&installs[0])
}

/// A plugin in the user's `skills` folder is on unless the settings turn it off.
fn among_skills(sources: &Sources) -> Result<Vec<Plugin>> {
    let entries = fs::read_dir(sources.config.join("skills")).into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> =
        entries.map(|entry| entry.path()).filter(|it| manifest_path(it).is_file()).collect();
    folders.sort();
    let load = |folder: &PathBuf| {
        let plugin = Plugin::read(folder)?;
        let switch = sources.switches.get(&format!("{}@skills-dir", plugin.name));
        Ok(Plugin { is_enabled: switch.is_none_or(|switch| switch == true), ..plugin })
    };
    folders.iter().map(load).collect()
}
