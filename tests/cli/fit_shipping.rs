//! `shortfall fit`: parts as files, and parts that divide a fence or a table.

use crate::support::*;
use serde_json::{Value, json};
use std::fs;

const SHIP: [&str; 4] = ["fit", "guide.md", "--out", "my parts"];
const MANIFEST: &str = ".guide.md.parts.json";

fn plugin_with(text: &str) -> Home {
    let home = Home::new();
    home.write(".claude-plugin/plugin.json", r#"{"name": "memo"}"#);
    home.write("guide.md", text);
    home
}

fn ship(home: &Home, more: &[&str]) -> Ran {
    home.run(&[&SHIP, more].concat())
}

fn names(home: &Home) -> Vec<String> {
    let entries = fs::read_dir(home.path("my parts")).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name != MANIFEST);
    names.sort();
    names
}

fn commands(settings: &str, event: &str) -> Vec<String> {
    let settings: Value = serde_json::from_str(settings).unwrap();
    let entries = settings["hooks"][event][0]["hooks"].as_array().unwrap();
    entries.iter().map(|entry| entry["command"].as_str().unwrap().to_owned()).collect()
}

fn printed_parts(home: &Home, count: usize) -> Vec<String> {
    (1..=count).map(|number| home.stdout(&["fit", "guide.md", "--part", &format!("{number}/{count}")])).collect()
}

/// Whether `verify` finds the text whole in a session that got these parts.
fn is_verified(home: &Home, parts: &[String]) -> bool {
    let mut session = Transcript::new("s1");
    for (number, part) in parts.iter().enumerate().rev() {
        session.plain_hook("SessionStart", &format!("cat parts/guide.md.part-{}.txt", number + 1), part.trim());
    }
    home.add(session.prompt("Hi").reply());
    home.run(&["verify", "guide.md", "--session", "s1"]).code == 0
}

#[test]
fn shipped_parts_hold_the_text_and_stay_within_the_cap_in_a_crlf_checkout() {
    let text: String = (0..1_300).map(|line| format!("rule number {line:07}\n")).collect();
    let home = plugin_with(&format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let expected = [1, 2, 3, 4].map(|k| format!(r#"cat "${{CLAUDE_PLUGIN_ROOT}}"/'my parts/guide.md.part-{k}.txt'"#));
    assert_eq!(commands(&ship(&home, &["--print-settings"]).stdout, "SessionStart"), expected);
    assert_eq!(home.read("my parts/guide.md.part-4.txt"), "");
    let parts: Vec<String> = names(&home)[..3].iter().map(|name| home.read(&format!("my parts/{name}"))).collect();
    assert_eq!(parts.iter().map(|part| part.split_once('\n').unwrap().1).collect::<String>(), text.trim_end());
    for (name, part) in names(&home).iter().zip(&parts) {
        let checked_out = part.replace('\n', "\r\n");
        assert!(units(&checked_out) <= 10_000 && units(part) > 6_000);
        home.write(&format!("my parts/{name}"), checked_out);
    }
    home.write("guide.md", &text);
    assert_eq!(ship(&home, &["--check"]).code, 0);

    assert!(units(&parts[0]) > 9_000 && is_verified(&home, &parts));
    assert!(!home.stdout(&["audit"]).contains("of the cap"));
}

#[test]
fn stale_files_and_stale_entries_fail_the_check_and_only_old_parts_are_removed() {
    let home = plugin_with(&digest("Rules", 25_000));
    assert_says(&ship(&home, &["--check"]).stderr, "guide.md.part-1.txt is missing");
    assert!(!home.path("my parts").exists());
    home.write("hooks/hooks.json", ship(&home, &["--print-settings"]).stdout);
    let others = ["guide.md.part-03.txt", "guide.md.part-3.txt.bak", "other.md.part-3.txt"];
    others.iter().for_each(|name| drop(home.write(&format!("my parts/{name}"), "mine")));
    assert_eq!(ship(&home, &["--check"]).code, 0);

    home.write("guide.md", digest("Rules", 15_000));
    let stale = ship(&home, &["--check"]);
    assert_eq!(stale.code, 1);
    assert_says(&stale.stderr, "part-2.txt is out of date");
    assert_says(&stale.stderr, "part-4.txt is left over");
    assert_says(&ship(&home, &[]).stderr, "a hook prints guide.md.part-4.txt, which is no longer a part");
    let parts = ["guide.md.part-1.txt", "guide.md.part-2.txt", "guide.md.part-3.txt"];
    assert_eq!(names(&home), [&others[..1], &parts, &others[1..]].concat());
    assert_eq!(ship(&home, &["--parts", "4"]).stderr, "");
    assert_eq!(home.read("my parts/guide.md.part-4.txt"), "");

    home.write("guide.md", digest("Rules", 35_000));
    assert_says(&ship(&home, &["--parts", "3"]).stderr, "needs 4 parts");
    // The text grows into the spare entry.
    assert_eq!(ship(&home, &[]).stderr, "");
    assert_eq!(ship(&home, &["--check"]).code, 0);

    home.write("guide.md", digest("Rules", 45_000));
    assert_eq!(ship(&home, &[]).code, 0);
    let unlisted = ship(&home, &["--check"]);
    assert_eq!(unlisted.code, 1);
    assert_says(&unlisted.stderr, "no hook prints guide.md.part-5.txt");
}

#[cfg(unix)]
#[test]
fn a_projects_entries_for_another_event_print_replies() {
    let home = Home::new();
    home.write("my app/.git/HEAD", "");
    home.write("my app/guide.md", digest("Rules", 15_000));
    let in_app = |arguments: &[&str]| {
        Ran::from(home.command(arguments).current_dir(home.path("my app")).env("PATH", "/usr/bin:/bin"))
    };
    let settings = in_app(&[&SHIP[..], &["--event", "PostToolUse", "--print-settings"]].concat()).stdout;
    let first = r#"cat "${CLAUDE_PROJECT_DIR:-.}"/'my parts/guide.md.PostToolUse.part-1.json'"#;
    assert_eq!(commands(&settings, "PostToolUse")[0], first);
    home.write("my app/.claude/settings.json", settings);
    let checked = in_app(&["check", "--run-hooks", "--events", "all", "--verbose", "--format", "json"]).stdout;
    let hooks = serde_json::from_str::<Value>(&checked).unwrap()["hooks"].take();
    assert_eq!(json!([hooks[0]["outcome"], hooks[1]["outcome"], hooks[3]]), json!(["whole", "whole", null]));
    assert_eq!(in_app(&["check", "--run-hooks", "--events", "all"]).code, 0);
}

fn read_parts(home: &Home) -> Vec<(String, String)> {
    names(home).into_iter().map(|name| (name.clone(), home.read(&format!("my parts/{name}")))).collect()
}

/// Writes `count` parts as earlier releases did, with no spare and no manifest. Returns their hook entries.
fn ship_without_manifest(home: &Home, count: &str) -> String {
    let entries = ship(home, &["--parts", count, "--print-settings"]).stdout;
    fs::remove_file(home.path(&format!("my parts/{MANIFEST}"))).unwrap();
    entries
}

#[test]
fn parts_of_another_source_with_the_same_name_are_kept() {
    for has_manifest in [true, false] {
        for (size, count) in [(35_000, "4"), (500, "1")] {
            let home = plugin_with(&digest("Rules", size));
            home.write("other/guide.md", digest("Notes", 15_000));
            if has_manifest {
                ship(&home, &[]);
            } else {
                home.write("hooks/hooks.json", ship_without_manifest(&home, count));
            }
            let expected = read_parts(&home);
            assert_says(&home.error(&["fit", "other/guide.md", "--out", "my parts"]), "has other parts named guide.md");
            assert_eq!(read_parts(&home), expected);
            assert_eq!(ship(&home, &[]).code, 0);
        }
    }
}

#[test]
fn a_users_file_with_a_parts_name_is_kept() {
    for number in [1, 2, 3] {
        let home = plugin_with(&digest("Rules", 15_000));
        let name = format!("guide.md.part-{number}.txt");
        home.write(&format!("my parts/{name}"), "My notes");
        assert_says(&home.error(&SHIP), &format!("{name} is not a part"));
        assert_eq!(read_parts(&home), [(name, "My notes".to_owned())]);
    }
    let home = plugin_with(&digest("Rules", 15_000));
    home.write("my parts/guide.md.part-4.txt", "My notes");
    assert_eq!(ship(&home, &[]).code, 0);
    assert_eq!(ship(&home, &["--check"]).code, 0);
    assert_eq!(home.read("my parts/guide.md.part-4.txt"), "My notes");
}

#[test]
fn an_edited_part_is_renamed_for_the_new_one() {
    let home = plugin_with(&digest("Rules", 15_000));
    ship(&home, &[]);
    let original = home.read("my parts/guide.md.part-2.txt");
    let edited = format!("{original}\nMy rule");
    home.write("my parts/guide.md.part-2.txt", &edited);
    assert_says(&ship(&home, &[]).stderr, "guide.md.part-2.edited-1.txt");
    assert_eq!(home.read("my parts/guide.md.part-2.edited-1.txt"), edited);
    assert_eq!(home.read("my parts/guide.md.part-2.txt"), original);
}

#[test]
fn parts_without_a_manifest_or_a_spare_pass_the_check_and_are_updated() {
    for (size, count) in [(25_000, "3"), (500, "1")] {
        let home = plugin_with(&digest("Rules", size));
        home.write("hooks/hooks.json", ship_without_manifest(&home, count));
        assert_eq!(ship(&home, &["--check"]).code, 0);
        home.write("guide.md", digest("Notes", size));
        assert_eq!(ship(&home, &[]).stderr, "");
        assert_says(&home.read("my parts/guide.md.part-1.txt"), "rule 1 of Notes");
        assert_eq!(ship(&home, &["--check"]).code, 0);
    }
}

#[test]
fn parts_are_updated_after_the_checkout_or_the_source_moved() {
    let home = Home::new();
    home.write("old/guide.md", digest("Rules", 15_000));
    home.stdout(&["fit", "old/guide.md", "--out", "old/parts"]);
    fs::rename(home.path("old"), home.path("new")).unwrap();
    home.write("new/guide.md", digest("Notes", 15_000));
    home.stdout(&["fit", "new/guide.md", "--out", "new/parts"]);

    fs::remove_file(home.path("new/guide.md")).unwrap();
    let arguments = ["fit", "new/docs/guide.md", "--out", "new/parts"];
    home.write("new/docs/guide.md", digest("Other", 15_000));
    assert_says(&home.error(&arguments), "has other parts");
    home.write("new/docs/guide.md", digest("Notes", 15_000) + "\nOne more rule.");
    home.stdout(&arguments);
    assert_says(&home.read("new/parts/guide.md.part-2.txt"), "One more rule.");
}

#[cfg(unix)]
#[test]
fn the_silent_hook_of_a_spare_part_is_no_finding() {
    let home = Home::recorded("never-seen");
    for (command, is_finding) in [("cat notes.txt", true), ("cat parts/guide.md.part-2.txt", false)] {
        let settings = json!({"hooks": {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": command}]}]}});
        home.write("app/.claude/settings.json", settings.to_string());
        let findings = home.json(&["audit", "--all"])["findings"].to_string();
        assert_eq!(findings.contains("hook-never-seen"), is_finding, "{findings}");
    }
}

#[test]
fn a_divided_fence_is_closed_and_reopened() {
    let code: String = (0..1_200).map(|line| format!("# step {line:012}\n")).collect();
    let home = plugin_with(&format!("<rules>\n````sh\n{code}````\n</rules>\n"));
    let parts = printed_parts(&home, 3);
    assert!(parts.iter().all(|part| units(part) <= 10_000));
    assert!(parts[..2].iter().all(|part| part.ends_with("\n````\n[The code block continues.]")));
    assert!(parts[1].starts_with("[guide.md: part 2/3]\n[The code block, continued:]\n````sh\n# step"));
    assert!(is_verified(&home, &parts));
    assert!(!is_verified(&home, &[parts[0].clone(), parts[2].clone()]));
}

#[test]
fn a_divided_table_repeats_its_header() {
    let rows: String = (0..750).map(|row| format!("| row {row:07} | a |\n")).collect();
    let home = plugin_with(&format!("Intro\n\n| name | kind |\n|---|---|\n{rows}\nEnd"));
    let parts = printed_parts(&home, 2);
    assert!(parts[1].starts_with("[guide.md: part 2/2]\n[The table, continued:]\n| name | kind |\n|---|---|\n| row"));
    assert!(is_verified(&home, &parts));
}

/// Two parts have room for 19,946 units, and entries that were set up for such a text must go on sending all of it.
#[test]
fn repeated_lines_never_push_out_the_text() {
    let text = format!("```\n{}```", "a\n".repeat(9_965));
    let home = plugin_with(&text);
    let sent: String = printed_parts(&home, 2).iter().map(|part| part.split_once('\n').unwrap().1).collect();
    assert_eq!(sent, text);
}

#[test]
fn a_script_in_place_of_its_output_gets_a_warning() {
    let home = plugin_with("# Rules");
    assert_eq!(home.run(&["fit", "guide.md"]).stderr, "");
    for (name, text) in [("digest", "#!/bin/sh\ncat guide.md"), ("digest.py", "print(1)")] {
        home.write(name, text);
        let ran = home.run(&["fit", name]);
        assert_eq!((ran.code, &*ran.stdout), (0, text));
        assert_says(&ran.stderr, "looks like a script");
    }
}
