//! `shortfall export`, and exports as roots.

mod files;
mod merging;

use crate::support::*;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;

const FORMATS: &[&str] = if cfg!(feature = "tables") { &["parquet", "csv", "jsonl"] } else { &["csv", "jsonl"] };

fn export(home: &Home, out: &str, flags: &[&str]) -> String {
    home.stdout(&[&["export", "--out", out, "--format", "jsonl"], flags].concat())
}

fn rows(home: &Home, out: &str, table: &str) -> Vec<Value> {
    home.read(&format!("{out}/{table}.jsonl")).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn files_in(home: &Home, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(home.path(folder)).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

/// What `audit` and `spend` say of these roots.
fn views(home: &Home, roots: &[&str]) -> [Value; 2] {
    let flags: Vec<&str> = roots.iter().flat_map(|root| ["--root", root]).collect();
    ["audit", "spend"].map(|command| home.json(&[&[command][..], &flags].concat()))
}

/// A previewed digest, carried by one request.
fn previewed(id: &str) -> Transcript {
    Transcript::new(id)
        .context_hook("SessionStart", "digest.sh", &digest("Digest", 12_000))
        .prompt("Go")
        .reply()
        .clone()
}

/// Rows in every table. Each path, command and heading holds `private`, and all other text `spoken`.
fn busy_home() -> Home {
    let mut session = Transcript::new("s1");
    session.cwd = "/home/private/app".to_owned();
    let text = format!("# =private, \"a\"\n{}## Last private\nspoken\n", "spoken in a hook\n".repeat(700));
    session.context_hook("SessionStart", "=private/private.sh", &text).prompt("spoken by the user");
    let several: Vec<String> =
        (b'a'..=b'f').map(|letter| format!("private {} is here\nspoken", letter as char)).collect();
    session.attachment(json!({"type": "hook_additional_context", "content": several, "hookEvent": "UserPromptSubmit"}));
    session
        .bash("echo spoken", "spoken by a tool")
        .response(json!({"type": "text", "text": "spoken"}), json!({"input_tokens": 9000}));
    let call = session.call("mcp__private__ask", json!({"question": "spoken"}));
    session.result(&call, "spoken by a server", json!("spoken"));
    session.attachment(json!({"type": "skill_listing", "content": "- private-skill: spoken", "skillCount": 1}));
    session.reply().save("hook-stray-stdout.txt", &digest("private", 11_000));
    let (home, mut fork) = (Home::with(&session), session.fork("s2"));
    let total = json!({"type": "cost-state", "modelUsage": {&fork.model: {"outputTokens": 5_000}}});
    fork.prompt("On").reply().records.push(total);
    home.add(&fork);
    let entry = json!([{"hooks": [{"type": "command", "command": "private.sh"}]}]);
    let declared = json!({"hooks": {"Stop": entry, "PostToolUse": entry}});
    home.write("app/.claude/settings.json", declared.to_string());
    home.write(&session.relative_path(), session.text() + "{\"type\": \"user\", \"spoken");
    home
}

#[test]
fn an_export_of_the_samples_answers_as_they_did_once_they_are_deleted() {
    let (home, samples) = (Home::new(), in_repository("sample-transcripts"));
    for file in walkdir::WalkDir::new(&samples).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
        let relative = file.path().strip_prefix(&samples).unwrap().to_str().unwrap();
        home.write(&format!("live/{relative}"), fs::read(file.path()).unwrap());
    }
    let ledger = format!("{samples}/ledger.jsonl");
    let answers = |root: &str| {
        let commands = [
            &["audit"][..],
            &["spend"],
            &["ledger", &ledger],
            &["audit", "--project", "api", "--since", "2026-10-20"],
            &["spend", "--since", "2026-11-01"],
        ];
        commands.map(|command| remove_free_text(home.json(&[command, &["--root", root]].concat())))
    };
    let live = answers("live");
    for format in FORMATS {
        assert_says(
            &home.stdout(&["export", "--root", "live", "--out", format, "--format", format]),
            "now holds 65 sessions",
        );
    }
    fs::remove_dir_all(home.path("live")).unwrap();
    for format in FORMATS {
        assert_eq!(answers(format), live, "{format}");
    }
}

#[test]
fn a_run_with_nothing_new_writes_nothing_and_a_change_of_settings_is_new() {
    let (mut first, mut second) = (Transcript::new("s1"), Transcript::new("s2"));
    let home = Home::with(first.prompt("Go").reply());
    let gone = home.add(second.prompt("Go").reply());
    let hooks = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "stop.sh"}]}]}});
    home.write("code/app/.claude/settings.json", hooks.to_string());
    let run = || home.stdout(&["export", "--out", "out", "--format", "csv"]);
    let written_at = || fs::metadata(home.path("out/sessions.csv")).unwrap().modified().unwrap();
    run();
    assert_says(&home.read("out/declared_hooks.csv"), "stop.sh");
    let before = written_at();
    fs::remove_file(gone).unwrap();
    assert_says(&run(), "2 sessions");
    assert_eq!(written_at(), before);

    home.write("code/app/.claude/settings.json", "{}");
    run();
    assert!(!home.read("out/declared_hooks.csv").contains("stop.sh"));
}

#[test]
fn every_table_comes_back_from_every_format_as_it_was_written() {
    let home = busy_home();
    let live = views(&home, &[".claude"]).map(remove_free_text);
    export(&home, "direct", &[]);
    assert!(files_in(&home, "direct").iter().all(|(name, bytes)| name == ".lock" || !bytes.is_empty()));
    for format in FORMATS {
        home.stdout(&["export", "--out", format, "--format", format]);
        assert_eq!(views(&home, &[format]).map(remove_free_text), live, "{format}");
        export(&home, &format!("via-{format}"), &["--root", format]);
        assert!(files_in(&home, &format!("via-{format}")) == files_in(&home, "direct"), "{format}");
    }
    assert!(home.read("csv/sections.csv").contains(r#","'=private, ""a""","#));
}

#[test]
fn an_export_holds_no_conversation_text() {
    let home = busy_home();
    export(&home, "kept", &[]);
    for (name, bytes) in files_in(&home, "kept") {
        assert!(!String::from_utf8(bytes).unwrap().contains("spoken"), "{name}");
    }
}

#[test]
fn redacting_leaves_no_path_command_or_heading_and_the_same_figures() {
    let home = busy_home();
    export(&home, "shared", &["--redact"]);
    let (first, own_path) =
        (files_in(&home, "shared"), home.path("").components().next_back().unwrap().as_os_str().to_owned());
    for (name, bytes) in &first {
        let text = String::from_utf8_lossy(bytes);
        for word in ["private", "spoken", "claude/", "stray", "/", own_path.to_str().unwrap()] {
            assert!(!text.contains(word), "{word} in {name}: {text}");
        }
    }
    let figures = |roots| {
        let [audit, spend] = views(&home, roots);
        json!([audit["summary"], spend["billed"], spend["sources"]])
    };
    assert_eq!(figures(&["shared"]), figures(&[".claude"]));
    assert_eq!(figures(&["shared", ".claude"]), figures(&[".claude"]));

    export(&home, "shared", &["--redact"]);
    assert!(files_in(&home, "shared") == first);
    export(&home, "both", &["--root", "shared", "--root", ".claude", "--redact"]);
    assert!(files_in(&home, "both") == first);
    assert_says(&home.error(&["export", "--out", "shared"]), "was exported with --redact");
}

#[test]
fn aliases_are_kept_in_an_export_and_not_applied_twice() {
    let home = Home::with(&previewed("s1"));
    home.write("names.toml", "[aliases]\nlabels = { digest = 'Rules' }\nprojects = { app = 'Shop', '*' = 'Other' }");
    export(&home, "kept", &["--config", "names.toml"]);
    for flags in [&[][..], &["--config", "names.toml"], &["--project", "Shop"]] {
        let hook = &home.json(&[&["audit", "--root", "kept"], flags].concat())["hooks"][0];
        assert_eq!(json!([hook["label"], hook["projects"]]), json!(["Rules", ["Shop"]]));
    }
}
