//! What is sent, what never is, and what the user is told.

use super::*;

#[test]
fn the_first_prompt_brings_the_rest_before_there_is_a_transcript() {
    let text = digest("Rules", 25_000);
    let mut live = Live::started_with(&text);
    let replies = live.prompt();
    assert_eq!(lines_in(&replies), lines_past_previews(&[&text]));
    assert!(replies.iter().all(|reply| reply.lines().next().unwrap().contains("the SessionStart hook digest.")));
    assert_eq!(live.tool(|_| ()), [""; 0]);
    live.end_turn();
    assert_eq!(live.prompt(), [""; 0]);
    let [line] = &live.told[..] else { panic!("{:?}", live.told) };
    assert_says(line, "only a preview from the SessionStart hook digest. Sent the rest: 23,001 units, about");
}

#[test]
fn five_texts_that_fill_the_budget_all_come_at_once() {
    let texts = ["A", "B", "C", "D", "E"].map(|title| digest(title, 13_950));
    let mut live = Live::new(&[]);
    live.start("startup");
    texts.iter().for_each(|text| _ = live.session.context_hook(START, "a.sh", text));
    assert_eq!(lines_in(&live.prompt()), lines_past_previews(&texts.each_ref().map(String::as_str)));
    assert_eq!(live.told.len(), 1);
}

#[test]
fn a_text_without_line_ends_is_cut_between_characters() {
    let text = format!("x{}", "😀".repeat(12_000));
    let mut live = Live::started_with(&text);
    // The preview ends in the thousandth emoji, which is sent again.
    assert_eq!(lines_in(&live.prompt()).concat(), "😀".repeat(12_000 - 999));
    live.end_turn();
    assert_says(&live.home.stdout(&["audit", "--fail-on-loss"]), "rescued in full: digest");
}

#[test]
fn hooks_on_a_prompt_and_on_a_tool_are_made_good_at_the_next_chance() {
    let (recalled, lint) = (digest("Recall", 13_000), digest("Lint", 14_000));
    let mut live = Live::new(&[]);
    live.start("startup");
    assert_eq!(live.prompt(), [""; 0]);
    live.session.unnamed_context("UserPromptSubmit", &recalled);
    let replies = live.tool(|session| _ = session.context_hook("PostToolUse", "lint.sh", &lint));
    assert_eq!(lines_in(&replies), lines_past_previews(&[&recalled, &lint]));
    assert_eq!(live.tool(|session| _ = session.context_hook("PostToolUse", "lint.sh", &lint)), [""; 0]);
}

#[test]
fn what_was_not_meant_for_the_model_is_never_sent() {
    let text = digest("Private", 15_000);
    let mut live = Live::new(&[("Setup", "npm-install.sh")]);
    live.start("startup");
    live.session.save("hook-1-systemMessage.txt", &text);
    live.session.plain_hook("Setup", "npm-install.sh", &text);
    live.session.save("hook-toolu_9-1-additionalContext.txt", &text);
    let of_a_tool = live.session.save("b1.txt", &text);
    assert_eq!(live.prompt(), [""; 0]);

    let elsewhere = format!("{FOLDER}/s2/tool-results/hook-7-additionalContext.txt");
    let elsewhere = notice(live.home.write(&elsewhere, &text).to_str().unwrap(), &text);
    let of_ignored_output = live.session.save("hook-8-stdout.txt", &text);
    let replies = live.tool(|session| {
        session.plain_hook("PostToolUse", "format.sh", &text);
        for forged in [&of_a_tool, &elsewhere, &of_ignored_output] {
            session.unnamed_context("UserPromptSubmit", forged);
        }
    });
    assert_eq!(replies, [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_link_among_the_saved_files_is_not_followed() {
    let mut live = Live::started_with("short");
    let secret = live.home.write("secret.txt", digest("Secret", 15_000));
    let link = live.home.write(&format!("{FOLDER}/s1/tool-results/other"), "").with_file_name("hook-1-stdout.txt");
    std::os::unix::fs::symlink(secret, link).unwrap();
    assert_eq!(live.prompt(), [""; 0]);
}

#[test]
fn a_healthy_session_gets_no_word() {
    let mut live = Live::started_with(&digest("Rules", 10_000));
    assert_eq!(live.prompt(), [""; 0]);
    assert_eq!(live.tool(|session| _ = session.context_hook("PostToolUse", "lint.sh", "Fine.")), [""; 0]);
    assert_eq!(live.told, [""; 0]);
}

#[test]
fn the_budget_holds_and_a_runaway_hook_takes_only_what_is_left() {
    let (dump, rules) = (digest("Dump", 900_000), digest("Rules", 12_000));
    let mut live = Live::started_with(&dump);
    live.session.plain_hook(START, "rules.sh", &rules);
    let replies = live.prompt();
    // 10,001 units are the rules'. The other 49,999 hold a line end and 999 more lines of the dump.
    assert_eq!(lines_in(&replies), lines_past_previews(&[&dump[..(40 + 999) * 50], &rules]));
    let saved = live.home.path(&format!("{FOLDER}/s1/tool-results/hook-s1-0-stdout.txt"));
    let note = format!("lines 1040 to 18000 are past the budget and were left out. Read them in {}", saved.display());
    assert_says(&replies.concat(), &note);
    assert_eq!(live.tool(|_| ()), [""; 0]);
    assert_says(&live.told.concat(), "left out 848,050 that are past the budget");
}

#[test]
fn the_config_sets_the_budget_and_exempts_a_hook() {
    let text = digest("Rules", 25_000);
    for (toml, sent_lines) in
        [("budget_units = 5001", 100), ("exempt_hooks = ['digest']", 0), ("exempt_hooks = ['x']", 460)]
    {
        let mut live = Live::started_with(&text);
        live.configure(&format!("[rescue]\n{toml}"));
        let replies = [live.prompt(), live.tool(|_| ())].concat();
        assert_eq!((lines_in(&replies).len(), live.told.is_empty()), (sent_lines, sent_lines == 0), "{toml}");
    }
}

#[test]
fn a_plugin_can_be_exempt() {
    let command = "/home/dev/.claude/plugins/cache/shop/recall/1.0.0/lint.sh";
    for (plugin, is_sent) in [("recall", false), ("recall@shop", false), ("other", true)] {
        let mut live = Live::new(&[]);
        live.configure(&format!("[rescue]\nexempt_plugins = ['{plugin}']"));
        let replies = live.tool(|session| _ = session.context_hook("PostToolUse", command, &digest("Lint", 12_000)));
        assert_eq!(replies.concat().contains("of the plugin recall"), is_sent, "{plugin}");
    }
}

#[test]
fn a_broken_config_is_told_of_and_keeps_nothing_back() {
    let mut live = Live::started_with(&digest("Rules", 12_000));
    live.configure("[rescue]\nbudget = 5");
    assert_eq!(lines_in(&live.prompt()).len(), 200);
    assert_says(&live.told.concat(), "shortfall.toml");
}

#[test]
fn a_loss_that_it_cannot_mend_is_told_once_with_its_fix_unless_it_is_accepted() {
    let misplaced = json!({"additionalContext": "Run the tests."}).to_string();
    for (toml, lines) in [("", 1), ("[[accept]]\ndetector = 'hook-bad-reply'", 0)] {
        let mut live = Live::new(&[]);
        live.configure(toml);
        for _ in 0..2 {
            assert_eq!(live.tool(|session| _ = session.hook_ran("PostToolUse", "lint.sh", &misplaced, "")), [""; 0]);
        }
        assert_eq!(live.told.len(), lines);
        for line in &live.told {
            assert_says(line, "the PostToolUse hook lint (14 units) was lost");
            assert_says(line, r#"Print {"hookSpecificOutput": {"hookEventName": "PostToolUse", "#);
        }
    }
}

#[test]
fn it_exits_0_and_prints_nothing_whatever_it_is_given() {
    let home = Home::new();
    home.write(".claude/shortfall-rescue", "a file where its folder belongs");
    let input = json!({"hook_event_name": "UserPromptSubmit", "transcript_path": home.path(&format!("{FOLDER}/s.jsonl")), "cwd": "/"});
    for input in ["", "{", "[]", "{}", r#"{"hook_event_name": "PostToolBatch"}"#, &input.to_string()] {
        for arguments in [&["rescue"][..], &["rescue", "--entry", "1", "--from-a-newer-release"]] {
            let ran = home.run_with_input(arguments, input);
            assert_eq!((ran.code, ran.stdout.as_str()), (0, ""), "{input}");
        }
    }
}

#[test]
fn its_state_is_small_can_be_lost_and_is_tidied_after_a_week() {
    let mut live = Live::started_with(&digest("Rules", 25_000));
    live.prompt();
    live.tool(|_| ());
    let state = ".claude/shortfall-rescue/s1.session";
    assert!(live.home.read(state).len() < 1_000);
    live.home.write(state, "damaged");
    assert_eq!(live.tool(|_| ()), [""; 0]);

    let eight_days_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(8 * 24 * 3600);
    std::fs::File::options().write(true).open(live.home.path(state)).unwrap().set_modified(eight_days_ago).unwrap();
    live.session = Transcript::new("s2");
    live.start("startup");
    assert!(!live.home.path(state).exists());
}
