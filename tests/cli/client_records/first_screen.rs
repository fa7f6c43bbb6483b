//! What the audit opens with, its notes, its costs, and the findings that the user accepts.

use super::*;

#[test]
fn it_opens_with_the_largest_loss_of_any_source() {
    let home = Home::recorded("skill-bodies");
    home.add(Transcript::new("s1").plain_hook("SessionStart", "small.sh", &digest("Small", 11_000)).reply());
    let audit = home.stdout(&["audit"]);
    let places =
        ["In 1 of 2 sessions, 6 skill bodies", "got only a preview", "Invoke it again", "small (SessionStart) arrived"];
    assert!(places.map(|words| audit.find(words).unwrap_or_else(|| panic!("{words}: {audit}"))).is_sorted(), "{audit}");
}

#[test]
fn each_channel_for_people_is_one_line_with_its_hook_and_its_fix() {
    let audit = Home::recorded("channels-for-people").stdout(&["audit"]);
    for hook in ["code-map", "recall-hint", "docs-warning"] {
        assert!(audit.lines().any(|line| line.contains(hook) && line.contains("additionalContext")), "{audit}");
    }
}

#[cfg(unix)]
#[test]
fn a_hook_that_left_no_record_is_a_note_whose_command_finds_the_loss() {
    let home = Home::recorded("never-seen");
    assert_audit_says(&home, &["inject. `shortfall check /home/dev/app --run-hooks --events UserPromptSubmit`"]);
    let hook = json!({"type": "command", "command": r#"grep -q '"prompt"' && echo '{"additionalContext": "Rules"}'"#});
    home.write("app/.claude/settings.json", json!({"hooks": {"UserPromptSubmit": [{"hooks": [hook]}]}}).to_string());
    let code = |flags: &[&str]| home.run(&[&["check", "app", "--run-hooks"], flags].concat()).code;
    assert_eq!([code(&[]), code(&["--events", "UserPromptSubmit"]), code(&["--events", "all"])], [0, 1, 1]);
}

#[test]
fn a_text_that_is_sent_twice_has_its_cost_and_the_file_to_change() {
    let home = Home::recorded("sent-twice");
    let rows = home.rows();
    assert_eq!(rows.of("hook", "plugin flaw"), json!([["kit", null], [null, "sent_twice"]]));
    let evidence = &home.json(&["audit"])["findings"][0]["evidence"];
    assert_eq!(pick([evidence], "extra_tokens extra_cost_usd")[0], rows.of("hook", "received_tokens cost_usd")[1]);
    assert!(evidence["extra_cost_usd"].as_f64() > Some(0.0));
    assert_audit_says(
        &home,
        &[&format!("Remove its entry from {}.", home.path("app/.claude/settings.json").display())],
    );
}

#[test]
fn the_same_text_at_two_prompts_is_not_sent_twice() {
    let (mut session, text) = (Transcript::new("s1"), digest("Rules", 500));
    for _ in 0..2 {
        session.prompt("Go").plain_hook("UserPromptSubmit", "a.sh", &text).reply();
    }
    assert_eq!(Home::with(&session).rows().of("hook", "flaw"), json!([null, null]));
}

#[test]
fn reading_the_source_again_counts_and_has_its_cost() {
    let home = Home::recorded("source-read-again");
    assert_eq!(home.rows().of("hook", "outcome recovered"), json!([["preview", "whole"]]));
    assert_audit_says(&home, &["0 never read the rest", "cost reading it back took", "to carry"]);
}

#[test]
fn a_hook_shows_its_size_in_each_project() {
    let home = Home::new();
    for (project, size) in [("api", 15_000), ("web", 4_000)] {
        let mut session = Transcript { cwd: format!("/home/dev/{project}"), ..Transcript::new(project) };
        home.add(session.plain_hook("SessionStart", "a.sh", &digest("Rules", size)).reply());
    }
    assert_audit_says(&home, &["sizes 15,000 in api, 4,000 in web"]);
}

#[test]
fn the_parts_of_fit_are_not_near_the_cap() {
    let command = "shortfall fit rules.md --part 1/2";
    let home = Home::with(Transcript::new("s1").plain_hook("SessionStart", command, &digest("Rules", 9_990)).reply());
    assert_eq!(home.json(&["audit"])["findings"], json!([]));
}

#[test]
fn a_suggested_command_works_when_pasted() {
    let (home, elsewhere) = (Home::recorded("long-block"), Home::new());
    let root = home.path("my copy's");
    std::fs::rename(home.path(".claude"), &root).unwrap();
    let audit = elsewhere.stdout(&["audit", "--root", root.to_str().unwrap()]);
    let (_, command) = audit.lines().last().unwrap().split_once("shortfall ").unwrap();
    let words = shlex::split(command).unwrap();
    assert_says(&elsewhere.stdout(&words.iter().map(String::as_str).collect::<Vec<_>>()), "it was cut");
}

#[test]
fn show_tells_like_names_apart_and_gives_nothing_its_reason() {
    let mut session = Transcript::new("s1");
    session.plain_hook("SessionStart", "team/start.sh", "One").plain_hook("SessionStart", "mine/start.sh", "Two");
    let home = Home::with(session.plain_hook("PostToolUse", "lint.sh", "Fine").reply());
    let shown =
        String::from_utf8(home.command(&["show", "s1"]).env("COLUMNS", "200").output().unwrap().stdout).unwrap();
    for words in ["start (SessionStart) [team]", "start (SessionStart) [mine]", "nothing: plain stdout is ignored here"]
    {
        assert_says(&shown, words);
    }
}

#[test]
fn an_accepted_finding_fails_no_check_and_gives_no_all_clear() {
    let home = Home::recorded("same-command");
    let accept = |fields: &str| home.write(".claude/shortfall.toml", format!("[[accept]]\n{fields}"));
    accept("detector = 'hook-over-cap'\nplugin = 'terse'");
    assert_eq!((exit_codes(&home), home.run(&["check", "app"]).code), ([1, 1], 1));

    accept("detector = 'hook-over-cap'\nplugin = 'tutor'\nreason = 'Reported to its author'");
    assert_eq!((exit_codes(&home), home.run(&["check", "app"]).code), ([0, 0], 0));
    assert_eq!(home.json(&["audit"])["findings"][0]["accepted"], true);
    assert!(!assert_audit_says(&home, &["Accepted in shortfall.toml: start"]).contains(ALL_CLEAR));

    accept("detector = 'over-cap'");
    assert_says(&home.error(&["audit"]), "no detector is named `over-cap`");
}
