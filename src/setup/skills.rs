//! The skills and commands on disk, under the names that the listing gives them, and the subagents.

use super::plugins::Plugin;
use super::settings::Settings;
use crate::model::SkillOwner;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

#[derive(Clone, Debug)]
pub struct SkillPath {
    pub file: PathBuf,
    pub owner: SkillOwner,
}

/// Of two skills with one name, a managed one wins over the user's, that over a project's, and a nearer folder's over
/// one further up.
pub fn installed(config: Option<&Path>, project: Option<&Path>, settings: &Settings) -> BTreeMap<String, SkillPath> {
    let mut skills = BTreeMap::new();
    for plugin in settings.enabled_plugins() {
        let owned = |(name, file)| (format!("{}:{name}", plugin.name), SkillPath { file, owner: SkillOwner::Plugin });
        skills.extend(of_plugin(plugin).into_iter().map(owned));
    }
    for folder in claude_folders(config, project, settings) {
        let own = commands_below(&folder.join("commands")).chain(skills_below(&folder.join("skills"), 2));
        skills.extend(own.map(|(name, file)| (name, SkillPath { file, owner: SkillOwner::User })));
    }
    skills
}

/// The user's and the project's subagents.
pub fn agents(config: Option<&Path>, project: Option<&Path>, settings: &Settings) -> Vec<PathBuf> {
    claude_folders(config, project, settings).iter().flat_map(|folder| markdown_below(&folder.join("agents"))).collect()
}

pub fn markdown_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_below(folder, 4).filter(is_markdown).map(DirEntry::into_path)
}

/// From the one that counts least.
fn claude_folders(config: Option<&Path>, project: Option<&Path>, settings: &Settings) -> Vec<PathBuf> {
    let mut folders = settings.surroundings.claude_folders();
    // Settings that could not be read know no folders.
    if folders.is_empty() {
        folders.extend(project.map(|project| project.join(".claude")));
    }
    folders.reverse();
    folders.extend(config.map(Path::to_owned));
    folders.extend(settings.reach.managed_folder().map(|folder| folder.join(".claude")));
    folders
}

/// Declared `commands` replace the usual folder, and declared `skills` add to theirs.
fn of_plugin(plugin: &Plugin) -> Vec<(String, PathBuf)> {
    let (mut commands, declared) = (plugin.declared_paths("commands"), plugin.declared_paths("skills"));
    if commands.is_empty() {
        commands.push(plugin.folder.join("commands"));
    }
    let mut found: Vec<_> = commands.iter().flat_map(|path| commands_below(path)).collect();
    found.extend(declared.iter().flat_map(|folder| skills_below(folder, 1)));
    let (usual, at_the_top) = (plugin.folder.join("skills"), plugin.folder.join("SKILL.md"));
    // Of a plugin among the user's skills, that file is listed as the user's own.
    let is_among_skills = plugin.marketplace.is_none() && !plugin.is_authored;
    if declared.is_empty() && !usual.is_dir() && at_the_top.is_file() && !is_among_skills {
        found.push((last_parts(&plugin.folder, 1), at_the_top));
    } else if declared.is_empty() || !plugin.shares_its_folder() {
        found.extend(skills_below(&usual, 2));
    }
    found
}

/// `path` may itself be a command's file.
fn commands_below(path: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    let name = |entry: &DirEntry| last_parts(&entry.path().with_extension(""), entry.depth().max(1));
    files_below(path, 4).filter(is_markdown).map(move |entry| (name(&entry), entry.into_path()))
}

fn is_markdown(entry: &DirEntry) -> bool {
    entry.path().extension().is_some_and(|extension| extension == "md")
}

/// With a `least_depth` of 1, `folder` may itself be a skill's.
fn skills_below(folder: &Path, least_depth: usize) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    let is_skill = move |entry: &DirEntry| entry.depth() >= least_depth && entry.file_name() == "SKILL.md";
    let named = |entry: DirEntry| Some((last_parts(entry.path().parent()?, 1), entry.into_path()));
    files_below(folder, 2).filter(is_skill).filter_map(named)
}

fn files_below(folder: &Path, depth: usize) -> impl Iterator<Item = DirEntry> + use<> {
    let walk = WalkDir::new(folder).follow_links(true).max_depth(depth).sort_by_file_name();
    walk.into_iter().flatten().filter(|entry| entry.file_type().is_file())
}

/// Joined as the listing joins them.
fn last_parts(path: &Path, count: usize) -> String {
    let all: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    all[all.len() - count..].join(":")
}
