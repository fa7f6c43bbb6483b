//! All that the rules look at, gathered once.

use super::examined::Examined;
use super::hooks::survey::{Scene, Survey};
use super::hooks::{forecast, rescue};
use super::options::{HookSource, Options};
use super::skills::Skill;
use super::transcripts;
use crate::analysis::detector::Case;
use crate::analysis::detectors;
use crate::analysis::limits::SessionLimits;
use crate::client::events::is_measured;
use crate::client::fate::HookRun;
use crate::client::hook_output::HookOutput;
use crate::client::limits::Limits;
use crate::export::allowlist::{self, Allowlist};
use crate::model::accepted::Accepted;
use crate::model::{Delivery, Tables};
use crate::setup::config::{Budgets, Config};
use crate::setup::hooks::list_modules;
use crate::setup::instructions::{self, Instructions};
use crate::setup::places::{list_inaccessible_config_directories, roots_or_default, user_config_folder};
use crate::setup::reach::Reach;
use crate::setup::settings::Settings;
use crate::setup::skills::{SkillPath, installed};
use crate::setup::{authored_plugins, saved_limits};
use crate::system::files::{read_document, without_dots};
use crate::text::words::{counted, some_of};
use anyhow::{Context, Result, ensure};
use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;
use std::{env, fs};

pub struct Project {
    pub folder: PathBuf,
    /// The user's config folder.
    pub config: Option<PathBuf>,
    pub roots: Vec<PathBuf>,
    /// Its folders under `projects/`.
    pub history_folders: Vec<PathBuf>,
    /// The live transcript, or else the newest.
    pub current_transcript: Option<PathBuf>,
    /// From both ends of its newest transcripts.
    pub recent: Tables,
    /// Of the next session.
    pub limits: Limits,
    pub session_limits: SessionLimits,
    pub budgets: Budgets,
    pub settings: Settings,
    pub hooks: Survey,
    pub is_hook: bool,
    /// No message may quote a file or a hook's output.
    pub is_shared: bool,
    accepted: Vec<Accepted>,
    skills: OnceCell<Vec<Skill>>,
    instructions: OnceCell<Instructions>,
    /// The plugins of an author's marketplace that lie in other repositories.
    plugins_elsewhere: Vec<String>,
    pub warnings: RefCell<Vec<String>>,
}

impl Project {
    /// What cannot be read is added to `errors` and takes its default, so that the other rules still run.
    pub fn load(options: &Options, errors: &mut Vec<anyhow::Error>) -> Result<Self> {
        let named = || options.folder.display().to_string();
        ensure!(fs::metadata(&options.folder).with_context(named)?.is_dir(), "{}: not a folder", named());
        for root in &options.roots {
            fs::metadata(root).with_context(|| root.display().to_string())?;
        }
        let folder = without_dots(&options.folder)?;
        let config = user_config_folder(&options.roots);
        let roots = roots_or_default(&options.roots);
        let own = or_default(Config::load(options.config_file.as_deref(), &folder, config.as_deref()), errors);
        errors.extend(detectors::ensure_known(&own.accepted).err());

        let live = options.hook_input.as_ref().and_then(|input| input.transcript_path.clone());
        let mut history_folders = transcripts::folders_of(&folder, &roots);
        if history_folders.is_empty() {
            history_folders.extend(live.as_ref().and_then(|path| Some(path.parent()?.to_owned())));
        }
        let transcripts = transcripts::newest_first(&history_folders);
        let known_limits = or_default(saved_limits::load(config.as_deref()), errors);
        let mut recent = or_default(transcripts::recent(&transcripts, &history_folders, &known_limits), errors);
        own.aliases.apply(&mut recent);
        let session_limits = SessionLimits::of(&recent, &known_limits);

        let reach = if options.roots.is_empty() { Reach::Machine } else { Reach::Root };
        let settings = Settings::load_for(session_limits.installed.release, config.as_deref(), Some(&folder), reach);
        let mut settings = settings.unwrap_or_else(|error| {
            errors.push(error);
            Settings::without_files(config.as_deref(), Some(&folder), reach)
        });
        // A session in an author's folder does not load the plugin, and one output needs none.
        let is_for_author = options.hook_input.is_none() && !matches!(options.hooks, HookSource::Given { .. });
        let authored = if is_for_author { authored_plugins::in_folder(&folder) } else { Default::default() };
        settings.add_authored(authored.plugins);
        errors.extend(authored.errors);

        let mut project = Self {
            current_transcript: live.or(transcripts.into_iter().next()),
            budgets: options.budgets.or(own.budgets),
            accepted: own.accepted,
            is_shared: options.is_shared,
            is_hook: options.hook_input.is_some(),
            hooks: Survey::default(),
            instructions: OnceCell::new(),
            plugins_elsewhere: authored.elsewhere,
            skills: OnceCell::new(),
            warnings: RefCell::default(),
            folder,
            config,
            roots,
            history_folders,
            recent,
            limits: session_limits.installed,
            session_limits,
            settings,
        };
        let mut hooks = project.survey_hooks(&options.hooks, errors);
        hooks.texts.retain(|text| {
            let detector = detectors::first_match(&project.case(text));
            !detector.is_some_and(|detector| project.accepts(detector.name, text))
        });
        if let Some(entry) = &hooks.rescue {
            hooks.mended = rescue::take_mended(&mut hooks.texts, entry, &own.rescue, |text| project.is_authored(text));
        }
        project.hooks = hooks;
        if options.is_shared {
            project.sanitize_rows();
        }
        errors.extend(transcripts::list_errors(&project.recent));
        project.warnings.replace(transcripts::warnings(&project.recent));
        if options.roots.is_empty() {
            let missing_directories = list_inaccessible_config_directories().into_iter();
            missing_directories.for_each(|(path, cause)| project.warn(format!("{}: {cause}", path.display())));
        }
        if matches!(options.hooks, HookSource::Run { .. }) {
            project.describe_mods().into_iter().for_each(|mods| project.warn(format!("not run: {mods}")));
        }
        Ok(project)
    }

    /// The rules build their messages from these rows alone.
    fn sanitize_rows(&mut self) {
        let Survey { texts, faulty, lost_in_a_terminal, mended, .. } = &mut self.hooks;
        let faulty_rows = faulty.iter_mut().map(|(row, _)| row);
        let rows: Vec<&mut Delivery> =
            texts.iter_mut().chain(faulty_rows).chain(lost_in_a_terminal).chain(mended).collect();
        let deliveries = rows.iter().map(|row| (*row).clone()).collect();
        let allowlist =
            Allowlist::new(&Tables { deliveries, safe_names: self.recent.safe_names.clone(), ..Tables::default() });
        rows.into_iter().for_each(|row| allowlist.apply_to_delivery(row));
        allowlist::sanitize_tables(&mut self.recent);
    }

    /// Only the client can run a mod's modules. `None` if no plugin has any.
    fn describe_mods(&self) -> Option<String> {
        let mods = self.settings.enabled_plugins().filter(|plugin| !list_modules(plugin).is_empty());
        let names: Vec<&str> = mods.map(|plugin| plugin.name.as_str()).collect();
        let list = some_of(&names, 8);
        (!names.is_empty()).then(|| format!("the JavaScript modules of {list}, whose texts only a transcript shows"))
    }

    fn survey_hooks(&self, source: &HookSource, errors: &mut Vec<anyhow::Error>) -> Survey {
        let events = match source {
            HookSource::Given { event, .. } if !is_measured(event) => {
                errors.push(anyhow::anyhow!("--event {event}: it is not known what this event passes to the model"));
                return Survey::default();
            }
            HookSource::Given { place, event, stdout } => {
                let stdout = HookOutput::parse(stdout, event);
                let text = forecast::of(HookRun::printing(event, &stdout), &self.limits);
                let texts = Vec::from_iter(text.map(|text| Delivery { file: place.as_str().into(), ..text }));
                return Survey { texts, ..Survey::default() };
            }
            HookSource::Run { events } => events.as_slice(),
            HookSource::Transcripts => &[],
        };
        let Self { folder, settings, recent, session_limits: limits, .. } = self;
        Survey::of(&Scene { project: folder, config: self.config.as_deref(), settings, recent, limits, events }, errors)
    }

    /// A text for the detectors to judge, and to advise on.
    pub fn case<'a>(&self, text: &'a Delivery) -> Case<'a> {
        Case {
            reader_is_author: self.is_authored(text),
            has_rescue: self.hooks.rescue.is_some(),
            ..self.session_limits.case(text)
        }
    }

    /// The text is of a plugin that is written in this folder.
    fn is_authored(&self, text: &Delivery) -> bool {
        let mut authored = self.settings.plugins.iter().filter(|plugin| plugin.is_authored);
        authored.any(|plugin| text.plugin.as_deref() == Some(&plugin.name))
    }

    pub fn examined(&self) -> Examined {
        let mut gaps = Vec::from_iter(self.describe_mods());
        if !self.plugins_elsewhere.is_empty() {
            gaps.push(format!("plugins that lie in other repositories: {}", some_of(&self.plugins_elsewhere, 8)));
        }
        if self.settings.reach == Reach::Root {
            gaps.push("managed settings, and all else outside --root and the repository".to_owned());
        }
        if self.instructions().out_of_reach > 0 {
            gaps.push(format!("{} from outside them", counted(self.instructions().out_of_reach, "import")));
        }
        Examined {
            release: self.limits.release.to_string(),
            settings_files: self.settings.files.iter().map(|(path, _)| path.clone()).collect(),
            plugins: self.settings.enabled_plugins().map(|plugin| plugin.name.clone()).collect(),
            skills: self.skills().len(),
            instruction_files: self.instructions().loaded.len(),
            sessions: self.recent.sessions.len(),
            hooks: self.hooks.examined.clone(),
            gaps,
        }
    }

    pub fn instructions(&self) -> &Instructions {
        let load = || instructions::load(self.config.as_deref(), &self.folder, &self.settings, self.limits.release);
        self.instructions.get_or_init(load)
    }

    pub fn accepts(&self, detector: &str, text: &Delivery) -> bool {
        self.accepted.iter().any(|entry| entry.covers(detector, text))
    }

    /// They are read when a rule first asks.
    pub fn skills(&self) -> &[Skill] {
        let read = |(name, path): (String, SkillPath)| {
            let text =
                read_document(&path.file).inspect_err(|error| self.warn(format!("{}: {error}", path.file.display())));
            Skill::new(name, path, text.ok().as_deref(), &self.settings, self.limits.release)
        };
        let on_disk = || installed(self.config.as_deref(), Some(&self.folder), &self.settings);
        self.skills.get_or_init(|| on_disk().into_iter().map(read).collect())
    }

    /// An environment variable as the client would see it: the settings win.
    pub fn variable(&self, name: &str) -> Option<String> {
        let set = self.settings.get(&format!("/env/{name}"));
        set.map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned)).or_else(|| env::var(name).ok())
    }

    pub fn warn(&self, message: String) {
        self.warnings.borrow_mut().push(message);
    }
}

fn or_default<T: Default>(result: Result<T>, errors: &mut Vec<anyhow::Error>) -> T {
    result.map_err(|error| errors.push(error)).unwrap_or_default()
}
