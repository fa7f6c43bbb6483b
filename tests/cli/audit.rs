//! `shortfall audit`: its words, flags and roots.

use crate::support::*;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

const START: &str = "SessionStart";

/// A session on that day of October, in a project under `/home/dev/code`.
fn opened(day: u32, project: &str) -> Transcript {
    let mut transcript = Transcript { cwd: format!("/home/dev/code/{project}"), ..Transcript::new(&format!("s{day}")) };
    transcript.at(&format!("2026-10-{day:02}T12:00:00Z"));
    transcript
}

fn with_digest(day: u32, project: &str, size: usize) -> Transcript {
    opened(day, project).context_hook(START, "digest.sh", &digest("Rules", size)).reply().clone()
}

fn home_of(transcripts: impl IntoIterator<Item = Transcript>) -> Home {
    let home = Home::new();
    transcripts.into_iter().for_each(|transcript| _ = home.add(&transcript));
    home
}

/// Whole, then previewed three times, and read back the last time. One more session cannot be observed.
fn estate() -> Home {
    let mut reader = with_digest(4, "web", 20_000);
    reader.read(&reader.last_saved_path(), &digest("Rules", 20_000), 1, 2000);
    let old = Transcript { release: "2.1.87".to_owned(), ..opened(5, "old") }.reply().clone();
    home_of([
        with_digest(1, "api", 8000),
        with_digest(2, "api", 20_000),
        with_digest(3, "api/.claude/worktrees/x", 20_000),
        reader,
        old,
    ])
}

fn counts(home: &Home, flags: &[&str]) -> Value {
    pick([&home.json(&[&["audit"], flags].concat())["summary"]], "sessions projects sessions_previewed")[0].clone()
}

#[test]
fn the_first_screen_says_what_was_lost_where_and_what_to_do() {
    let home = estate();
    let audit = home.stdout(&[]);
    assert_eq!(audit, home.stdout(&["audit"]));
    assert_eq!(home.json(&["audit"])["hooks"][0]["arrived_share"], 1999.0 / 20_000.0);
    for expected in [
        "Scanned 5 sessions in 3 projects, 2026-10-01 to 2026-10-05. 1 cannot be observed",
        "3 of 5 sessions got only a preview of a hook's context; 2 never read the rest",
        "digest (SessionStart) arrived only in part command digest.sh",
        "3 of the 4 it was seen to run in projects api, web",
        "20,000 units against a cap of 10,000",
        "2026-10-02 to 2026-10-04; still happening",
        "lost \"Part 2\", \"Part 3\"",
        "send it in 3 parts: `shortfall fit",
        "api 3 2 2 2 0 web 1 1 0 1 0 1 more project, none with a loss",
    ] {
        assert_says(&audit, expected);
    }
}

#[test]
fn a_clean_history_takes_one_line() {
    let mut sessions = [with_digest(1, "api", 8999), with_digest(2, "api", 500)];
    assert_says(
        &home_of(sessions.clone()).stdout(&["audit"]),
        "before 2.1.270 hide cuts to memory and MCP tools (2 sessions)",
    );
    sessions
        .iter_mut()
        .flat_map(|session| &mut session.records)
        .for_each(|record| record["version"] = json!("2.1.270"));
    let ran = home_of(sessions).run(&["audit", "--fail-on-loss"]);
    assert_eq!((ran.code, &*ran.stderr), (0, ""));
    assert_eq!(ran.stdout, "No hook text was lost in 2 sessions, 2026-10-01 to 2026-10-02.\n");
}

#[test]
fn old_releases_are_never_called_clean() {
    let home = home_of([Transcript { release: "2.1.88".to_owned(), ..opened(1, "api") }.reply().clone()]);
    assert_says(&home.stdout(&["audit"]), "Unknown: 1 session, all from releases that do not record hooks.");
    home.add(&with_digest(2, "api", 500));
    assert_says(&home.stdout(&["audit"]), "No hook text was lost in 1 session; 1 more cannot be observed.");
    home.write(&format!("{FOLDER}/torn.jsonl"), "{\"type\":");
    assert_says(&home.stdout(&["audit"]), "No loss of hook text was seen in 1 session; 1 more");
}

#[test]
fn without_headings_the_lost_lines_are_counted_and_quoted() {
    let text: Vec<String> = (1..=120).map(|number| format!("item {number:03} {}", "x".repeat(90))).collect();
    let audit = Home::with(opened(1, "api").plain_hook(START, "a.sh", &text.join("\n"))).stdout(&["audit"]);
    assert_says(&audit, "11,999 units against a cap of 10,000; 17% arrived");
    assert_says(&audit, "100 lines, from line 21:");
    assert_says(&audit, "\"item 021");
}

#[test]
fn still_happening_follows_the_hooks_latest_run_in_each_project() {
    let timed_out = json!({"type": "hook_cancelled", "hookEvent": START, "command": "digest.sh"});
    for (later, expected) in [
        (with_digest(2, "api", 12_000), json!(true)),
        (with_digest(2, "web", 500), json!(true)),
        (with_digest(2, "api", 500), json!(false)),
        (opened(2, "api").hook_ran(START, "digest.sh", "{}", "").clone(), json!(false)),
        (opened(2, "api").reply().clone(), json!(null)),
        (opened(2, "api").attachment(timed_out).clone(), json!(null)),
    ] {
        let audit = home_of([with_digest(1, "api", 12_000), later]).json(&["audit"]);
        assert_eq!(audit["hooks"][0]["still_happening"], expected, "{audit}");
    }
}

#[test]
fn each_text_that_vanished_has_its_fix() {
    let mut transcript = opened(1, "api");
    transcript.hook_ran(START, "shape.sh", r#"{"additionalContext": "text"}"#, "").plain_hook(
        "PostToolUse",
        "format.sh",
        "ok",
    );
    for (kind, event, command) in [
        ("hook_non_blocking_error", START, "fails.sh"),
        ("hook_cancelled", START, "slow.sh"),
        ("hook_cancelled", "Stop", "idle.sh"),
    ] {
        transcript.attachment(json!({"type": kind, "hookEvent": event, "command": command, "stdout": "text"}));
    }
    let audit = Home::with(&transcript).stdout(&["audit"]);
    for expected in [
        "1 of 1 session lost a hook's text with no notice.",
        "shape (SessionStart) vanished with no notice",
        r#"Print {"hookSpecificOutput": {"hookEventName": "SessionStart""#,
        "fails (SessionStart) vanished with no notice",
        "make it exit 0",
        "slow (SessionStart) timed out",
        "idle (Stop) timed out",
        "Raise the hook's `timeout`",
        "Ignored stdout of format. To send it: additionalContext.",
    ] {
        assert_says(&audit, expected);
    }
}

#[test]
fn a_hook_is_near_the_cap_from_9000_units_until_it_shrinks() {
    let home = home_of([with_digest(1, "api", 9000)]);
    let audit = home.stdout(&["audit"]);
    assert_says(&audit, "digest (SessionStart) is within 10% of the cap");
    assert_says(&audit, "size 9,000 of 10,000 units when 1 session of api");
    home.add(&with_digest(2, "api", 8999));
    assert_eq!(home.json(&["audit"])["hooks"], json!([]));
}

#[test]
fn only_a_hooks_loss_fails_the_run() {
    assert_eq!(estate().run(&["audit", "--fail-on-loss"]).code, 1);
    let (mut transcript, text) = (opened(1, "api"), digest("Found", 25_000));
    for name in ["g1.txt", "g2.txt"] {
        let (call, sent) = (transcript.call("Grep", json!({})), transcript.save(name, &text));
        transcript.result(&call, &sent, json!({"content": text}));
    }
    transcript.read(&transcript.last_saved_path(), &text, 1, 2000).plain_hook("Stop", "a.sh", "chatter");
    let audit = Home::with(&transcript).stdout(&["audit", "--fail-on-loss"]);
    assert_says(&audit, "2 tool results previewed (routine); 1 read back");
}

#[test]
fn a_subagents_loss_counts_with_or_without_its_parent() {
    let mut agent = Transcript { agent: Some("x1".to_owned()), ..opened(1, "api") };
    let home = Home::with(agent.context_hook("SubagentStart", "brief.sh", &digest("Brief", 12_000)));
    assert_says(&home.stdout(&["audit"]), "1 hook text lost outside these sessions");
    home.add(opened(1, "api").reply());
    assert_eq!(counts(&home, &[]), json!([1, 1, 1]));
}

#[test]
fn wide_long_and_hostile_text_stays_plain_within_80_columns() {
    let (wide, command) = ("漢😀".repeat(60), format!("\u{1b}[31m{}.sh \u{7}\r{}", "c".repeat(300), "語".repeat(200)));
    let text = format!("{}\n# {wide}\u{1b}]0;x\u{7}\n{}", "a".repeat(3000), wide.repeat(50));
    let mut transcript = opened(1, &format!("{wide}\u{1b}[2J"));
    transcript
        .context_hook(START, &command, &text)
        .plain_hook(START, &wide, &"b".repeat(9500))
        .plain_hook("Stop", &wide, "x");
    for flags in [&["audit"][..], &["audit", "--all"]] {
        let audit = Home::with(&transcript).stdout(flags);
        assert_says(&audit, "arrived only in part");
        for line in audit.lines() {
            assert!(line.width() <= 80 && !line.contains(char::is_control), "{line:?}");
        }
    }
}

#[test]
fn no_color_wins_over_forced_colour() {
    let home = estate();
    let is_coloured = |no_color| {
        Ran::from(home.command(&["audit"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color))
            .stdout
            .contains('\u{1b}')
    };
    assert_eq!([is_coloured(""), is_coloured("1")], [true, false]);
}

#[test]
fn filters_choose_projects_and_days() {
    let home = estate();
    assert_eq!(counts(&home, &["--project", "api"]), json!([3, 1, 2]));
    assert_eq!(counts(&home, &["--project", "/home/dev/code/web", "--project", "old"]), json!([2, 2, 1]));
    assert_eq!(counts(&home, &["--since", "2026-10-02", "--until", "2026-10-03"]), json!([2, 1, 2]));
    // Noon in UTC is already the next day there.
    assert_eq!(counts(&home, &["--until", "2026-10-02", "--timezone", "Pacific/Kiritimati"]), json!([1, 1, 0]));
    assert_says(&home.stdout(&["audit", "--project", "pi"]), "No session was found");
    assert_says(&home.error(&["audit", "--since", "soon"]), "--since soon");
}

#[test]
fn a_mistyped_project_passes_no_check_and_removes_no_page() {
    let home = estate();
    assert_says(&home.run(&["spend", "--project", "api", "--project", "wbe"]).stderr, "--project wbe: no project");
    assert_says(&home.error(&["audit", "--fail-on-loss", "--project", "wbe"]), "--project wbe: no project");
    let idle = home.run(&["audit", "--fail-on-loss", "--project", "api", "--since", "2030-01-01"]);
    assert_eq!((idle.code, idle.stderr.as_str()), (0, ""));

    home.stdout(&["report", "--out", "pages"]);
    assert_says(&home.error(&["report", "--out", "pages", "--project", "wbe"]), "--project wbe: no project");
    assert_says(&home.read("pages/index.html"), "api");
}

#[test]
fn the_advice_to_split_a_text_keeps_its_event() {
    for (event, command) in [(START, "--print-settings`"), ("PostToolUse", "--event PostToolUse --print-settings`")] {
        let home =
            home_of([opened(1, "api").context_hook(event, "digest.sh", &digest("Rules", 20_000)).reply().clone()]);
        assert_says(
            home.json(&["audit"])["hooks"][0]["fix"].as_str().unwrap(),
            &format!("`shortfall fit FILE {command}"),
        );
    }
}

#[test]
fn aliases_join_labels_and_projects() {
    let home = estate();
    home.add(opened(6, "web").plain_hook(START, "python3 rules.py", &digest("Rules", 20_000)));
    home.write(
        ".claude/shortfall.toml",
        "[aliases.labels]\ndigest = 'house rules'\nrules = 'house rules'\n[aliases.projects]\napi = 'shop'\nweb = 'shop'\n",
    );
    let audit = home.json(&["audit", "--project", "shop"]);
    assert_eq!(
        pick(audit["hooks"].as_array().unwrap(), "label sessions_affected sessions_ran projects"),
        json!([["house rules", 4, 5, ["shop"]]])
    );
}

#[test]
fn the_default_roots_are_both_config_folders_or_the_listed_ones() {
    let home = home_of([with_digest(1, "api", 500)]);
    for (day, folder) in [(2, ".config/claude"), (3, "work"), (4, "play"), (5, "play")] {
        home.write(&format!("{folder}/projects/p/s{day}.jsonl"), with_digest(day, "api", 500).text());
    }
    assert_says(&home.stdout(&["audit"]), "2 sessions, 2026-10-01 to 2026-10-02");
    let listed = Ran::from(home.command(&["audit"]).env("CLAUDE_CONFIG_DIR", "work, play,missing"));
    assert_says(&listed.stdout, "3 sessions, 2026-10-03 to 2026-10-05");
}

#[test]
fn the_folders_of_xcode_and_cowork_are_found_unless_one_is_named() {
    let home = home_of([with_digest(1, "api", 500)]);
    let cowork = "Claude/local-agent-mode-sessions/account/team";
    for (day, folder) in [
        (2, "Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig".to_owned()),
        (3, format!("Library/Application Support/{cowork}/local_1/.claude")),
        (4, format!(".config/{cowork}/local_2/.claude")),
        (5, format!(".config/{cowork}/other/.claude")),
    ] {
        home.write(&format!("{folder}/projects/p/s{day}.jsonl"), with_digest(day, "api", 500).text());
    }
    assert_says(&home.stdout(&["audit"]), "4 sessions, 2026-10-01 to 2026-10-04");
    assert_says(&home.stdout(&["audit", "--root", ".claude"]), "1 session, 2026-10-01");
    assert_says(
        &Ran::from(home.command(&["audit"]).env("CLAUDE_CONFIG_DIR", ".claude")).stdout,
        "1 session, 2026-10-01",
    );
}

#[test]
fn a_root_may_be_any_level_and_may_be_given_twice() {
    let transcript = opened(1, "api").unnamed_context(START, &digest("Rules", 12_000)).clone();
    let (home, file) = (Home::with(&transcript), transcript.relative_path());
    let again = home.path(".claude").display().to_string();
    for roots in [
        &[".claude"][..],
        &[".claude/projects"],
        &[FOLDER],
        &[&file],
        &[".claude", FOLDER],
        &[".claude", &again],
        &[&file, &again],
    ] {
        let rows = home.rows_with(&roots.iter().flat_map(|root| ["--root", root]).collect::<Vec<_>>());
        assert_eq!(rows.of("hook", "emitted_units"), json!([12_000]), "{roots:?}");
        assert_eq!(rows.table("saved_files").len(), 1, "{roots:?}");
    }
}

#[test]
fn no_transcripts_is_an_error_that_names_the_places_searched() {
    let home = Home::new();
    let error = home.error(&[]);
    for place in [home.path(".claude"), home.path(".config").join("claude")] {
        assert_says(&error, &place.display().to_string());
    }
    assert_says(&home.error(&["audit", "--root", "missing"]), "missing");
}

#[test]
fn the_headline_keeps_to_one_line_as_its_counts_grow() {
    let audit = home_of((0..100).map(|number| {
        Transcript::new(&format!("s{number}"))
            .context_hook(START, "digest.sh", &digest("Rules", 10_001))
            .reply()
            .clone()
    }))
    .stdout(&["audit"]);
    assert!(
        audit.lines().any(|line| line == "100 of 100 sessions got only a preview; 100 never read the rest"),
        "{audit}"
    );
}

#[test]
fn a_path_longer_than_a_line_is_not_broken() {
    let command = format!("/opt/{}/digest.sh", "long-name".repeat(8));
    let audit =
        home_of([opened(1, "api").context_hook(START, &command, &digest("Rules", 20_000)).reply().clone()]).stdout(&[]);
    assert!(audit.contains(&format!("  command   {command}\n")), "{audit}");
}

#[test]
fn two_spellings_of_a_hook_that_fails_silently_are_one_session() {
    let mut session = opened(1, "api");
    for command in ["hooks/digest.sh", "bash hooks/digest.sh"] {
        session.attachment(json!({
            "type": "hook_non_blocking_error", "hookName": START, "hookEvent": START, "toolUseID": START,
            "stdout": "", "stderr": "", "exitCode": 1, "command": command,
        }));
    }
    let audit = Home::with(session.reply()).json(&["audit"]);
    assert_eq!(
        pick(audit["hooks"].as_array().unwrap(), "label sessions_affected sessions_ran"),
        json!([["digest", 1, 1]])
    );
}
