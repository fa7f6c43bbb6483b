//! What a check looks at.

use crate::preflight::hook_input::HookInput;
use crate::setup::config::Budgets;
use std::path::PathBuf;

pub struct Options {
    pub folder: PathBuf,
    pub roots: Vec<PathBuf>,
    pub config_file: Option<PathBuf>,
    /// These win over `shortfall.toml`.
    pub budgets: Budgets,
    pub hooks: HookSource,
    /// Present when the check itself runs as a hook.
    pub hook_input: Option<HookInput>,
    /// The result will be passed on, so its messages must hold only what the allowlist permits.
    pub is_shared: bool,
}

/// Where hooks' outputs come from.
pub enum HookSource {
    Transcripts,
    /// The hooks of these events are run; the others are judged from transcripts.
    Run {
        events: Vec<String>,
    },
    /// Only this output is judged.
    Given {
        place: String,
        event: String,
        stdout: String,
    },
}
