//! Running a project's hooks as the client would.

use super::{forecast, sample_input};
use crate::client::events::{SESSION_START, STOP_EVENTS, default_time_limit};
use crate::client::fate::{Exit, HookKind, HookRun, OBJECTION};
use crate::client::hook_output::{HookOutput, Payload, after_async_line};
use crate::client::limits::Limits;
use crate::client::parts::{find_footer, find_incomplete_texts};
use crate::client::plugins::ROOT_VARIABLE;
use crate::client::release::Release;
use crate::model::own_commands::is_fit_command;
use crate::model::{Cause, Delivery, Outcome};
use crate::preflight::hook_input::{PROJECT_VARIABLE, RUNNING_VARIABLE};
use crate::setup::hooks::ConfiguredHook;
use crate::setup::settings::Settings;
use crate::system::process::{self, Finished};
use crate::system::temporary::ScratchFolder;
use crate::text::outline::opens_with_heading;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, panic, thread};

pub struct Run<'h> {
    pub hook: &'h ConfiguredHook,
    /// What would become of its output. The row does not name the hook yet.
    pub text: Option<Delivery>,
    /// Its output opens with a Markdown heading.
    pub is_document: bool,
    /// The text that it has for the model.
    context: String,
}

/// Runs one event's hooks side by side, each within its own time limit. SessionStart comes first, since the other
/// events' hooks may need what its hooks set up.
pub fn run_all<'h>(
    hooks: &[&'h ConfiguredHook],
    project: &Path,
    settings: &Settings,
    limits: &Limits,
) -> Result<Vec<Run<'h>>> {
    if hooks.is_empty() {
        return Ok(Vec::new());
    }
    ensure!(env::var_os(RUNNING_VARIABLE).is_none(), "--run-hooks was started by a hook that it runs");
    let scratch = ScratchFolder::new().context("cannot make a scratch folder for the hooks")?;
    let mut numbered: Vec<(usize, &ConfiguredHook)> = hooks.iter().copied().enumerate().collect();
    numbered.sort_by_key(|(_, hook)| (hook.event != SESSION_START, hook.event == "SessionEnd", &hook.event));
    let run = |&(number, hook): &(usize, &'h ConfiguredHook)| -> Result<Run<'h>> {
        let own = scratch.path().join(number.to_string());
        // A plugin's hooks share its data.
        let owner = hooks.iter().position(|other| other.plugin_folder() == hook.plugin_folder()).unwrap_or(number);
        let data = scratch.path().join(format!("data-{owner}"));
        let prepared = fs::create_dir_all(&own).and_then(|()| fs::create_dir_all(&data));
        let input = prepared.and_then(|()| sample_input::for_hook(hook, project, &own));
        let input = input.with_context(|| own.display().to_string())?;
        let mut command = command_of(hook, project, &data, settings);
        if [SESSION_START, "Setup", "CwdChanged", "FileChanged"].contains(&hook.event.as_str()) {
            command.env("CLAUDE_ENV_FILE", own.join("env.sh"));
        }
        Ok(judge(hook, &process::run(command, format!("{input}\n").as_bytes(), time_limit(hook))?, limits))
    };
    let mut runs = Vec::new();
    for of_event in numbered.chunk_by(|(_, a), (_, b)| a.event == b.event) {
        let results: Vec<Result<Run>> = thread::scope(|scope| {
            let running: Vec<_> = of_event.iter().map(|hook| scope.spawn(|| run(hook))).collect();
            running
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
                .collect()
        });
        runs.extend(results.into_iter().collect::<Result<Vec<_>>>()?);
    }
    mark_omissions(&mut runs);
    Ok(runs)
}

/// As the scan does for the parts from `fit` in a transcript.
fn mark_omissions(runs: &mut [Run]) {
    let outputs: Vec<&str> = runs.iter().map(|run| run.context.as_str()).collect();
    let incomplete_indexes = find_incomplete_texts(&outputs);
    for (index, run) in runs.iter_mut().enumerate() {
        let has_footer = run.hook.command.as_deref().is_some_and(is_fit_command) && find_footer(&run.context).is_some();
        let Some(row) = run.text.as_mut().filter(|row| row.outcome == Outcome::Whole) else { continue };
        if has_footer || incomplete_indexes.contains(&index) {
            forecast::mark_left_out(row);
        }
    }
}

fn time_limit(hook: &ConfiguredHook) -> Duration {
    let chosen = hook.timeout_seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    // The client waits for no async hook, so it has no need to hurry one.
    chosen.unwrap_or_else(|| default_time_limit(if hook.is_async { SESSION_START } else { &hook.event }))
}

fn command_of(hook: &ConfiguredHook, project: &Path, plugin_data: &Path, settings: &Settings) -> Command {
    let script = hook.command.as_deref().unwrap_or_default();
    let mut folders = vec![(PROJECT_VARIABLE, project)];
    if let Some(folder) = hook.plugin_folder() {
        folders.extend([(ROOT_VARIABLE, folder), ("CLAUDE_PLUGIN_DATA", plugin_data)]);
    }
    let expand = |word: &str| {
        let fill = |word: String, (name, folder): &(&str, &Path)| {
            word.replace(&format!("${{{name}}}"), &folder.to_string_lossy())
        };
        folders.iter().fold(word.to_owned(), fill)
    };
    // Through the shell, a missing program is a failed hook like any other.
    const EXECUTE: [&str; 2] = ["-c", r#"exec "$0" "$@""#];
    let mut command = Command::new(if cfg!(windows) { git_bash() } else { "/bin/sh".into() });
    match &hook.words {
        Some(words) => command.args(EXECUTE).args(words.iter().map(|word| expand(word))),
        None if hook.uses_powershell => {
            command.args(EXECUTE).args([powershell(), "-NoProfile", "-NonInteractive", "-Command"]).arg(expand(script))
        }
        None => command.args(["-c", script]),
    };
    command.current_dir(project);
    for (_, json) in &settings.files {
        let variables = json["env"].as_object().into_iter().flatten();
        let text = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        command.envs(variables.map(|(name, value)| (name, text(value))));
    }
    command.envs([("CLAUDECODE", "1"), ("CLAUDE_CODE_SESSION_ID", sample_input::SESSION_ID), (RUNNING_VARIABLE, "1")]);
    command.envs(folders);
    command
}

/// The client prefers `pwsh`, and takes Windows' older one failing that.
fn powershell() -> &'static str {
    let is_on_path = |name: &&str| {
        let file = format!("{name}{}", env::consts::EXE_SUFFIX);
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(&file).is_file())
    };
    ["pwsh", "powershell"].into_iter().find(is_on_path).unwrap_or("pwsh")
}

/// The client's shell on Windows, where a bare `bash` is often the one that starts WSL.
fn git_bash() -> PathBuf {
    let named = env::var_os("CLAUDE_CODE_GIT_BASH_PATH").map(PathBuf::from);
    let path = env::var_os("PATH").unwrap_or_default();
    let with_git = env::split_paths(&path).filter(|folder| folder.is_absolute() && folder.join("git.exe").is_file());
    let beside_git = with_git.map(|folder| folder.with_file_name("bin").join("bash.exe"));
    named.into_iter().chain(beside_git).find(|bash| bash.is_file()).unwrap_or_else(|| "bash".into())
}

fn judge<'h>(hook: &'h ConfiguredHook, finished: &Finished, limits: &Limits) -> Run<'h> {
    let stdout = String::from_utf8_lossy(&finished.stdout);
    let in_background = after_async_line(&stdout);
    let stdout = in_background.unwrap_or(&stdout);
    let is_async = hook.is_async || in_background.is_some();
    let parse = if is_async { HookOutput::parse_async } else { HookOutput::parse };
    let run = HookRun {
        event: &hook.event,
        kind: if is_async { HookKind::Async } else { HookKind::Sync },
        // A hook that a signal ended has no code, and has failed.
        exit: finished.status.map_or(Exit::TimedOut, |status| Exit::Code(status.code().unwrap_or(1))),
        stdout: &parse(stdout, &hook.event),
        stderr: &String::from_utf8_lossy(&finished.stderr),
    };
    let mut text = forecast::of(run, limits);
    let has_failed = !matches!(run.exit, Exit::Code(0 | OBJECTION));
    let blocks_on_failure = hook.blocks_on_failure && limits.release >= Release::HAS_ON_FAILURE;
    // A valid reply otherwise counts whatever the exit code.
    let drops_reply = has_failed && blocks_on_failure && !is_async && !STOP_EVENTS.contains(&run.event);
    if let Some(row) = text.as_mut().filter(|row| drops_reply && row.outcome != Outcome::Nothing) {
        row.outcome = Outcome::Nothing;
        row.cause = Some(Cause::HookFailed);
        row.is_loss = true;
    }
    let context = match &run.stdout.payload {
        Some(Payload::Plain(context) | Payload::Context(context)) => context.clone(),
        _ => String::new(),
    };
    Run { hook, text, is_document: opens_with_heading(stdout.trim_start()), context }
}
