//! What must not leave the machine: the secrets in hooks' commands and, with `--redact`, private names.

use crate::check::{APP, project};
use crate::support::*;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

const START: &str = "SessionStart";
const COMMAND: &str = "NOTES_TOKEN=made-up-1 digest.sh --api-key made-up-2 --db postgres://app:made-up-3@localhost/app";
const MASKED: &str = "NOTES_TOKEN=*** digest.sh --api-key *** --db postgres://app:***@localhost/app";

fn previewed(command: &str) -> Transcript {
    Transcript::new("s1").plain_hook(START, command, &digest("Rules", 12_000)).prompt("Go").reply().clone()
}

fn all_in(home: &Home, folder: &str) -> String {
    let files = home.path(folder).read_dir().unwrap();
    files.map(|entry| std::fs::read_to_string(entry.unwrap().path()).unwrap()).collect()
}

#[test]
fn no_command_shows_or_stores_a_secret() {
    let (home, mut session) = (project(), previewed(COMMAND));
    let inferred = "recall.sh --token made-up-4";
    let hooks = |command| json!([{"hooks": [{"command": command}]}]);
    let settings = json!({"hooks": {START: hooks(COMMAND), "UserPromptSubmit": hooks(inferred)}});
    home.write("code/app/.claude/settings.json", settings.to_string());
    home.add(session.unnamed_context("UserPromptSubmit", &digest("Notes", 11_000)).reply());
    home.write("books.jsonl", json!({"session_id": "s1", "hook": COMMAND, "chars": 12_000}).to_string());

    let names = json!([[MASKED, "digest --api-key *** --db app"], ["recall.sh --token ***", "recall --token ***"]]);
    assert_eq!(home.query_hooks("name label"), names);
    assert_eq!(home.json(&["ledger", "books.jsonl"])["rows"][0]["status"], "overstated");
    home.stdout(&["report", "--out", "pages", "--ledger", "books.jsonl"]);
    home.stdout(&["export", "--out", "history", "--format", "csv"]);
    let mut said = all_in(&home, "pages") + &all_in(&home, "history");
    let run_hooks = if cfg!(unix) { &["check", APP, "--run-hooks"][..] } else { &["check", APP] };
    for command in
        [&["audit", "--all"][..], &["spend"], &["show", "s1"], &["check", APP], run_hooks, &["ledger", "books.jsonl"]]
    {
        for format in ["table", "json"] {
            let ran = home.run(&[command, &["--format", format]].concat());
            assert!(ran.stdout.contains("***"), "{command:?} does not name the hook: {}", ran.stdout);
            said += &(ran.stdout + &ran.stderr);
        }
    }
    assert!(!said.contains("made-up"));
}

#[test]
fn a_masked_command_is_still_known_by_its_settings_and_its_alias() {
    let home = project();
    home.add(&previewed(COMMAND));
    home.write(
        "code/app/.claude/settings.json",
        json!({"hooks": {START: [{"hooks": [{"command": COMMAND}]}]}}).to_string(),
    );
    home.write(".claude/shortfall.toml", format!("[aliases.labels]\n'{COMMAND}' = 'house rules'"));
    assert_says(&home.run(&["check", APP]).stdout, "the SessionStart hook house rules is over the cap");
}

#[test]
fn commands_that_differ_only_in_a_secret_are_one_hook() {
    let mut session = previewed("a.sh --token one");
    let home = Home::with(session.plain_hook(START, "a.sh --token two", "Short"));
    let name = format!("a.sh *** #{:010x}", xxh3_64(b"a.sh --token ***") >> 24);
    assert_eq!(home.rows().select("hook_runs", "name runs"), json!([[name, 2]]));
    home.write(
        ".claude/shortfall.toml",
        "[aliases.labels]\n'a.sh --token one' = 'rules'\n'a.sh --token two' = 'notes'",
    );
    assert_eq!(home.json(&["audit"])["findings"][0]["owner"]["label"], "notes / rules");
}

#[test]
fn a_whole_text_does_not_clear_another_hook_with_the_same_masked_command() {
    let (home, mut session) = (project(), previewed("a.sh --token one"));
    home.add(session.at("2026-10-01T12:00:30Z").plain_hook(START, "a.sh --token two", "Short"));
    assert_eq!(home.run(&["check", APP]).code, 1);
    assert_eq!(home.json(&["audit"])["findings"][0]["evidence"]["still_happening"], true);

    home.add(Transcript::new("s2").at("2026-10-02T12:00:00Z").plain_hook(START, "a.sh --token one", "Short").reply());
    assert_eq!(home.run(&["check", APP]).code, 0);
}

/// Makes an export what the first release would have written.
fn rewrite_export(home: &Home, replacements: &[(&str, &str)]) {
    for table in ["deliveries", "hook_runs", "requests", "context_items"] {
        let file = format!("history/{table}.jsonl");
        home.write(&file, replacements.iter().fold(home.read(&file), |text, (from, to)| text.replace(from, to)));
    }
    let mut manifest: Value = serde_json::from_str(&home.read("history/shortfall-export.json")).unwrap();
    manifest["checksums"] = json!({});
    manifest["format_version"] = json!(2);
    home.write("history/shortfall-export.json", manifest.to_string());
}

#[test]
fn an_older_exports_secrets_are_masked_when_it_is_read_and_gone_when_it_is_written() {
    let home = Home::with(&previewed(COMMAND));
    home.stdout(&["export", "--out", "history", "--format", "jsonl"]);
    let masked = all_in(&home, "history");
    let expected_audit = home.json(&["audit", "--root", "history"]);
    let stored = &expected_audit["findings"][0]["owner"];
    let [name, label] = ["name", "label"].map(|field| stored[field].as_str().unwrap());
    rewrite_export(&home, &[(name, COMMAND), (label, "digest --api-key made-up-2 --db app")]);
    assert_says(&all_in(&home, "history"), "made-up-2");
    assert_eq!(home.json(&["audit", "--root", "history"]), expected_audit);
    home.stdout(&["export", "--out", "history"]);
    assert_eq!(all_in(&home, "history").len(), masked.len());
    assert!(!all_in(&home, "history").contains("made-up"));
}

#[test]
fn an_older_redacted_export_counts_a_masked_hook_once_and_loses_its_private_names() {
    let home = Home::with(&previewed(COMMAND));
    let export = || home.stdout(&["export", "--out", "history", "--format", "jsonl", "--redact"]);
    export();
    let stand_in = |command: &str| format!("name-{:010x}", xxh3_64(command.as_bytes()) >> 24);
    assert_says(&home.read("history/hook_runs.jsonl"), &stand_in(MASKED));
    rewrite_export(
        &home,
        &[(&stand_in(MASKED), &stand_in(COMMAND)), ("claude-opus-4-8", "acme-opus"), ("msg_", "gone_")],
    );
    export();
    assert_eq!(home.read("history/hook_runs.jsonl").lines().count(), 1);
    assert!(!all_in(&home, "history").contains("acme"));
}

#[test]
fn redacting_keeps_only_public_names_of_models_and_tools() {
    let mut session = Transcript::new("s1");
    for (model, tool) in [
        ("claude-opus-4-8", "Bash"),
        ("arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-sonnet-4-6-v1:0", "AcmePayroll"),
        ("arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/acme", "mcp__acme__query"),
    ] {
        session.model = model.to_owned();
        let call = session.call(tool, json!({}));
        session.result(&call, "Done", json!({}));
    }
    let home = Home::with(&session);
    home.stdout(&["export", "--out", "history", "--format", "csv", "--redact"]);
    home.stdout(&["report", "--out", "pages", "--redact"]);
    let (history, pages) = (all_in(&home, "history"), all_in(&home, "pages"));
    for text in [&history, &pages] {
        assert!(!text.contains("123456789012") && !text.to_lowercase().contains("acme"), "{text}");
    }
    for public in [",claude-opus-4-8,", ",claude-sonnet-4-6,", ",model-", ",Bash,"] {
        assert_says(&history, public);
    }
}
