//! The one word of a hook's command that is known to be safe to pass on: its script or its program.
//!
//! A transcript records a prompt or a status message in the same field as a command, and does not say which it is. So a
//! bare word counts as a program only if the settings declare the command. A script is a path, and paths are passed on.

use super::label::{is_script, is_shell_prefix, list_calls, program_name, select_main_call, split_calls};
use crate::client::folders::base_name;
use crate::client::plugins::ROOT_VARIABLE;
use crate::client::shipped_parts::number_in;
use crate::model::own_commands::{FIT_PROGRAM, RESCUE_PROGRAM, is_fit_command, is_rescue_command, runs_this_program};

#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    /// For the `name` column, such as `.claude/hooks/digest.sh`.
    pub path: String,
    /// For the `label` column, such as `digest`.
    pub short_name: String,
}

impl Program {
    /// `is_declared` says that `command` is a hook's command in the settings. `None` if no word is known to be safe.
    pub fn find(command: &str, is_declared: bool) -> Option<Self> {
        if let Some(own_name) = find_own_program(command, is_declared) {
            return Some(Self::from_name(own_name));
        }
        // The lines of a here-document look like calls.
        let code = command.split("<<").next().unwrap_or_default();
        if !is_declared && !starts_like_command(code) {
            return None;
        }
        let word = match find_script(code) {
            Some(script) => script,
            None if is_declared => find_first_program(command, code)?,
            None => return None,
        };
        let file_name = base_name(&word);
        let short_name = program_name(&word);
        if !is_plain_name(file_name) || !is_plain_name(&short_name) {
            return None;
        }
        // The fix depends on whether a hook is a plugin's, and at times only this variable shows it.
        let path = if command.contains(ROOT_VARIABLE) && !(word.contains(ROOT_VARIABLE) && is_plain_path(&word)) {
            format!("${{{ROOT_VARIABLE}}}/…/{file_name}")
        } else if is_plain_path(&word) {
            word.clone()
        } else {
            file_name.to_owned()
        };
        Some(Self { path, short_name })
    }

    pub fn from_name(name: &str) -> Self {
        Self { path: name.to_owned(), short_name: name.to_owned() }
    }
}

/// The findings depend on which hooks run `shortfall` itself.
fn find_own_program(command: &str, is_declared: bool) -> Option<&'static str> {
    if is_rescue_command(command) {
        Some(RESCUE_PROGRAM)
    } else if is_fit_command(command) {
        Some(FIT_PROGRAM)
    } else if is_declared && runs_this_program(command) {
        Some("shortfall")
    } else {
        None
    }
}

fn starts_like_command(code: &str) -> bool {
    let first_word = split_calls(code).into_iter().flatten().next();
    first_word.is_some_and(|word| is_shell_prefix(&word) || is_program_path(&word) || word == "cat")
}

/// The script that the command runs, or the file from `fit --out` that it prints.
fn find_script(code: &str) -> Option<String> {
    let part_file = split_calls(code).into_iter().flatten().find(|word| number_in(word).is_some());
    let main_program = select_main_call(code).map(|call| call.program);
    part_file.or(main_program.filter(|word| is_program_path(word)))
}

/// Only the first call's, and only after simple syntax: elsewhere a pattern or a list item can look like a call.
fn find_first_program(command: &str, code: &str) -> Option<String> {
    let call = list_calls(code).into_iter().next()?;
    let word = call.launcher.unwrap_or(call.program);
    let word_offset = if code.starts_with(&word) { 0 } else { code.rfind(&word)? };
    let is_simple =
        |character: char| character.is_alphanumeric() || " \n-_./=:\"'$&|;<>[]{}!~,@%+*".contains(character);
    if word.contains("://")
        || !code[..word_offset].chars().all(is_simple)
        || (word_offset > 0 && shlex::split(command).is_none())
    {
        return None;
    }
    Some(program_name(&word))
}

/// A script by its extension, or a file without an extension by a path that cannot be a sentence or a URL.
pub fn is_program_path(word: &str) -> bool {
    let is_rooted =
        word.starts_with(['/', '.', '~', '$', '%']) || word.get(1..3).is_some_and(|it| it == ":\\" || it == ":/");
    let is_executable_path = is_rooted && word.contains(['/', '\\']) && !base_name(word).contains('.');
    !word.contains("://") && (is_script(word) || is_executable_path)
}

pub fn is_plain_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|character| character.is_alphanumeric() || "-_.+".contains(character))
}

/// It has no substitution or default value, which can hold any text.
fn is_plain_path(word: &str) -> bool {
    let after_drive = word.get(2..).filter(|_| word.get(1..2) == Some(":")).unwrap_or(word);
    after_drive.chars().all(|character| character.is_alphanumeric() || "-_.+@/\\~$%{}".contains(character))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find_path(command: &str, is_declared: bool) -> Option<String> {
        Program::find(command, is_declared).map(|program| program.path)
    }

    #[test]
    fn a_script_is_named_with_or_without_the_settings() {
        for (command, expected) in [
            (".claude/hooks/notify.sh secret", ".claude/hooks/notify.sh"),
            (r#"KEY=secret bash "$CLAUDE_PROJECT_DIR"/hooks/a.sh 2>&1"#, "$CLAUDE_PROJECT_DIR/hooks/a.sh"),
            (r#"python3 "C:\Users\a b\digest.py" secret"#, "digest.py"),
            (r#"R="${CLAUDE_PLUGIN_ROOT}"; node "$R/run.js" "$R/memo.cjs" secret"#, "${CLAUDE_PLUGIN_ROOT}/…/memo.cjs"),
            ("${DIR:-secret}/a.sh", "a.sh"),
            ("/usr/local/bin/memo secret", "/usr/local/bin/memo"),
            ("cat parts/guide.md.part-2.txt", "parts/guide.md.part-2.txt"),
            ("./make.sh secret | shortfall fit --part 1/2", "shortfall fit"),
        ] {
            for is_declared in [false, true] {
                assert_eq!(find_path(command, is_declared).as_deref(), Some(expected), "{command}");
            }
        }
    }

    #[test]
    fn a_bare_program_is_named_only_if_it_is_declared() {
        for (command, expected) in [
            ("memo load secret", Some("memo")),
            ("command -v memo >/dev/null && exec memo secret", Some("memo")),
            (r#""${MEMO_BIN:-memo}" secret"#, Some("memo")),
            ("exit 0; echo secret | sudo -S true", Some("echo")),
            ("npx --token secret tool", Some("npx")),
            ("env -u secret tool", Some("env")),
            ("node -e 'secret()'", Some("node")),
            ("deno run https://example.com/secret.ts", Some("deno")),
            ("cat <<END\nsecret.sh\nEND", Some("cat")),
            (r"KEY=two\ secret tool", None),
            ("case $1 in a) ;; secret) tool;; esac", None),
            ("https://example.com/secret", None),
        ] {
            assert_eq!(find_path(command, true).as_deref(), expected, "{command}");
            assert_eq!(find_path(command, false), None, "{command}");
        }
    }

    #[test]
    fn a_prompt_has_no_program() {
        for prompt in
            ["secret is done", "Draft it; secret.sh must pass", "/home/dev/secret.txt is written", "$5 is paid"]
        {
            assert_eq!(find_path(prompt, false), None, "{prompt}");
        }
    }
}
