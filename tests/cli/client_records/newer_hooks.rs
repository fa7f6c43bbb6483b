//! Mods, `onFailure` and releases that are not measured. The records have the shapes that 2.1.361 writes.

use super::*;
use crate::check::{APP, findings, project};

const BLOCKED: &str = "[guard.sh]: failed; blocking because onFailure is \"block\"";

fn list_detectors(home: &Home) -> Value {
    pick(home.json(&["audit"])["findings"].as_array().unwrap(), "detector")
}

/// The mod `atlas` and one ordinary hook are installed, and the mod sends a text of `size` units.
fn build_mod_home(size: usize) -> Home {
    let home = project();
    home.write(".claude/skills/atlas/.claude-plugin/plugin.json", r#"{"name": "atlas"}"#);
    home.write(".claude/skills/atlas/hooks/hooks.json", r#"{"modules": ["./register.js"]}"#);
    home.write(".claude/skills/atlas/hooks/register.js", "on('prompt.submit', addContext)");
    let hooks = json!({"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "other.sh", "async": false}]}]});
    home.write("code/app/.claude/settings.json", json!({"hooks": hooks}).to_string());
    let mut session = Transcript::new("s1");
    let mut text = digest("Atlas", size);
    if size > 100_000 {
        text = session.save("hook-prompt.submit-1-additionalContext.txt", &text);
    }
    let record = json!({"type": "hook_additional_context", "content": [text], "hookName": "prompt.submit",
        "hookEvent": "UserPromptSubmit", "toolUseID": "hook-1"});
    home.add(session.prompt("Go").attachment(record).reply());
    home
}

#[test]
fn a_mods_text_has_its_own_plugin_cap_and_fix() {
    let home = build_mod_home(120_000);
    assert_eq!(
        home.rows().of("hook", "label plugin is_mod outcome"),
        json!([["prompt.submit", "atlas", true, "preview"]])
    );
    let audit = assert_audit_says(&home, &["120,000 units against a cap of 100,000", "each string in `context`"]);
    assert!(!audit.contains("shortfall fit") && !audit.contains("rescue"), "{audit}");
    assert_says(findings(&home, &[])[0]["fix"].as_str().unwrap(), "within 100,000 units");
    assert_says(&home.run(&["check", APP, "--run-hooks"]).stderr, "not run: the JavaScript modules of atlas");
}

#[test]
fn a_mods_text_is_near_only_its_own_cap() {
    for (size, is_near) in [(9_500, false), (95_000, true)] {
        let detectors = list_detectors(&build_mod_home(size));
        assert_eq!(detectors.as_array().unwrap().contains(&json!("hook-near-cap")), is_near, "{detectors}");
    }
}

#[test]
fn a_failure_that_blocks_is_a_warning_and_rules_out_the_all_clear() {
    let timed_out = BLOCKED.replace("failed", "timed out");
    let crashed = format!("{BLOCKED}\nNo stderr output");
    let mut refused_call = Transcript::new("s1");
    let call = refused_call.call("Bash", json!({}));
    let result = json!({"type": "tool_result", "tool_use_id": call, "is_error": true,
        "content": format!("PreToolUse:Bash hook error: {timed_out}")});
    refused_call.record(json!({"type": "user", "message": {"role": "user", "content": [result]}}));
    let mut blocked_prompt = Transcript::new("s1");
    let notice = format!("UserPromptSubmit operation blocked by hook:\n{crashed}");
    blocked_prompt.record(json!({"type": "system", "subtype": "informational", "content": notice}));

    for (mut session, error) in [(refused_call, "error timed out"), (blocked_prompt, "error No stderr output")] {
        let home = Home::with(session.reply());
        assert_eq!(list_detectors(&home), json!(["hook-failure-blocked"]));
        assert!(!assert_audit_says(&home, &["failed, and so blocked the action", error]).contains(ALL_CLEAR));
    }
}

#[test]
fn a_reply_that_is_quoted_only_to_the_user_is_a_loss() {
    let reply = context_json("SessionStart", "Rules").replacen('{', "{\"systemMessage\": null,", 1);
    let stderr = format!(
        "{BLOCKED}\nHook JSON output validation failed — systemMessage: expected string, received null\n\n\
        The hook's output was: {reply}\n\nExpected schema:\n{{}}"
    );
    let record = json!({"type": "hook_non_blocking_error", "hookEvent": "SessionStart", "command": "guard.sh",
        "stderr": stderr, "stdout": "", "exitCode": 2});
    let home = Home::with(Transcript::new("s1").attachment(record).reply());
    assert_eq!(list_detectors(&home), json!(["hook-bad-reply"]));
    assert_audit_says(&home, &["Leave `systemMessage` out"]);
}

#[cfg(unix)]
#[test]
fn on_failure_drops_a_valid_reply_before_an_error_exit_but_not_on_stop() {
    for (event, on_failure, expected) in [
        ("PostToolUse", "block", json!(["hook_failed"])),
        ("PostToolUse", "continue", json!([])),
        ("Stop", "block", json!([])),
    ] {
        let home = project();
        let command = format!("echo '{}'; exit 1", context_json(event, "Rules"));
        let entry = json!({"type": "command", "command": command, "onFailure": on_failure});
        home.write("code/app/.claude/settings.json", json!({"hooks": {event: [{"hooks": [entry]}]}}).to_string());
        assert_eq!(pick(&findings(&home, &["--run-hooks", "--events", event]), "cause"), expected);
    }
}

#[test]
fn the_audit_names_a_release_that_is_neither_built_in_nor_probed() {
    let build_home = |release: &str| {
        Home::with(Transcript { release: release.to_owned(), ..Transcript::new("s1") }.prompt("Go").reply())
    };
    assert!(!build_home("2.1.358").stdout(&["audit"]).contains("probe"));
    let home = build_home("2.3.0");
    let audit = home.stdout(&["audit"]);
    assert!(audit.lines().any(|line| line.contains("2.3.0") && line.contains("shortfall probe")), "{audit}");
    assert_eq!(home.json(&["audit"])["summary"]["unmeasured_release"], "2.3.0");

    let saved = json!({"format_version": 1, "last_probed": "2.3.0", "releases": {"2.3.0": {}}});
    home.write(".claude/shortfall-limits.json", saved.to_string());
    assert!(!home.stdout(&["audit"]).contains("probe"));
}
