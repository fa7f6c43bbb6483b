//! The measurements, with a file for each subject.
//!
//! `hooks`, `memory`, `descriptions` and `listing` each search for limits: `plan` plants texts in the
//! next run, and `observe` learns from its requests. [`measure_limits`] advances them, and a gauge for
//! Bash output, in the same runs until none has a text left to try. `channels` takes one run of its
//! own, to see which of a hook's channels reach the model. None of them starts the client: the caller
//! passes a function for that, so `tests` can put a simulated client in its place.

pub mod channels;
mod descriptions;
mod hooks;
mod listing;
mod memory;
#[cfg(test)]
mod tests;

use super::gauge::{Gauge, Reading};
use super::plan::{Place, Plan};
use super::sample::LARGEST;
use super::search::Search;
use super::wire::Wire;
use anyhow::Result;
use descriptions::Descriptions;
use hooks::Hooks;
use listing::Listing;
use memory::Memory;

const BASH_CALLS_A_RUN: usize = 6;

pub struct Readings {
    pub hook_cap: Reading,
    pub hook_cap_stdout: Reading,
    pub hook_preview: Reading,
    pub hook_notice_kb: Reading,
    pub skill_description: Reading,
    pub skill_dense: Reading,
    pub skill_long_name: Reading,
    pub skill_when_to_use: Reading,
    pub skill_listing: Reading,
    pub memory_lines: Reading,
    pub memory_size: Reading,
    pub bash_output: Reading,
}

/// Calls `run` until nothing is left to measure.
pub fn measure_limits(mut run: impl FnMut(&Plan) -> Result<Wire>) -> Result<Readings> {
    let mut hooks = Hooks::new();
    let mut memory = Memory::new();
    let mut bash = Gauge::of_length(Place::Bash, Search::new(1_000, LARGEST));
    let mut descriptions = Descriptions::new();
    let mut listing = Listing::new();
    loop {
        let mut plan = Plan::default();
        hooks.plan(&mut plan);
        memory.plan(&mut plan);
        bash.plan(&mut plan, BASH_CALLS_A_RUN);
        // The listing must hold no other skills, and must know how long a description may be.
        if !descriptions.plan(&mut plan) {
            listing.plan(&mut plan, descriptions.readings()[0].bound);
        }
        if plan.plants.is_empty() {
            break;
        }
        let wire = run(&plan)?;
        let arrivals = wire.arrivals(&plan);
        hooks.observe(&arrivals);
        memory.observe(&arrivals);
        bash.observe(&arrivals);
        descriptions.observe(&arrivals);
        listing.observe(&arrivals, &wire);
    }
    let [hook_cap, hook_cap_stdout, hook_preview, hook_notice_kb] = hooks.readings();
    let [skill_description, skill_dense, skill_long_name, skill_when_to_use] = descriptions.readings();
    let [memory_size, memory_lines] = memory.readings();
    Ok(Readings {
        hook_cap,
        hook_cap_stdout,
        hook_preview,
        hook_notice_kb,
        skill_description,
        skill_dense,
        skill_long_name,
        skill_when_to_use,
        skill_listing: listing.reading(),
        memory_lines,
        memory_size,
        bash_output: bash.reading(),
    })
}
