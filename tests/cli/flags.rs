//! The flags that the commands share.

use crate::support::*;
use serde_json::json;

fn two_roots() -> Home {
    let home = Home::new();
    for name in ["one", "two"] {
        let mut session = Transcript { cwd: format!("/home/dev/{name}"), ..Transcript::new(name) };
        home.write(&format!("{name}/projects/p/{name}.jsonl"), session.prompt("Go").reply().text());
    }
    home
}

#[test]
fn they_may_stand_before_the_command() {
    let home = two_roots();
    assert_says(&home.stdout(&["--root", "one", "--timezone=UTC", "spend"]), "1 request cost $0.25");
    assert_says(&home.stdout(&["--root", "one", "--project", "spend"]), "No session");
    assert_says(&home.stdout(&["--all", "--fail-on-loss", "--root", "one", "audit"]), "Project Sessions");
    home.stdout(&["--format", "jsonl", "--root", "one", "export", "--out", "history"]);
    assert!(home.path("history/requests.jsonl").exists());
}

#[test]
fn a_commands_own_flag_may_stand_before_it_as_in_the_first_release() {
    let home = two_roots();
    home.stdout(&["--root", "one", "--redact", "--out=pages", "report"]);
    assert!(!home.read("pages/index.html").contains("/home/dev"));
    assert_eq!(home.run(&["--as-hook", "check"]).stderr, home.run(&["check", "--as-hook"]).stderr);
    assert_says(&home.error(&["--redact", "spend"]), "unexpected argument '--redact'");
}

#[test]
fn a_list_may_be_split_around_the_command() {
    let home = two_roots();
    let requests = |flags: &[&str]| home.json(flags)["billed"]["requests"].clone();
    assert_eq!(requests(&["--root", "one", "spend", "--root", "two"]), json!(2));
    assert_eq!(
        requests(&["--project", "one", "spend", "--root", "one", "--root", "two", "--project", "two"]),
        json!(2)
    );
    assert_eq!(requests(&["--project", "one", "spend", "--root", "one", "--root", "two"]), json!(1));
}

#[test]
fn one_that_a_command_would_ignore_is_refused_and_is_not_in_its_help() {
    let home = two_roots();
    for (words, flag) in [
        (&["check", "--project", "app"][..], "--project"),
        (&["--root", "one", "probe"], "--root"),
        (&["spend", "--fail-on-loss"], "--fail-on-loss"),
        (&["report", "--out", "pages", "--format", "csv"], "--format"),
    ] {
        assert_says(&home.error(words), &format!("does not take {flag}"));
        let command = words.iter().find(|word| ["check", "probe", "spend", "report"].contains(word)).unwrap();
        assert!(!home.stdout(&[command, "--help"]).contains(flag), "{command} {flag}");
    }
    assert_says(&home.error(&["--prices", "mine.toml"]), "`audit` does not take --prices");
    assert_says(&home.error(&["audit", "--format", "parquet"]), "table, json, csv or markdown");
    assert_says(&home.error(&["export", "--out", "history", "--format", "table"]), "parquet, csv or jsonl");
    assert_eq!(home.run(&["--since", "7d", "check", "--as-hook"]).code, 0);
}

#[test]
fn a_table_uses_the_width_that_it_is_given() {
    let name = "a-project-whose-name-is-far-too-long-for-a-narrow-terminal";
    let home = Home::with(Transcript { cwd: format!("/home/dev/{name}"), ..Transcript::new("s1") }.reply());
    let table = |columns| Ran::from(home.command(&["audit", "--all"]).env("COLUMNS", columns)).stdout;
    assert!(table("140").contains(name));
    assert!(table("80").lines().all(|line| line.len() <= 80) && table("80").contains("terminal"));
}
