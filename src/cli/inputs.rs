//! From the shared flags to the tables that they ask for.

use super::output::{warn, warn_of_error};
use super::shared::Shared;
use crate::analysis::detectors;
use crate::client::folders::repository;
use crate::export::{self, Loaded};
use crate::model::accepted::Accepted;
use crate::model::filter::Filter;
use crate::model::{Problem, ProblemKind, Tables, Text};
use crate::preflight::input::Input;
use crate::scan::Options;
use crate::setup::config::Config;
use crate::setup::places::{locate, user_config_folder};
use crate::setup::saved_limits;
use crate::spend::prices::Prices;
use crate::text::time::{self, Time, Zone};
use crate::text::words::{counted, grouped};
use anyhow::{Context, Result, bail, ensure};
use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use foldhash::HashSet;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::collections::BTreeMap;
use std::path::Path;

/// What a scan needs for every row. A command changes what differs.
pub fn scan_options(shared: &Shared) -> Result<Options> {
    Ok(Options { filter: filter(shared)?, prices: prices(shared)?, ..unfiltered_options(shared)? })
}

/// For a ledger, whose rows are matched against every session.
pub fn unfiltered_options(shared: &Shared) -> Result<Options> {
    if let Some(threads) = shared.threads {
        // This fails only for a second scan, which then uses the same threads.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(threads.get().min(256)).build_global();
    }
    let user_folder = user_config_folder(&shared.roots);
    Ok(Options {
        roots: shared.roots.clone(),
        aliases: config(shared)?.aliases,
        limits: saved_limits::load(user_folder.as_deref()).inspect_err(warn_of_error).unwrap_or_default(),
        progress: Some(progress_bar()),
        ..Options::default()
    })
}

pub fn config(shared: &Shared) -> Result<Config> {
    Config::load(shared.config.as_deref(), Path::new("."), user_config_folder(&shared.roots).as_deref())
}

/// The `[[accept]]` entries. Those of the current project's file apply only to that project's rows in `tables`.
pub fn load_accepted(shared: &Shared, tables: &Tables) -> Result<Vec<Accepted>> {
    let mut accepted = config(shared)?.accepted;
    // A mistyped detector would silently accept nothing.
    detectors::ensure_known(&accepted)?;
    if accepted.iter().any(|entry| entry.is_from_project) {
        let projects = list_current_projects(shared, tables)?;
        accepted
            .iter_mut()
            .filter(|entry| entry.is_from_project)
            .for_each(|entry| entry.restrict_to_projects(&projects));
    }
    Ok(accepted)
}

/// The working directories in `tables` that are the current directory or a worktree of it.
fn list_current_projects(shared: &Shared, tables: &Tables) -> Result<Vec<Text>> {
    let current_directory = std::env::current_dir()?.to_string_lossy().into_owned();
    let current_repository = repository(&current_directory);
    let canonical_repository = Path::new(current_repository).canonicalize()?;
    let config_directory = user_config_folder(&shared.roots);
    let is_current = |project: &&Text| {
        let directory = locate(repository(project), config_directory.as_deref());
        directory.and_then(|path| path.canonicalize().ok()).is_some_and(|path| path == canonical_repository)
    };
    let of_sessions = tables.sessions.iter().map(|row| &row.project);
    let projects: HashSet<&Text> =
        of_sessions.chain(tables.deliveries.iter().map(|row| &row.project)).flatten().collect();
    // A redacted row has no path to locate, but the same stand-in.
    Ok(projects.into_iter().filter(is_current).cloned().chain([current_repository.into()]).collect())
}

fn prices(shared: &Shared) -> Result<Prices> {
    let Some(file) = &shared.prices else { return Ok(Prices::default()) };
    if shared.roots.iter().any(|root| !export::ExportFolder::find(root).is_empty()) {
        warn("--prices applies to transcripts. An export's rows keep the prices that they were written with.");
    }
    Prices::extended(file)
}

pub fn filter(shared: &Shared) -> Result<Filter> {
    let bound = |flag: &str, text: &Option<String>, days_on| {
        let read = |text: &String| {
            instant(text, shared.zone(), days_on)
                .with_context(|| format!("{flag} {text}: expected 2026-11-01, 2026-11-01T09:00 or 7d"))
        };
        text.as_ref().map(read).transpose()
    };
    let since = bound("--since", &shared.since, 0)?;
    let until = bound("--until", &shared.until, 1)?;
    ensure!(
        since.zip(until).is_none_or(|(since, until)| since < until),
        "--since {} is not before --until {}, so the period is empty",
        shared.since.as_deref().unwrap_or_default(),
        shared.until.as_deref().unwrap_or_default(),
    );
    Ok(Filter { projects: shared.projects.clone(), since, until })
}

/// A bare date means the midnight that is `days_on` after its start.
fn instant(text: &str, zone: Zone, days_on: i64) -> Option<Time> {
    if let Some(days) = text.strip_suffix('d').and_then(|days| days.parse::<u16>().ok()) {
        return Some(Utc::now() - TimeDelta::days(days.into()));
    }
    let day = ["%F", "%Y%m%d"].iter().find_map(|format| NaiveDate::parse_from_str(text, format).ok());
    let midnight = day.and_then(|day| day.and_time(NaiveTime::MIN).checked_add_signed(TimeDelta::days(days_on)));
    let wall = || {
        ["%FT%T", "%FT%R"].iter().find_map(|format| NaiveDateTime::parse_from_str(&text.replace(' ', "T"), format).ok())
    };
    time::parse(text).or_else(|| zone.instants(midnight.or_else(wall)?).first().copied())
}

/// Drawn on a terminal only, and only once a scan has gone on for a while.
fn progress_bar() -> ProgressBar {
    let draw = |state: &indicatif::ProgressState, out: &mut dyn std::fmt::Write| {
        if state.elapsed().as_millis() > 400 {
            let (done, all) = (indicatif::DecimalBytes(state.pos()), indicatif::DecimalBytes(state.len().unwrap_or(0)));
            let _ = write!(out, "Scanning transcripts: {done} of {all} ({:.0}%)", state.fraction() * 100.0);
        }
    };
    let style = ProgressStyle::with_template("{scan}").expect("the template is valid").with_key("scan", draw);
    ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear)
}

pub fn load(options: Options, shared: &Shared) -> Result<Loaded> {
    export::load(options).inspect(|loaded| warn_of_input(loaded, shared))
}

/// For a command that a mistyped project would make pass a check, or remove files.
pub fn load_known_projects(options: Options, shared: &Shared) -> Result<Loaded> {
    let loaded = export::load(options)?;
    if let Some(name) = loaded.unknown_projects.first() {
        bail!(no_such_project(name));
    }
    warn_of_input(&loaded, shared);
    Ok(loaded)
}

/// A text that the user names; `None` and `-` are standard input.
pub fn read_text(path: Option<&Path>) -> Result<Input> {
    let input = Input::read(path)?;
    input.warning().inspect(|warning| warn(warning));
    Ok(input)
}

/// The process is about to end, which frees the rows far sooner than dropping each.
pub fn release(tables: Tables) {
    std::mem::forget(tables);
}

pub fn warn_of_input(loaded: &Loaded, shared: &Shared) {
    loaded.unknown_projects.iter().for_each(|name| warn(&no_such_project(name)));
    warn_of_problems(&loaded.tables, &shared.own_flags().roots);
}

fn no_such_project(name: &str) -> String {
    format!("--project {name}: no project that was read has this path, ending or alias. `audit --all` lists them")
}

fn warn_of_problems(tables: &Tables, roots: &str) {
    let Some(first) = tables.problems.iter().min_by_key(|problem| problem.kind == ProblemKind::UnknownRecord) else {
        return;
    };
    let mut counts = BTreeMap::<ProblemKind, u64>::new();
    let listed = tables.problems.iter().filter(|problem| problem.unlisted().is_none());
    listed.for_each(|problem| *counts.entry(problem.kind).or_default() += 1);
    let mut kinds: Vec<String> =
        counts.iter().map(|(kind, count)| format!("{} {}", grouped(*count), kind.as_str().replace('_', " "))).collect();
    let unlisted: u64 = tables.problems.iter().filter_map(Problem::unlisted).sum();
    kinds.extend((unlisted > 0).then(|| format!("{} not listed", grouped(unlisted))));
    let line = first.line.map(|line| format!(":{line}")).unwrap_or_default();
    warn(&format!(
        "{} in the input ({}); the rest was read.\n  first: {}{line}: {}\n  all:   shortfall query 'select * from problems'{roots}",
        counted(tables.problems.iter().map(Problem::faults).sum::<u64>(), "problem"),
        kinds.join(", "),
        first.file,
        first.detail,
    ));
}
