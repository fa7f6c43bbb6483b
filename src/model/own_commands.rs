//! Finds the calls of this program in a hook's shell command.

use crate::client::folders::base_name;
use crate::text::words::is_listed;
use regex::Regex;
use shlex::Shlex;
use std::sync::LazyLock;

/// Programs and shell keywords that run the command in their arguments.
const LAUNCHERS: &str = "sh bash zsh dash env exec command time timeout nice nohup node npx bunx uvx pipx pnpm yarn \
    if then else do !";

/// What stands in each command that `rescue --install` writes, before the entry's name.
pub const ENTRY_ARGUMENTS: &str = "rescue --entry";

/// What an export has in place of a command that runs `rescue` or `fit`.
pub const RESCUE_PROGRAM: &str = "shortfall rescue";
pub const FIT_PROGRAM: &str = "shortfall fit";

/// Whether a hook's command runs `rescue`, be it written by `--install` or by hand.
pub fn is_rescue_command(command: &str) -> bool {
    let is_hook_call = |arguments: &Vec<String>| {
        let changes_settings = arguments.iter().any(|argument| argument == "--install" || argument == "--uninstall");
        arguments.first().is_some_and(|subcommand| subcommand == "rescue") && !changes_settings
    };
    find_own_calls(command).iter().any(is_hook_call)
}

pub fn is_fit_command(command: &str) -> bool {
    find_own_calls(command).iter().any(|arguments| arguments.first().is_some_and(|subcommand| subcommand == "fit"))
}

/// Whether a hook's command runs any of this program's commands.
pub fn runs_this_program(command: &str) -> bool {
    !find_own_calls(command).is_empty()
}

/// Returns the arguments of each call of this program in `command`. A mere mention, as in `echo shortfall`, is no call.
fn find_own_calls(command: &str) -> Vec<Vec<String>> {
    static SHELL_OPERATOR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[;&|(){}\n]").expect("a valid pattern"));
    if !command.contains("shortfall") {
        return Vec::new();
    }
    // `Shlex` knows no operators, and takes the separator of a Windows path for an escape.
    let command = SHELL_OPERATOR.replace_all(command, "\n; ").replace(r"\shortfall", "/shortfall");
    let words: Vec<String> = Shlex::new(&command).collect();
    words.split(|word| word == ";").flat_map(find_in_simple_command).collect()
}

fn find_in_simple_command(words: &[String]) -> Vec<Vec<String>> {
    // Variable assignments may precede the program.
    let Some(program_index) = words.iter().position(|word| !word.contains('=')) else { return Vec::new() };
    let program = base_name(&words[program_index]);
    let arguments = &words[program_index + 1..];
    if is_own_program(program) {
        return vec![arguments.to_vec()];
    }
    if !is_listed(LAUNCHERS, program) {
        return Vec::new();
    }
    // The launcher's own arguments are options, or numbers such as a timeout.
    let is_launcher_argument = |word: &String| word.starts_with(|first: char| first == '-' || first.is_ascii_digit());
    match arguments.iter().position(|word| !is_launcher_argument(word)) {
        Some(index) if arguments[..index].iter().any(|word| word == "-c" || word == "-lc") => {
            find_own_calls(&arguments[index])
        }
        Some(index) if is_listed("run dlx", &arguments[index]) => find_in_simple_command(&arguments[index + 1..]),
        Some(index) => find_in_simple_command(&arguments[index..]),
        None => Vec::new(),
    }
}

/// Matches the executable, its packages, the plugin's script and the copy that `rescue --install` makes.
fn is_own_program(file_name: &str) -> bool {
    static OWN_NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^shortfall(-cli|-[0-9a-f]{16})?(\.exe|\.cmd|\.sh|\.js|@\S+)?$").expect("a valid pattern")
    });
    OWN_NAME.is_match(file_name)
}

#[cfg(test)]
mod tests {
    use super::is_rescue_command;

    #[test]
    fn only_a_call_of_this_program_is_rescue() {
        for command in [
            "shortfall rescue",
            "{ '/opt/my tools/sf' rescue --entry user-1 || shortfall rescue --entry user-1; } 2>/dev/null || true",
            r#"sh "${CLAUDE_PLUGIN_ROOT}/hooks/shortfall.sh" rescue --entry plugin-1"#,
            "cd /tmp&&LOG=1 timeout 5 ~/bin/shortfall rescue --entry 2>>log",
            "npx -y shortfall@latest rescue",
            "pipx run shortfall-cli rescue",
            "bash -lc 'date; shortfall rescue --entry 1'",
            r"C:\tools\shortfall.exe rescue",
        ] {
            assert!(is_rescue_command(command), "{command}");
        }
        for command in [
            "~/bin/db-rescue --entry-point nightly",
            "backup rescue --entry user-1",
            "budget-shortfall rescue",
            "/srv/shortfall/run rescue --entry 1",
            "echo shortfall rescue",
            "env echo 'run; shortfall rescue --entry 1'",
            "true # shortfall rescue",
            "shortfall rescue --install",
            "shortfall fit rescue",
        ] {
            assert!(!is_rescue_command(command), "{command}");
        }
    }
}
