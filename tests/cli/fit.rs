//! `shortfall fit`.

use crate::support::*;
use serde_json::{Value, json};

fn parts(home: &Home, count: usize, more: &[&str]) -> Vec<String> {
    (1..=count).map(|k| home.stdout(&[&["fit", "d.md", "--part", &format!("{k}/{count}")], more].concat())).collect()
}

fn without_labels(parts: &[String]) -> String {
    parts.iter().filter_map(|part| part.split_once("]\n")).map(|(_, body)| body).collect()
}

fn context(stdout: &str) -> String {
    let reply: Value = serde_json::from_str(stdout).unwrap();
    reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap().to_owned()
}

#[test]
fn a_text_at_the_cap_is_unchanged_and_one_unit_more_is_not() {
    let home = Home::new();
    for at_cap in ["a".repeat(10_000), "漢".repeat(10_000), "😀".repeat(5_000)] {
        let file = format!("{at_cap}\n");
        home.write("d.md", &file);
        assert_eq!(parts(&home, 2, &[]), [file, String::new()]);
        assert_eq!(context(&home.stdout(&["fit", "d.md", "--event", "SessionStart"])), at_cap);

        home.write("d.md", format!("x{at_cap}"));
        let split = parts(&home, 2, &[]);
        assert!(split.iter().all(|part| (1..=10_000).contains(&units(part))));
        assert_eq!(without_labels(&split), format!("x{at_cap}"));
    }
}

#[test]
fn parts_start_at_headings_and_spare_ones_are_empty() {
    let (home, text) = (Home::new(), digest("Rules", 25_000));
    home.write("d.md", &text);
    let split = parts(&home, 4, &[]);
    assert!(split[0].starts_with("[d.md: part 1/3]\n# Rules"));
    assert!(split[1].starts_with("[d.md: part 2/3]\n## Part 9 "));
    assert!(split[2].starts_with("[d.md: part 3/3]\n## Part 18 "));
    assert_eq!(split[3], "");
    assert_eq!(without_labels(&split), text);
}

#[test]
fn lines_are_used_where_headings_would_need_another_part() {
    let home = Home::new();
    let section = |name: &str| format!("# {name}\n{}", "a line of twenty ..\n".repeat(300));
    let text = ["A", "B", "C"].map(section).concat();
    home.write("d.md", &text);
    assert!(parts(&home, 3, &[]).iter().all(|part| part.lines().nth(1).unwrap().starts_with("# ")));
    let split = parts(&home, 2, &[]);
    assert!(split[0].ends_with("..\n") && units(&split[0]) <= 10_000);
    assert_eq!(without_labels(&split), text.trim_end());
}

#[test]
fn what_finds_no_room_is_named_with_its_place() {
    let home = Home::new();
    home.write("d.md", digest("Rules", 25_000));
    let ran = home.run(&["fit", "d.md"]);
    assert_eq!(ran.code, 0);
    assert!((9_800..=10_000).contains(&units(&ran.stdout)), "{}", units(&ran.stdout));
    assert_says(&ran.stdout, " to 500. Read them in ");
    assert_says(&ran.stdout, "d.md] - Part 10 (line 201) - Part 11 (line 221)");
    assert!(ran.stdout.ends_with("- Part 24 (line 481)"));
    assert_says(&ran.stderr, "needs 3 parts of 10,000 units and has 1");
}

#[test]
fn the_footer_stays_short_however_many_headings_are_left_out() {
    let home = Home::new();
    home.write("d.md", (0..5_000).map(|n| format!("## 見出し 😀 {n}\ntext\n")).collect::<String>());
    let last = parts(&home, 2, &[]).remove(1);
    assert!(units(&last) <= 10_000 && last.ends_with(" more"));
    assert!(units(last.split_once("[Left out").unwrap().1) <= 2_000);
}

#[test]
fn piped_text_that_finds_no_room_is_kept_for_the_model_to_read() {
    let (home, text) = (Home::new(), digest("Rules", 12_000));
    let mut command = home.command(&["fit"]);
    let ran = Ran::from(command.env("TMPDIR", home.path("")).env("TMP", home.path("")).write_stdin(text.clone()));
    let path = ran.stdout.split_once("Read them in ").unwrap().1.split_once("]\n").unwrap().0;
    assert_eq!(std::fs::read_to_string(path).unwrap(), text);
}

#[test]
fn wrapped_parts_are_within_the_cap() {
    let (home, text) = (Home::new(), "\"漢\" \\ 😀\r\n".repeat(2_500));
    home.write("d.md", &text);
    let replies = parts(&home, 3, &["--event", "PostToolUse"]);
    assert!(replies[0].starts_with(r#"{"hookSpecificOutput":{"hookEventName":"PostToolUse","#));
    let split: Vec<String> = replies.iter().map(|reply| context(reply)).collect();
    assert!(split.iter().all(|part| units(part) <= 10_000));
    assert_eq!(without_labels(&split), text.trim_end());
}

#[test]
fn json_data_gets_a_label_and_a_hooks_reply_stays_a_reply() {
    let home = Home::new();
    let fit = |arguments: &[&str], input: &str| home.run_with_input(&[&["fit"], arguments].concat(), input).stdout;
    assert_eq!(fit(&[], r#"{"rules": [1]}"#), "[text: part 1/1]\n{\"rules\": [1]}");
    for reply in ["{}", r#"{"decision": "block"}"#, &context_json("SessionStart", "short")] {
        assert_eq!([fit(&["--part", "1/2"], reply), fit(&["--part", "2/2"], reply)], [reply, ""]);
    }
    let text = digest("Rules", 15_000);
    let mut reply: Value = serde_json::from_str(&context_json("SessionStart", &text)).unwrap();
    reply["systemMessage"] = json!("Loaded");
    let replies = ["1/2", "2/2"].map(|part| fit(&["--part", part], &reply.to_string()));
    assert_eq!(replies.each_ref().map(|reply| reply.contains("Loaded")), [true, false]);
    assert_eq!(without_labels(&replies.map(|reply| context(&reply))), text);
}

#[test]
fn the_users_budget_lowers_the_cap_and_a_bad_file_does_not_stop_the_text() {
    let home = Home::new();
    home.write("d.md", digest("Rules", 9_000));
    home.write(".claude/shortfall.toml", "budgets.hook_units = 6000");
    assert!(parts(&home, 2, &[]).iter().all(|part| (1..=6_000).contains(&units(part))));
    assert_eq!(units(&home.stdout(&["fit", "d.md", "--hook-units", "50000"])), 9_000);
    home.write(".claude/shortfall.toml", "budgets = [");
    let ran = home.run(&["fit", "d.md"]);
    assert_eq!((ran.code, units(&ran.stdout)), (0, 9_000));
    assert_says(&ran.stderr, "shortfall.toml");
}

#[test]
fn settings_hold_one_entry_a_part_and_a_spare() {
    let home = Home::new();
    home.write("app/.claude/my digest.md", digest("Rules", 25_000));
    let commands = |more: &[&str], event: &str| {
        let mut command = home.command(&[&["fit", ".claude/my digest.md", "--print-settings"], more].concat());
        let settings: Value = serde_json::from_str(&Ran::from(command.current_dir(home.path("app"))).stdout).unwrap();
        let entries = settings["hooks"][event][0]["hooks"].as_array().unwrap();
        entries.iter().map(|entry| entry["command"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let file = r#""${CLAUDE_PROJECT_DIR:-.}"/'.claude/my digest.md'"#;
    assert_eq!(commands(&[], "SessionStart"), [1, 2, 3, 4].map(|k| format!("shortfall fit {file} --part {k}/4")));
    assert_eq!(
        commands(&["--guard", "--parts", "4", "--event", "UserPromptSubmit"], "UserPromptSubmit")[3],
        format!("shortfall verify {file} --as-hook || shortfall fit {file} --part 4/4 --event UserPromptSubmit")
    );
}

#[test]
fn bad_arguments_are_named() {
    let home = Home::new();
    home.write("d.md", digest("Rules", 500));
    for part in ["0/3", "4/3", "3", "1/201"] {
        assert_says(&home.error(&["fit", "d.md", "--part", part]), "expected K/N");
    }
    assert_says(&home.error(&["fit", "d.md", "--event", "SessionEnd"]), "only on SessionStart");
    assert_says(&home.error(&["fit", "d.md", "--hook-units", "199"]), "at least 200 units");
    assert_says(&home.error(&["fit", "gone.md"]), "gone.md");
}
