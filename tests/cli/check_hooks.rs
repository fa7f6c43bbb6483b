//! `shortfall check`: hooks, from one output, from transcripts, and by running them.

use crate::check::{brief, findings, findings_in, found, project, texts_of};
use crate::support::*;
use serde_json::{Value, json};

mod events;

const START: &str = "SessionStart";

fn judged(event: &str, stdout: &str, more: &[&str]) -> Value {
    let arguments = [&["check", "--hook-output", "-", "--event", event, "--format", "json"], more].concat();
    brief(&findings_in(&Home::new().run_with_input(&arguments, stdout)))
}

fn set_hooks(home: &Home, event: &str, entries: Value) {
    home.write("code/app/.claude/settings.json", json!({"hooks": {event: [{"hooks": entries}]}}).to_string());
}

fn on_day(day: u32) -> Transcript {
    let mut transcript = Transcript::new(&format!("s{day}"));
    transcript.at(&format!("2024-01-{day:02}T12:00:00Z"));
    transcript
}

#[test]
fn the_cap_counts_units_and_only_plain_output_is_trimmed() {
    let over = json!([["hook-size", 10_001, 10_000]]);
    for text in texts_of(10_000) {
        assert_eq!(judged(START, &format!("{text}\n"), &[]), json!([]));
        assert_eq!(judged(START, &format!("{text}a"), &[]), over);
        assert_eq!(judged("PreToolUse", &context_json("PreToolUse", &text), &[]), json!([]));
        assert_eq!(judged(START, &context_json(START, &format!("{text}\n")), &[]), over);
    }
}

#[test]
fn the_ceiling_is_the_smaller_of_budget_and_cap() {
    let with_budget = |size, budget| judged(START, &"a".repeat(size), &["--hook-units", budget]);
    assert_eq!(with_budget(6_000, "6000"), json!([]));
    assert_eq!(with_budget(6_001, "6000"), json!([["hook-size", 6_001, 6_000]]));
    assert_eq!(with_budget(1, "10000"), json!([]));
    assert_eq!(with_budget(1, "10001"), json!([["hook-size", 10_001, 10_000]]));
    assert_eq!(with_budget(11_000, "12000"), json!([["hook-size", 12_000, 10_000], ["hook-size", 11_000, 10_000]]));
}

#[test]
fn output_that_goes_nowhere_is_found() {
    for (event, stdout) in [
        ("PostToolUse", "rule"),
        (START, r#"{"additionalContext": "rule"}"#),
        (START, r#"{"hookSpecificOutput": {"additionalContext": "rule"}}"#),
        (START, r#"{"systemMessage": "rule"}"#),
        (START, "{ab}"),
        (START, &context_json("Stop", "rule")),
        ("SessionEnd", &context_json("SessionEnd", "rule")),
    ] {
        assert_eq!(judged(event, stdout, &[]), json!([["hook-channel", 4, null]]), "{stdout}");
    }
    for stdout in ["", "{}", r#"{"decision": "block", "reason": "No", "systemMessage": "Blocked"}"#] {
        assert_eq!(judged("PostToolUse", stdout, &[]), json!([]));
    }
    assert_eq!(judged(START, "{\"a\": 1}\n{\"a\": 2}", &[]), json!([]));
    assert_says(&Home::new().error(&["check", "--hook-output", "-", "--event", "sessionstart"]), START);
}

#[test]
fn a_refusal_that_does_not_name_its_event_is_told_to() {
    let reply = r#"{"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": "No"}}"#;
    let ran = Home::new().run_with_input(&["check", "--hook-output", "-", "--event", "PreToolUse"], reply);
    assert_says(&ran.stdout, r#"Give `hookSpecificOutput` the field "hookEventName": "PreToolUse"."#);
}

#[test]
fn a_start_hook_is_judged_by_its_latest_run() {
    let home = project();
    set_hooks(&home, START, json!([{"command": "d.sh"}]));
    let mut session = on_day(1);
    home.add(session.context_hook(START, "d.sh", &digest("Rules", 10_001)).prompt("Hi").reply());
    assert_eq!(found(&home), json!([["hook-size", 10_001, 10_000]]));
    assert_eq!(findings(&home, &[])[0]["place"], "d.sh");
    home.add(&session.fork("fork"));
    assert_eq!(found(&home), json!([["hook-size", 10_001, 10_000]]));

    home.add(session.context_hook(START, "d.sh", &digest("Rules", 10_000)).prompt("On").reply());
    assert_eq!(found(&home), json!([]));
    assert_eq!(brief(&findings(&home, &["--hook-units", "9999"])), json!([["hook-size", 10_000, 9_999]]));
}

#[test]
fn a_hook_that_was_removed_or_fell_silent_is_not_reported() {
    let home = project();
    home.add(on_day(1).plain_hook(START, "d.sh", &digest("Rules", 12_000)).prompt("Hi").reply());
    assert_eq!(found(&home), json!([["hook-size", 12_000, 10_000]]));
    set_hooks(&home, START, json!([]));
    assert_eq!(found(&home), json!([]));
    set_hooks(&home, START, json!([{"command": "d.sh"}]));
    home.add(on_day(2).prompt("Still starting"));
    assert_eq!(found(&home), json!([["hook-size", 12_000, 10_000]]));
    home.add(on_day(2).prompt("Hi").reply());
    assert_eq!(found(&home), json!([]));
}

#[test]
fn the_newest_session_is_found_when_a_copy_has_mixed_up_the_files_times() {
    let home = project();
    home.add(on_day(20).plain_hook(START, "d.sh", &digest("Rules", 12_000)).prompt("Hi").reply());
    for day in 1..10 {
        home.add(on_day(day).plain_hook(START, "d.sh", "Short").prompt("Hi").reply());
    }
    assert_eq!(found(&home), json!([["hook-size", 12_000, 10_000]]));
}

#[test]
fn a_saved_file_is_evidence_where_the_release_records_no_hooks() {
    let (home, mut session) = (project(), Transcript { release: "2.1.89".to_owned(), ..on_day(1) });
    session.save("hook-1-additionalContext.txt", &digest("Rules", 12_000));
    home.add(session.prompt("Hi").reply());
    assert_eq!(found(&home), json!([["hook-size", 12_000, 10_000]]));
}

#[test]
fn other_hooks_are_judged_by_their_worst_run_and_chatter_is_no_finding() {
    let (home, mut session) = (project(), on_day(1));
    session.prompt("Hi").plain_hook("UserPromptSubmit", "recall.sh", &digest("Notes", 11_000)).reply();
    session.prompt("On").plain_hook("UserPromptSubmit", "recall.sh", "Nothing to recall").reply();
    home.add(session.bash("ls", "a").plain_hook("PostToolUse", "format.sh", "Formatted 3 files").reply());
    assert_eq!(found(&home), json!([["hook-size", 11_000, 10_000]]));
    session.plain_hook("PostToolUse", "rules.sh", &digest("Rules", 500));
    home.add(session.hook_ran(START, "top.sh", r#"{"additionalContext": "rule"}"#, "").reply());
    assert_eq!(
        found(&home),
        json!([["hook-size", 11_000, 10_000], ["hook-channel", 500, null], ["hook-channel", 4, null]])
    );
}

#[cfg(unix)]
mod running {
    use super::*;
    use crate::check::APP;

    fn run_hooks(home: &Home) -> Vec<Value> {
        let mut command = home.command(&["check", APP, "--run-hooks", "--format", "json"]);
        findings_in(&Ran::from(command.env("PATH", "/usr/bin:/bin")))
    }

    #[test]
    fn hooks_run_only_when_asked_and_get_the_clients_input() {
        let home = project();
        let command = r#"cat > input.json; cat "$CLAUDE_PROJECT_DIR/d.md""#;
        set_hooks(&home, START, json!([{"command": command}]));
        home.add(on_day(1).plain_hook(START, command, &digest("Rules", 12_000)).prompt("Hi").reply());
        home.write("code/app/d.md", digest("Rules", 10_000));
        assert_eq!(found(&home), json!([["hook-size", 12_000, 10_000]]));
        assert!(!home.path("code/app/input.json").exists());

        assert_eq!(brief(&run_hooks(&home)), json!([]));
        let input: Value = serde_json::from_str(&home.read("code/app/input.json")).unwrap();
        assert_eq!([&input["hook_event_name"], &input["source"]], [START, "startup"]);
        home.write("code/app/d.md", digest("Rules", 10_001));
        assert_eq!(brief(&run_hooks(&home)), json!([["hook-size", 10_001, 10_000]]));
    }

    #[test]
    fn a_hook_with_args_gets_them_as_they_are() {
        let home = project();
        home.write("code/app/my digest.md", digest("Rules", 10_001));
        set_hooks(&home, START, json!([{"command": "cat", "args": ["${CLAUDE_PROJECT_DIR}/my digest.md"]}]));
        assert_eq!(brief(&run_hooks(&home)), json!([["hook-size", 10_001, 10_000]]));
    }

    #[test]
    fn failures_and_time_outs_lose_the_text() {
        let home = project();
        home.write("code/app/big.json", context_json(START, &digest("Rules", 12_000)));
        let entries = json!([
            {"command": "echo rule; exit 1"},
            {"command": "sleep 1000", "timeout": 0.2},
            {"command": "./not-there.sh"},
            {"command": "exit 1"},
            {"command": format!("echo '{}'; exit 1", context_json(START, "rule"))},
            {"command": format!("echo '{}'; exit 2", context_json(START, "rule"))},
            {"command": "cat big.json", "async": true},
            {"command": "echo late", "async": true},
        ]);
        set_hooks(&home, START, entries);
        let findings = run_hooks(&home);
        let places: Vec<_> = findings.iter().map(|finding| finding["place"].as_str().unwrap()).collect();
        assert_eq!(places, ["echo rule; exit 1", "sleep 1000", "./not-there.sh", "echo late"]);
        assert_says(findings[1]["message"].as_str().unwrap(), "timed out");
    }
}
