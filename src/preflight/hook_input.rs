//! What the client tells a hook: JSON on standard input, and the project in the environment.

use crate::system::files::{LARGEST_DOCUMENT, read_at_most};
use crate::text::encoding::decode_unicode;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use xxhash_rust::xxh3::xxh3_64;

pub const PROJECT_VARIABLE: &str = "CLAUDE_PROJECT_DIR";
/// Set for the hooks that `check --run-hooks` starts.
pub const RUNNING_VARIABLE: &str = "SHORTFALL_RUNNING_HOOKS";

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct HookInput {
    pub session_id: Option<String>,
    pub transcript_path: Option<PathBuf>,
    pub cwd: Option<PathBuf>,
    /// Why a session starts: `startup`, `resume`, `clear` or `compact`.
    pub source: Option<String>,
    pub hook_event_name: Option<String>,
    /// Set when the hook runs for a subagent.
    pub agent_id: Option<String>,
    /// On PostToolBatch.
    pub tool_calls: Vec<ToolCall>,
    /// Some starts name it, as a string.
    pub model: serde_json::Value,
    /// Equal for all hooks of one firing of an event.
    #[serde(skip)]
    pub fingerprint: u64,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ToolCall {
    pub tool_use_id: String,
    pub tool_name: String,
}

impl HookInput {
    pub fn from_stdin() -> Result<Self> {
        ensure!(!io::stdin().is_terminal(), "--as-hook reads a hook's JSON input, and standard input is a terminal");
        let bytes = read_at_most(io::stdin().lock(), LARGEST_DOCUMENT).context("standard input")?;
        let mut input: Self =
            serde_json::from_str(&decode_unicode(&bytes).0).context("standard input is not a hook's JSON input")?;
        input.transcript_path.take_if(|path| path.as_os_str().is_empty());
        input.fingerprint = xxh3_64(&bytes);
        Ok(input)
    }
}

/// The project's root, when the client started this process. A hook's working directory can lie below it.
pub fn project_from_environment() -> Option<PathBuf> {
    env::var_os(PROJECT_VARIABLE).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Whether `check --run-hooks` started this process, and no client.
pub fn is_trial_run() -> bool {
    env::var_os(RUNNING_VARIABLE).is_some()
}
