//! Whose hook or skill it was.

use super::*;

#[test]
fn two_plugins_with_one_command_stay_apart_in_every_command() {
    let home = Home::recorded("same-command");
    let (script, hooks) = (home.path("shop/tutor/hooks/start.sh"), home.path("shop/tutor/hooks/hooks.json"));
    let rows = home.rows();
    assert_eq!(rows.of("hook", "plugin outcome"), json!([["tutor", "preview"], ["terse", "whole"]]));
    assert_eq!(
        rows.of("hook", "plugin_version marketplace path declared_in")[0],
        json!(["1.0.0", "shop", script, hooks])
    );

    let audit = assert_audit_says(
        &home,
        &["tutor 1.0.0, from the marketplace shop", "still happening", "`claude plugin update tutor@shop`"],
    );
    let (for_the_user, for_the_author) = audit.split_once("send its author").unwrap();
    assert!(!audit.contains("terse") && !for_the_user.contains("shortfall fit"), "{audit}");
    assert!(!audit.contains("FILE") && for_the_author.contains("--help`"), "{audit}");
    for command in [&["spend", "--by", "hook"][..], &["show", "last"]] {
        let printed = home.command(command).env("COLUMNS", "200").output().unwrap().stdout;
        ["plugin tutor", "plugin terse"]
            .iter()
            .for_each(|name| assert_says(std::str::from_utf8(&printed).unwrap(), name));
    }
    let checked: Value = serde_json::from_str(&home.run(&["check", "app", "--format", "json"]).stdout).unwrap();
    assert_eq!(pick(checked["findings"].as_array().unwrap(), "rule plugin"), json!([["hook-size", "tutor"]]));
}

#[test]
fn a_plugin_that_was_turned_off_keeps_its_loss_and_passes_the_check() {
    let home = Home::recorded("same-command");
    home.write(
        ".claude/settings.json",
        json!({"enabledPlugins": {"tutor@shop": false, "terse@shop": true}}).to_string(),
    );
    assert_eq!(home.rows().of("hook", "plugin"), json!(["tutor", "terse"]));
    assert_eq!(home.run(&["check", "app"]).code, 0);
}

#[test]
fn a_text_in_no_plugins_files_goes_to_the_one_that_is_left_or_to_none() {
    let home = Home::recorded("same-command");
    home.write("shop/tutor/hooks/start.out", "");
    assert_eq!(home.rows().of("hook", "plugin"), json!(["tutor", "terse"]));
    home.write("shop/terse/hooks/start.out", "");
    assert_eq!(home.rows().of("hook", "plugin"), json!([null, null]));
}

#[test]
fn the_plugin_that_remains_is_not_blamed_for_one_that_was_removed() {
    let home = Home::recorded("same-command");
    std::fs::remove_dir_all(home.path("shop/tutor")).unwrap();
    assert_eq!(home.rows().of("hook", "plugin outcome"), json!([[null, "preview"], ["terse", "whole"]]));
}

#[test]
fn the_shells_error_leads_to_a_plugin_that_is_not_installed() {
    let home = Home::recorded("not-executable");
    assert_eq!(
        home.rows().of("hook", "plugin path cause"),
        json!([["style", "/home/dev/shop/style/hooks/start.sh", "not_executable"]])
    );
    assert!(!assert_audit_says(&home, &["Permission denied", "chmod +x"]).contains(ALL_CLEAR));
}

#[test]
fn a_marketplace_is_not_called_a_plugin() {
    let command = r#"R="$HOME/.claude/plugins/marketplaces/shop/plugin"; node "$R/memo.js""#;
    let home = Home::with(Transcript::new("s1").plain_hook("SessionStart", command, &digest("Memo", 12_000)).reply());
    assert_eq!(home.rows().of("hook", "plugin marketplace"), json!([[null, "shop"]]));
    assert!(!assert_audit_says(&home, &["only its marketplace, shop, is recorded"]).contains("plugin shop"));
}

#[test]
fn crowded_out_skills_are_one_block_that_says_whose_and_who_takes_the_room() {
    let home = Home::recorded("crowded-out");
    let of_zen = home.rows().table("deliveries").into_iter().filter(|row| row["plugin"] == "zen");
    assert_eq!(pick(&of_zen.collect::<Vec<_>>(), "outcome"), json!(vec!["nothing"; 6]));
    let audit = home.stdout(&["audit"]);
    ["crowded out of the listing", "6 of zen", "taken by acme-all (60 skills,"]
        .iter()
        .for_each(|words| assert_says(&audit, words));
    assert_eq!(audit.matches("skillListingBudgetFraction").count(), 1);
}

#[test]
fn a_status_message_gives_way_to_its_command() {
    let rows = Home::recorded("status-message").query_hooks("name command");
    assert_eq!(rows, json!([["Loading...", "/home/dev/app/.claude/hooks/team-rules.sh"]]));
}

#[test]
fn a_redacted_export_names_no_plugin_and_no_script() {
    for (fixture, private) in [("same-command", "tutor"), ("not-executable", "style"), ("status-message", "team-rules")]
    {
        let home = Home::recorded(fixture);
        home.stdout(&["export", "--redact", "--format", "jsonl", "--out", "shared"]);
        let files = ["deliveries", "declared_hooks"].map(|table| home.read(&format!("shared/{table}.jsonl"))).concat();
        assert!([private, "shop", "/home/", ".sh"].iter().all(|word| !files.contains(word)), "{files}");
    }
}

#[test]
fn a_hook_in_a_skills_front_matter_has_that_skills_plugin() {
    let home = Home::recorded("hook-in-a-skill");
    let skill = home.path("shop/memo/skills/lint/SKILL.md");
    assert_eq!(labelled(&home.rows(), "post", "plugin declared_in"), json!([["memo", skill]]));
}

#[test]
fn a_plugin_that_was_installed_later_is_not_blamed() {
    // The text came from a plugin that `--plugin-dir` loaded, and that has the same command.
    let rows = Home::recorded("plugin-installed-later").rows();
    assert_eq!(labelled(&rows, "start", "outcome plugin"), json!([["preview", null]]));
}

#[test]
fn a_prefix_that_the_user_chose_is_no_plugin() {
    let listing =
        json!({"type": "skill_listing", "content": "- team:test\n- memo:recall\n- own: Lints", "skillCount": 3});
    let home = Home::with(Transcript::new("s1").attachment(listing).reply());
    let plugins = || home.rows().of("skill", "plugin");
    assert_eq!(plugins(), json!(["team", "memo", null]));
    let body = "Base directory for this skill: /home/dev/app/.claude/skills/team:release\n\nTag it.";
    let invoked = json!({"type": "user", "isMeta": true, "message": {"content": [{"type": "text", "text": body}]}});
    home.add(Transcript::new("s2").record(invoked).reply());
    assert_eq!(plugins(), json!([null, "memo", null]));
}
