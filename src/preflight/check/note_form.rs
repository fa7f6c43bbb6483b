//! Whether `check --as-hook` may answer in JSON, which is the only way to tell the user too.
//!
//! Its note is plain text, and a script may print more beside it or put it into a reply of its own. JSON would break both,
//! so it is used only where the settings show that nothing stands between this program and the client.

use crate::delivery::project::Sender;
use crate::setup::hook_files::Folders;
use crate::setup::hooks::{ConfiguredHook, configured};
use crate::setup::settings::Settings;
use std::path::Path;

const FLAG: &str = "--as-hook";

pub fn is_the_whole_hook(event: &str, settings: &Settings, folders: Folders) -> bool {
    let hooks = configured(settings).unwrap_or_default().into_iter().filter(|hook| hook.event == event);
    let (bare, others): (Vec<_>, Vec<_>) = hooks.partition(is_bare_check);
    let wraps_a_check = |hook: ConfiguredHook| {
        let sender = Sender::new(hook, folders);
        sender.mentions(&format!("check {FLAG}")) || (sender.mentions("shortfall check") && sender.mentions(FLAG))
    };
    !bare.is_empty() && !others.into_iter().any(wraps_a_check)
}

/// One call of `shortfall check --as-hook`, whose stdout is the hook's. It may hide its errors.
fn is_bare_check(hook: &ConfiguredHook) -> bool {
    let command = hook.command.as_deref().unwrap_or_default();
    let call = command.trim().trim_end_matches("|| true").trim_end().trim_end_matches("2>/dev/null");
    let is_one_call = !call.contains([';', '|', '&', '>', '`', '(', '\n']);
    let words = hook.words.clone().or_else(|| shlex::split(call).filter(|_| is_one_call)).unwrap_or_default();
    let is_this_program = |word: &String| Path::new(word).file_stem().is_some_and(|stem| stem == "shortfall");
    words.first().is_some_and(is_this_program) && ["check", FLAG].iter().all(|word| words.iter().any(|it| it == word))
}
