//! Goes through the hooks that are set up, and judges each by its entry, by a run, or by the transcripts.

use super::live::{self, Run};
use super::{forecast, recorded, subject};
use crate::analysis::limits::SessionLimits;
use crate::client::events::{SESSION_START, WORKTREE_EVENTS, is_measured, passes_text, takes_stdout};
use crate::client::hook_entries::Fault;
use crate::delivery::project::Sender;
use crate::model::own_commands::is_rescue_command;
use crate::model::{Cause, Channel, Delivery, Outcome, Tables};
use crate::preflight::check::examined::{Basis, ExaminedHook};
use crate::setup::hook_files::Folders;
use crate::setup::hooks::{self, ConfiguredHook};
use crate::setup::settings::Settings;
use crate::setup::skills;
use std::path::Path;

#[derive(Default)]
pub struct Survey {
    /// The texts that stand for the hooks' next runs, be they recorded or foretold.
    pub texts: Vec<Delivery>,
    /// The hooks that the client would pass over, each as a row that names it.
    pub faulty: Vec<(Delivery, Fault)>,
    /// The `additionalContext` of `asyncRewake` hooks, which only a session without a terminal gets.
    pub lost_in_a_terminal: Vec<Delivery>,
    /// One of the entries of `rescue`, if it is installed.
    pub rescue: Option<ConfiguredHook>,
    /// The previews that it will make whole. They are not in `texts`.
    pub mended: Vec<Delivery>,
    pub examined: Vec<ExaminedHook>,
}

/// What the hooks are judged in.
pub struct Scene<'a> {
    pub project: &'a Path,
    pub config: Option<&'a Path>,
    pub settings: &'a Settings,
    pub recent: &'a Tables,
    pub limits: &'a SessionLimits,
    /// The events whose hooks are to be run.
    pub events: &'a [String],
}

impl Survey {
    pub fn of(scene: &Scene, errors: &mut Vec<anyhow::Error>) -> Self {
        let mut survey = Self::default();
        let (mut active, mut inactive) = (Vec::new(), Vec::new());
        for hook in hooks::declared(scene.settings, errors).into_iter().chain(in_front_matter(scene)) {
            if hook.command.as_deref().is_some_and(is_rescue_command) {
                // Its entries send no text of their own.
                let is_on = hooks::turned_off_by(&hook, scene.settings).is_none() && !hook.lacks_its_program();
                survey.rescue = survey.rescue.or(is_on.then_some(hook));
            } else if survey.judge_entry(&hook, scene) {
                active.push(hook);
            } else {
                inactive.push(hook);
            }
        }
        let is_to_run = |hook: &&ConfiguredHook| scene.events.contains(&hook.event) && why_unrunnable(hook).is_none();
        let (to_run, others): (Vec<_>, Vec<_>) = active.iter().partition(is_to_run);

        let mut recorded = recorded::latest(scene.recent, &active, scene.settings, scene.limits);
        let is_from_active = |text: &Delivery| active.iter().any(|hook| recorded::is_from(text, hook));
        let are_all_off = scene.settings.get("/disableAllHooks").is_some_and(|off| off == true);
        recorded.retain(|text| {
            let is_off = are_all_off || inactive.iter().any(|hook| recorded::is_from(text, hook));
            let is_run = to_run.iter().any(|hook| recorded::is_from(text, hook));
            // The settings tell an unsupported type better than the transcripts do.
            (is_from_active(text) || !is_off) && !is_run && text.cause != Some(Cause::UnsupportedType)
        });
        survey.texts.splice(..0, recorded);

        match live::run_all(&without_repeats(&to_run), scene.project, scene.settings, &scene.limits.installed) {
            Ok(runs) => runs.into_iter().for_each(|run| survey.add_run(run, scene)),
            Err(error) => errors.push(error),
        }
        survey.examined.extend(others.into_iter().map(|hook| not_run(hook, scene.recent)));
        survey
    }

    /// Notes what the entry alone tells, and returns whether the hook is still to be judged by its output.
    fn judge_entry(&mut self, hook: &ConfiguredHook, scene: &Scene) -> bool {
        let by_entry = |note: &str| ExaminedHook::new(hook, Basis::Settings).noting(note);
        if let Some(setting) = hooks::turned_off_by(hook, scene.settings) {
            self.examined.push(by_entry(&format!("{setting} turns it off")));
            return false;
        }
        if let Some(fault) = hook.fault(scene.limits.installed.release) {
            self.faulty.extend(sender(hook, scene).as_row().map(|row| (row, fault)));
            if !fault.leaves_it_clear() {
                self.examined.push(by_entry("the client never runs it"));
                return false;
            }
        }
        let Some(text) = forecast::of_unsupported(hook) else { return true };
        self.examined.push(by_entry("the client cannot call it on this event"));
        self.texts.push(text);
        false
    }

    fn add_run(&mut self, Run { hook, text, is_document, .. }: Run, scene: &Scene) {
        let examined = ExaminedHook::new(hook, Basis::Run);
        let (Some(text), Some(named)) = (text, sender(hook, scene).as_row()) else {
            return self.examined.push(examined);
        };
        let is_nothing = text.outcome == Outcome::Nothing;
        // On most events a hook's plain output and its errors are for people, and many hooks only greet the user.
        let is_chatter = text.channel == Some(Channel::SystemMessage)
            || (!takes_stdout(&hook.event) && text.cause == Some(Cause::WrongChannel) && !is_document && !text.is_loss)
            || (text.cause == Some(Cause::UnknownJsonKey) && !text.is_loss);
        let has_failed = text.cause == Some(Cause::HookFailed) && !takes_stdout(&hook.event) && !text.is_loss;
        let had_nothing_to_lose = text.is_without_text() && !passes_text(&hook.event);
        if is_nothing && (has_failed || had_nothing_to_lose) {
            let error = text.quote.or(text.reason).map(|words| format!(" ({words})")).unwrap_or_default();
            let what = if text.cause == Some(Cause::TimedOut) { "timed out" } else { "failed" };
            let note = format!("it {what} on the made-up input{error}");
            return self.examined.push(ExaminedHook::new(hook, Basis::Nothing).noting(note));
        }
        if is_nothing && is_chatter {
            return self.examined.push(examined.with_text(&text).noting("taken to be for people"));
        }
        let mut text = Delivery { name: named.name.clone(), label: named.label.clone(), ..text };
        text.copy_origin(&named);
        if hook.rewakes && !is_nothing && text.channel == Some(Channel::AdditionalContext) {
            text.outcome = Outcome::Nothing;
            self.examined.push(examined.with_text(&text).noting("in the terminal"));
            return self.lost_in_a_terminal.push(text);
        }
        self.examined.push(examined.with_text(&text));
        // A command that is run for two matchers may well print the same.
        let key = |it: &Delivery| (it.name.clone(), it.event.clone(), it.plugin.clone(), it.outcome, it.size());
        if self.texts.iter().all(|other| key(other) != key(&text)) {
            self.texts.push(text);
        }
    }
}

fn sender(hook: &ConfiguredHook, scene: &Scene) -> Sender {
    Sender::new(hook.clone(), Folders { project: Some(scene.project), config: None })
}

/// No skill or agent is in use yet when a session starts.
fn in_front_matter(scene: &Scene) -> Vec<ConfiguredHook> {
    let Scene { config, project, settings, .. } = *scene;
    let skills = skills::installed(config, Some(project), settings);
    let agents = skills::agents(config, Some(project), settings);
    let mut found = hooks::in_front_matter(skills.values().map(|skill| &skill.file).chain(&agents), settings);
    found.retain(|hook| hook.event != SESSION_START);
    found
}

/// Of one command under two matchers that accept the same thing, the client runs the later.
fn without_repeats<'h>(hooks: &[&'h ConfiguredHook]) -> Vec<&'h ConfiguredHook> {
    let is_repeated = |at: usize| {
        let subject = subject::of(hooks[at]).unwrap_or_default();
        let repeats =
            |other: &&ConfiguredHook| other.is_same_command(hooks[at]) && subject::of(other).as_ref() == Some(&subject);
        hooks[at + 1..].iter().any(repeats)
    };
    (0..hooks.len()).filter(|at| !is_repeated(*at)).map(|at| hooks[at]).collect()
}

fn why_unrunnable(hook: &ConfiguredHook) -> Option<&'static str> {
    if hook.command.is_none() {
        Some("it is not a command")
    } else if hook.command.as_ref().is_some_and(|command| command.contains("${user_config.")) {
        Some("its command needs the plugin's options")
    } else if !is_measured(&hook.event) {
        Some("shortfall does not know what its event passes to the model")
    } else {
        subject::of(hook).is_none().then_some("no input was found that its matcher accepts")
    }
}

fn not_run(hook: &ConfiguredHook, recent: &Tables) -> ExaminedHook {
    if recent.deliveries.iter().any(|text| recorded::is_from(text, hook)) {
        return ExaminedHook::new(hook, Basis::Transcript);
    }
    let examined = ExaminedHook::new(hook, Basis::Nothing);
    match why_unrunnable(hook) {
        Some(reason) => examined.noting(reason),
        None if WORKTREE_EVENTS.contains(&hook.event.as_str()) => {
            examined.noting("it may create or delete a worktree, so it runs only if --events names its event")
        }
        None => {
            ExaminedHook { awaits_a_run: true, ..examined.noting("not run, and no recent transcript has its text") }
        }
    }
}
