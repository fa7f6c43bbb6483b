//! Advice that several detectors share: how to get a hook started.

use crate::analysis::detector::{Advice, Case};
use crate::client::folders::base_name;
use crate::client::hook_errors::named_program;
use crate::model::Cause;
use crate::text::escape::shell_word;

pub fn how_to_start(case: &Case) -> Advice {
    let text = case.text;
    let program = text.reason.as_deref().and_then(named_program);
    let is_relative = |path: &str| path.contains('/') && !path.starts_with('/') && !path.contains(":/");
    match (text.cause, program) {
        (Some(Cause::NotExecutable), Some(script)) => {
            let in_project = text.project.as_deref().filter(|_| is_relative(script));
            let script = in_project.map_or_else(|| script.to_owned(), |project| format!("{project}/{script}"));
            let later =
                if case.is_someone_elses() { " An update may undo that, so tell the plugin's author." } else { "" };
            Advice::new(case, format!("Run `chmod +x {}`.{later}", shell_word(&script)))
        }
        (Some(Cause::NotFound), Some(script)) if text.is_from_a_plugin() && script.contains(['/', '\\']) => {
            Advice::edit(case, format!("The hook runs {}, which is missing or cannot be run.", base_name(script)))
        }
        (Some(Cause::NotFound), Some(script)) if is_relative(script) => Advice::edit(
            case,
            format!(
                "Restore the file, and name it as \"$CLAUDE_PROJECT_DIR\"/{}: a hook runs in whichever folder the session is in.",
                script.trim_start_matches("./")
            ),
        ),
        (Some(Cause::NotFound), Some(script)) if script.contains(['/', '\\']) => Advice::edit(
            case,
            format!(
                "Restore {script}, or correct the path. If it is there, its #! line names a missing program or ends in CRLF."
            ),
        ),
        (Some(Cause::NotFound), Some(program)) => {
            Advice::new(case, format!("Install `{program}` in a folder on the PATH that Claude Code starts with."))
        }
        _ if text.reason.is_none() => Advice::new(case, "Run the command by hand, and fix the error that it gives."),
        _ => Advice::new(case, "Put right what the client's error names."),
    }
}
