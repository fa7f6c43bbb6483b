//! Why the client refused a hook, and every way in which one reaches the model.

use super::*;

#[test]
fn a_refused_reply_has_the_clients_cause_and_is_a_loss_only_with_a_text() {
    let home = Home::recorded("refused-replies");
    let rows = home.rows();
    for (labels, expected) in [
        (
            "nullmsg allow cont supp nullreason nulldec stopr term nullinit watch pdbad pdnull",
            json!(["nothing", "invalid_field", true]),
        ),
        ("noev wrongev list", json!(["nothing", "bad_json_shape", true])),
        ("two two2", json!(["nothing", "several_json_documents", true])),
        ("hsokey pkey", json!(["nothing", "unknown_json_key", true])),
        ("pafter", json!(["nothing", "text_around_json", true])),
        ("ack", json!(["nothing", "several_json_documents", false])),
        ("badack", json!(["nothing", "invalid_field", false])),
        ("approve unk asy pd bom arr twodata before after", json!(["whole", null, false])),
    ] {
        labels.split(' ').for_each(|label| assert_eq!(labelled(&rows, label, VERDICT), json!([expected]), "{label}"));
    }
    assert_audit_says(
        &home,
        &[
            "error systemMessage: expected string, received null",
            "Leave `systemMessage` out of the reply",
            "why the hook printed more than one JSON document",
            "before (SessionStart) arrived as raw JSON why the hook printed other text beside its JSON reply stray \"Ready\"",
            "key \"message\"",
            "ack (SessionStart) had a reply refused",
        ],
    );
}

#[test]
fn an_older_release_names_no_field_and_sends_two_documents_raw() {
    let home = Home::recorded("refused-replies-2.1.150");
    let rows = home.rows();
    assert_audit_says(&home, &["systemMessage: expected a string"]);
    assert_eq!(labelled(&rows, "nullmsg", "cause reason"), json!([["invalid_field", "systemMessage: invalid value"]]));
    assert_eq!(labelled(&rows, "two", "outcome flaw"), json!([["whole", "several_json_documents"]]));
}

#[test]
fn check_refuses_the_fields_that_the_client_refuses() {
    let home = Home::new();
    let code = |sibling: &str| {
        let reply = context_json("SessionStart", "Rules").replacen('{', &format!("{{{sibling},"), 1);
        home.run_with_input(&["check", "--hook-output", "-", "--event", "SessionStart"], &reply).code
    };
    let siblings = [
        r#""systemMessage":null"#,
        r#""decision":"allow""#,
        r#""continue":"true""#,
        r#""decision":"approve""#,
        r#""foo":null"#,
    ];
    assert_eq!(siblings.map(code), [1, 1, 1, 0, 0]);
}

#[test]
fn a_hook_that_passes_its_input_through_loses_nothing() {
    let input =
        json!({"session_id": "s1", "hook_event_name": "PreToolUse", "tool_input": {"content": digest("Code", 900)}});
    let status = json!({"status": "worker failed to start"});
    let mut session = Transcript::new("s1");
    session.hook_ran("PreToolUse", "a.js", &input.to_string(), "").hook_ran(
        "SessionStart",
        "b.js",
        &status.to_string(),
        "",
    );
    assert_eq!(Home::with(session.reply()).rows().of("hook", "label"), json!([]));
}

#[test]
fn a_hook_that_could_not_start_has_the_shells_words_and_its_own_fix() {
    let home = Home::recorded("failures");
    let rows = home.query_hooks("label outcome cause is_loss");
    for (label, cause) in [
        ("noexec", "not_executable"),
        ("missing", "not_found"),
        ("nosuchprog run", "not_found"),
        ("echo x", "could_not_start"),
        ("exit2", "hook_failed"),
    ] {
        let own_rows = Vec::from_iter(rows.as_array().unwrap().iter().filter(|row| row[0] == label));
        assert_eq!(own_rows, [&json!([label, "nothing", cause, false])]);
    }
    assert_audit_says(
        &home,
        &[
            "noexec.sh: Permission denied",
            "Run `chmod +x /home/dev/app/.claude/hooks/noexec.sh`.",
            "Install `nosuchprog`",
            "Restore /home/dev/app/gone.py",
            "no PowerShell executable",
            "error \"ModuleNotFoundError: No module named 'zzz'\"",
        ],
    );
}

#[test]
fn a_text_that_no_request_carried_is_not_whole_and_no_loss() {
    // A hook blocked the only prompt.
    let rows = Home::recorded("failures").rows();
    assert_eq!(
        labelled(&rows, "both", "outcome cause is_loss kept_units"),
        json!([["nothing", "no_request", false, 0]])
    );
}

#[test]
fn it_becomes_whole_once_a_fork_or_a_later_request_carries_it() {
    let mut session = Transcript::new("s1");
    let home = Home::with(session.plain_hook("SessionStart", "a.sh", "Rules"));
    home.stdout(&["export", "--format", "jsonl", "--out", "early"]);
    home.add(session.fork("s2").prompt("Go").reply());
    assert_eq!(home.rows().of("hook", "outcome requests"), json!([["whole", 1]]));
    home.stdout(&["export", "--format", "jsonl", "--out", "late"]);
    for [first, second] in [["early", "late"], ["late", "early"]] {
        assert_eq!(home.json(&["show", "s1", "--root", first, "--root", second])["deliveries"][0]["outcome"], "whole");
    }
}

#[test]
fn each_objection_is_the_hooks_and_not_the_tools() {
    for (fixture, event) in [
        ("refusal-2.1.238", "PreToolUse"),
        ("ask", "PreToolUse"),
        ("permission", "PermissionRequest"),
        ("task-feedback", "TaskCreated"),
        ("stop-reason", "PostToolUse"),
    ] {
        let expected = json!([[event, "stderr", "whole", size_of_lines(15)]]);
        assert_eq!(
            Home::recorded(fixture).rows().of("hook", "event channel outcome kept_units"),
            expected,
            "{fixture}"
        );
    }
    let rows = Home::recorded("subagent-stop").rows();
    assert_eq!(rows.of("hook", "label event"), json!([["substop", "SubagentStop"], ["substop", "SubagentStop"]]));
}

#[test]
fn a_long_objection_loses_its_middle() {
    for fixture in ["long-refusal", "long-block"] {
        let home = Home::recorded(fixture);
        let rows = home.rows();
        assert_eq!(
            rows.of("hook", "outcome is_loss emitted_units"),
            json!([["cut", true, size_of_lines(2608)]]),
            "{fixture}"
        );
        assert_eq!(rows.select("saved_files", "status"), json!(["recorded"]));
        // The request held the lines up to 543, and from 2,065 on.
        let lost = home.stdout(&["show", "last", "--lost"]);
        assert_eq!(
            ["00500 ", "00600 ", "02000 ", "02100 "].map(|line| lost.contains(line)),
            [false, true, true, false]
        );
        assert_audit_says(&home, &["against a cap of 50,000"]);
        assert_eq!(exit_codes(&home), [1, 1]);
    }
}

#[test]
fn a_rewake_hooks_text_is_in_a_notification() {
    let rows = Home::recorded("rewake").rows();
    assert_eq!(rows.of("hook", "event is_async outcome is_loss"), json!([["PostToolUse", true, "cut", true]]));
}

#[test]
fn replaced_output_is_the_hooks_unless_the_client_refuses_its_shape() {
    let rows = Home::recorded("replaced-output").rows();
    assert_eq!(
        rows.select("deliveries", "source label channel outcome"),
        json!([["hook", "upd_big", "tool_output", "preview"]])
    );
    let rows = Home::recorded("refused-output").rows();
    assert_eq!(
        rows.select("deliveries", "source outcome is_loss"),
        json!([["hook", "nothing", true], ["tool", "whole", false]])
    );
}

#[test]
fn an_initial_message_is_whole_or_previewed() {
    let row = |fixture| Home::recorded(fixture).rows().of("hook", "label channel outcome emitted_units");
    assert_eq!(row("initial-message"), json!([["init", "initial_message", "whole", size_of_lines(15)]]));
    assert_eq!(row("long-initial-message"), json!([["init_big", "initial_message", "preview", size_of_lines(304)]]));
}

#[test]
fn compaction_hooks_speak_through_the_output_of_compact() {
    let rows = Home::recorded("compaction-hooks").rows();
    assert_eq!(
        labelled(&rows, "a", "event outcome emitted_units kept_units"),
        json!([["PreCompact", "cut", size_of_lines(304), 10_000]])
    );
    assert_eq!(labelled(&rows, "b", "event outcome kept_units"), json!([["PostCompact", "whole", size_of_lines(13)]]));
    // One printed nothing, and one only `{"continue":true}`.
    assert_eq!([labelled(&rows, "q", "label"), labelled(&rows, "c", "label")], [json!([]), json!([])]);

    let home = Home::recorded("compaction-context");
    assert_eq!(home.rows().of("hook", VERDICT), json!([["nothing", "bad_json_shape", true]]));
    assert_audit_says(&home, &["on SessionStart with the matcher `compact`"]);
}

#[test]
fn a_stop_with_no_reason_may_have_dropped_a_context() {
    let home = Home::recorded("stop-without-reason");
    assert!(!assert_audit_says(&home, &["may have lost text", "Put the text in `stopReason`"]).contains(ALL_CLEAR));
    assert_eq!(exit_codes(&home), [0, 0]);
}
