//! Texts that the client drops with no error of its own, and look-alikes that lose nothing.

use super::*;

/// Whether the output of a hook on `event` is a loss, for each row that it gives.
fn losses(event: &str, stdout: &str) -> Value {
    let mut session = Transcript::new("s1");
    let content = if stdout.starts_with('{') { "" } else { stdout };
    Home::with(session.hook_ran(event, "a.sh", stdout, content).reply()).rows().of("hook", "is_loss flaw")
}

#[test]
fn a_reason_in_the_wrong_place_is_a_loss_unless_the_hook_consents() {
    let home = Home::recorded("misplaced-reasons");
    for label in ["top", "under", "lone"] {
        let expected = json!([["unknown_json_key", true, size_of_lines(6)]]);
        assert_eq!(labelled(&home.rows(), label, "cause is_loss emitted_units"), expected, "{label}");
    }
    assert_eq!(labelled(&home.rows(), "allow", "label"), json!([]));
    assert_audit_says(&home, &[r#"To block, print {"decision": "block""#, "To refuse the call"]);
}

#[test]
fn a_status_or_a_path_under_an_unknown_key_is_no_text() {
    let sentence = "the worker did not start on its port after three tries";
    for reply in [json!({"status": sentence}), json!({"log_file": sentence}), json!({"wrote": "/a/b".repeat(80)})] {
        assert_eq!(losses("SessionStart", &reply.to_string()), json!([]), "{reply}");
    }
    assert_eq!(losses("SessionStart", &json!({"note": sentence}).to_string()), json!([[true, null]]));
}

#[test]
fn a_block_in_broken_json_is_a_loss() {
    assert_eq!(Home::recorded("broken-block").rows().of("hook", VERDICT), json!([["nothing", "invalid_json", true]]));
}

#[test]
fn a_guide_may_end_with_an_example_of_a_reply() {
    let guide = digest("Guide", 900);
    let example = format!("{guide}\nA hook prints:\n{}", context_json("SessionStart", "Rules"));
    assert_eq!(losses("SessionStart", &example), json!([[false, null]]));
    let after_a_banner = |event| format!("{guide}\n{}", context_json(event, "Rules"));
    assert_eq!(losses("SessionStart", &after_a_banner("SessionStart")), json!([[false, "text_around_json"]]));
    assert_eq!(losses("PostToolUse", &format!("{}\nDone", after_a_banner("PostToolUse"))), json!([[true, null]]));
}

#[test]
fn a_crash_on_a_tools_event_opens_the_audit_and_rules_out_the_all_clear() {
    let audit = assert_audit_says(&Home::recorded("crash"), &["error \"KeyError: 1\"", "exit with code 2"]);
    assert!(audit.starts_with("In 1 of 1 session, hint (PostToolUse) may have lost text."), "{audit}");
    assert!(!audit.contains(ALL_CLEAR));
}

#[test]
fn of_two_replacements_the_earlier_is_lost() {
    let rows = Home::recorded("two-replacements").rows();
    assert_eq!(labelled(&rows, "one", VERDICT), json!([["whole", null, false]]));
    assert_eq!(labelled(&rows, "two", VERDICT), json!([["nothing", "overridden", true]]));
}

#[test]
fn a_blocked_prompt_is_a_doubt_that_fails_nothing() {
    let home = Home::recorded("blocked-prompt");
    let expected = json!([["nothing", "prompt_blocked", size_of_lines(6)]]);
    assert_eq!(labelled(&home.rows(), "guard", "outcome cause emitted_units"), expected);
    let audit = assert_audit_says(&home, &["guard (UserPromptSubmit) blocked a prompt"]);
    assert!(!audit.contains(ALL_CLEAR) && !audit.contains("No record was ever left"), "{audit}");
    assert_eq!(exit_codes(&home), [0, 0]);
}

#[test]
fn a_stopped_prompts_reason_arrives_and_the_context_beside_it_is_in_doubt() {
    let home = Home::recorded("stopped-prompt");
    assert_eq!(labelled(&home.rows(), "guard", "outcome cause"), json!([["whole", null], ["nothing", "stopped"]]));
    home.write("app/.claude/hooks/guard.out", r#"{"continue": false, "stopReason": "Not now"}"#);
    assert_audit_says(&home, &[ALL_CLEAR]);
}

#[test]
fn only_a_command_can_send_text_at_a_sessions_start() {
    let home = Home::recorded("unsupported-types");
    let audit = assert_audit_says(
        &home,
        &["docs rules (SessionStart) cannot send anything", "http://127.0.0.1:9/x (SessionStart) cannot send anything"],
    );
    assert!(!audit.contains("unnamed") && !audit.contains(ALL_CLEAR), "{audit}");
    let ran = home.run(&["check", home.path("app").to_str().unwrap(), "--format", "json"]);
    let found: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(pick(found["findings"].as_array().unwrap(), "cause"), json!(["unsupported_type", "unsupported_type"]));
}

#[test]
fn check_foretells_the_texts_beside_a_replys_context() {
    let cause = |event: &str, reply: Value| {
        let arguments = ["check", "--hook-output", "-", "--event", event, "--format", "json"];
        let ran = Home::new().run_with_input(&arguments, &reply.to_string());
        serde_json::from_str::<Value>(&ran.stdout).unwrap()["findings"][0]["cause"].clone()
    };
    let block = |size| json!({"decision": "block", "reason": digest("Errors", size)});
    assert_eq!([cause("Stop", block(50_000)), cause("Stop", block(52_000))], [json!(null), json!("over_cap")]);
    let specific = |event| json!({"hookEventName": event, "additionalContext": "Rules"});
    let mut with_message = json!({"hookSpecificOutput": specific("SessionStart")});
    with_message["hookSpecificOutput"]["initialUserMessage"] = json!(digest("Task", 10_001));
    assert_eq!(cause("SessionStart", with_message), "over_cap");
    let with_block = json!({"decision": "block", "hookSpecificOutput": specific("UserPromptSubmit")});
    assert_eq!(cause("UserPromptSubmit", with_block), "prompt_blocked");
}

#[test]
fn a_resume_after_a_compaction_is_no_second_copy() {
    let rows = Home::recorded("resume-after-compaction-2.1.150").rows();
    assert_eq!(rows.of("hook", "outcome flaw"), json!(vec![json!(["whole", null]); 3]));
}

#[test]
fn what_follows_a_built_in_command_is_no_skills_body() {
    let user = |content: Value, is_meta| json!({"type": "user", "isMeta": is_meta, "message": {"content": content}});
    let mut session = Transcript::new("s1");
    session
        .record(user(json!("<command-name>/compact</command-name>"), false))
        .record(user(json!("<local-command-stdout>Compacted </local-command-stdout>"), false))
        .record(user(json!([{"type": "text", "text": "Go on."}]), true));
    assert_eq!(Home::with(session.reply()).rows().of("skill_body", "label"), json!([]));
}
