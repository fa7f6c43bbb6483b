//! What the client writes down when a hook fails: why it refused the reply, or why the hook did not start.

use super::verdict::Cause;
use regex::Regex;
use std::sync::LazyLock;

const AFTER_AN_EXIT: &str = "Failed with non-blocking status code: ";
const BEFORE_A_START: &str = "Failed to run: ";
/// What the client puts in the place of an empty stderr.
pub const NO_ERROR: &str = "No stderr output";

/// A cause that the client's record gives, and the words in which it does.
#[derive(Debug, PartialEq)]
pub struct Complaint<'a> {
    pub cause: Cause,
    pub words: &'a str,
}

impl<'a> Complaint<'a> {
    /// `None` if the hook ran and failed by itself.
    pub fn parse(stderr: &'a str, exit_code: i32) -> Option<Self> {
        let first_line = stderr.lines().next()?;
        let complaint = |cause, words| Some(Self { cause, words });
        if let Some(rest) = first_line.strip_prefix("Hook JSON output validation failed") {
            let words = rest.trim_start_matches([' ', '—', ':']);
            let cause = if words.contains("hookEventName") { Cause::BadJsonShape } else { Cause::InvalidField };
            return complaint(cause, words.split(" (top-level ").next()?);
        }
        if first_line.starts_with("Hook output looks like a JSON object") {
            return complaint(Cause::InvalidJson, first_line.rsplit("— ").next()?.split(". ").next()?);
        }
        if first_line.contains(" hooks are not available for the ") {
            return complaint(Cause::UnsupportedType, own_error(first_line)?);
        }
        let not_started = first_line.strip_prefix(BEFORE_A_START);
        if let Some(words) = not_started.filter(|words| words.contains("incorrect event name")) {
            return complaint(Cause::BadJsonShape, words.split(". Full stdout").next()?);
        }
        let from_the_shell = own_error(stderr)?.lines().find_map(|line| Some((start_failure(line, exit_code)?, line)));
        match from_the_shell {
            Some((cause, line)) => complaint(cause, line.trim()),
            None => complaint(Cause::CouldNotStart, not_started?),
        }
    }
}

/// A script's own commands can print the same words, so the exit code must agree.
pub fn start_failure(line: &str, exit_code: i32) -> Option<Cause> {
    let has = |words: &[&str]| words.iter().any(|word| line.contains(word));
    let is_from_spawn = line.contains("spawn");
    if (exit_code == 126 && has(&["ermission denied"])) || (is_from_spawn && has(&["EACCES"])) {
        Some(Cause::NotExecutable)
    } else if (exit_code == 127 && has(&["not found", "o such file or directory"]))
        || (is_from_spawn && has(&["ENOENT"]))
        || has(&[": can't open file '", "Error: Cannot find module '/", "is not recognized as "])
        || (line.contains("sh: 0: ") && has(&["cannot open"]))
    {
        Some(Cause::NotFound)
    } else {
        None
    }
}

/// What the hook or its shell wrote, without the client's lead. `None` if that is nothing.
pub fn own_error(stderr: &str) -> Option<&str> {
    let after_lead = [AFTER_AN_EXIT, BEFORE_A_START].iter().find_map(|lead| stderr.strip_prefix(lead));
    let error = after_lead.or_else(|| Some(split_blocking(stderr)?.1)).unwrap_or(stderr).trim();
    Some(error).filter(|error| !error.is_empty() && *error != NO_ERROR)
}

/// The program or script that a failure to start names.
pub fn named_program(words: &str) -> Option<&str> {
    static PLACES: LazyLock<Regex> = LazyLock::new(|| {
        let quoted = r"(?:spawn|open file|find module|The term|^) ?'([^']+)'";
        let by_zsh = r"^zsh:[0-9]*: [a-z ]+: (.+)$";
        let by_dash = r"cannot open (.+): No such file";
        let by_sh =
            r"(?:^|: )((?:[^:]|:[/\\])+): (?:Permission denied|(?:command )?not found|No such file or directory)$";
        Regex::new(&[quoted, by_zsh, by_dash, by_sh].join("|")).expect("the pattern is valid")
    });
    PLACES.captures(words)?.iter().skip(1).flatten().next().map(|found| found.as_str())
}

/// Splits the `[command]: text` that the client makes of a blocking hook's stderr.
pub fn split_blocking(message: &str) -> Option<(&str, &str)> {
    message.strip_prefix('[')?.split_once("]: ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_names_what_it_could_not_start() {
        use Cause::{NotExecutable, NotFound};
        for (error, code, cause, program) in [
            ("/bin/sh: 1: /a b/x.sh: Permission denied", 126, NotExecutable, "/a b/x.sh"),
            ("/bin/sh: line 1: memo: command not found", 127, NotFound, "memo"),
            ("sh: .claude/hooks/x.sh: No such file or directory", 127, NotFound, ".claude/hooks/x.sh"),
            ("/usr/bin/bash: C:/a/x.sh: No such file or directory", 127, NotFound, "C:/a/x.sh"),
            ("zsh:1: command not found: memo", 127, NotFound, "memo"),
            ("sh: 0: cannot open /a/x.sh: No such file", 2, NotFound, "/a/x.sh"),
            ("python3: can't open file '/a/x.py': [Errno 2] No such file or directory", 2, NotFound, "/a/x.py"),
            ("node:internal\n  throw err;\nError: Cannot find module '/a/x.js'", 1, NotFound, "/a/x.js"),
            ("Error: ENOENT: no such file or directory, posix_spawn '/a/x'", 1, NotFound, "/a/x"),
        ] {
            let stderr = format!("{AFTER_AN_EXIT}{error}");
            let complaint = Complaint::parse(&stderr, code).unwrap();
            assert_eq!((complaint.cause, named_program(complaint.words)), (cause, Some(program)), "{error}");
        }
    }

    #[test]
    fn a_scripts_own_error_is_no_failure_to_start() {
        assert_eq!(Complaint::parse(&format!("{AFTER_AN_EXIT}cat: /a: Permission denied"), 1), None);
        assert_eq!(Complaint::parse(&format!("{AFTER_AN_EXIT}cat: /a: No such file or directory"), 1), None);
    }
}
