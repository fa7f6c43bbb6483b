//! The detectors: one file for each kind of finding, with its advice.
//!
//! Each says which texts it matches and what to do about them; `sending`, `shortening` and `starting` are advice that
//! several share. To add one, write its file and list it in [`ALL`]. docs/architecture.md has the steps.

mod fit_left_out;
mod hook_async_dropped;
mod hook_bad_reply;
mod hook_blocked_prompt;
mod hook_could_not_start;
mod hook_failed;
mod hook_failure_blocked;
mod hook_ignored_stderr;
mod hook_ignored_stdout;
mod hook_invalid_json;
mod hook_near_cap;
mod hook_never_seen;
mod hook_no_reason;
mod hook_not_sent;
mod hook_over_cap;
mod hook_raw_json;
mod hook_refused;
mod hook_rescued;
mod hook_sent_twice;
mod hook_silent_failure;
mod hook_stopped;
mod hook_system_message;
mod hook_timed_out;
mod hook_unknown_key;
mod hook_unsupported_type;
mod mcp_instructions_cut;
mod memory_cut;
mod memory_may_be_cut;
mod mention_cut;
mod not_in_request;
mod sending;
mod shortening;
mod skill_body_cut;
mod skill_cut;
mod skill_front_matter;
mod skill_listing_dropped;
mod starting;
mod structured_content;
mod tool_description_cut;
mod unexplained_marker;

pub use sending::how_to_send_context;
pub use shortening::{cap_of, how_to_keep_within};

use super::detector::{Case, Detector};
use crate::model::accepted::Accepted;
use anyhow::{Result, ensure};

/// A text belongs to the first that matches it.
pub static ALL: &[Detector] = &[
    not_in_request::DETECTOR,
    unexplained_marker::DETECTOR,
    hook_rescued::DETECTOR,
    fit_left_out::DETECTOR,
    hook_over_cap::DETECTOR,
    hook_bad_reply::DETECTOR,
    hook_invalid_json::DETECTOR,
    hook_unknown_key::DETECTOR,
    hook_failed::DETECTOR,
    hook_async_dropped::DETECTOR,
    hook_not_sent::DETECTOR,
    skill_front_matter::DETECTOR,
    skill_listing_dropped::DETECTOR,
    skill_cut::DETECTOR,
    skill_body_cut::DETECTOR,
    memory_cut::DETECTOR,
    mcp_instructions_cut::DETECTOR,
    tool_description_cut::DETECTOR,
    mention_cut::DETECTOR,
    memory_may_be_cut::DETECTOR,
    hook_failure_blocked::DETECTOR,
    hook_could_not_start::DETECTOR,
    hook_refused::DETECTOR,
    hook_timed_out::DETECTOR,
    hook_silent_failure::DETECTOR,
    hook_stopped::DETECTOR,
    hook_no_reason::DETECTOR,
    hook_blocked_prompt::DETECTOR,
    hook_unsupported_type::DETECTOR,
    hook_sent_twice::DETECTOR,
    hook_raw_json::DETECTOR,
    hook_near_cap::DETECTOR,
    hook_ignored_stdout::DETECTOR,
    hook_ignored_stderr::DETECTOR,
    hook_system_message::DETECTOR,
    hook_never_seen::DETECTOR,
    structured_content::DETECTOR,
];

/// A mistyped name would accept nothing, and leave the user wondering why.
pub fn ensure_known(accepted: &[Accepted]) -> Result<()> {
    for Accepted { detector: name, .. } in accepted {
        let names: Vec<&str> = ALL.iter().map(|detector| detector.name).collect();
        ensure!(
            names.contains(&name.as_str()),
            "shortfall.toml: no detector is named `{name}`. There are: {}",
            names.join(", ")
        );
    }
    Ok(())
}

/// Every command's verdict on a text comes from here. `None` if nothing is wrong with it.
pub fn first_match(case: &Case) -> Option<&'static Detector> {
    ALL.iter().find(|detector| (detector.matches)(case))
}
