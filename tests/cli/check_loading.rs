//! `shortfall check` loads what the client would. Each expected value was read from a client's requests.

use crate::check::{APP, brief, findings, findings_in, found, project};
use crate::support::*;
use serde_json::{Value, json};

/// Settings with one hook. `entry` is laid over a command entry.
pub fn hook_settings(event: &str, matcher: &str, command: &str, entry: Value) -> Value {
    let mut whole = json!({"type": "command", "command": command});
    whole.as_object_mut().unwrap().extend(entry.as_object().cloned().unwrap_or_default());
    json!({"hooks": {event: [{"matcher": matcher, "hooks": [whole]}]}})
}

pub fn starts(command: &str) -> String {
    hook_settings("SessionStart", "", command, json!({})).to_string()
}

pub fn skill_file(description_units: usize) -> String {
    format!("---\nname: s\ndescription: {}\n---\nBody\n", "a".repeat(description_units))
}

pub fn on_release(home: &Home, release: &str) {
    home.add(Transcript { release: release.to_owned(), ..Transcript::new("s") }.prompt("Hi").reply());
}

/// The commands of the hooks that the next session in `folder` would run.
fn active(home: &Home, folder: &str, more: &[&str]) -> Vec<String> {
    let report = home.json(&[&["check", folder, "--verbose"], more].concat());
    let hooks = report["hooks"].as_array().unwrap().iter().filter(|hook| hook["basis"] != "settings");
    hooks.map(|hook| hook["command"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_subfolder_gets_the_roots_local_settings_and_every_folders_skills() {
    let home = project();
    home.write("code/app/.git/HEAD", "");
    for (folder, name) in [("code", "above"), (APP, "root"), ("code/app/a", "middle"), ("code/app/a/b", "here")] {
        home.write(&format!("{folder}/.claude/settings.json"), starts(&format!("{name}-shared")));
        home.write(&format!("{folder}/.claude/settings.local.json"), starts(&format!("{name}-local")));
        home.write(&format!("{folder}/.claude/skills/{name}/SKILL.md"), skill_file(1_600 + name.len()));
    }
    let ran = home.run(&["check", "code/app/a/b", "--verbose", "--format", "json"]);
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    let all =
        |list: &str, key: &str| Value::from_iter(report[list].as_array().unwrap().iter().map(|it| it[key].clone()));
    assert_eq!(all("hooks", "command"), json!(["here-shared", "here-local", "root-local"]));
    assert_eq!(all("findings", "value"), json!([1_604, 1_606, 1_604]));
}

#[test]
fn a_worktree_gets_its_repositorys_local_settings_from_the_release_that_reads_them() {
    let home = project();
    home.write("code/main/.claude/settings.local.json", starts("local"));
    home.write("code/app/.git", "gitdir: ../main/.git/worktrees/app\n");
    on_release(&home, "2.1.210");
    assert!(active(&home, APP, &[]).is_empty());
    on_release(&home, "2.1.211");
    assert_eq!(active(&home, APP, &[]), ["local"]);
}

#[test]
fn managed_settings_add_hooks_and_decide_which_others_run() {
    let home = project();
    home.write("managed/managed-settings.d/10-team.json", starts("managed"));
    home.write(".claude/settings.json", starts("user"));
    assert_eq!(active(&home, APP, &[]), ["user", "managed"]);
    assert_eq!(active(&home, APP, &["--root", ".claude"]), ["user"]);
    for (file, key, expected) in [
        ("code/app/.claude/settings.json", "disableAllHooks", &["managed"][..]),
        ("code/app/.claude/settings.json", "allowManagedHooksOnly", &["user", "managed"]),
        ("managed/managed-settings.json", "allowManagedHooksOnly", &["managed"]),
        ("managed/managed-settings.json", "disableAllHooks", &[]),
    ] {
        home.write(file, json!({key: true}).to_string());
        assert_eq!(active(&home, APP, &[]), expected, "{key} in {file}");
    }
}

#[test]
fn plugins_are_found_in_a_moved_folder_a_local_marketplace_and_among_the_skills() {
    let home = project();
    let record = json!({"plugins": {"memo@far": [{"installPath": home.path("moved/cache/memo")}]}});
    home.write("moved/installed_plugins.json", record.to_string());
    home.write("moved/cache/memo/hooks/hooks.json", starts("moved"));
    let entry: Value = serde_json::from_str(&starts("entry")).unwrap();
    let listed = json!({"name": "near", "source": "near", "hooks": entry["hooks"]});
    let catalogue = json!({"name": "shop", "metadata": {"pluginRoot": "./all"}, "plugins": [listed]});
    home.write("shop/.claude-plugin/marketplace.json", catalogue.to_string());
    home.write("shop/all/near/hooks/hooks.json", starts("near"));
    home.write(".claude/skills/folder/.claude-plugin/plugin.json", r#"{"name": "own"}"#);
    home.write(".claude/skills/folder/hooks/hooks.json", starts("own"));
    assert_eq!(active(&home, APP, &[]), ["own"]);

    let mut settings = json!({
        "enabledPlugins": {"memo@far": true, "near@shop": true, "own@skills-dir": false},
        "extraKnownMarketplaces": {"shop": {"source": {"source": "directory", "path": home.path("shop")}}},
    });
    home.write(".claude/settings.json", settings.to_string());
    assert_eq!(active(&home, APP, &[]), ["entry", "near"]);
    let mut command = home.command(&["check", APP, "--verbose"]);
    assert_says(
        &Ran::from(command.env("CLAUDE_CODE_PLUGIN_CACHE_DIR", home.path("moved"))).stdout,
        "plugins: memo, near",
    );
    settings["env"] = json!({"CLAUDE_CODE_PLUGIN_CACHE_DIR": "~/moved"});
    home.write(".claude/settings.json", settings.to_string());
    assert_eq!(active(&home, APP, &[]), ["moved", "entry", "near"]);
    assert_eq!(active(&home, APP, &["--root", ".claude"]), ["entry", "near"]);
}

#[test]
fn a_hook_that_the_client_never_runs_is_a_finding() {
    let home = project();
    let flat = json!({"hooks": {"SessionStart": [{"type": "command", "command": "a.sh"}]}});
    for (settings, words) in [
        (hook_settings("SessionStart", "", "a.sh", json!({"if": "Bash(*)"})), "Remove `if`"),
        (hook_settings("SessionStart", "STARTUP", "a.sh", json!({})), "choose from startup|resume"),
        (hook_settings("SessionStart", "", "a.sh", json!({"timeout": "5"})), "Make `timeout` a number"),
        (hook_settings("sessionStart", "", "a.sh", json!({})), "Write the event as SessionStart"),
        (hook_settings("PreToolUse", "(Bash", "a.sh", json!({})), "or a regular expression"),
        (flat, "Put the entry inside"),
    ] {
        home.write("code/app/.claude/settings.json", settings.to_string());
        let found = findings(&home, &["--run-hooks"]);
        assert_eq!(brief(&found), json!([["hook-entry", null, null]]), "{settings}");
        assert_says(found[0]["fix"].as_str().unwrap(), words);
    }
    home.write(".claude/shortfall.toml", "[[accept]]\ndetector = \"hook-never-seen\"\nlabel = \"a\"");
    assert_eq!(found(&home), json!([]));
}

#[test]
fn entries_that_the_client_runs_are_no_finding() {
    let home = project();
    for (event, matcher, entry) in [
        ("SessionStart", "^(?!resume).*", json!({"if": ""})),
        ("UserPromptSubmit", "(anything", json!({})),
        ("PreToolUse", "*", json!({"if": "Bash(git *)"})),
        ("SessionStart", "startup, resume", json!({})),
    ] {
        home.write("code/app/.claude/settings.json", hook_settings(event, matcher, "a.sh", entry).to_string());
        assert_eq!(active(&home, APP, &[]), ["a.sh"], "{matcher}");
    }
    on_release(&home, "2.1.191");
    assert_eq!(found(&home), json!([]));
    on_release(&home, "2.1.190");
    assert_eq!(found(&home), json!([["hook-entry", null, null]]));
}

#[test]
fn the_model_moves_the_listings_budget() {
    let budget = |release: &str, settings: Value| {
        let home = project();
        on_release(&home, release);
        home.write(".claude/settings.json", settings.to_string());
        let rules = home.json(&["check", APP, "--rules"]);
        rules["rules"].as_array().unwrap().iter().find(|rule| rule["rule"] == "skill-listing").unwrap()["limit"].clone()
    };
    for (release, model, expected) in [
        ("2.1.361", "sonnet", 30_000),
        ("2.1.361", "opus", 30_000),
        ("2.1.361", "haiku", 30_000),
        ("2.1.361", "fable", 30_000),
        ("2.1.361", "opusplan", 30_000),
        ("2.1.361", "claude-haiku-4-5", 8_000),
        ("2.1.358", "default", 30_000),
        ("2.1.358", "haiku", 30_000),
        ("2.1.358", "claude-sonnet-4-5", 8_000),
        ("2.1.358", "claude-opus-4-6[1m]", 40_000),
        ("2.1.238", "haiku", 8_000),
        ("2.1.238", "opus", 6_000),
        ("2.1.238", "sonnet[1m]", 30_000),
        ("2.1.150", "sonnet[1m]", 40_000),
    ] {
        assert_eq!(budget(release, json!({"model": model})), expected, "{model} on {release}");
    }
    let overridden =
        json!({"model": "opus", "env": {"ANTHROPIC_MODEL": "claude-haiku-4-5"}, "skillListingBudgetFraction": 0.02});
    assert_eq!(budget("2.1.358", overridden), 16_000);
}

/// The findings for 20 skills of 1,000 units each, after a session in which each was listed as `- NAME` and `entry_suffix`.
fn check_after_listing(settings: Value, entry_suffix: &str, listing_suffix: &str) -> Value {
    let home = project();
    home.write(".claude/settings.json", settings.to_string());
    let names: Vec<String> = (10..30).map(|number| format!("s{number}")).collect();
    let mut entries = Vec::new();
    for name in &names {
        home.write(&format!("code/app/.claude/skills/{name}/SKILL.md"), skill_file(1_000));
        entries.push(format!("- {name}{entry_suffix}"));
    }
    let names = [names, vec!["built-in".to_owned()]].concat();
    let listing = json!({"type": "skill_listing", "content": entries.join("\n") + listing_suffix, "names": names});
    let mut session = Transcript { release: "2.1.361".to_owned(), ..Transcript::new("s") };
    // The session must be newer than the settings file.
    home.add(session.at("2200-01-01T00:00:00Z").prompt("Hi").attachment(listing).reply());
    found(&home)
}

#[test]
fn a_shortened_listing_does_not_pass_for_a_larger_budget() {
    // With its prefix and its line end, each entry takes 1,008 units, but the last has no line end.
    let total_units = 20 * 1_008 - 1;
    let footer = format!("\n\nThis list is shortened{}", ".".repeat(180));
    let cut_to = |size: usize| format!(": {}…", "a".repeat(size - 1));
    let small_window = json!({"model": "claude-sonnet-4-6"});

    let expected = json!([["skill-listing", total_units, 8_000]]);
    assert_eq!(check_after_listing(small_window.clone(), &cut_to(392), &footer), expected);
    assert_eq!(check_after_listing(json!({}), &cut_to(392), &footer), expected);

    let doubled = json!({"model": "claude-sonnet-4-6", "skillListingBudgetFraction": 0.02});
    assert_eq!(check_after_listing(doubled, &cut_to(792), &footer), json!([["skill-listing", total_units, 16_000]]));

    // The client's own entry counts for at most 7,000 units.
    let built_in_entry = format!("\n- built-in: {}", "b".repeat(9_000));
    let expected = json!([["skill-listing", total_units + 7_000, 8_000]]);
    assert_eq!(check_after_listing(small_window.clone(), "", &built_in_entry), expected);

    let whole = format!(": {}", "a".repeat(1_000));
    assert_eq!(check_after_listing(small_window, &whole, ""), json!([]));
}

#[cfg(unix)]
mod running {
    use super::*;

    fn run(home: &Home, events: &str) -> Ran {
        let mut command = home.command(&["check", APP, "--run-hooks", "--events", events, "--format", "json"]);
        Ran::from(command.env("PATH", home.path("bin").to_str().unwrap().to_owned() + ":/usr/bin:/bin"))
    }

    #[test]
    fn one_command_under_two_matchers_runs_once_and_a_plugins_copy_again() {
        let (home, command) = (project(), "echo x >> runs");
        home.write(".claude/settings.json", hook_settings("SessionStart", "startup", command, json!({})).to_string());
        home.write("code/app/.claude/settings.json", starts(command));
        run(&home, "SessionStart");
        assert_eq!(home.read("code/app/runs"), "x\n");
        home.write("code/app/hooks/hooks.json", starts(command));
        run(&home, "SessionStart");
        assert_eq!(home.read("code/app/runs"), "x\nx\nx\n");
    }

    #[test]
    fn a_powershell_hook_goes_to_pwsh() {
        use std::os::unix::fs::PermissionsExt;
        let home = project();
        let settings = hook_settings("SessionStart", "", "Get-Content a.md", json!({"shell": "powershell"}));
        home.write("code/app/.claude/settings.json", settings.to_string());
        let mut without = home.command(&["check", APP, "--run-hooks"]);
        assert_says(&Ran::from(without.env("PATH", home.path("bin"))).stdout, "Install `pwsh`");
        let pwsh = home.write("bin/pwsh", "#!/bin/sh\necho \"$4\" > asked\n");
        std::fs::set_permissions(pwsh, PermissionsExt::from_mode(0o755)).unwrap();
        assert_eq!(run(&home, "SessionStart").code, 0);
        assert_eq!(home.read("code/app/asked"), "Get-Content a.md\n");
    }

    #[test]
    fn a_session_end_hook_has_a_short_time_and_no_text_to_lose() {
        let home = project();
        home.write(
            "code/app/.claude/settings.json",
            hook_settings("SessionEnd", "", "sleep 1000", json!({})).to_string(),
        );
        let mut command = home.command(&["check", APP, "--run-hooks", "--events", "all", "--verbose"]);
        let ran = Ran::from(command.env("PATH", "/usr/bin:/bin"));
        assert_eq!(ran.code, 0);
        assert_says(ran.stdout.split_once("Not examined:").unwrap().1, "it timed out on the made-up input");
    }

    #[test]
    fn each_event_gets_the_fields_and_the_files_that_the_client_gives() {
        let home = project();
        let script =
            r#"cat > in.json; test -s "$(sed 's/.*"transcript_path":"\([^"]*\)".*/\1/' in.json)"; echo $? > lacks"#;
        for (event, matcher, pointer, value, has_transcript) in [
            ("SessionStart", "", "/source", "startup", false),
            ("SessionStart", "compact", "/source", "compact", true),
            ("UserPromptSubmit", "ignored", "/permission_mode", "default", false),
            ("UserPromptExpansion", "deploy", "/prompt", "/deploy", true),
            ("PreToolUse", "mcp__docs__.*", "/tool_name", "mcp__docs__example", true),
            ("PostToolUse", "Read", "/tool_response/file/content", "hello\n", true),
            ("PostToolUseFailure", "", "/error", "Exit code 1", true),
            ("PostToolBatch", "", "/tool_calls/0/tool_name", "Bash", true),
            ("SubagentStop", "Explore", "/agent_type", "Explore", true),
            ("PreCompact", "auto", "/trigger", "auto", true),
            ("SessionEnd", "clear", "/reason", "clear", true),
        ] {
            let settings = hook_settings(event, matcher, script, json!({"timeout": 200}));
            home.write("code/app/.claude/settings.json", settings.to_string());
            assert_eq!(run(&home, "all").code, 0);
            let input: Value = serde_json::from_str(&home.read("code/app/in.json")).unwrap();
            assert_eq!((&input["hook_event_name"], input.pointer(pointer)), (&json!(event), Some(&json!(value))));
            assert_eq!(home.read("code/app/lacks") == "0\n", has_transcript, "{event}");
        }
        let settings = hook_settings("PreToolUse", "", script, json!({"if": "Bash(git commit:*)"}));
        home.write("code/app/.claude/settings.json", settings.to_string());
        run(&home, "PreToolUse");
        assert_says(&home.read("code/app/in.json"), r#""command":"git commit""#);
    }

    #[test]
    fn a_skills_hook_is_run_and_a_document_on_stdout_is_no_chatter() {
        let home = project();
        let hooks = "hooks:\n  PostToolUse:\n    - hooks:\n        - type: command\n          command: cat said.md\n";
        home.write("code/app/.claude/skills/s/SKILL.md", format!("---\ndescription: S\n{hooks}---\n"));
        home.write("code/app/said.md", "Formatted 3 files");
        assert_eq!(brief(&findings_in(&run(&home, "all"))), json!([]));
        home.write("code/app/said.md", "# Rules\nNone");
        assert_eq!(brief(&findings_in(&run(&home, "all"))), json!([["hook-channel", 12, null]]));
    }

    #[test]
    fn a_reason_on_stdout_and_a_rewaking_hooks_context_are_lost() {
        let home = project();
        let reply = context_json("PostToolUse", "rule");
        home.write("code/app/out", &reply);
        for (command, entry, expected) in [
            ("echo rule; exit 2", json!({}), json!([["hook-channel", 4, null]])),
            ("echo chatter; echo rule >&2; exit 2", json!({}), json!([])),
            ("cat out", json!({"asyncRewake": true}), json!([["hook-channel", 4, null]])),
            ("echo Loading; cat out", json!({"async": true}), json!([])),
            ("echo {}; cat out", json!({"async": true}), json!([["hook-channel", "{}\n".len() + reply.len(), null]])),
        ] {
            home.write("code/app/.claude/settings.json", hook_settings("PostToolUse", "", command, entry).to_string());
            assert_eq!(brief(&findings_in(&run(&home, "all"))), expected, "{command}");
        }
    }

    #[test]
    fn a_hook_can_send_itself_into_the_background() {
        let home = project();
        home.write("code/app/.claude/settings.json", starts("cat out"));
        let opening = "{\"async\": true}\n";
        home.write("code/app/out", opening.to_owned() + &context_json("SessionStart", &digest("Rules", 12_000)));
        assert_eq!(brief(&findings_in(&run(&home, "all"))), json!([]));
        home.write("code/app/out", opening.to_owned() + "rule");
        assert_eq!(brief(&findings_in(&run(&home, "all"))), json!([["hook-channel", 4, null]]));
    }
}
