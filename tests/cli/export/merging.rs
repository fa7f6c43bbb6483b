//! Exporting again, and reading several roots together. Each reply costs $0.25025.

use super::*;

fn digest_row(home: &Home, out: &str) -> Value {
    let mut hooks = rows(home, out, "deliveries");
    hooks.retain(|row| row["source"] == "hook");
    assert_eq!(hooks.len(), 1, "{hooks:#?}");
    hooks.remove(0)
}

fn delete(home: &Home, session: &Transcript) {
    fs::remove_file(home.path(&session.relative_path())).unwrap();
    fs::remove_dir_all(home.path(&format!("{FOLDER}/{}", session.session))).unwrap();
}

#[test]
fn exporting_again_changes_nothing() {
    let home = busy_home();
    for format in FORMATS {
        home.stdout(&["export", "--out", format, "--format", format]);
        let first = files_in(&home, format);
        home.stdout(&["export", "--out", format]);
        assert!(files_in(&home, format) == first, "{format}");
    }
}

#[test]
fn sessions_that_are_gone_stay_and_those_that_grew_are_updated() {
    let (gone, mut growing) = (previewed("gone"), previewed("growing"));
    let home = Home::with(&gone);
    home.add(&growing);
    home.write(&growing.relative_path(), growing.text() + "{\"type\": \"assis");
    export(&home, "kept", &[]);
    assert_eq!(rows(&home, "kept", "problems").len(), 1);

    home.add(growing.read(&growing.last_saved_path(), &digest("Digest", 12_000), 1, 999).reply());
    let nothing_deleted = views(&home, &[".claude"]);
    delete(&home, &gone);
    assert_eq!(views(&home, &["kept", ".claude"]), nothing_deleted);
    assert_says(&export(&home, "kept", &[]), "2 sessions, 3 deliveries, 4 requests");
    assert_eq!(views(&home, &["kept"]), nothing_deleted);
    let summary = &nothing_deleted[0]["summary"];
    assert_eq!([&summary["sessions_previewed"], &summary["sessions_preview_only"]], [2, 1]);
}

#[test]
fn a_delivery_keeps_its_session_and_requests_when_a_forks_parent_is_deleted() {
    let mut parent = previewed("parent");
    let mut fork = parent.fork("fork");
    let home = Home::with(parent.prompt("On").reply().prompt("On").reply());
    home.add(fork.prompt("Aside").reply());
    export(&home, "kept", &[]);
    let before = digest_row(&home, "kept");
    assert_eq!(before["requests"], 4);

    delete(&home, &parent);
    export(&home, "kept", &[]);
    assert_eq!(digest_row(&home, "kept"), before);

    home.add(fork.prompt("Further").reply());
    for _ in 0..2 {
        export(&home, "kept", &[]);
        let row = digest_row(&home, "kept");
        assert_eq!(json!([row["session_id"], row["requests"]]), json!(["parent", 5]));
        let cost = row["received_tokens"].as_f64().unwrap() * 5.0 * 5e-6;
        assert!((row["cost_usd"].as_f64().unwrap() - cost).abs() < 1e-12, "{row}");
        let [audit, spend] = views(&home, &["kept", ".claude"]);
        assert_eq!([&audit["summary"]["sessions_previewed"], &audit["summary"]["hook_losses"]], [2, 1]);
        assert_eq!([&spend["by_session"][0]["requests"], &spend["by_session"][1]["requests"]], [3, 2]);
    }
}

#[test]
fn exports_agree_on_a_deliverys_first_session_in_either_order() {
    let parent = previewed("parent");
    let home = Home::with(&parent);
    home.add(parent.fork("fork").prompt("Aside").reply());
    export(&home, "early", &[]);
    delete(&home, &parent);
    export(&home, "late", &[]);
    assert_eq!(digest_row(&home, "late")["session_id"], "fork");
    assert_eq!(views(&home, &["early", "late"]), views(&home, &["early"]));
    assert_eq!(views(&home, &["late", "early"]), views(&home, &["early"]));
}

#[test]
fn what_was_known_stays_known_as_the_evidence_is_deleted() {
    let mut session = Transcript::new("s1");
    session.unnamed_context("UserPromptSubmit", &digest("Notes", 12_000)).prompt("Go").reply();
    session.save("hook-stray-stdout.txt", &digest("Stray", 11_000));
    let home = Home::with(&session);
    home.add(Transcript::new("other").prompt("Go"));
    export(&home, "kept", &[]);
    let first = home.read("kept/deliveries.jsonl");
    for deleted in [session.saved[0].0.clone(), session.relative_path()] {
        home.add(&session);
        fs::remove_file(home.path(&deleted)).unwrap();
        export(&home, "kept", &[]);
        assert_eq!(home.read("kept/deliveries.jsonl"), first, "without {deleted}");
    }
}

#[test]
fn a_price_is_not_lost_to_an_export_that_lacks_it() {
    let mut session = Transcript::new("s1");
    session.model = "claude-opus-9".to_owned();
    let home = Home::with(session.plain_hook("SessionStart", "notes.sh", &digest("Notes", 900)).prompt("Go").reply());
    home.write("prices.toml", "[[price]]\nmodels = ['claude-opus-9']\ninput = 20\noutput = 0\ncache_write_5m = 0\ncache_write_1h = 0\ncache_read = 0");
    export(&home, "kept", &[]);
    export(&home, "kept", &["--prices", "prices.toml"]);
    let priced = views(&home, &["kept"]);
    assert_eq!(priced[1]["billed"]["cost_usd"], 1.0);
    export(&home, "kept", &[]);
    assert_eq!(views(&home, &["kept"]), priced);
}

#[test]
fn exports_and_transcripts_together_count_nothing_twice() {
    let home = busy_home();
    export(&home, "fleet/early", &[]);
    home.add(&previewed("later"));
    home.stdout(&["export", "--out", "fleet/late", "--format", FORMATS[0]]);
    // Neither a laptop whose first export failed nor a note hides the others.
    home.error(&["export", "--out", "fleet/failed", "--root", "absent"]);
    home.write("fleet/README.md", "Our laptops");
    let live = views(&home, &[".claude"]).map(remove_free_text);
    for roots in [
        &["fleet"][..],
        &["fleet/late", "fleet/early", "fleet/late"],
        &[".claude", "fleet/early"],
        &["fleet", ".claude"],
    ] {
        assert_eq!(views(&home, roots).map(remove_free_text), live, "{roots:?}");
    }
}

#[test]
fn an_export_among_transcripts_does_not_hide_them() {
    let home = Home::with(Transcript::new("s1").prompt("Go").reply());
    home.stdout(&["export", "--out", &format!("{FOLDER}/kept"), "--format", "csv"]);
    home.add(Transcript::new("s2").prompt("Go").reply());
    assert_eq!(home.json(&["audit", "--root", FOLDER])["summary"]["sessions"], 2);
}

#[test]
fn a_filter_limits_what_is_added_and_removes_nothing() {
    let mut session = previewed("s1");
    let home = Home::with(session.at("2026-10-05T12:00:00Z").prompt("On").reply());
    assert_says(&export(&home, "kept", &["--until", "2026-10-01"]), "1 delivery, 1 request");
    export(&home, "kept", &[]);
    export(&home, "kept", &["--until", "2026-10-01"]);
    export(&home, "kept", &["--project", "other"]);
    assert_eq!(views(&home, &["kept"]), views(&home, &[".claude"]));
}

#[test]
fn what_an_export_knew_of_a_plugin_outlives_the_plugin() {
    let home = Home::recorded("same-command");
    export(&home, "kept", &[]);
    let get_plugin_costs = |roots: &[&str]| views(&home, roots)[1]["by_plugin"].clone();
    let expected_costs = get_plugin_costs(&["kept"]);
    let expected_rows = ["deliveries", "context_items"].map(|table| rows(&home, "kept", table));
    assert_eq!(pick(expected_costs.as_array().unwrap(), "name"), json!(["tutor", "terse"]));

    fs::remove_dir_all(home.path(".claude/plugins")).unwrap();
    fs::remove_dir_all(home.path("shop")).unwrap();
    assert_eq!(get_plugin_costs(&[".claude"]), json!([]));
    assert_eq!(get_plugin_costs(&["kept", ".claude"]), expected_costs);
    export(&home, "kept", &[]);
    assert_eq!(["deliveries", "context_items"].map(|table| rows(&home, "kept", table)), expected_rows);
}

#[test]
fn an_inferred_hook_and_a_subagents_type_outlive_the_files_that_named_them() {
    let home = Home::with(Transcript::new("s1").prompt("Go").unnamed_context("UserPromptSubmit", "Notes").reply());
    let hooks = json!({"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "recall.sh"}]}]});
    let settings_path = home.write("code/app/.claude/settings.json", json!({"hooks": hooks}).to_string());
    home.add(Transcript { agent: Some("a1".to_owned()), ..Transcript::new("s1") }.prompt("Look").reply());
    let meta_path = home.write(&format!("{FOLDER}/s1/subagents/agent-a1.meta.json"), r#"{"agentType": "Explore"}"#);
    export(&home, "kept", &[]);
    fs::remove_file(settings_path).unwrap();
    fs::remove_file(meta_path).unwrap();
    export(&home, "kept", &[]);

    let items = rows(&home, "kept", "context_items");
    assert_eq!(pick(items.iter().filter(|item| item["part"] == "hooks"), "label"), json!(["recall"]));
    assert_eq!(pick(&rows(&home, "kept", "requests"), "agent_type"), json!(["Explore", null]));
}
