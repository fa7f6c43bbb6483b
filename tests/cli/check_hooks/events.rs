//! Every hook event and reply field of the schema. Each expected value was read from the requests of 2.1.361.

use super::*;

const PROSE: &str = "This text has enough words to be prose.";

fn build_reply(event: &str, mut fields: Value) -> String {
    fields["hookEventName"] = event.into();
    json!({"hookSpecificOutput": fields}).to_string()
}

/// A correct output that has no text for the model, for each event that takes one.
fn list_outputs_for_the_client() -> Vec<(&'static str, String)> {
    let refusal = json!({"permissionDecision": "deny", "permissionDecisionReason": PROSE});
    let form = json!({"action": "accept", "content": {"note": PROSE, "additional_context": PROSE}});
    let replies = [
        ("PostToolUse", json!({"classifierContext": PROSE})),
        ("PostToolUseFailure", json!({"classifierContext": PROSE})),
        ("UserPromptSubmit", json!({"sessionTitle": PROSE, "suppressOriginalPrompt": true})),
        ("MessageDisplay", json!({"displayContent": PROSE})),
        ("Elicitation", form.clone()),
        ("ElicitationResult", form),
        ("PreModelSwitch", refusal.clone()),
        ("PreSkillShellCommand", refusal),
        ("PermissionDenied", json!({"retry": true})),
        ("PermissionRequest", json!({"decision": {"behavior": "allow", "message": null}})),
        ("CwdChanged", json!({"watchPaths": ["/a"]})),
    ];
    let mut outputs = Vec::from(replies.map(|(event, fields)| (event, build_reply(event, fields))));
    outputs.push(("WorktreeCreate", "/home/dev/worktrees/a".to_owned()));
    outputs
}

#[test]
fn a_valid_output_for_the_client_is_not_a_finding() {
    for (event, stdout) in list_outputs_for_the_client() {
        let ran = Home::new().run_with_input(&["check", "--hook-output", "-", "--event", event], &stdout);
        assert_eq!((ran.code, ran.stderr.as_str()), (0, ""), "{stdout}: {}", ran.stdout);
    }
}

#[test]
fn a_valid_field_for_the_client_is_not_a_loss_in_the_audit() {
    let get_exit_code = |fields: Value| {
        let mut session = on_day(1);
        session.prompt("Hi").bash("ls", "a").hook_ran("PostToolUse", "a.sh", &build_reply("PostToolUse", fields), "");
        Home::with(session.reply()).run(&["audit", "--fail-on-loss"]).code
    };
    assert_eq!(get_exit_code(json!({"classifierContext": PROSE})), 0);
    // `content` is a field of other events only.
    assert_eq!(get_exit_code(json!({"content": PROSE})), 1);
}

#[test]
fn a_field_of_the_wrong_type_voids_the_reply_only_on_its_own_event() {
    for (event, field, value, is_void) in [
        ("PostToolUse", "classifierContext", json!(null), true),
        ("PostToolUse", "updatedMCPToolOutput", json!(null), false),
        ("PreToolUse", "classifierContext", json!(5), false),
        ("UserPromptSubmit", "suppressOriginalPrompt", json!("yes"), true),
        (START, "sessionTitle", json!(null), true),
        (START, "watchPaths", json!([1]), true),
        (START, "watchPaths", json!(["/a"]), false),
        (START, "reloadSkills", json!(true), false),
    ] {
        let stdout = build_reply(event, json!({"additionalContext": "rule", field: value}));
        let expected = if is_void { json!([["hook-channel", 4, null]]) } else { json!([]) };
        assert_eq!(judged(event, &stdout, &[]), expected, "{stdout}");
    }
}

#[test]
fn context_is_lost_on_an_event_that_discards_it() {
    for event in ["InstructionsLoaded", "Notification", "Setup", "CwdChanged", "PreModelSwitch", "WorktreeRemove"] {
        assert_eq!(judged(event, &context_json(event, "rule"), &[]), json!([["hook-channel", 4, null]]), "{event}");
    }
}

#[test]
fn two_events_have_a_low_cap_on_a_reason() {
    for (event, cap, fix) in
        [("PreSkillShellCommand", 500, "within 500 units"), ("PreModelSwitch", 2_000, "within 2,000 units")]
    {
        let check_reason = |size: usize| {
            let fields = json!({"permissionDecision": "deny", "permissionDecisionReason": "a".repeat(size)});
            Home::new().run_with_input(&["check", "--hook-output", "-", "--event", event], &build_reply(event, fields))
        };
        assert_eq!(check_reason(cap).code, 0);
        assert_says(&check_reason(cap + 1).stdout, fix);
    }
}

#[cfg(unix)]
mod running {
    use super::*;
    use crate::check::APP;
    use crate::check_loading::hook_settings;

    /// Runs one hook, which saves its input as `input.json` and then runs `command`.
    fn run_hook(event: &str, matcher: &str, command: &str, entry: Value, events: &str) -> (Home, Ran) {
        let home = project();
        let settings = hook_settings(event, matcher, &format!("cat > input.json; {command}"), entry);
        home.write("code/app/.claude/settings.json", settings.to_string());
        let mut check =
            home.command(&["check", APP, "--run-hooks", "--events", events, "--verbose", "--format", "json"]);
        let ran = Ran::from(check.env("PATH", "/usr/bin:/bin"));
        (home, ran)
    }

    fn read_input(home: &Home) -> Value {
        serde_json::from_str(&home.read("code/app/input.json")).unwrap()
    }

    #[test]
    fn each_hook_gets_an_input_that_its_matcher_accepts() {
        for (event, matcher, field, expected) in [
            ("ConfigChange", "skills", "source", "skills"),
            ("DirectoryAdded", "register_repo_root", "source", "register_repo_root"),
            ("Elicitation", "docs", "mcp_server_name", "docs"),
            ("ElicitationResult", "docs", "action", "accept"),
            ("InstructionsLoaded", "include|compact", "load_reason", "include"),
            ("Interrupt", "system", "source", "system"),
            ("MessageDisplay", "ignored", "delta", "Done."),
            ("PermissionDenied", "Write", "tool_name", "Write"),
            ("PreModelSwitch", ".*opus.*", "to_model", "claude-opus-5"),
            ("PreSkillShellCommand", "", "tool_name", "Bash"),
            ("CwdChanged", "ignored", "hook_event_name", "CwdChanged"),
        ] {
            let (home, ran) = run_hook(event, matcher, "true", json!({}), "all");
            assert_eq!(findings_in(&ran).len(), 0, "{event}");
            assert_eq!(read_input(&home)[field], expected, "{event}");
        }
    }

    #[test]
    fn a_changed_file_has_the_matchers_name_and_is_outside_the_project() {
        let (home, _) = run_hook("FileChanged", ".envrc|.env", "true", json!({}), "all");
        let file_path = std::path::PathBuf::from(read_input(&home)["file_path"].as_str().unwrap());
        assert!(file_path.ends_with(".envrc") && !file_path.starts_with(home.path("")), "{file_path:?}");
    }

    #[test]
    fn a_condition_is_valid_on_every_event_of_a_tool_call() {
        for event in ["PermissionDenied", "PreSkillShellCommand"] {
            let (home, _) = run_hook(event, "", "true", json!({"if": "Bash(git push *)"}), "all");
            assert_eq!(read_input(&home)["tool_input"]["command"], "git push", "{event}");
        }
    }

    #[test]
    fn a_worktree_hook_runs_only_if_its_event_is_named() {
        for event in ["WorktreeCreate", "WorktreeRemove"] {
            let (home, ran) = run_hook(event, "", "pwd", json!({}), "all");
            assert!(!home.path("code/app/input.json").exists(), "{event}");
            assert_says(&ran.stdout, "it may create or delete a worktree");

            let (home, ran) = run_hook(event, "", "pwd", json!({}), event);
            assert_eq!(read_input(&home)["hook_event_name"], event);
            assert_eq!(findings_in(&ran).len(), 0, "{event}");
        }
    }

    #[test]
    fn a_json_log_line_is_not_a_finding_on_an_event_without_context() {
        let command = format!("echo '{}'", json!({"message": PROSE}));
        assert_eq!(findings_in(&run_hook("ConfigChange", "", &command, json!({}), "all").1).len(), 0);
        assert_eq!(findings_in(&run_hook("PostToolUse", "", &command, json!({}), "all").1).len(), 1);
    }

    #[test]
    fn async_context_arrives_unless_the_client_strips_or_discards_it() {
        for (event, finding_count) in [
            ("InstructionsLoaded", 0),
            ("Notification", 0),
            ("PermissionRequest", 0),
            ("SessionEnd", 0),
            ("CwdChanged", 1),
            ("PermissionDenied", 1),
            ("Interrupt", 1),
            ("MessageDisplay", 1),
        ] {
            let command = format!("echo '{}'", context_json(event, "rule"));
            let (_, ran) = run_hook(event, "", &command, json!({"async": true}), "all");
            assert_eq!(findings_in(&ran).len(), finding_count, "{event}");
        }
    }

    #[test]
    fn a_hook_on_an_unmeasured_event_is_not_run_and_has_no_verdict() {
        let (home, ran) = run_hook("FutureEvent", "", "true", json!({"if": "Bash(*)"}), "all");
        assert!(!home.path("code/app/input.json").exists());
        assert_eq!(findings_in(&ran).len(), 0);
        assert_says(&ran.stdout, "does not know what its event passes to the model");
    }
}
