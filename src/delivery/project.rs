//! What is set up for a project today, which may differ from what was when a session ran.

use super::label::HookName;
use crate::client::events::{SESSION_START, USER_PROMPT_SUBMIT};
use crate::client::folders::repository;
use crate::model::own_commands::is_rescue_command;
use crate::model::{DeclaredHook, Delivery, Session, Source, Text};
use crate::setup::hook_files::{self, Folders};
use crate::setup::hooks::{self, ConfiguredHook};
use crate::setup::places::locate;
use crate::setup::plugins::Plugin;
use crate::setup::settings::Settings;
use crate::setup::skills::{self, SkillPath};
use crate::text::secrets::mask;
use crate::text::time::Time;
use crate::text::words::shortened;
use crate::transcript::discover::path_text;
use memchr::memmem;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[derive(Default)]
pub struct Project {
    pub settings: Settings,
    /// With those of the plugins that are turned off.
    pub senders: Vec<Sender>,
    /// False if the project is not on this machine or a file cannot be read: then any other hook may exist.
    pub knows_all_hooks: bool,
    pub skills: BTreeMap<String, SkillPath>,
    folder: Option<PathBuf>,
    config: Option<PathBuf>,
    /// Read only when a record names a hook that the settings lack.
    in_front_matter: OnceLock<Vec<Sender>>,
    /// Read only when a record is a mod's.
    modules: OnceLock<Vec<Sender>>,
}

/// A hook in the settings, as rows name it.
pub struct Sender {
    pub hook: ConfiguredHook,
    /// As the transcript would record it. `None` for a hook that is not a command.
    pub name: Option<HookName>,
    /// The files that its command names.
    files: Vec<PathBuf>,
    text_of_scripts: OnceLock<Vec<u8>>,
}

impl Project {
    pub fn load(config: Option<&Arc<Path>>, cwd: Option<&str>) -> Self {
        let config = config.map(|folder| &**folder);
        // A worktree is soon removed, and had its repository's settings.
        let folder = cwd.and_then(|cwd| locate(cwd, config).or_else(|| locate(repository(cwd), config)));
        let project = folder.as_deref();
        let settings = Settings::load(config, project).ok();
        let enabled = settings.as_ref().and_then(|settings| hooks::configured(settings).ok());
        let settings = settings.unwrap_or_default();
        let turned_off =
            settings.plugins.iter().filter(|plugin| !plugin.is_enabled).flat_map(hooks::of_plugin).flatten();
        Self {
            knows_all_hooks: project.is_some() && enabled.is_some(),
            senders: (enabled.into_iter().flatten().chain(turned_off))
                .map(|hook| Sender::new(hook, Folders { project, config }))
                .collect(),
            skills: skills::installed(config, project, &settings),
            settings,
            config: config.map(Path::to_owned),
            folder,
            in_front_matter: OnceLock::new(),
            modules: OnceLock::new(),
        }
    }

    /// The hooks that skills and subagents bring with them.
    pub fn senders_in_front_matter(&self) -> &[Sender] {
        self.in_front_matter.get_or_init(|| {
            let folders = Folders { project: self.folder.as_deref(), config: self.config.as_deref() };
            let agents = skills::agents(folders.config, folders.project, &self.settings);
            let files = self.skills.values().map(|skill| &skill.file).chain(&agents);
            let declared = hooks::in_front_matter(files, &self.settings).into_iter();
            declared.map(|hook| Sender::new(hook, folders)).collect()
        })
    }

    /// Those of the mods that are turned off too.
    pub fn get_modules(&self) -> &[Sender] {
        self.modules.get_or_init(|| {
            let directories = Folders { project: self.folder.as_deref(), config: self.config.as_deref() };
            let modules = self.settings.plugins.iter().flat_map(hooks::list_modules);
            modules.map(|module| Sender::new(module, directories)).collect()
        })
    }

    pub fn has_any_hooks(&self) -> bool {
        !self.senders.is_empty() || !self.senders_in_front_matter().is_empty()
    }

    /// The hooks that may have sent a text which no record names. Empty unless all are known.
    pub fn candidates(&self) -> impl Iterator<Item = &Sender> + Clone {
        self.enabled().filter(|sender| self.knows_all_hooks && !sender.is_rescue())
    }

    pub fn has_rescue(&self) -> bool {
        self.rescue().is_some()
    }

    /// One of its many entries stands for `rescue`.
    fn rescue(&self) -> Option<&Sender> {
        self.enabled().find(|sender| sender.is_rescue() && !sender.hook.lacks_its_program())
    }

    fn enabled(&self) -> impl Iterator<Item = &Sender> + Clone {
        self.senders.iter().filter(|sender| sender.is_enabled())
    }

    /// Gives a row that names its plugin that plugin's marketplace and version.
    pub fn describe_plugin(&self, row: &mut Delivery) {
        let is_it = |plugin: &&Arc<Plugin>| row.plugin.as_deref() == Some(&plugin.name);
        if let Some(plugin) = self.settings.enabled_plugins().chain(&self.settings.plugins).find(is_it) {
            name_plugin(row, plugin);
        }
    }

    /// A row for each command hook that the next session would run, and for each hook that it could not call.
    pub fn declared_hooks(&self, session: &Session) -> Vec<DeclaredHook> {
        let row = |sender: &Sender| {
            let (hook, origin) = (&sender.hook, sender.as_row()?);
            Some(DeclaredHook {
                project: session.project.clone()?,
                repository: session.repository.clone(),
                event: origin.event?,
                name: origin.name?,
                label: origin.label,
                plugin: origin.plugin,
                plugin_version: origin.plugin_version,
                marketplace: origin.marketplace,
                path: origin.path,
                declared_in: origin.declared_in?,
                command: origin.command,
                is_async: hook.is_async,
                always_runs: hook.event == USER_PROMPT_SUBMIT
                    || (hook.event == SESSION_START && hook.matches("startup")),
                is_supported: hook.unreachable_target().is_none(),
            })
        };
        let is_on = |sender: &&Sender| hooks::turned_off_by(&sender.hook, &self.settings).is_none();
        self.candidates().chain(self.rescue()).filter(is_on).filter_map(row).collect()
    }
}

pub fn name_plugin(row: &mut Delivery, plugin: &Plugin) {
    let was_updated_since = plugin.updated.zip(row.time).is_some_and(|(updated, sent)| updated > sent);
    row.plugin = Some(plugin.name.as_str().into());
    row.marketplace = plugin.marketplace.as_deref().map(Text::from);
    row.plugin_version = plugin.version.as_deref().filter(|_| !was_updated_since).map(Text::from);
}

impl Sender {
    pub fn new(hook: ConfiguredHook, folders: Folders) -> Self {
        let (name, files) = (hook.recorded_name().map(HookName::of), hook_files::named_by(&hook, folders));
        Self { hook, name, files, text_of_scripts: OnceLock::new() }
    }

    pub fn is_enabled(&self) -> bool {
        self.hook.plugin.as_ref().is_none_or(|plugin| plugin.is_enabled)
    }

    fn is_rescue(&self) -> bool {
        self.hook.command.as_deref().is_some_and(is_rescue_command)
    }

    /// Whether `words` stand in its command, its scripts, or their namesakes beside them.
    pub fn mentions(&self, words: &str) -> bool {
        let scripts = self.text_of_scripts.get_or_init(|| hook_files::text_of_scripts(&self.files));
        self.hook.command.as_ref().is_some_and(|it| it.contains(words))
            || memmem::find(scripts, words.as_bytes()).is_some()
    }

    /// A row that names this hook, and has no text. `None` if it has no name.
    pub fn as_row(&self) -> Option<Delivery> {
        let by_target = |target: &str| {
            let masked = Text::from(mask(target));
            HookName { label: shortened(&masked, 40).into(), command: masked }
        };
        let HookName { command, label } = self.hook.unreachable_target().map(by_target).or(self.name.clone())?;
        let event = Some(self.hook.event.as_str().into());
        let mut row = Delivery { source: Source::Hook, name: Some(command), label, event, ..Delivery::default() };
        self.describe(&mut row);
        Some(row)
    }

    /// Whether it can have run at `time`, as far as is known.
    pub fn was_installed_at(&self, time: Option<Time>) -> bool {
        let installed = self.hook.plugin.as_ref().and_then(|plugin| plugin.installed);
        installed.zip(time).is_none_or(|(installed, time)| installed <= time)
    }

    /// Writes into a row where this hook comes from.
    pub fn describe(&self, row: &mut Delivery) {
        let hook = &self.hook;
        row.declared_in = Some(path_text(&hook.declared_in));
        // A row without `command` claims that its name is one, so a hook of another type needs a value too.
        let command = hook.command.as_deref().or(hook.target.as_deref()).unwrap_or("prompt");
        let mut behind_message = hook.status_message.is_some().then(|| HookName::of(command));
        // The client joins `args` without quotes, so an operator in one would look like the start of another call.
        if let Some(words) = hook.words.as_ref().filter(|_| command.contains([';', '&', '|', '\n'])) {
            let quoted = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
            behind_message = Some(HookName::of(&quoted));
        }
        let label = behind_message.as_ref().or(self.name.as_ref()).map(|name| name.label.clone()).unwrap_or_default();
        row.command = behind_message.map(|name| name.command);
        // The label is made of the script's name, so it tells the script from its interpreter and its arguments.
        let is_script = |file: &&PathBuf| file.file_stem().is_some_and(|stem| label.split(' ').next() == stem.to_str());
        row.path = self.files.iter().find(is_script).or(self.files.last()).map(|file| path_text(file));
        hook.plugin.iter().for_each(|plugin| name_plugin(row, plugin));
    }
}
