//! Naming the hook behind a text that no record names.

use super::*;

const USER: &str = ".claude/settings.json";
const SHARED: &str = "code/app/.claude/settings.json";
const LOCAL: &str = "code/app/.claude/settings.local.json";

fn hooks(event: &str, commands: &[&str]) -> String {
    let entries: Vec<Value> = commands.iter().map(|command| json!({"type": "command", "command": command})).collect();
    json!({"hooks": {event: [{"hooks": entries}]}}).to_string()
}

fn unnamed() -> Transcript {
    session(|t| t.unnamed_context(PROMPT, "Open work 2026-10-01\nnone"))
}

/// The name, attribution and label of the last hook text.
fn named(transcript: &Transcript, files: &[(&str, String)]) -> Value {
    let home = Home::with(transcript);
    home.write("code/app/README.md", "");
    files.iter().for_each(|(path, text)| _ = home.write(path, text));
    home.query_hooks("name attribution label").as_array().unwrap().last().unwrap().clone()
}

fn inferred() -> Value {
    json!(["a.sh", "inferred_from_settings", "a"])
}

fn unknown() -> Value {
    json!([null, null, "Open work"])
}

#[test]
fn one_candidate_in_any_settings_file_is_named_as_inferred() {
    for file in [USER, SHARED, LOCAL] {
        assert_eq!(named(&unnamed(), &[(file, hooks(PROMPT, &["a.sh"]))]), inferred(), "{file}");
    }
    assert_eq!(named(&unnamed(), &[(USER, hooks(PROMPT, &["a.sh"])), (SHARED, hooks(START, &["b.sh"]))]), inferred());
}

#[test]
fn a_plugins_hook_counts_while_the_plugin_is_enabled() {
    let installed = json!({"plugins": {"memo@shop": [{"installPath": "/home/dev/.claude/plugins/cache/shop/memo/1"}]}});
    for (is_enabled, expected) in [(true, inferred()), (false, unknown())] {
        let files = [
            (USER, json!({"enabledPlugins": {"memo@shop": is_enabled}}).to_string()),
            (".claude/plugins/installed_plugins.json", installed.to_string()),
            (".claude/plugins/cache/shop/memo/1/hooks/hooks.json", hooks(PROMPT, &["a.sh"])),
        ];
        assert_eq!(named(&unnamed(), &files), expected);
    }
}

#[test]
fn there_is_no_guess_between_two_or_with_settings_unseen() {
    let user = (USER, hooks(PROMPT, &["a.sh"]));
    assert_eq!(named(&unnamed(), &[user.clone(), (SHARED, hooks(PROMPT, &["b.sh"]))]), unknown());
    assert_eq!(named(&unnamed(), &[user.clone(), (SHARED, "{broken".to_owned())]), unknown());
    let mut elsewhere = unnamed();
    last(&mut elsewhere)["cwd"] = json!("/home/dev/code/not-on-this-machine");
    assert_eq!(named(&elsewhere, &[user]), unknown());
}

#[test]
fn a_hook_that_prints_plain_text_is_ruled_out_but_not_one_that_once_timed_out() {
    let files = [(SHARED, hooks(PROMPT, &["a.sh", "b.sh"]))];
    assert_eq!(
        named(&session(|t| t.plain_hook(PROMPT, "b.sh", "hi").unnamed_context(PROMPT, "Open work")), &files),
        inferred()
    );
    let timed_out = hook_record("hook_cancelled", PROMPT, json!({"command": "b.sh"}));
    assert_eq!(
        named(&session(|t| t.attachment(timed_out).reply().unnamed_context(PROMPT, "Open work")), &files),
        unknown()
    );
}

#[test]
fn a_matcher_rules_a_hook_out() {
    let group = |matcher, command| json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]});
    let settings = json!({"hooks": {"PostToolUse": [group("Edit|Write", "b.sh"), group("Ba.*", "a.sh")]}});
    let record = hook_record(
        "hook_additional_context",
        "PostToolUse",
        json!({"hookName": "PostToolUse:Bash", "content": ["x"]}),
    );
    assert_eq!(named(&session(|t| t.attachment(record)), &[(SHARED, settings.to_string())]), inferred());
}

#[test]
fn a_removed_worktree_has_its_repositorys_settings() {
    let mut transcript = unnamed();
    last(&mut transcript)["cwd"] = json!(format!("{PROJECT}/.claude/worktrees/fix"));
    assert_eq!(named(&transcript, &[(SHARED, hooks(PROMPT, &["a.sh"]))]), inferred());
}
