//! `shortfall check`: budgets, skills and memory.

use crate::support::*;
use serde_json::{Value, json};
use std::fs::File;

/// The project that the transcripts name, in the scratch home.
pub const APP: &str = "code/app";
const MIB: u64 = 1 << 20;

pub fn project() -> Home {
    let home = Home::new();
    home.write("code/app/README.md", "");
    home
}

pub fn findings_in(ran: &Ran) -> Vec<Value> {
    let report: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr));
    let findings = report["findings"].as_array().unwrap().clone();
    assert_eq!(ran.code, i32::from(!findings.is_empty()), "{}", ran.stderr);
    findings
}

pub fn findings(home: &Home, more: &[&str]) -> Vec<Value> {
    findings_in(&home.run(&[&["check", APP, "--format", "json"], more].concat()))
}

pub fn brief(findings: &[Value]) -> Value {
    findings.iter().map(|finding| json!([finding["rule"], finding["value"], finding["limit"]])).collect()
}

pub fn found(home: &Home) -> Value {
    brief(&findings(home, &[]))
}

/// ASCII, CJK and emoji texts of exactly `size` units.
pub fn texts_of(size: usize) -> [String; 3] {
    ["a".repeat(size), "漢".repeat(size), "😀".repeat(size / 2) + &"a".repeat(size % 2)]
}

fn resize(home: &Home, relative: &str, bytes: u64) {
    File::options().write(true).open(home.write(relative, "")).unwrap().set_len(bytes).unwrap();
}

fn skill(home: &Home, name: &str, front_matter: &str) {
    home.write(&format!("code/app/.claude/skills/{name}/SKILL.md"), format!("---\n{front_matter}\n---\nBody"));
}

#[test]
fn a_healthy_project_is_silent() {
    let ran = project().run(&["check", APP]);
    assert_eq!((ran.code, ran.stdout.as_str(), ran.stderr.as_str()), (0, "", ""));
}

#[test]
fn the_memory_index_counts_newline_characters() {
    let home = project();
    home.write("code/app/memory/MEMORY.md", "- entry\n".repeat(80) + "- last");
    assert_eq!(found(&home), json!([]));
    home.write("code/app/memory/MEMORY.md", "- entry\n".repeat(81));
    assert_eq!(found(&home), json!([["memory-index-lines", 81, 80]]));
}

#[test]
fn instructions_count_bytes_rounded_down() {
    let home = project();
    for text in ["a".repeat(9_215), "漢".repeat(3_071) + "aa", "😀".repeat(2_303) + "aaa"] {
        home.write("code/app/CLAUDE.md", &text);
        assert_eq!(found(&home), json!([]));
        home.write("code/app/CLAUDE.md", text + "a");
        assert_eq!(found(&home), json!([["instructions-size", 9, 8]]));
    }
    assert_eq!(findings(&home, &[])[0]["first_failing_value"], 9_216);
    assert_says(&home.run(&["check", APP]).stdout, "9 KiB (9,216 bytes) limit 8 KiB; first fails at 9,216 bytes");
}

#[test]
fn only_this_projects_newest_transcript_is_measured() {
    let (home, newest) = (project(), format!("{FOLDER}/new.jsonl"));
    resize(&home, ".claude/projects/-home-dev-other-code-app/s.jsonl", 70 * MIB);
    resize(&home, &format!("{FOLDER}/old.jsonl"), 70 * MIB);
    let old = File::options().write(true).open(home.path(&format!("{FOLDER}/old.jsonl"))).unwrap();
    old.set_modified(std::time::UNIX_EPOCH).unwrap();
    resize(&home, &newest, 60 * MIB);
    assert_eq!(found(&home), json!([]));
    resize(&home, &newest, 60 * MIB + 1);
    assert_eq!(found(&home), json!([["transcript-size", 61, 60]]));

    let as_hook = |name: &str| {
        let input = json!({"cwd": home.path(APP), "transcript_path": home.path(&format!("{FOLDER}/{name}.jsonl"))});
        home.run_with_input(&["check", "--as-hook"], &input.to_string()).stdout
    };
    assert_says(&as_hook("old"), "It has 70 MiB");
    assert_eq!(as_hook("not-written-yet"), "");
}

#[test]
fn worktrees_are_summed_and_rounded_up() {
    let home = project();
    resize(&home, "code/app/.claude/worktrees/a/deep/file", 60 * MIB);
    resize(&home, "code/app/.claude/worktrees/b/file", 40 * MIB);
    #[cfg(unix)]
    std::os::unix::fs::symlink("a", home.path("code/app/.claude/worktrees/link")).unwrap();
    assert_eq!(found(&home), json!([]));
    home.write("code/app/.claude/worktrees/b/one", "1");
    assert_eq!(found(&home), json!([["worktrees-size", 101, 100]]));
}

#[test]
fn a_description_is_cut_past_1536_units() {
    let home = project();
    for (fits, over) in texts_of(1_536).into_iter().zip(texts_of(1_537)) {
        skill(&home, "s", &format!("description: {fits}"));
        assert_eq!(found(&home), json!([]));
        skill(&home, "s", &format!("description: {over}"));
        assert_eq!(found(&home), json!([["skill-description", 1_537, 1_536]]));
    }
    skill(&home, "s", &format!("description: {}\nwhen_to_use: on a deploy", "a".repeat(1_527)));
    assert_says(findings(&home, &[])[0]["message"].as_str().unwrap(), r#"aaa - on a ", and lose "deploy""#);
    home.write(".claude/settings.json", r#"{"skillListingMaxDescChars": 1541}"#);
    assert_eq!(found(&home), json!([]));
    home.write("code/app/.claude/settings.local.json", r#"{"skillListingMaxDescChars": 1540}"#);
    assert_eq!(found(&home), json!([["skill-description", 1_541, 1_540]]));
}

#[test]
fn hidden_skills_are_skipped_and_brackets_count_as_the_release_counts_them() {
    let home = project();
    skill(&home, "manual", &format!("description: {}\ndisable-model-invocation: true", "a".repeat(2_000)));
    skill(&home, "off", &format!("description: {}", "a".repeat(2_000)));
    home.write(".claude/settings.json", r#"{"skillOverrides": {"off": "name-only"}}"#);
    skill(&home, "tags", &format!("description: {}<", "a".repeat(1_533)));
    assert_eq!(found(&home), json!([["skill-description", 1_537, 1_536]]));
    home.add(Transcript::new("on-2-1-238").prompt("Hi").reply());
    assert_eq!(found(&home), json!([]));
}

#[test]
fn all_skills_share_a_budget_with_the_clients_own() {
    let home = project();
    home.write(".claude/settings.json", r#"{"skillListingBudgetFraction": 0.001}"#);
    // "- a: " and "- b: " and one line end take 11 of the 3,000 units.
    skill(&home, "a", &format!("description: {}", "a".repeat(1_500)));
    // The budget is in terminal columns, of which a CJK character or an emoji takes two.
    for two_columns in ["aa", "漢", "😀"] {
        let fits = two_columns.repeat(744) + "a";
        let over = two_columns.repeat(745);
        skill(&home, "b", &format!("description: {over}"));
        assert_eq!(found(&home), json!([["skill-listing", 3_001, 3_000]]));
        skill(&home, "b", &format!("description: {fits}"));
        assert_eq!(found(&home), json!([]));
    }
    let listing = json!({"type": "skill_listing", "content": "- a: old\n- init: Starts", "names": ["a", "init"]});
    home.add(Transcript::new("s1").prompt("Hi").attachment(listing).reply());
    assert_eq!(found(&home), json!([["skill-listing", 3_015, 3_000]]));
    home.write(".claude/settings.json", r#"{"env": {"SLASH_COMMAND_TOOL_CHAR_BUDGET": "3015"}}"#);
    assert_eq!(found(&home), json!([]));
}

#[test]
fn auto_memory_is_cut_past_200_lines_or_25000_units() {
    let (home, index) = (project(), format!("{FOLDER}/memory/MEMORY.md"));
    let entries = |count: usize| (1..=count).map(|n| format!("- entry {n}\n")).collect::<String>();
    home.write(&index, entries(200));
    assert_eq!(found(&home), json!([]));
    home.write(&index, entries(201));
    assert_eq!(found(&home), json!([["auto-memory", 201, 200]]));
    assert_says(&home.run(&["check", APP]).stdout, r#"from line 201: "- entry 201""#);
    home.write(&index, format!("---\nname: x\n---\n<!-- a\nb -->\n{}", entries(201)));
    assert_eq!(found(&home), json!([["auto-memory", 201, 200]]));
    assert_eq!(findings(&home, &[])[0]["line"], 206);
    for text in texts_of(24_995) {
        home.write(&index, format!("{text}\nlast\n"));
        assert_eq!(found(&home), json!([]));
        home.write(&index, format!("\n{text}\nlast!\n"));
        assert_eq!(found(&home), json!([["auto-memory", 25_001, 25_000]]));
        assert_eq!(findings(&home, &[])[0]["line"], 3);
    }
    home.write(".claude/settings.json", r#"{"autoMemoryEnabled": false}"#);
    assert_eq!(found(&home), json!([]));
}

#[test]
fn flags_win_over_the_projects_budgets_and_those_over_the_users() {
    let home = project();
    home.write("code/app/CLAUDE.md", "a".repeat(5_000));
    home.write("code/app/memory/MEMORY.md", "\n\n");
    home.write(".claude/shortfall.toml", "[budgets]\ninstructions_kib = 1\nmemory_index_lines = 1");
    home.write("code/app/.claude/shortfall.toml", "[budgets]\ninstructions_kib = 3");
    assert_eq!(found(&home), json!([["memory-index-lines", 2, 1], ["instructions-size", 4, 3]]));
    assert_eq!(brief(&findings(&home, &["--instructions-kib", "4"])), json!([["memory-index-lines", 2, 1]]));
    let rules = home.stdout(&["check", APP, "--rules"]);
    assert_says(&rules, "instructions-size 3 KiB 4,096 bytes transcript-size 60 MiB 62,914,561 bytes");
}

#[test]
fn a_bad_file_is_an_error_that_hides_no_finding_and_never_fails_a_hook() {
    let home = project();
    home.write("code/app/CLAUDE.md", "a".repeat(10_000));
    home.write("code/app/.claude/shortfall.toml", "[budgets]\nhook_unit = 1");
    let ran = home.run(&["check", APP]);
    assert_eq!(ran.code, 2);
    assert_says(&ran.stdout, "instructions-size");
    assert_says(&ran.stderr, "line 2, column 1: unknown key, expected one of `hook_units`");
    let ran = home.run_with_input(&["check", APP, "--as-hook"], "not JSON");
    assert_eq!(ran.code, 0);
    assert_says(&ran.stdout, "instructions-size");
    for arguments in [["check", "gone", "--as-hook"], ["check", "--no-such-flag", "--as-hook"]] {
        let ran = home.run_with_input(&arguments, "{}");
        assert_eq!((ran.code, ran.stdout.as_str(), ran.stderr.is_empty()), (0, "", false));
    }
    assert_says(&home.error(&["check", "gone"]), "gone");
}

#[test]
fn the_hooks_note_stays_short() {
    let home = project();
    (0..50).for_each(|n| skill(&home, &format!("s{n}"), &format!("description: {}", "😀".repeat(900))));
    let note = home.run_with_input(&["check", "--as-hook"], &json!({"cwd": home.path(APP)}).to_string()).stdout;
    assert_says(&note, "found 51 problems");
    assert!(units(&note) < 1_100 && note.ends_with(" more\n"));
}
