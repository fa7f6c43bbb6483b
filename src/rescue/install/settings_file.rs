//! One `settings.json`, with and without the entries.

use super::edit::{JsonText, pointer_name};
use super::entries::{group, is_installed_entry};
use crate::model::own_commands::is_rescue_command;
use crate::system::files::{LARGEST_DOCUMENT, is_absent, read_bytes};
use crate::system::whole_file::{WholeFile, folder_of};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const BYTE_ORDER_MARK: &str = "\u{FEFF}";
const NEW_FILE: &str = "{}\n";
const MAX_LINK_DEPTH: usize = 40;

/// What was empty before the entries came. It looks like what they brought, and has to stay when they go.
#[derive(Default, Deserialize, PartialEq, Serialize)]
pub struct Empties {
    /// The white space in each object or list, by its pointer.
    containers: BTreeMap<String, String>,
    /// That of a file with nothing else in it.
    file: Option<String>,
}

pub struct SettingsFile {
    /// Behind any link.
    pub path: PathBuf,
    /// `None` if there is no file.
    content: Option<String>,
}

impl SettingsFile {
    pub fn read(named: &Path) -> Result<Self> {
        let path = resolve_links(named);
        let content = match read_bytes(&path, LARGEST_DOCUMENT) {
            Err(error) if is_absent(&error) => None,
            bytes => Some(String::from_utf8(bytes?).context("it is not UTF-8")?),
        };
        let file = Self { path, content };
        ensure!(file.value()?.is_object(), "it is not a JSON object");
        Ok(file)
    }

    pub fn value(&self) -> Result<Value> {
        self.json().value().context("it is not valid JSON")
    }

    /// Each entry that `--install` wrote: its pointer, its event and its command.
    pub fn own_entries(&self) -> Result<Vec<(String, String, String)>> {
        self.find_entries(is_installed_entry)
    }

    /// Counts the entries that run `rescue` and that the user wrote or edited.
    pub fn count_user_entries(&self) -> Result<usize> {
        let entries =
            self.find_entries(|event, command| is_rescue_command(command) && !is_installed_entry(event, command))?;
        Ok(entries.len())
    }

    /// `matches` receives an entry's event and command.
    fn find_entries(&self, matches: fn(&str, &str) -> bool) -> Result<Vec<(String, String, String)>> {
        let (settings, mut found) = (self.value()?, Vec::new());
        for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
            for (group_at, group) in groups.as_array().into_iter().flatten().enumerate() {
                for (at, entry) in group["hooks"].as_array().into_iter().flatten().enumerate() {
                    let pointer = format!("/hooks/{}/{group_at}/hooks/{at}", pointer_name(event));
                    let command = entry["command"].as_str().filter(|command| matches(event, command));
                    found.extend(command.map(|command| (pointer, event.clone(), command.to_owned())));
                }
            }
        }
        Ok(found)
    }

    pub fn add_entries(&mut self, events: &[(&str, Vec<String>)]) -> Result<Empties> {
        let (mut json, before) = (self.json(), self.value()?);
        let mut empties = Empties { file: self.content.clone().filter(|_| self.is_blank()), ..Empties::default() };
        let lists = events.iter().map(|(event, _)| format!("/hooks/{event}"));
        for pointer in [String::new(), "/hooks".to_owned()].into_iter().chain(lists) {
            if !self.is_blank() && before.pointer(&pointer).is_some_and(is_empty) {
                empties.containers.insert(pointer.clone(), json.inside(&pointer)?.to_owned());
            }
        }
        match before.get("hooks") {
            Some(hooks) => ensure!(hooks.is_object(), "its `hooks` is not an object"),
            None => json.append("", Some("hooks"), &json!({}))?,
        }
        for (event, commands) in events {
            match before["hooks"].get(event) {
                Some(list) => ensure!(list.is_array(), "its `hooks.{event}` is not a list"),
                None => json.append("/hooks", Some(event), &json!([]))?,
            }
            json.append(&format!("/hooks/{event}"), None, &group(commands))?;
        }
        self.set(json);
        Ok(empties)
    }

    /// Also removes each group, list and file that held nothing else.
    pub fn remove_entries(&mut self, empties: &Empties) -> Result<()> {
        let mut json = self.json();
        // From the last, so that the others' pointers hold.
        for (entry, ..) in self.own_entries()?.iter().rev() {
            let mut pointer = entry.as_str();
            while let Some((parent, _)) = pointer.rsplit_once('/') {
                json.remove(pointer)?;
                // A group is of no use without its list, whatever its matcher.
                let is_group = parent.matches('/').count() == 3;
                if !is_group && !json.inside(parent)?.is_empty() {
                    break;
                }
                if let Some(space) = empties.containers.get(parent) {
                    json.set_inside(parent, space)?;
                    break;
                }
                if parent.is_empty() {
                    self.content.clone_from(&empties.file);
                    return Ok(());
                }
                pointer = parent;
            }
        }
        self.set(json);
        Ok(())
    }

    pub fn ensure_writable(&self) -> Result<()> {
        let is_read_only = self.path.metadata().is_ok_and(|metadata| metadata.permissions().readonly());
        ensure!(!is_read_only, "it is read-only");
        Ok(())
    }

    pub fn write(&self) -> Result<()> {
        self.ensure_writable()?;
        let Some(content) = &self.content else { return Ok(fs::remove_file(&self.path)?) };
        fs::create_dir_all(folder_of(&self.path))?;
        let file = WholeFile { is_in_place: true, ..WholeFile::default() };
        Ok(file.write(&self.path, |out| out.write_all(content.as_bytes()))?)
    }

    fn text(&self) -> &str {
        let content = self.content.as_deref().unwrap_or_default();
        content.strip_prefix(BYTE_ORDER_MARK).unwrap_or(content)
    }

    fn is_blank(&self) -> bool {
        self.text().trim().is_empty()
    }

    fn json(&self) -> JsonText {
        JsonText(if self.is_blank() { NEW_FILE } else { self.text() }.to_owned())
    }

    fn set(&mut self, json: JsonText) {
        let has_mark = self.content.as_ref().is_some_and(|content| content.starts_with(BYTE_ORDER_MARK));
        self.content = Some(format!("{}{}", if has_mark { BYTE_ORDER_MARK } else { "" }, json.0));
    }
}

/// Follows symbolic links, also where their target does not exist yet.
fn resolve_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINK_DEPTH {
        let Ok(target) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(target);
    }
    path.canonicalize().unwrap_or(path)
}

fn is_empty(container: &Value) -> bool {
    *container == json!({}) || *container == json!([])
}
