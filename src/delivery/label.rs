//! Short names for hooks, which hold across projects and spellings of one command.

use crate::client::folders::{base_name, components};
use crate::model::Text;
use crate::text::secrets;
use crate::text::words::shortened;
use regex::Regex;
use std::sync::LazyLock;

const LONGEST: usize = 60;

/// Words before the program that does the work.
const SHELL_KEYWORDS: [&str; 9] = ["then", "else", "do", "!", "exec", "env", "command", "nohup", "time"];
const INTERPRETERS: [&str; 19] = [
    "sh",
    "bash",
    "zsh",
    "node",
    "bun",
    "bunx",
    "deno",
    "npx",
    "tsx",
    "python",
    "python3",
    "uv",
    "uvx",
    "ruby",
    "perl",
    "go",
    "pwsh",
    "powershell",
    "source",
];
/// Commands that only prepare for another, or tidy up.
const SCAFFOLDING: [&str; 21] = [
    "if", "elif", "fi", "for", "while", "done", "case", "esac", "[", "[[", "test", "exit", "true", ":", "cd", "export",
    "set", "sleep", "mkdir", "break", "continue",
];
const SCRIPT_ENDINGS: [&str; 13] =
    ["sh", "bash", "js", "mjs", "cjs", "ts", "py", "rb", "pl", "go", "ps1", "cmd", "exe"];

/// How the terminal names a hook. Both parts are masked.
#[derive(Clone)]
pub struct HookName {
    pub command: Text,
    pub label: Text,
}

impl HookName {
    pub fn of(command: &str) -> Self {
        let masked = secrets::mask(command);
        Self { label: for_command(&masked).into(), command: masked.into() }
    }
}

/// The script or program, and its arguments: `node "$ROOT/hooks/memo.mjs" start` is `memo start`.
pub fn for_command(command: &str) -> String {
    // A `statusMessage` stands in the command's place, and is a name already.
    let is_sentence =
        command.starts_with(char::is_uppercase) && command.contains(' ') && !command.contains(['/', '\\', '=', '$']);
    let label = if is_sentence { None } else { select_main_call(command).map(|call| call.label) };
    shortened(label.as_deref().unwrap_or(command).trim().trim_end_matches(['.', '…']), LONGEST)
}

/// One call of a program in a shell script.
pub struct Call {
    relevance: Relevance,
    /// The word that names the program, or the script that an interpreter runs.
    pub program: String,
    /// The interpreter or runner before `program`, which may then be only an argument.
    pub launcher: Option<String>,
    label: String,
}

pub fn list_calls(script: &str) -> Vec<Call> {
    split_calls(script).into_iter().filter_map(|words| describe(&words, 0)).collect()
}

pub fn select_main_call(script: &str) -> Option<Call> {
    main_call(script, 0)
}

fn main_call(script: &str, depth: u8) -> Option<Call> {
    let calls = split_calls(script).into_iter().filter_map(|words| describe(&words, depth));
    calls.max_by_key(|call| call.relevance)
}

/// How likely a call is to be the one that matters, from the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Relevance {
    Echo,
    Program,
    Script,
}

fn describe(words: &[String], depth: u8) -> Option<Call> {
    let mut rest = words;
    let mut is_launched = false;
    let mut launcher = None;
    while let [word, after @ ..] = rest {
        if is_launched && matches!(word.as_str(), "-c" | "-lc") && depth < 3 {
            return Some(Call { relevance: Relevance::Script, launcher, ..main_call(after.first()?, depth + 1)? });
        }
        if word == "command" && after.first().is_some_and(|flag| flag == "-v") {
            return None;
        }
        // A runner script stands before the script that it runs.
        let is_runner = is_script(word) && after.first().is_some_and(|next| is_script(next));
        if !(is_launcher(word)
            || is_assignment(word)
            || is_runner
            || (is_launched && (word.starts_with('-') || word == "run")))
        {
            break;
        }
        is_launched |= !is_assignment(word);
        // After a bare `exec` or `then`, the next word is still the program.
        let is_transparent =
            SHELL_KEYWORDS.contains(&word.as_str()) && !after.first().is_some_and(|next| next.starts_with('-'));
        if !is_assignment(word) && !is_transparent {
            launcher.get_or_insert_with(|| word.clone());
        }
        rest = after;
    }
    let (program, arguments) = rest.split_first().filter(|(program, _)| !SCAFFOLDING.contains(&program.as_str()))?;
    let relevance = if is_script(program) {
        Relevance::Script
    } else if matches!(program.as_str(), "echo" | "printf") {
        Relevance::Echo
    } else {
        Relevance::Program
    };
    let short = |word: &String| {
        if !is_path(word) { word.clone() } else { base_name(word).to_owned() }
    };
    let words: Vec<String> = [program_name(program)].into_iter().chain(arguments.iter().map(short)).collect();
    Some(Call { relevance, program: program.clone(), launcher, label: words.join(" ") })
}

pub fn is_launcher(word: &str) -> bool {
    let program = base_name(word).trim_end_matches(".exe");
    SHELL_KEYWORDS.contains(&program) || INTERPRETERS.contains(&program)
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}

/// Whether `word` can precede the program that does the work.
pub fn is_shell_prefix(word: &str) -> bool {
    is_launcher(word) || is_assignment(word) || SCAFFOLDING.contains(&word)
}

/// Not a sentence, and not a fraction such as the `1/3` of a part.
fn is_path(word: &str) -> bool {
    word.starts_with(['/', '$', '~', '.']) || !(word.contains(' ') || word.ends_with(|c: char| c.is_ascii_digit()))
}

pub fn is_script(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(_, ending)| SCRIPT_ENDINGS.contains(&ending))
}

pub fn program_name(program: &str) -> String {
    // `${TOOL:-name}` is known by its default.
    let program =
        program.strip_suffix('}').and_then(|inner| inner.split_once(":-")).map_or(program, |(_, default)| default);
    if program.contains(' ') && !program.contains(['/', '\\']) {
        return program.to_owned();
    }
    let mut parts = components(program).rev();
    let file = parts.next().unwrap_or(program);
    let stem = file.rsplit_once('.').filter(|_| is_script(file)).map_or(file, |(stem, _)| stem);
    let folder = parts.find(|part| {
        !matches!(*part, "src" | "dist" | "bin" | "hooks" | "scripts" | "." | ".claude") && !part.starts_with('$')
    });
    folder.filter(|_| matches!(stem, "main" | "index" | "cli")).unwrap_or(stem).to_owned()
}

/// The words of each call in a script, without quotes, redirections, or the later stages of a pipe.
/// A shell-words crate would lose both the operators and the backslashes of a Windows path.
pub fn split_calls(script: &str) -> Vec<Vec<String>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let word = r#"(?:"(?:\\.|[^"\\])*"|'[^']*'|\$\((?:[^()]|\([^()]*\))*\)|[^ \t\n;&|<>()"'])+"#;
        Regex::new(&format!(r"[0-9&]?[<>]+&? *(?:{word})|&&|\|\||[;&|\n]|{word}")).expect("the pattern is valid")
    });
    let (mut calls, mut is_piped) = (vec![Vec::new()], false);
    for token in TOKEN.find_iter(script).map(|token| token.as_str()).take(2000) {
        let is_redirection = token.trim_start_matches(|c: char| c.is_ascii_digit() || c == '&').starts_with(['<', '>']);
        match token {
            "&&" | "||" | ";" | "&" | "\n" | "|" => {
                calls.push(Vec::new());
                is_piped = token == "|";
            }
            _ if is_redirection || matches!(token, "{" | "}") => {}
            _ => {
                let quoted = ['\'', '"'].into_iter().find_map(|quote| token.strip_prefix(quote)?.strip_suffix(quote));
                let word = quoted.map_or_else(|| token.replace(['"', '\''], ""), |inner| inner.replace("\\\"", "\""));
                let call = calls.last_mut().expect("there is always a call");
                // A later stage matters only if it is a script or a launcher: `cat | node x.js`.
                is_piped &= !(call.is_empty()
                    && (is_script(&word)
                        || SHELL_KEYWORDS.contains(&word.as_str())
                        || INTERPRETERS.contains(&word.as_str())));
                call.extend((!is_piped).then_some(word));
            }
        }
    }
    calls
}

/// A text's opening words, without the dates and numbers that change from run to run.
pub fn for_text(text: &str) -> String {
    const CALENDAR: &str = "monday tuesday wednesday thursday friday saturday sunday january february march april may june \
        july august september october november december am pm utc gmt";
    let is_date = |word: &str| {
        let word = word.to_lowercase();
        word.contains(|c: char| c.is_ascii_digit())
            || CALENDAR.split(' ').any(|name| name == word || name.get(..3) == Some(&word))
    };
    let opening = |line: &str| {
        let words = line.split_whitespace().take(40).map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
        words.filter(|word| !word.is_empty() && !is_date(word)).take(4).collect::<Vec<_>>().join(" ")
    };
    let first = text.lines().take(20).map(opening).find(|words| !words.is_empty());
    first.map_or_else(|| "unnamed hook".to_owned(), |words| shortened(&words, 40))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_command_share_a_label() {
        for (command, label) in [
            (".claude/hooks/digest.sh", "digest"),
            (r#"bash "$CLAUDE_PROJECT_DIR"/.claude/hooks/digest.sh 2>/dev/null || true"#, "digest"),
            (r#"python3 "C:\Users\a b\.claude\hooks\digest.py""#, "digest"),
            (
                r#"R="${CLAUDE_PLUGIN_ROOT}"; [ -z "$R" ] && R=$(ls -d x | head -1); node "$R/run.js" "$R/memo.cjs" hook load"#,
                "memo hook load",
            ),
            (
                "sh -c 'if ! command -v memo >/dev/null 2>&1; then echo no; exit 0; fi; exec memo hook load'",
                "memo hook load",
            ),
            ("go run ${CLAUDE_PROJECT_DIR}/cmd/memo/main.go hook load", "memo hook load"),
            (r#""${MEMO_BIN:-memo}" hook load | head -n 50"#, "memo hook load"),
            (r#"cat "${CLAUDE_PLUGIN_ROOT}/memo.md""#, "cat memo.md"),
            ("shortfall fit docs/rules.md --part 1/3", "shortfall fit rules.md --part 1/3"),
            ("Loading memo...", "Loading memo"),
        ] {
            assert_eq!(for_command(command), label, "{command}");
        }
    }

    #[test]
    fn a_texts_label_holds_from_day_to_day() {
        assert_eq!(for_text("\n# [Status] Tuesday 2026-03-03 9:14pm: open work items today"), "Status open work items");
    }
}
