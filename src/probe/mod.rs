//! Measures an installed client's limits, by running it against a stand-in API and reading its requests.
//!
//! For each run, `experiments` fills a `plan` with marked texts of exact sizes (`sample`), and `scratch`
//! plants them in a temporary home as hooks, skills and the like. The client that `installed` found
//! then talks to `stand_in` on loopback, and `wire` tells from its requests what arrived of each text.
//! `gauge` and `search` choose the sizes to try next. `cross_check` holds our reading of each run's
//! transcripts against the same requests, and at the end `comparison` puts the measured limits beside
//! the built-in ones. Start at [`probe`].

mod comparison;
mod cross_check;
mod experiments;
mod gauge;
mod installed;
mod plan;
mod sample;
mod scratch;
mod search;
mod stand_in;
mod wire;

pub use comparison::{Limit, Status};
pub use cross_check::{CrossCheck, Disagreement};
pub use experiments::channels::{CHANNELS, Reach};
pub use sample::Unit;

use crate::client::release::Release;
use crate::scan::{self, scan};
use crate::setup::saved_limits::{Measured, SavedLimit};
use crate::system::interrupts::DeferredInterrupts;
use crate::system::process::{self, Finished};
use crate::text::words::{counted, shortened};
use anyhow::{Context, Result, anyhow, bail, ensure};
use installed::{Client, HOW_TO_POINT};
use plan::Plan;
use scratch::Scratch;
use serde::Serialize;
use stand_in::StandIn;
use std::path::Path;
use std::time::Duration;
use wire::Wire;

/// Only the scratch home's settings count: project settings and instructions are looked for in the
/// folders above the project too, and those may be the user's.
const ARGUMENTS: [&str; 7] =
    ["--print", "--setting-sources", "user", "--permission-mode", "default", "--allowedTools", "Bash,Agent"];
const PROMPT: &[u8] = b"Reply with OK.\n";

#[derive(Debug, Serialize)]
pub struct Probed {
    #[serde(skip)]
    pub release: Release,
    pub client_version: String,
    pub runs: u64,
    pub limits: Vec<Limit>,
    pub channels: Vec<Reach>,
    /// Whether `shortfall audit` reads from the runs' transcripts what their requests show.
    pub audit: CrossCheck,
}

impl Probed {
    /// Whether the client is all that `shortfall` takes it to be.
    pub fn is_as_expected(&self) -> bool {
        self.limits.iter().all(|limit| limit.status == Status::Same)
            && !self.channels.iter().any(Reach::differs)
            && self.audit.disagreements.is_empty()
    }

    /// The limits whose search had an answer.
    pub fn to_save(&self) -> Measured {
        let saved = |limit: &Limit| SavedLimit { value: limit.value, unit: limit.unit.map(|it| it.as_str().into()) };
        let known = self.limits.iter().filter(|limit| limit.status != Status::Unknown);
        known.map(|limit| (limit.name.to_owned(), saved(limit))).collect()
    }
}

/// `time_limit` is for each run. `progress` is told of each run before it starts.
pub fn probe(client: Option<&Path>, time_limit: Duration, progress: impl Fn(&str)) -> Result<Probed> {
    let interrupts = DeferredInterrupts::new();
    let bench = Bench { client: Client::find(client, time_limit)?, time_limit };
    let release = bench.release()?;
    let (mut runs, mut cross_check) = (0, CrossCheck::default());
    let mut run = |plan: &Plan| {
        runs += 1;
        progress(&format!("Claude Code {release}, run {runs}: {}", counted(plan.plants.len(), "text")));
        bench.run(plan, &mut cross_check).with_context(|| format!("run {runs} of {}", bench.client.path.display()))
    };
    let channels = experiments::channels::measure(release, &mut run)?;
    let limits = comparison::compare(experiments::measure_limits(&mut run)?, release);
    interrupts.check()?;
    Ok(Probed { release, client_version: release.to_string(), runs, limits, channels, audit: cross_check })
}

struct Bench {
    client: Client,
    time_limit: Duration,
}

impl Bench {
    fn release(&self) -> Result<Release> {
        let (finished, _) = self.start(&Scratch::new()?, &Plan::default(), &["--version"])?;
        let printed = String::from_utf8_lossy(&finished.stdout);
        printed.split_whitespace().find_map(Release::parse).with_context(|| {
            let path = self.client.path.display();
            format!("{path} --version gave no release number; {HOW_TO_POINT}. {}", last_words(&finished))
        })
    }

    fn run(&self, plan: &Plan, cross_check: &mut CrossCheck) -> Result<Wire> {
        let scratch = Scratch::new()?;
        let (finished, wire) = self.start(&scratch, plan, &ARGUMENTS)?;
        ensure!(!wire.texts.is_empty(), "the client sent no request to the stand-in API. {}", last_words(&finished));
        ensure!(finished.status.is_some_and(|it| it.success()), "the client failed. {}", last_words(&finished));
        let tables = scan(&scan::Options { roots: vec![scratch.config()], ..Default::default() })?.tables;
        cross_check.add_run(&wire.arrivals(plan), &tables);
        Ok(wire)
    }

    fn start(&self, scratch: &Scratch, plan: &Plan, arguments: &[&str]) -> Result<(Finished, Wire)> {
        let api = StandIn::start()?;
        let mut command = self.client.command();
        scratch.confine(command.args(arguments), &api.url(), plan);
        let (finished, texts) = api.serve(scratch.plant(plan)?, || process::run(command, PROMPT, self.time_limit));
        let finished = finished.map_err(|error| match error.is::<std::io::Error>() {
            true => anyhow!("{error:#}; {HOW_TO_POINT}"),
            false => error,
        })?;
        if finished.status.is_none() {
            let limit = counted(self.time_limit.as_secs(), "second");
            bail!("the client was stopped after {limit}; allow it more with --timeout");
        }
        Ok((finished, Wire { texts, idle_hooks: scratch.idle_hooks(plan) }))
    }
}

fn last_words(finished: &Finished) -> String {
    let printed = [&finished.stderr, &finished.stdout].map(|bytes| String::from_utf8_lossy(bytes)).concat();
    let status = finished.status.map(|status| format!(" ({status})")).unwrap_or_default();
    match printed.trim() {
        "" => format!("It printed nothing{status}."),
        printed => format!("It printed{status}:\n{}", shortened(printed, 1000)),
    }
}
