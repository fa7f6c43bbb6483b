//! `--fail-on-loss` and `check` never pass by mistake.

use crate::check::{APP, findings, project};
use crate::support::*;
use serde_json::{Value, json};

const START: &str = "SessionStart";
const GATE: [&str; 2] = ["audit", "--fail-on-loss"];
const ALL_CLEAR: &str = "No hook text was lost";

fn build_clean_home() -> Home {
    let home = project();
    home.add(Transcript::new("s1").plain_hook(START, "a.sh", "Rules").prompt("Go").reply());
    home
}

#[test]
fn a_transcript_that_cannot_be_read_fails_every_gate_and_makes_the_total_a_lower_bound() {
    let utf16_without_bom: Vec<u8> = "{\"type\":\"user\"}\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let truncated_gzip = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 3, 0xff];
    for content in [&b"not\nJSON\n"[..], &b"\0\0\n\0\0\n"[..], &utf16_without_bom, &truncated_gzip] {
        let home = build_clean_home();
        home.write(&format!("{FOLDER}/s2.jsonl"), content);
        for arguments in [&GATE[..], &["audit", "--fail-on-any-loss"], &["check", APP]] {
            assert_says(&home.error(arguments), "s2.jsonl");
        }
        assert_says(&home.stdout(&["spend"]), "1 request cost at least $0.25");
        assert_eq!(home.json(&["spend"])["missing"]["unreadable_transcripts"], 1);
    }
}

#[test]
fn a_file_of_nul_bytes_fails_the_audit_and_is_a_warning_in_check() {
    let home = build_clean_home();
    home.write(&format!("{FOLDER}/s2.jsonl"), [0; 100]);
    assert_says(&home.error(&GATE), "s2.jsonl: its only line is no record");
    let ran = home.run(&["check", APP]);
    assert_eq!(ran.code, 0);
    assert_says(&ran.stderr, "s2.jsonl");
}

#[cfg(unix)]
#[test]
fn a_dangling_link_fails_every_gate() {
    let home = build_clean_home();
    std::os::unix::fs::symlink("missing.jsonl", home.path(&format!("{FOLDER}/s2.jsonl"))).unwrap();
    assert_says(&home.error(&GATE), "s2.jsonl");
    assert_says(&home.error(&["check", APP]), "s2.jsonl");
}

#[test]
fn a_torn_line_or_an_empty_file_fails_no_gate() {
    let home = build_clean_home();
    home.write(&format!("{FOLDER}/s2.jsonl"), "{\"type\": \"us");
    home.write(&format!("{FOLDER}/s3.jsonl"), "");
    assert_says(&home.stdout(&GATE), "No loss of hook text was seen");
    assert_says(&home.stdout(&["spend"]), "1 request cost $0.25");
    assert_eq!(findings(&home, &[]), [] as [Value; 0]);
}

#[test]
fn a_missing_config_directory_is_unreadable_input_until_it_is_back() {
    let home = build_clean_home();
    let directories = format!("{},{}", home.path(".claude").display(), home.path("unmounted").display());
    let run = |arguments: &[&str]| Ran::from(home.command(arguments).env("CLAUDE_CONFIG_DIR", &directories));
    let ran = run(&GATE);
    assert_eq!(ran.code, 2);
    assert_says(&ran.stderr, "unmounted: named in CLAUDE_CONFIG_DIR");
    assert!(!ran.stdout.contains(ALL_CLEAR));
    assert_says(&run(&["spend"]).stdout, "at least");
    assert_says(&run(&["check", APP]).stderr, "unmounted");

    run(&["export", "--out", "history", "--format", "jsonl"]);
    home.write("unmounted/projects/-b/s2.jsonl", Transcript::new("s2").prompt("Go").reply().text());
    run(&["export", "--out", "history"]);
    assert_says(&home.stdout(&["audit", "--fail-on-loss", "--root", "history"]), ALL_CLEAR);
}

#[test]
fn an_empty_period_is_an_error_and_one_day_is_not() {
    let home = build_clean_home();
    for [since, until] in [["2026-11-10", "2026-11-01"], ["2026-11-10", "2026-11-09"], ["1d", "7d"]] {
        for command in ["audit", "spend"] {
            let error = home.error(&[command, "--since", since, "--until", until]);
            assert_says(&error, &format!("--since {since} is not before --until {until}"));
        }
    }
    assert_says(&home.stdout(&["audit", "--since", "2026-10-01", "--until", "2026-10-01"]), ALL_CLEAR);
}

#[test]
fn a_projects_accept_entry_covers_only_that_project_and_the_users_covers_all() {
    let home = project();
    for (session_id, directory) in [("s1", "app"), ("s2", "billing"), ("s3", "app/.claude/worktrees/fix")] {
        let mut session = Transcript { cwd: format!("/home/dev/code/{directory}"), ..Transcript::new(session_id) };
        home.add(session.plain_hook(START, "digest.sh", &digest("Rules", 12_000)).reply());
    }
    let entry = "[[accept]]\ndetector = 'hook-over-cap'\nlabel = 'digest'";
    home.write("code/app/.claude/shortfall.toml", entry);
    let run_in_app = |arguments: &[&str]| Ran::from(home.command(arguments).current_dir(home.path(APP)));
    let get_exit_codes = || {
        let filters = [&["--project", "app"][..], &["--project", "billing"], &[]];
        filters.map(|filter| run_in_app(&[&GATE, filter].concat()).code)
    };
    assert_eq!(get_exit_codes(), [0, 1, 1]);
    for flags in [&[][..], &["--redact"]] {
        run_in_app(&[&["report", "--out", "pages"], flags].concat());
        let paths = home.path("code/app/pages").read_dir().unwrap().map(|entry| entry.unwrap().path());
        let pages = paths.filter(|path| path.extension().unwrap() == "md").map(std::fs::read_to_string);
        let accepting_count = pages.filter(|page| page.as_ref().unwrap().contains("Only accepted losses")).count();
        assert_eq!(accepting_count, 1);
    }

    home.write(".claude/shortfall.toml", entry);
    assert_eq!(get_exit_codes(), [0, 0, 0]);
}

/// The outputs of the first `entry_count` of `part_count` entries, for a text of 500 lines that needs three.
fn run_fit_entries(home: &Home, entry_count: usize, part_count: usize) -> Vec<(String, String)> {
    home.write("code/app/digest.md", digest("Rules", 25_000));
    let run_entry = |number: usize| {
        let part = format!("{number}/{part_count}");
        let output = home.stdout(&["fit", "code/app/digest.md", "--part", &part]);
        (format!("shortfall fit digest.md --part {part}"), output.trim().to_owned())
    };
    (1..=entry_count).map(run_entry).collect()
}

fn record_outputs(home: &Home, outputs: &[(String, String)]) {
    let mut session = Transcript::new("s1");
    for (command, output) in outputs {
        session.plain_hook(START, command, output);
    }
    home.add(session.prompt("Go").reply());
}

#[test]
fn what_fit_leaves_out_is_a_loss_in_every_command() {
    // One part alone has no label, and two have a footer. The third of three has no entry.
    for (entry_count, part_count) in [(1, 1), (2, 2), (2, 3)] {
        let home = project();
        let outputs = run_fit_entries(&home, entry_count, part_count);
        record_outputs(&home, &outputs);
        let rows = home.rows().of("hook", "outcome cause is_loss emitted_units");
        assert_eq!(rows[entry_count - 1], json!(["cut", "left_out", true, null]));
        assert_eq!(pick(home.json(&["audit"])["findings"].as_array().unwrap(), "detector"), json!(["fit-left-out"]));
        assert_eq!(home.run(&GATE).code, 1);
        assert_eq!(pick(&findings(&home, &[]), "rule cause"), json!([["hook-size", "left_out"]]));
        home.stdout(&["report", "--out", "pages"]);
        assert!(!home.read("pages/index.html").contains(ALL_CLEAR));

        let entries = outputs.iter().enumerate().map(|(index, (_, output))| {
            home.write(&format!("code/app/{index}.txt"), output);
            json!({"type": "command", "command": format!("cat {index}.txt")})
        });
        let settings = json!({"hooks": {START: [{"hooks": Vec::from_iter(entries)}]}});
        home.write("code/app/.claude/settings.json", settings.to_string());
        std::fs::remove_dir_all(home.path(".claude")).unwrap();
        if cfg!(unix) {
            assert_eq!(pick(&findings(&home, &["--run-hooks"]), "cause"), json!(["left_out"]));
        }
    }
}

#[test]
fn the_fix_keeps_shipped_parts_as_files() {
    for is_shipped in [false, true] {
        let home = project();
        let mut outputs = run_fit_entries(&home, 2, 3);
        if is_shipped {
            for (number, (command, _)) in (1..).zip(&mut outputs) {
                *command = format!("cat parts/digest.md.part-{number}.txt");
            }
        }
        record_outputs(&home, &outputs);
        let found = findings(&home, &[]);
        assert_eq!(found[0]["fix"].as_str().unwrap().contains("the same `--out`"), is_shipped);
    }
}

#[test]
fn the_footer_gives_the_lines_that_were_left_out() {
    let home = project();
    let outputs = run_fit_entries(&home, 1, 1);
    record_outputs(&home, &outputs);
    let sent_line_count = outputs[0].1.lines().take_while(|line| line.len() == 49).count();
    assert_eq!(
        home.rows().of("hook", "first_lost_line lost_lines"),
        json!([[sent_line_count + 1, 500 - sent_line_count]])
    );
}

#[test]
fn all_parts_with_a_spare_entry_or_a_quoted_footer_are_no_loss() {
    let home = project();
    let mut outputs = run_fit_entries(&home, 4, 4);
    let quotation = "Last time:\n[a.md: part 1/2]\nRule\n[Left out for lack of room: lines 2 to 9.]\nThat is fixed.";
    outputs.push(("recall.sh".to_owned(), quotation.to_owned()));
    record_outputs(&home, &outputs);
    assert_says(&home.stdout(&GATE), ALL_CLEAR);
}
