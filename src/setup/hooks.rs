//! The hooks that the settings, the plugins, and the front matter of skills and agents set up.

use super::own_program;
use super::plugins::{Plugin, usual_hooks_path};
use super::settings::Settings;
use crate::client::events::SESSION_START;
use crate::client::hook_entries::{self, Fault};
use crate::client::limits::NEWEST_MEASURED;
use crate::client::plugins::ROOT_VARIABLE;
use crate::client::release::Release;
use crate::client::skills::SkillFile;
use crate::system::files::{read_document, read_json};
use anyhow::Result;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct ConfiguredHook {
    pub event: String,
    pub matcher: String,
    /// `None` for a hook that is not a command, such as a prompt or a URL.
    pub command: Option<String>,
    /// What an `http` or an `mcp_tool` hook calls: its URL, or its server and tool.
    pub target: Option<String>,
    /// The program and its `args`, for a hook that runs without a shell. `command` then holds them joined.
    pub words: Option<Vec<String>>,
    /// The transcript holds this in place of the command.
    pub status_message: Option<String>,
    pub is_async: bool,
    pub timeout_seconds: Option<f64>,
    pub plugin: Option<Arc<Plugin>>,
    pub declared_in: PathBuf,
    /// Its `if`: a permission rule that the tool call must match.
    pub condition: Option<String>,
    pub uses_powershell: bool,
    /// It has `asyncRewake`, so exit code 2 wakes the model.
    pub rewakes: bool,
    /// It has `"onFailure": "block"`, so any error drops its reply.
    pub blocks_on_failure: bool,
    /// What is wrong with its entry, on any release.
    fault: Option<Fault>,
}

impl ConfiguredHook {
    /// The name under which the transcript would record it.
    pub fn recorded_name(&self) -> Option<&str> {
        self.status_message.as_deref().or(self.command.as_deref())
    }

    /// The target of a hook that the client cannot call when a session starts.
    pub fn unreachable_target(&self) -> Option<&str> {
        self.target.as_deref().filter(|_| self.event == SESSION_START && self.matches("startup"))
    }

    pub fn plugin_folder(&self) -> Option<&Path> {
        self.plugin.as_ref().map(|plugin| plugin.folder.as_path())
    }

    /// Whether it is a hook of this program's plugin, which does nothing unless the program is on the `PATH`.
    pub fn lacks_its_program(&self) -> bool {
        self.plugin.as_ref().is_some_and(|plugin| plugin.name == own_program::PLUGIN) && !own_program::is_on_the_path()
    }

    /// Whether it runs for `subject`: a tool's name, or a session's `startup` or `resume`.
    pub fn matches(&self, subject: &str) -> bool {
        hook_entries::matches(&self.matcher, subject)
    }

    /// Why this release would not run it.
    pub fn fault(&self, release: Release) -> Option<Fault> {
        self.fault.or_else(|| hook_entries::matcher_fault(&self.event, &self.matcher, release))
    }

    /// Whether the client would run only the later of the two, where both match.
    pub fn is_same_command(&self, other: &Self) -> bool {
        self.command.is_some()
            && (&self.event, &self.command, &self.condition, self.uses_powershell, self.plugin_folder())
                == (&other.event, &other.command, &other.condition, other.uses_powershell, other.plugin_folder())
    }

    fn can_run(&self) -> bool {
        self.fault(NEWEST_MEASURED).is_none_or(Fault::leaves_it_clear)
    }
}

/// The hooks that the next session would run, unless a setting turns them off.
pub fn configured(settings: &Settings) -> Result<Vec<ConfiguredHook>> {
    let mut errors = Vec::new();
    let mut hooks = declared(settings, &mut errors);
    hooks.retain(ConfiguredHook::can_run);
    errors.pop().map_or(Ok(hooks), Err)
}

/// The same, with those that have a fault. A file that cannot be read is added to `errors`.
pub fn declared(settings: &Settings, errors: &mut Vec<anyhow::Error>) -> Vec<ConfiguredHook> {
    let mut hooks = Vec::new();
    for (file, json) in &settings.files {
        add_events(&json["hooks"], Origin { file, plugin: None, fault: None }, &mut hooks);
    }
    for plugin in settings.enabled_plugins() {
        errors.extend(add_plugin(plugin, &mut hooks).err());
    }
    hooks
}

pub fn of_plugin(plugin: &Arc<Plugin>) -> Result<Vec<ConfiguredHook>> {
    let mut hooks = Vec::new();
    add_plugin(plugin, &mut hooks)?;
    hooks.retain(ConfiguredHook::can_run);
    Ok(hooks)
}

/// The JavaScript modules of a mod, each as a hook without an event whose command is its file. Empty for any other plugin.
pub fn list_modules(plugin: &Arc<Plugin>) -> Vec<ConfiguredHook> {
    let file = usual_hooks_path(&plugin.folder);
    let json = read_json(&file).ok().flatten().unwrap_or_default();
    let build_hook = |module: &str| {
        let command = format!("${{{ROOT_VARIABLE}}}/hooks/{}", module.trim_start_matches("./"));
        hook_of(
            "",
            &Value::Null,
            &json!({"command": command}),
            Origin { file: &file, plugin: Some(plugin), fault: None },
        )
    };
    json["modules"].as_array().into_iter().flatten().filter_map(Value::as_str).map(build_hook).collect()
}

/// The hooks in the front matter of these skills and agents, which run only while one is in use.
pub fn in_front_matter<'a>(files: impl Iterator<Item = &'a PathBuf>, settings: &Settings) -> Vec<ConfiguredHook> {
    let of_file = |file: &PathBuf| {
        let mut hooks = Vec::new();
        if let Some(text) = read_document(file).ok().filter(|text| text.contains("hooks:")) {
            let plugin = settings.enabled_plugins().find(|plugin| plugin.holds(file));
            add_events(&SkillFile::parse(&text).hooks, Origin { file, plugin, fault: None }, &mut hooks);
        }
        hooks
    };
    files.flat_map(of_file).collect()
}

/// The setting that turns this hook off, if one does. Only a managed setting can turn off a managed hook.
pub fn turned_off_by(hook: &ConfiguredHook, settings: &Settings) -> Option<&'static str> {
    const DISABLE_ALL: &str = "disableAllHooks";
    const MANAGED_ONLY: &str = "allowManagedHooksOnly";
    let is_true = |value: Option<&Value>| value.is_some_and(|value| value == true);
    let managed_says = |key: &str| is_true(settings.get_managed(&format!("/{key}")));
    let is_managed = match &hook.plugin {
        // An author checks a plugin for its users, whatever is set here.
        Some(plugin) if plugin.is_authored => return None,
        Some(plugin) => managed_says(&format!("enabledPlugins/{}", plugin.id())),
        None => settings.is_managed(&hook.declared_in),
    };
    if managed_says(DISABLE_ALL) || (!is_managed && is_true(settings.get(&format!("/{DISABLE_ALL}")))) {
        Some(DISABLE_ALL)
    } else {
        (!is_managed && managed_says(MANAGED_ONLY)).then_some(MANAGED_ONLY)
    }
}

/// What the hooks of one file share.
#[derive(Clone, Copy)]
struct Origin<'a> {
    file: &'a Path,
    plugin: Option<&'a Arc<Plugin>>,
    fault: Option<Fault>,
}

fn add_plugin(plugin: &Arc<Plugin>, hooks: &mut Vec<ConfiguredHook>) -> Result<()> {
    for (file, inline) in plugin.declared("hooks") {
        // A manifest may hold the events directly, or the whole of a hooks file.
        add_events(inline.get("hooks").unwrap_or(inline), Origin { file, plugin: Some(plugin), fault: None }, hooks);
    }
    for file in [usual_hooks_path(&plugin.folder)].iter().chain(&plugin.declared_paths("hooks")) {
        let json = read_json(file)?.unwrap_or_default();
        let fault = json.get("hooks").is_none().then_some(Fault::NoHooksKey);
        add_events(json.get("hooks").unwrap_or(&json), Origin { file, plugin: Some(plugin), fault }, hooks);
    }
    Ok(())
}

fn add_events(events: &Value, origin: Origin, hooks: &mut Vec<ConfiguredHook>) {
    for (event, groups) in events.as_object().into_iter().flatten() {
        for group in groups.as_array().into_iter().flatten() {
            let misplaced = group.get("command").filter(|_| group.get("hooks").is_none()).map(|_| group);
            for entry in group["hooks"].as_array().into_iter().flatten().chain(misplaced) {
                let hook = hook_of(event, group, entry, origin);
                // The client runs one command once, however many files name it, with the options of the last.
                hooks.retain(|it| !(it.is_same_command(&hook) && it.matcher == hook.matcher && it.fault == hook.fault));
                hooks.push(hook);
            }
        }
    }
}

fn hook_of(event: &str, group: &Value, entry: &Value, origin: Origin) -> ConfiguredHook {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let words: Option<Vec<String>> = (text(&entry["command"]).zip(entry["args"].as_array()))
        .map(|(program, args)| [program].into_iter().chain(args.iter().filter_map(text)).collect());
    ConfiguredHook {
        event: event.to_owned(),
        matcher: text(&group["matcher"]).unwrap_or_default(),
        command: words.as_ref().map(|words| words.join(" ")).or_else(|| text(&entry["command"])),
        words,
        target: text(&entry["url"]).or_else(|| Some(format!("{} {}", text(&entry["server"])?, text(&entry["tool"])?))),
        status_message: text(&entry["statusMessage"]),
        is_async: entry["async"] == true || entry["asyncRewake"] == true,
        timeout_seconds: entry["timeout"].as_f64(),
        plugin: origin.plugin.cloned(),
        declared_in: origin.file.to_owned(),
        condition: text(&entry["if"]).filter(|rule| !rule.is_empty()),
        uses_powershell: entry["shell"] == "powershell",
        rewakes: entry["asyncRewake"] == true,
        blocks_on_failure: entry["onFailure"] == "block",
        fault: origin.fault.or_else(|| hook_entries::entry_fault(event, group, entry)),
    }
}
