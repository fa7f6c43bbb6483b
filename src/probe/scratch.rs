//! The home folder and project of one run, which hold its texts and are removed after it.

use super::plan::{JOINER, Place, Plan, Plant, SkillForm};
use super::stand_in::Call;
use crate::client::events::STOP_EVENTS;
use crate::client::folders::{PROJECTS, project_folder};
use crate::client::hook_output::on_channel;
use crate::system::temporary::ScratchFolder;
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const LIFTED: &str = "100000000";
const SWITCHES: [&str; 8] = [
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "DISABLE_AUTOUPDATER",
    "DISABLE_TELEMETRY",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_AUTO_COMPACT",
    "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
    "GIT_CONFIG_NOSYSTEM",
];

pub struct Scratch {
    home: PathBuf,
    _folder: ScratchFolder,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let folder =
            ScratchFolder::new().with_context(|| format!("cannot make a folder in {}", env::temp_dir().display()))?;
        // The client names a project's folder after its real path. On Windows that would be a `\\?\` path.
        let home = if cfg!(windows) { std::path::absolute(folder.path())? } else { folder.path().canonicalize()? };
        let scratch = Self { home, _folder: folder };
        for folder in [scratch.project(), scratch.config(), scratch.home.join("tmp")] {
            fs::create_dir(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        }
        Ok(scratch)
    }

    pub fn config(&self) -> PathBuf {
        self.home.join(".claude")
    }

    fn project(&self) -> PathBuf {
        self.home.join("project")
    }

    /// Points every folder that the client uses in here, and its API at `url`.
    pub fn confine(&self, command: &mut Command, url: &str, plan: &Plan) {
        let temporary = ["TMPDIR", "TMP", "TEMP", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"];
        command
            .current_dir(self.project())
            .envs(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"].map(|name| (name, &self.home)))
            .envs(temporary.map(|name| (name, self.home.join("tmp"))))
            .env("CLAUDE_CONFIG_DIR", self.config())
            .env("ANTHROPIC_BASE_URL", url)
            .env("ANTHROPIC_API_KEY", "shortfall-probe-dummy-key")
            .envs(SWITCHES.map(|name| (name, "1")))
            // A release without caps would refuse to send all the texts of one run.
            .env("CLAUDE_CODE_BLOCKING_LIMIT_OVERRIDE", LIFTED)
            .envs(plan.lifts_skill_budget.then_some(("SLASH_COMMAND_TOOL_CHAR_BUDGET", LIFTED)));
    }

    /// Writes the plan's texts and settings, and returns the tool calls that go with it.
    pub fn plant(&self, plan: &Plan) -> Result<Vec<Call>> {
        let folder = project_folder(&self.project().to_string_lossy());
        let memory = self.config().join(PROJECTS).join(folder).join("memory");
        let mut hooks: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        let mut calls = Vec::new();
        for plant in &plan.plants {
            match plant.place {
                Place::Hook(event, channel) => {
                    write(&self.printed_file(plant), &on_channel(event, channel, &plant.text))?;
                    hooks.entry(event).or_default().push(hook_command(plant));
                }
                Place::Skill(form) => {
                    write(&self.config().join("skills").join(plant.name()).join("SKILL.md"), &skill_file(plant, form))?;
                }
                Place::Memory => write(&memory.join("MEMORY.md"), &plant.text)?,
                Place::Bash => {
                    write(&self.printed_file(plant), &plant.text)?;
                    calls.push(bash(&format!("cat {}.txt", plant.name())));
                }
            }
        }
        if plan.fires_all_events {
            let task = json!({
                "description": "Reply", "prompt": "Reply.", "subagent_type": "general-purpose", "run_in_background": false,
            });
            calls.extend([
                bash("echo done"),
                bash("cat no-such-file"),
                Call { names: &["Agent", "Task"], input: task },
            ]);
            for event in STOP_EVENTS {
                // One objection brings one more request, which shows what the event's other hooks got across.
                let objects_once = format!("test -e {event} && exit 0; : > {event}; echo Go on. >&2; exit 2");
                hooks.entry(event).or_default().push(objects_once);
            }
        }
        let as_group = |commands: Vec<String>| {
            let hooks = commands.into_iter().map(|command| json!({"type": "command", "command": command}));
            json!([{"hooks": Value::from_iter(hooks)}])
        };
        let hooks = Value::from_iter(hooks.into_iter().map(|(event, commands)| (event, as_group(commands))));
        let settings = json!({"hooks": hooks, "autoMemoryDirectory": memory.to_string_lossy()});
        write(&self.config().join("settings.json"), &settings.to_string())?;
        Ok(calls)
    }

    /// A hook empties its file when it runs.
    pub fn idle_hooks(&self, plan: &Plan) -> BTreeSet<usize> {
        let is_full = |plant: &&Plant| fs::metadata(self.printed_file(plant)).is_ok_and(|file| file.len() > 0);
        let hooks = plan.plants.iter().filter(|plant| matches!(plant.place, Place::Hook(..)));
        hooks.filter(is_full).map(|plant| plant.id).collect()
    }

    fn printed_file(&self, plant: &Plant) -> PathBuf {
        self.project().join(plant.name() + ".txt")
    }
}

/// Prints its text once: a Stop hook that always has more to say keeps the turn going for ever.
pub fn hook_command(plant: &Plant) -> String {
    format!("cat {0}.txt; : > {0}.txt", plant.name())
}

fn skill_file(plant: &Plant, form: SkillForm) -> String {
    let fields = match plant.text.split_once(JOINER).filter(|_| form == SkillForm::WhenToUse) {
        Some((description, when)) => format!("description: \"{description}\"\nwhen_to_use: \"{when}\""),
        None => format!("description: \"{}\"", plant.text),
    };
    format!("---\nname: {}\n{fields}\n---\nDo nothing.\n", plant.name())
}

fn bash(command: &str) -> Call {
    Call { names: &["Bash"], input: json!({"command": command}) }
}

fn write(path: &Path, text: &str) -> Result<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, text));
    written.with_context(|| format!("cannot write {}", path.display()))
}
