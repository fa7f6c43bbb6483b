//! A filter covers every table, and changes no figure. Each reply costs $0.25025.

use crate::support::*;
use serde_json::{Value, json};

const START: &str = "SessionStart";
const ALL_CLEAR: &str = "No hook text was lost";
const TORN_LINE: &str = "{\"type\": \"us\n";

fn build_session(session_id: &str, time: &str) -> Transcript {
    Transcript::new(session_id).at(time).plain_hook(START, "a.sh", &digest("Rules", 8_000)).prompt("Go").reply().clone()
}

fn export(home: &Home, flags: &[&str]) {
    home.stdout(&[&["export", "--out", "history", "--format", "jsonl"], flags].concat());
}

/// The project `acme` has a torn line, and the project `zenith` has only an unreadable transcript.
fn build_damaged_projects() -> Home {
    let home = Home::with(&build_session("s1", "2026-10-01T12:00:00Z"));
    let other = Transcript { cwd: "/home/dev/acme".to_owned(), ..Transcript::new("s2") }.prompt("Go").reply().text();
    home.write(".claude/projects/-home-dev-acme/s2.jsonl", format!("{TORN_LINE}{other}"));
    home.write(".claude/projects/-home-dev-acme/s2/subagents/agent-a1.jsonl", TORN_LINE);
    home.write(".claude/projects/-home-dev-zenith/s3.jsonl", "not JSON\n");
    home
}

#[test]
fn another_projects_problems_are_not_this_ones() {
    let home = build_damaged_projects();
    let ran = home.run(&["audit", "--project", "app", "--fail-on-loss"]);
    assert_says(&ran.stdout, ALL_CLEAR);
    assert_eq!((ran.code, ran.stderr.as_str()), (0, ""));
    assert_eq!(home.exported(&["--project", "app"]).table("problems"), [] as [Value; 0]);
    assert_eq!(home.exported(&["--project", "acme"]).select("problems", "kind"), json!(["torn_line", "torn_line"]));
}

#[test]
fn an_unreadable_transcript_counts_for_each_project_that_it_may_belong_to() {
    for directory in ["-home-dev-code-app", "-home-dev-code-app--claude-worktrees-fix", "-srv-app", "renamed"] {
        let home = Home::with(&build_session("s1", "2026-10-01T12:00:00Z"));
        home.write(&format!(".claude/projects/{directory}/s2.jsonl"), "not JSON\n");
        assert_says(&home.error(&["audit", "--project", "app", "--since", "2026-10-01", "--fail-on-loss"]), directory);
    }
}

#[test]
fn a_problem_of_a_session_outside_the_period_is_left_out() {
    let home = Home::with(&build_session("new", "2026-10-09T12:00:00Z"));
    home.write(&format!("{FOLDER}/old.jsonl"), build_session("old", "2026-10-01T12:00:00Z").text() + TORN_LINE);
    assert_says(&home.stdout(&["audit", "--since", "2026-10-05"]), ALL_CLEAR);
    assert!(!home.stdout(&["audit", "--until", "2026-10-05"]).contains(ALL_CLEAR));
}

#[test]
fn a_filtered_export_removes_no_stored_problem() {
    let home = build_damaged_projects();
    export(&home, &[]);
    export(&home, &["--project", "app"]);
    home.add(&build_session("s4", "2026-10-02T12:00:00Z"));
    export(&home, &["--project", "app"]);
    assert_eq!(home.read("history/problems.jsonl").lines().count(), 3);
}

#[test]
fn a_name_without_any_component_selects_no_project() {
    let home = build_damaged_projects();
    for name in ["", " "] {
        assert_says(&home.error(&["export", "--out", "history", "--project", name]), "--project");
    }
    assert_eq!(home.exported(&["--project", "/"]).table("sessions"), [] as [Value; 0]);
}

#[test]
fn an_export_with_since_updates_the_rows_that_it_has_and_gains_no_earlier_one() {
    let mut session = build_session("s1", "2026-10-01T12:00:00Z");
    let home = Home::with(&session);
    export(&home, &[]);
    home.add(session.at("2026-10-09T12:00:00Z").prompt("On").reply().prompt("On").reply());
    let expected = home.exported(&[]);
    home.add(&build_session("earlier", "2026-10-02T12:00:00Z"));
    for _ in 0..2 {
        export(&home, &["--since", "2026-10-05"]);
        for table in ["deliveries", "requests", "context_items", "sessions"] {
            let text = home.read(&format!("history/{table}.jsonl"));
            let rows: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
            assert_eq!(rows, expected.table(table), "{table}");
        }
    }
    assert_eq!(expected.of("hook", "requests"), json!([3]));
}

#[test]
fn a_comparison_has_no_change_unless_the_transcripts_cover_both_periods() {
    let home = Home::with(&build_session("s1", "2026-10-06T12:00:00Z"));
    home.add(build_session("s2", "2026-10-10T12:00:00Z").prompt("On").reply());
    let compare = ["spend", "--compare", "--by", "model", "--since", "2026-10-08", "--until", "2026-10-14"];
    let screen = home.stdout(&compare);
    assert_says(&screen, "The change is unknown: the transcripts do not cover all of the earlier period.");
    assert!(!screen.contains('%'), "{screen}");
    let json = home.json(&compare);
    assert_eq!([&json["before"]["is_covered"], &json["is_covered"]], [false, true]);
    assert_says(&home.stdout(&[&compare[..], &["--root", ".claude"]].concat()), "either period");

    // Another project's session shows that the client has deleted nothing since September.
    let mut oldest = Transcript { cwd: "/home/dev/other".to_owned(), ..Transcript::new("s0") };
    home.add(oldest.at("2026-09-20T12:00:00Z").prompt("Go").reply());
    assert_says(&home.stdout(&[&compare[..], &["--project", "app"]].concat()), "$0.25 $0.50 +$0.25 +100%");
}

#[test]
fn no_command_panics_on_a_date_at_the_end_of_a_range() {
    for timestamp in
        ["+262142-12-31T23:59:59Z", "-262143-01-01T00:00:00Z", "9999-12-31T23:59:59.999Z", "0000-01-01T00:00:00Z"]
    {
        let mut session = build_session("s1", "2026-10-01T12:00:00Z");
        session.plain_hook(START, "b.sh", &digest("Rules", 12_000)).reply();
        session.records[3..].iter_mut().for_each(|record| record["timestamp"] = json!(timestamp));
        let home = Home::with(&session);
        let zone = if timestamp.starts_with(['+', '9']) { "--timezone=+14:00" } else { "--timezone=-12:00" };
        for command in
            ["audit", "spend --compare", "show last", "context s1", "report --out pages", "query previews-by-week"]
        {
            home.stdout(&Vec::from_iter(command.split(' ').chain([zone])));
        }
        assert_eq!(home.json(&["spend", zone])["billed"]["requests"], 2);
        for flag in ["--since", "--until"] {
            for value in
                [timestamp, &timestamp[..timestamp.find('T').unwrap()], &timestamp[..timestamp.rfind(':').unwrap()]]
            {
                let ran = home.run(&["spend", "--compare", &format!("{flag}={value}"), zone]);
                assert!(matches!(ran.code, 0 | 2), "{flag} {value}: {}", ran.stderr);
            }
        }
    }
}

#[test]
fn an_export_with_a_stored_date_at_the_end_of_the_range_opens() {
    let home = Home::with(&build_session("s1", "2026-10-01T12:00:00Z"));
    export(&home, &[]);
    let requests =
        home.read("history/requests.jsonl").replace("2026-10-01T12:00:00.030Z", "+262142-12-31T23:59:59.000Z");
    assert!(requests.contains("262142"));
    home.write("history/requests.jsonl", requests);
    home.write("history/shortfall-export.json", r#"{"format_version": 2, "format": "jsonl", "redacted": false}"#);
    assert_eq!(home.json(&["spend", "--root", "history", "--timezone", "Asia/Tokyo"])["billed"]["requests"], 1);
}
