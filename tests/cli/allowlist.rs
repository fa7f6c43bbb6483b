//! No free text reaches an export, a page, SARIF or an annotation.

use crate::check::{APP, project};
use crate::support::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use std::fs;
use std::io::Read;

const MARKER: &str = "quincejelly";
const START: &str = "SessionStart";
const PROMPT: &str = "UserPromptSubmit";

/// Each output that is made to be passed on, with its name.
fn collect_shared_outputs(home: &Home, project_directory: &str, check_flags: &[&str]) -> Vec<(String, String)> {
    home.stdout(&["export", "--out", "out/history", "--format", "jsonl"]);
    home.stdout(&["report", "--out", "out/pages"]);
    let mut outputs = read_files(home, "out");
    for format in ["sarif", "github"] {
        let ran = home.run(&[&["check", project_directory, "--format", format], check_flags].concat());
        outputs.push((format.to_owned(), ran.stdout));
    }
    outputs
}

fn read_files(home: &Home, directory: &str) -> Vec<(String, String)> {
    let entries = walkdir::WalkDir::new(home.path(directory)).into_iter().map(Result::unwrap);
    let read_file = |path: &std::path::Path| (path.display().to_string(), fs::read_to_string(path).unwrap());
    entries.filter(|entry| entry.path().is_file()).map(|entry| read_file(entry.path())).collect()
}

#[track_caller]
fn assert_no_marker(outputs: &[(String, String)]) {
    for (name, text) in outputs {
        let leak = text.lines().chain([name.as_str()]).find(|line| line.to_lowercase().contains(MARKER));
        assert_eq!(leak, None, "{name}");
    }
}

/// One line that has the marker first, last or between other words and shell syntax. It is no heading, which would stay.
fn generate_free_text() -> impl Strategy<Value = String> {
    let words =
        ["Draft", "the", "--flag", "-p", "KEY=1", ";", "&&", "|", "'", "\"", "x #", "(", "exec", "node", "a/b", "$X"];
    let list = || prop::collection::vec(prop::sample::select(words.to_vec()), 0..4);
    (list(), list()).prop_map(|(before, after)| [before, vec![MARKER], after].concat().join(" "))
}

/// A command whose marker is anything but its program.
fn generate_command() -> impl Strategy<Value = String> {
    prop::sample::select(vec![
        "notify.sh @",
        "true @ other",
        "KEY=@ ./notify.sh",
        "KEY='a @' true",
        r"KEY=a\ @ true",
        "echo @ | cat",
        "true # note; @",
        "true push.example/@-8f3k2",
        "true https://@:x@example.invalid/a.js",
        "sh -c 'true @'",
        "env -u @ true",
        "cat <<END\n@\nEND",
        "case x in a) ;; @) ;; esac",
        "${PWD:-@}/notify.sh",
        "true; shortfall rescue --entry @",
    ])
    .prop_map(|template| template.replacen('@', MARKER, 1))
}

fn build_hook_record(kind: &str, event: &str, command: &str, fields: Value) -> Value {
    let mut record =
        json!({"type": kind, "hookEvent": event, "hookName": event, "toolUseID": event, "command": command});
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    record
}

fn write_settings(home: &Home, command: &str, text: &str) {
    let entries = json!([
        {"type": "command", "command": command},
        {"type": "command", "command": "true status", "statusMessage": text},
        {"type": "command", "command": "true", "args": [text]},
        {"type": "command", "command": "sh noisy.sh"},
        {"type": "command", "command": "sh stray.sh"},
        {"type": "command", "command": format!("{command} "), "timeout": text},
        {"type": "prompt", "prompt": text, "statusMessage": format!("{text} again")},
        {"type": "http", "url": format!("https://example.invalid/{MARKER}?q={text}"), "headers": {"X": text}},
    ]);
    let groups = json!([{"hooks": entries}, {"matcher": format!("({text}"), "hooks": [{"command": "true matcher"}]}]);
    let settings = json!({"hooks": {START: groups}, "env": {"NOTE": text}});
    home.write("code/app/.claude/settings.json", settings.to_string());
    home.write("code/app/noisy.sh", "echo \"$NOTE\"; echo \"$NOTE\" >&2; exit 1");
    home.write("code/app/stray.sh", format!("echo \"$NOTE\"; echo '{}'", context_json(START, "Rules")));
    let description = format!("{text} ").repeat(200);
    home.write(
        "code/app/.claude/skills/long/SKILL.md",
        format!("---\ndescription: {}\n---\n{text}", json!(description)),
    );
    home.write(
        "code/app/.claude/shortfall.toml",
        format!("[[accept]]\ndetector = 'memory-cut'\nreason = {}", json!(text)),
    );
    home.write("code/app/CLAUDE.md", format!("{text}\n@README.md:{MARKER}\n"));
}

fn write_transcripts(home: &Home, command: &str, text: &str) {
    let long_text = format!("{text}\n").repeat(12_000 / text.len());
    let mut session = Transcript::new("s1");
    for name in [command, text, &format!("{text} again")] {
        session.plain_hook(START, name, &long_text);
    }
    session.prompt(text).unnamed_context(PROMPT, &long_text).unnamed_context(PROMPT, text);
    session.bash(text, text);
    let prose = format!("{text} and six more words than that");
    session.hook_ran(PROMPT, "key.sh", &json!({text: prose}).to_string(), "");
    for (exit_code, stderr) in [
        (1, format!("Failed with non-blocking status code: {text}")),
        (127, format!("sh: 1: {text}: not found")),
        (126, format!("sh: 1: {text}: Permission denied")),
        (1, format!("Failed to run: {text}")),
        (0, format!("Hook JSON output validation failed — {text}: {text}")),
    ] {
        let fields = json!({"exitCode": exit_code, "stderr": stderr, "stdout": text});
        let script = format!("fails-{}.sh", session.records.len());
        session.attachment(build_hook_record("hook_non_blocking_error", PROMPT, &script, fields));
    }
    // The client records `/goal` like this.
    let feedback = json!({"role": "user", "content": format!("Stop hook feedback:\n[{text} is done]: {text}")});
    session.record(json!({"type": "user", "isMeta": true, "message": feedback}));
    session.record(json!({"type": text}));
    session.response(json!({"type": "text", "text": text}), json!({"input_tokens": 50_000, "output_tokens": 10}));
    home.add(&session);

    let mut subagent = Transcript { agent: Some("a1".to_owned()), ..Transcript::new("s1") };
    subagent.prompt(text).context_hook("SubagentStart", command, text).reply();
    let agent_id = format!("a{MARKER}-0123456789abcdef");
    let records = subagent.text().replace("\"a1\"", &format!("\"{agent_id}\""));
    home.write(&format!("{FOLDER}/s1/subagents/agent-{agent_id}.jsonl"), records + "{\"torn");
}

proptest! {
    #![proptest_config(Config { cases: 24, max_shrink_iters: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_marker_in_any_free_text_is_not_passed_on(command in generate_command(), text in generate_free_text(), runs_hooks: bool) {
        let home = project();
        write_settings(&home, &command, &text);
        write_transcripts(&home, &command, &text);
        let check_flags: &[&str] = if runs_hooks && cfg!(unix) { &["--run-hooks"] } else { &[] };
        let outputs = collect_shared_outputs(&home, APP, check_flags);
        assert_no_marker(&outputs);
        // The outputs have findings, and the terminal still shows the marker.
        assert_says(&outputs.last().unwrap().1, "::error file=");
        assert_says(&home.stdout(&["audit", "--all"]), MARKER);
    }
}

/// Appends the marker to every string but those whose key holds an id, a keyword, a path or a name.
fn mark_free_text(value: &mut Value, key: &str) {
    const SAFE_KEYS: &str = "type subtype role uuid parentUuid sessionId id tool_use_id toolUseID timestamp version model \
        cwd path filename mentions name names addedNames agentType speed inference_geo hookEvent hookName \
        attributionSkill attributionPlugin attributionAgent";
    match value {
        Value::String(text) if !SAFE_KEYS.split_whitespace().any(|safe| safe == key) => *text += &format!("\n{MARKER}"),
        Value::Array(items) => items.iter_mut().for_each(|item| mark_free_text(item, key)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, field)| mark_free_text(field, key)),
        _ => {}
    }
}

#[test]
fn a_marker_in_any_field_of_a_real_clients_record_is_not_passed_on() {
    let home = project();
    let fixtures = walkdir::WalkDir::new(in_repository("tests/fixtures/client")).sort_by_file_name();
    for path in fixtures.into_iter().map(|entry| entry.unwrap().into_path()) {
        let path_text = path.to_str().unwrap().replace('\\', "/");
        let mut text = String::new();
        if path_text.ends_with(".jsonl.gz") {
            flate2::read::GzDecoder::new(fs::File::open(&path).unwrap()).read_to_string(&mut text).unwrap();
        } else if path_text.ends_with(".jsonl") {
            text = fs::read_to_string(&path).unwrap();
        } else {
            continue;
        }
        let mark_line = |line: &str| {
            let mut record = serde_json::from_str(line).unwrap();
            mark_free_text(&mut record, "");
            format!("{record}\n")
        };
        let (_, relative_path) = path_text.trim_end_matches(".gz").split_once("/-home-dev-app/").unwrap();
        home.write(&format!("{FOLDER}/{relative_path}"), text.lines().map(mark_line).collect::<String>());
    }
    assert!(home.json(&["audit"])["summary"]["sessions"].as_u64() > Some(30));
    assert_no_marker(&collect_shared_outputs(&home, APP, &[]));
}

fn build_previews(commands: &[&str]) -> Transcript {
    let mut session = Transcript::new("s1");
    for command in commands {
        session.plain_hook(START, command, &digest(&format!("Rules {}", session.records.len()), 12_000));
    }
    session.prompt("Go").reply().clone()
}

fn declare_hooks(home: &Home, commands: &[&str]) {
    let entries = Vec::from_iter(commands.iter().map(|command| json!({"type": "command", "command": command})));
    home.write("code/app/.claude/settings.json", json!({"hooks": {START: [{"hooks": entries}]}}).to_string());
}

fn format_hash(text: &str) -> String {
    format!("{:010x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 24)
}

fn list_labels(home: &Home, roots: &[&str]) -> Value {
    let root_flags = roots.iter().flat_map(|root| ["--root", root]);
    let sql = "select distinct label from deliveries where source = 'hook' order by label";
    pick(home.json(&Vec::from_iter(["query", sql].into_iter().chain(root_flags))).as_array().unwrap(), "label")
}

#[test]
fn a_command_is_stored_as_its_program_and_a_hash_that_keeps_it_apart() {
    let home = project();
    declare_hooks(&home, &["memo load"]);
    home.add(&build_previews(&["hooks/a.sh", "hooks/a.sh one", "hooks/a.sh two", "memo load", "other load"]));
    let hashed = |program: &str, text: &str| format!("{program} #{}", format_hash(text));
    let expected = json!([
        ["hooks/a.sh", "a"],
        [hashed("hooks/a.sh", "hooks/a.sh one"), hashed("a", "a one")],
        [hashed("hooks/a.sh", "hooks/a.sh two"), hashed("a", "a two")],
        [hashed("memo", "memo load"), hashed("memo", "memo load")],
        [hashed("unnamed", "other load"), hashed("unnamed", "other load")],
    ]);
    assert_eq!(home.rows().of("hook", "name label"), expected);
}

#[test]
fn a_hook_is_one_hook_in_an_export_and_in_the_transcripts_whatever_the_settings_become() {
    let home = project();
    declare_hooks(&home, &["memo load"]);
    let first_transcript = home.add(&build_previews(&["memo load"]));
    home.stdout(&["export", "--out", "history", "--format", "jsonl"]);
    fs::remove_file(first_transcript).unwrap();
    declare_hooks(&home, &[]);
    home.add(Transcript::new("s2").plain_hook(START, "memo load", &digest("Rules", 12_000)).reply());

    assert_eq!(list_labels(&home, &["history", ".claude"]), json!(["memo load"]));
    home.stdout(&["export", "--out", "history"]);
    assert_eq!(list_labels(&home, &["history"]), json!([format!("memo #{}", format_hash("memo load"))]));
}

#[test]
fn aliases_and_accepted_findings_apply_to_hashed_names() {
    let home = Home::with(&build_previews(&["a.sh one", "a.sh two"]));
    home.stdout(&["export", "--out", "history", "--format", "jsonl"]);
    let config =
        "[aliases.labels]\n'a.sh one' = 'house rules'\n[[accept]]\ndetector = 'hook-over-cap'\nlabel = 'a two'";
    home.write("own.toml", config);
    let audit = home.json(&["audit", "--root", "history", "--config", "own.toml"]);
    let findings = audit["findings"].as_array().unwrap();
    let summaries = Vec::from_iter(findings.iter().map(|found| json!([found["owner"]["label"], found["accepted"]])));
    assert_eq!(summaries, [json!([format!("a #{}", format_hash("a two")), true]), json!(["house rules", false])]);

    home.stdout(&["report", "--out", "pages", "--config", "own.toml"]);
    assert_says(&home.read("pages/index.html"), "house rules");
}

#[test]
fn an_older_export_is_cleaned_when_it_is_read_and_rewritten_without_any_transcript() {
    let mut session = build_previews(&["a.sh ARGUMENT", "b.sh aliased"]);
    let home = Home::with(session.unnamed_context(PROMPT, "ARGUMENT first").reply());
    home.stdout(&["export", "--out", "history", "--format", "jsonl"]);
    let sql = "select delivery_id from deliveries order by delivery_id";
    let expected_ids = home.json(&["query", sql]);
    fs::remove_dir_all(home.path(".claude")).unwrap();

    // The values that format 2 stores.
    let command = format!("a.sh {MARKER}");
    let replacements = [
        (format!("a.sh #{}", format_hash("a.sh ARGUMENT")), command.clone()),
        (format!("a #{}", format_hash("a ARGUMENT")), format!("a {MARKER}")),
        (format!("b.sh #{}", format_hash("b.sh aliased")), "b.sh aliased".to_owned()),
        (format!("b #{}", format_hash("b aliased")), "house rules".to_owned()),
        (format!("unnamed #{}", format_hash("ARGUMENT first")), format!("{MARKER} first")),
        ("\"reason\":null".to_owned(), format!("\"reason\":\"{MARKER}\"")),
        ("\"agent_id\":null".to_owned(), format!("\"agent_id\":\"a{MARKER}-01\"")),
    ];
    for (path, text) in read_files(&home, "history") {
        fs::write(path, replacements.iter().fold(text, |text, (from, to)| text.replace(from, to))).unwrap();
    }
    home.write("history/shortfall-export.json", r#"{"format_version": 2, "format": "jsonl", "redacted": false}"#);
    assert_says(&home.read("history/hook_runs.jsonl"), &command);

    let hashed = |program: &str, label: &str| format!("{program} #{}", format_hash(label));
    let expected_labels =
        json!([hashed("a", &format!("a {MARKER}")), "house rules", hashed("unnamed", &format!("{MARKER} first"))]);
    assert_eq!(list_labels(&home, &["history"]), expected_labels);
    home.stdout(&["export", "--out", "history"]);
    assert_no_marker(&read_files(&home, "history"));
    assert_eq!(list_labels(&home, &["history"]), expected_labels);
    assert_eq!(home.json(&["query", sql, "--root", "history"]), expected_ids);
}

#[test]
fn a_ledgers_label_reaches_a_page_only_as_one_word() {
    let home = Home::with(&build_previews(&["a.sh", "b.sh"]));
    let rows = ["a".to_owned(), format!("b.sh {MARKER}")]
        .map(|label| json!({"session_id": "s1", "hook": label, "chars": 12_000}));
    home.write("ledger.jsonl", format!("{}\n{}\n", rows[0], rows[1]));
    home.stdout(&["report", "--out", "pages", "--ledger", "ledger.jsonl"]);
    assert_says(&home.read("pages/index.html"), "By label");
    assert_no_marker(&read_files(&home, "pages"));
}

#[test]
fn an_annotation_has_the_line_of_a_hashed_command() {
    let home = project();
    let entries = json!([{"type": "command", "command": "a.sh one"}, {"type": "command", "command": "a.sh two"}]);
    let settings = serde_json::to_string_pretty(&json!({"hooks": {START: [{"hooks": entries}]}})).unwrap();
    home.write("code/app/.claude/settings.json", &settings);
    home.add(&build_previews(&["a.sh two"]));
    let line_number = settings.lines().position(|line| line.contains("a.sh two")).unwrap() + 1;
    assert_says(&home.run(&["check", APP, "--format", "github"]).stdout, &format!("settings.json,line={line_number},"));
}

#[test]
fn an_error_in_the_config_file_has_its_position_and_none_of_its_text() {
    let home = project();
    for (text, position) in [
        (format!("machine example password {MARKER}"), "line 1, column 9"),
        (format!("\n{MARKER} = 'x'"), "line 2, column 1"),
        (format!("[budgets]\nhook_units = '{MARKER}'"), "line 2, column 14"),
        (format!("[aliases.labels]\n{MARKER} = 'a'\n{MARKER} = 'b'"), "line 3, column 1"),
        (format!("[aliases.labels]\na = \"\\q{MARKER}\""), "line 2"),
    ] {
        home.write("code/app/.claude/shortfall.toml", text);
        let ran = home.run(&["check", APP, "--format", "github"]);
        assert_eq!(ran.code, 2);
        assert_says(&ran.stdout, &format!("shortfall.toml: {position}"));
        assert_no_marker(&[("stdout".to_owned(), ran.stdout), ("stderr".to_owned(), ran.stderr)]);
    }
}
