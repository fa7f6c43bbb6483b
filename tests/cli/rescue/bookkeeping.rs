//! What the other commands make of a rescue.

use super::*;

fn rescued(text: &str, toml: &str) -> (Live, Vec<String>) {
    let mut live = Live::started_with(text);
    live.configure(toml);
    let replies = live.prompt();
    let shown = json!({"type": "hook_system_message", "hookEvent": "UserPromptSubmit", "content": live.told[0]});
    live.session.attachment(shown);
    live.end_turn();
    (live, replies)
}

#[test]
fn a_rescued_text_is_no_loss_and_its_parts_are_its_senders() {
    let (live, _) = rescued(&digest("Rules", 25_000), "");
    let part = json!(["digest", "SessionStart", "rescue", "whole", false, null, null]);
    assert_eq!(
        live.home.rows().of("hook", "label event channel outcome is_loss recovered rescued_units"),
        json!([["digest", "SessionStart", "stdout", "preview", false, "whole", 23_001], part, part, part])
    );
    let audit = live.home.json(&["audit", "--fail-on-any-loss"]);
    assert_eq!(pick(audit["findings"].as_array().unwrap(), "detector weight"), json!([["hook-rescued", "note"]]));
    assert_says(&live.home.stdout(&["audit"]), "No hook text was lost");
    assert_eq!(live.home.stdout(&["check", "code/app"]), "");
    assert_says(&live.home.stdout(&["show", "last"]), "rescued");
    assert_eq!(
        pick(live.home.json(&["query", "session-arms"]).as_array().unwrap(), "label arm"),
        json!([["digest", "whole"]])
    );
}

#[test]
fn spend_ledger_and_verify_count_the_parts() {
    let text = digest("Rules", 25_000);
    let (live, replies) = rescued(&text, "");
    let tokens = live.home.rows().of("hook", "received_tokens");
    let tokens: u64 = tokens.as_array().unwrap().iter().map(|tokens| tokens.as_u64().unwrap()).sum();
    let senders = &live.home.json(&["spend"])["senders"];
    assert_eq!(
        pick(senders.as_array().unwrap(), "label deliveries received_tokens read_back_tokens"),
        json!([["digest", 1, tokens, 0]])
    );

    live.home
        .write("ledger.jsonl", json!({"ts": "2026-10-01T12:00:00Z", "session_id": "s1", "chars": 25_000}).to_string());
    let ledger = live.home.json(&["ledger", "ledger.jsonl"]);
    let notice = live.session.records[0]["attachment"]["content"].as_str().unwrap();
    let received = (units(notice) + units(&replies.concat())) as f64;
    assert_eq!(
        (&ledger["rows"][0]["status"], ledger["rows"][0]["received"].as_f64()),
        (&json!("read_back"), Some(received))
    );
    assert_eq!(ledger["unbooked"], json!([]));

    live.home.write("digest.md", &text);
    assert_says(&live.home.stdout(&["verify", "digest.md", "--session", "s1"]), "all 25,000 units are in the context");
}

#[test]
fn what_was_past_the_budget_is_a_loss_whose_fix_works() {
    let text = digest("Rules", 75_000);
    let (live, _) = rescued(&text, "");
    let audit = live.home.run(&["audit", "--fail-on-loss"]);
    assert_eq!(audit.code, 1);
    assert_says(&audit.stdout, "set `budget_units` to 80000 or more under `[rescue]`");
    // The budget ends within line 1,240.
    let evidence = &live.home.json(&["audit"])["findings"][0]["evidence"];
    assert_eq!(pick([evidence], "total_lost_units first_lost_line"), json!([[75_000 - 1_239 * 50, 1_240]]));
    assert_eq!(live.home.run(&["check", "code/app"]).code, 1);

    let (mut live, first) = rescued(&text, "[rescue]\nbudget_units = 80000");
    assert_eq!(lines_in(&[first, live.tool(|_| ())].concat()), lines_past_previews(&[&text]));
}

#[test]
fn a_part_that_is_missing_or_holds_other_words_rescues_nothing() {
    let spoil: [fn(&mut Vec<String>); 2] = [
        |replies| _ = replies.pop(),
        |replies| replies.iter_mut().for_each(|it| *it = it.replace("rule 301", "rule 999")),
    ];
    for spoil in spoil {
        let mut live = Live::started_with(&digest("Rules", 25_000));
        let mut replies = live.fire("UserPromptSubmit", json!({}));
        spoil(&mut replies);
        live.record("UserPromptSubmit", replies);
        live.end_turn();
        assert_eq!(live.home.run(&["audit", "--fail-on-loss"]).code, 1);
    }
}

#[test]
fn parts_before_a_compaction_do_not_rescue_a_preview_after_it() {
    let text = digest("Rules", 25_000);
    let (mut live, _) = rescued(&text, "");
    live.session.compact().plain_hook(START, "digest.sh", &text);
    live.flush();
    // With no request yet, nothing is lost so far.
    assert_eq!(live.home.run(&["audit", "--fail-on-loss"]).code, 0);
    live.end_turn();
    let audit = live.home.run(&["audit", "--fail-on-loss"]);
    assert_eq!(audit.code, 1);
    assert_says(&audit.stdout, "`rescue` is installed");
}

#[test]
fn a_rescue_still_shows_once_the_saved_file_is_gone() {
    let mut live = Live::new(&[("UserPromptSubmit", "recall.sh")]);
    live.session.prompt("Go").unnamed_context("UserPromptSubmit", &digest("Recall", 13_000));
    live.tool(|_| ());
    live.end_turn();
    std::fs::remove_dir_all(live.home.path(&format!("{FOLDER}/s1"))).unwrap();
    assert_says(&live.home.stdout(&["audit", "--fail-on-loss"]), "rescued in full: recall");
}

#[test]
fn without_it_the_audits_fix_is_to_install_it() {
    let home = Home::with(Transcript::new("s1").plain_hook(START, "digest.sh", &digest("Rules", 12_000)).reply());
    assert_says(
        &home.stdout(&["audit"]),
        "Run `shortfall rescue --install`: the model then gets the rest. Or keep it within 10,000 units",
    );
}

/// `check --run-hooks`, with hooks that print texts of these sizes.
#[cfg(unix)]
fn checked_with(sizes: &[usize], toml: &str, installs: bool) -> Ran {
    let home = Home::new();
    let entry = |(number, size): (usize, &usize)| {
        home.write(&format!("code/app/{number}.md"), digest("Rules", *size));
        json!({"type": "command", "command": format!("cat {number}.md")})
    };
    let entries: Vec<Value> = sizes.iter().enumerate().map(entry).collect();
    home.write("code/app/.claude/settings.json", json!({"hooks": {START: [{"hooks": entries}]}}).to_string());
    home.write("code/app/.claude/shortfall.toml", toml);
    if installs {
        home.stdout(&["rescue", "--install"]);
    }
    home.run(&["check", "code/app", "--run-hooks"])
}

#[cfg(unix)]
#[test]
fn check_passes_only_a_preview_that_rescue_will_mend() {
    let without = checked_with(&[25_000], "", false);
    assert_eq!(without.code, 1);
    assert_says(&without.stdout, "shortfall rescue --install");
    for (sizes, toml, code) in [
        (&[25_000, 25_000][..], "", 0),
        (&[25_000, 25_000, 25_000], "", 1),
        (&[70_000], "", 1),
        (&[70_000], "[rescue]\nbudget_units = 80000", 0),
        (&[25_000], "[rescue]\nexempt_hooks = ['cat 0.md']", 1),
        (&[25_000], "[budgets]\nhook_units = 9000", 1),
    ] {
        assert_eq!(checked_with(sizes, toml, true).code, code, "{sizes:?} {toml}");
    }
}

#[test]
fn check_fails_again_once_rescue_is_gone() {
    let (live, _) = rescued(&digest("Rules", 25_000), "");
    live.home.stdout(&["rescue", "--uninstall"]);
    let ran = live.home.run(&["check", "code/app"]);
    assert_eq!(ran.code, 1);
    assert_says(&ran.stdout, "Run `shortfall rescue --install`: the model then gets the rest");
}
