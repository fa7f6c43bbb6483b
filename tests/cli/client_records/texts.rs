//! Cuts in the texts that no hook wrote.

use super::*;

#[test]
fn a_compaction_cuts_the_last_skills_and_drops_the_others() {
    let home = Home::recorded("skill-bodies");
    let rows = home.rows();
    for (labels, after) in
        [("guide-0 guide-1", "nothing"), ("guide-2 guide-3 guide-4 guide-6", "cut"), ("guide-5 kit:ps cmd", "whole")]
    {
        for label in labels.split(' ') {
            let bodies = rows
                .table("deliveries")
                .into_iter()
                .filter(|row| row["source"] == "skill_body" && row["label"] == label);
            assert_eq!(pick(&bodies.collect::<Vec<_>>(), "outcome"), json!(["whole", after]), "{label}");
        }
    }
    assert!(rows.of("skill_body", "label plugin").as_array().unwrap().contains(&json!(["kit:ps", "kit"])));
    // The output of its inline command was saved.
    assert!(rows.of("skill_body", "label outcome").as_array().unwrap().contains(&json!(["inl", "preview"])));
    assert_audit_says(&home, &["6 skill bodies lost text", "Invoke it again after a compaction"]);
    assert_says(&home.stdout(&["spend", "--by", "skill"]), "kit:ps");
    assert_says(&home.stdout(&["spend", "--format", "csv"]), "skill_body");
    assert_eq!(exit_codes(&home), [0, 1]);
}

#[test]
fn an_older_release_lists_no_skills_after_a_compaction() {
    let home = Home::recorded("resumed-compaction");
    let rows = home.rows();
    assert_eq!(labelled(&rows, "listing", VERDICT), json!([["nothing", "compacted", true]]));
    assert_eq!(rows.of("skill_body", "outcome"), json!(["whole", "nothing"]));
    assert_audit_says(&home, &["Use Claude Code 2.1.332 or later."]);
    assert_eq!(labelled(&Home::recorded("skill-bodies").rows(), "listing", VERDICT), json!([]));
}

#[test]
fn a_tools_description_is_cut_once_and_carried_by_every_request() {
    let home = Home::recorded("tool-description");
    let expected = json!([["mcp__docs__page", "cut", 2_048, 3], ["mcp__docs__ping", "whole", 7, 3]]);
    assert_eq!(home.rows().of("tool_description", "name outcome kept_units requests"), expected);
    assert_audit_says(&home, &["CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH"]);
    let rows = Home::recorded("deferred-tool").rows();
    assert_eq!(labelled(&rows, "mcp__docs__page", "outcome kept_units requests"), json!([["cut", 16_384, 2]]));
}

#[test]
fn a_mention_is_whole_cut_or_left_out() {
    let rows = Home::recorded("mentions").rows();
    for (label, expected) in [
        ("tall.txt", json!([["cut", 1_260]])),
        ("wide.txt", json!([["nothing", null]])),
        ("many", json!([["cut", 500]])),
        ("few", json!([["whole", null]])),
        // The second is a range that the user asked for.
        ("note.txt", json!([["whole", null], ["whole", null]])),
    ] {
        assert_eq!(labelled(&rows, label, "outcome lost_lines"), expected, "{label}");
    }
}

#[test]
fn a_subagents_memory_is_cut_in_its_system_prompt() {
    let expected = json!([["/home/dev/app/.claude/agent-memory/keeper/MEMORY.md", "cut", size_of_lines(200), 60]]);
    assert_eq!(Home::recorded("subagent-memory").rows().of("memory", "name outcome kept_units lost_lines"), expected);
}

#[test]
fn a_long_memory_rules_out_the_all_clear_where_the_release_hides_the_cut() {
    let home = Home::with(Transcript::new("s1").at("2200-01-01T00:00:00Z").prompt("Go").reply());
    home.write(&format!("{FOLDER}/memory/MEMORY.md"), "- a note\n".repeat(200));
    assert_audit_says(&home, &[ALL_CLEAR]);
    home.write(&format!("{FOLDER}/memory/MEMORY.md"), "- a note\n".repeat(201));
    assert!(!assert_audit_says(&home, &["MEMORY.md may have been cut"]).contains(ALL_CLEAR));
}

#[test]
fn front_matter_that_the_client_cannot_read_loses_the_description() {
    let home = Home::recorded("front-matter");
    let rows = home.rows().table("deliveries");
    let mut lost: Vec<_> = rows
        .iter()
        .filter(|row| row["cause"] == "invalid_front_matter")
        .map(|row| row["label"].as_str().unwrap())
        .collect();
    lost.sort_unstable();
    assert_eq!(lost.join(" "), "sa sc sd sg si sj sk sl sm sn so");
    // Newer releases read the two with a byte order mark and with CRLF.
    let checked: Value = serde_json::from_str(&home.run(&["check", "app", "--format", "json"]).stdout).unwrap();
    assert_eq!(pick(checked["findings"].as_array().unwrap(), "rule"), json!(vec!["skill-front-matter"; 9]));
}

#[test]
fn a_tools_marked_cut_is_no_finding() {
    let home = Home::recorded("tool-results");
    let rows = home.rows();
    assert_eq!(labelled(&rows, "Glob", "outcome"), json!(["cut"]));
    // At the client's limit, at the model's own, at the limit for files, and with a long line left out.
    assert_eq!(labelled(&rows, "Grep", "outcome"), json!(["cut", "whole", "cut", "cut"]));
    // A notebook's output, and a short file.
    assert_eq!(labelled(&rows, "Read", "outcome"), json!(["cut", "whole"]));
    assert_eq!(labelled(&rows, "mcp__docs__page", VERDICT), json!([["unknown", "structured_content", false]]));
    assert_eq!(exit_codes(&home), [0, 0]);
    assert_eq!(Home::recorded("background-agent").rows().of("task_result", "outcome"), json!(["cut"]));
}

#[test]
fn a_changed_files_diff_and_a_fetched_page_are_cut_by_their_markers() {
    let diff = |snippet: &str| json!({"type": "edited_text_file", "filename": "/home/dev/a.rs", "snippet": snippet});
    let mut session = Transcript::new("s1");
    session.attachment(diff("1\tone\n2\ttwo\n\n... [40 lines truncated] ...")).attachment(diff("1\tone"));
    let call = session.call("WebFetch", json!({}));
    let rows =
        Home::with(session.result(&call, "A page.\n\n[WebFetch note: only a part was read]", json!({})).reply()).rows();
    assert_eq!(
        rows.select("deliveries", "source outcome lost_lines"),
        json!([["file_change", "cut", 40], ["file_change", "whole", null], ["tool", "cut", null]])
    );
}
