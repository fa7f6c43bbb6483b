//! Ctrl-C leaves no temporary file, and the next run clears what a kill left.

use crate::check::{APP, project};
use crate::support::*;
use serde_json::json;
use std::process::{Command, Stdio};

fn names_in(home: &Home, folder: &str) -> Vec<String> {
    let entries = home.path(folder).read_dir().into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

fn temporary_in(home: &Home, folder: &str) -> Vec<String> {
    names_in(home, folder).into_iter().filter(|name| name.starts_with('.') && name != ".lock").collect()
}

/// Sends `signal` as soon as the run has a temporary file in `out`. Returns its exit code.
fn interrupt(home: &Home, words: &[&str], signal: &str) -> Option<i32> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shortfall"));
    command.args(words).env_clear().env("HOME", home.path("")).current_dir(home.path("")).stdout(Stdio::null());
    let mut child = command.env("SHORTFALL_MANAGED_DIR", "").spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        if !temporary_in(home, "out").is_empty() {
            Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
            break;
        }
    }
    child.wait().unwrap().code()
}

/// However early or late the signal comes, these must hold.
#[test]
fn a_report_or_an_export_leaves_nothing_behind() {
    let home = Home::new();
    for number in 0..300 {
        let mut session =
            Transcript { cwd: format!("/home/dev/private{number}"), ..Transcript::new(&format!("s{number}")) };
        home.add(session.prompt("Go").reply());
    }
    for words in [&["report", "--out", "out"][..], &["export", "--out", "out", "--format", "csv"]] {
        for signal in ["INT", "TERM"] {
            let code = interrupt(&home, words, signal);
            assert!(matches!(code, Some(130 | 0)), "{code:?}");
            assert_eq!(temporary_in(&home, "out"), [""; 0]);
        }
        interrupt(&home, words, "KILL");
        home.stdout(words);
        assert_eq!(temporary_in(&home, "out"), [""; 0]);
    }
}

#[test]
fn running_hooks_leaves_no_scratch_folder() {
    let home = project();
    std::fs::create_dir(home.path("tmp")).unwrap();
    let run_hook = |command: &str| {
        let settings = json!({"hooks": {"SessionStart": [{"hooks": [{"command": command}]}]}});
        home.write("code/app/.claude/settings.json", settings.to_string());
        let mut check = home.command(&["check", APP, "--run-hooks"]);
        check.env("TMPDIR", home.path("tmp")).env("PATH", "/usr/bin:/bin").output().unwrap().status.code()
    };
    assert_eq!(run_hook("kill -INT $PPID; sleep 1000"), Some(2));
    assert_eq!(names_in(&home, "tmp"), [""; 0]);
    assert_eq!(run_hook("kill -KILL $PPID"), None);
    assert_eq!(names_in(&home, "tmp").len(), 2);
    assert_eq!(run_hook("true"), Some(0));
    assert_eq!(names_in(&home, "tmp"), [""; 0]);
}
