//! `shortfall check` in a plugin's or a marketplace's own folder, and its output for CI and for a hook.

use crate::check::{APP, brief, findings, found, project};
use crate::check_loading::{hook_settings, skill_file, starts};
use crate::support::*;
use serde_json::{Value, json};

fn plugin() -> Home {
    let home = project();
    home.write("code/app/.claude-plugin/plugin.json", r#"{"name": "memo"}"#);
    home
}

fn in_app(home: &Home, arguments: &[&str]) -> Ran {
    Ran::from(home.command(arguments).current_dir(home.path(APP)).env("PATH", "/usr/bin:/bin"))
}

#[cfg(unix)]
#[test]
fn a_plugin_is_checked_uninstalled_and_its_author_is_spoken_to() {
    let home = plugin();
    home.write("code/app/out.json", context_json("PostToolUse", &digest("Rules", 14_000)));
    let hooks = hook_settings("PostToolUse", "Edit", r#"cat "${CLAUDE_PLUGIN_ROOT}/out.json""#, json!({}));
    home.write("code/app/hooks/hooks.json", serde_json::to_string_pretty(&hooks).unwrap());
    let quiet = in_app(&home, &["check", "--run-hooks"]);
    assert_eq!((quiet.code, &*quiet.stdout, &*quiet.stderr), (0, "", ""));
    let verbose = in_app(&home, &["check", "--run-hooks", "--verbose"]).stdout;
    assert_says(&verbose, "Not examined: - PostToolUse hook cat out.json of the plugin memo: not run");
    assert_says(&verbose, "`shortfall check --run-hooks --events PostToolUse`");

    let ran = in_app(&home, &["check", "--run-hooks", "--events", "all", "--format", "github"]);
    assert_eq!(ran.code, 1);
    assert!(
        ran.stdout.starts_with("::error file=hooks/hooks.json,line=9,title=shortfall hook-size::"),
        "{}",
        ran.stdout
    );
    assert_says(&ran.stdout, "It has 14,000 units; the limit is 10,000 units.%0AFix: Keep it within");
}

#[test]
fn a_marketplaces_local_plugins_are_each_checked() {
    let home = project();
    let plugins = json!([
        {"name": "a", "source": "./a"},
        {"name": "b", "source": "./b", "commands": ["./one.md"]},
        {"name": "top", "source": "./", "skills": ["./skills/listed"]},
        {"name": "far", "source": {"source": "github", "repo": "x/y"}},
    ]);
    home.write("code/app/.claude-plugin/marketplace.json", json!({"name": "shop", "plugins": plugins}).to_string());
    // Each plugin's listing is about 18,000 units, so only both together would be over the budget.
    for (plugin, number) in ["a", "b"].into_iter().flat_map(|plugin| (0..12).map(move |number| (plugin, number))) {
        home.write(&format!("code/app/{plugin}/skills/s{number}/SKILL.md"), skill_file(1_500));
    }
    home.write("code/app/b/commands/replaced.md", skill_file(1_600));
    home.write("code/app/skills/unlisted/SKILL.md", skill_file(1_600));
    assert_says(&home.stdout(&["check", APP, "--verbose"]), "plugins that lie in other repositories: far");

    home.write("code/app/b/one.md", skill_file(1_601));
    home.write("code/app/skills/listed/SKILL.md", skill_file(1_602));
    let found = findings(&home, &[]);
    assert_eq!(brief(&found), json!([["skill-description", 1_601, 1_536], ["skill-description", 1_602, 1_536]]));
    assert_eq!(found[0]["fix"], "Keep `description` and `when_to_use` within 1,536 units together.");

    home.write("code/app/a/hooks/hooks.json", "{");
    let ran = home.run(&["check", APP]);
    assert_eq!(ran.code, 2);
    assert_says(&ran.stderr, "hooks.json: not valid JSON");
    assert_says(&ran.stdout, "b:one");
}

#[test]
fn a_hooks_file_needs_its_hooks_key() {
    let home = plugin();
    let wrapped: Value = serde_json::from_str(&starts("a.sh")).unwrap();
    home.write("code/app/hooks/hooks.json", wrapped["hooks"].to_string());
    assert_eq!(findings(&home, &[])[0]["fix"], r#"Put the events inside {"hooks": {…}}."#);
    home.write("code/app/hooks/hooks.json", wrapped.to_string());
    assert_eq!(found(&home), json!([]));
}

#[test]
fn annotations_and_sarif_escape_the_users_text() {
    let home = plugin();
    assert_eq!(in_app(&home, &["check", "--format", "github"]).stdout, "");
    let description = "a".repeat(1_537);
    home.write("code/app/skills/100% [x](y), {0}/SKILL.md", format!("---\nname: s\ndescription: {description}\n---\n"));
    let annotation = in_app(&home, &["check", "--format", "github"]).stdout;
    assert!(
        annotation.starts_with(
            "::error file=skills/100%25 [x](y)%2C {0}/SKILL.md,line=3,title=shortfall skill-description::"
        )
    );
    assert!(annotation.contains(":100%25 [x](y), {0}") && annotation.lines().count() == 1);

    home.write("code/app/.claude/shortfall.toml", "budgets = [");
    let ran = in_app(&home, &["check", "--format", "sarif"]);
    let log: Value = serde_json::from_str(&ran.stdout).unwrap();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!((ran.code, &log["version"], &result["ruleId"]), (2, &json!("2.1.0"), &json!("skill-description")));
    let artifact = json!({"uri": "skills/100%25%20%5Bx%5D%28y%29%2C%20%7B0%7D/SKILL.md", "uriBaseId": "%SRCROOT%"});
    assert_eq!(
        result["locations"],
        json!([{"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": 3}}}])
    );
    assert_says(result["message"]["text"].as_str().unwrap(), r"100% \[x\](y), {{0}}");
    assert!(run["tool"]["driver"]["rules"].as_array().unwrap().iter().any(|rule| rule["id"] == result["ruleId"]));
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
}

#[test]
fn only_findings_take_the_formats_for_ci() {
    let home = project();
    for format in ["github", "sarif"] {
        for command in [&["audit"][..], &["export", "--out", "x"], &["check", "--rules"]] {
            assert_says(&home.error(&[command, &["--format", format]].concat()), "csv or ");
        }
    }
}

#[test]
fn as_a_hook_it_tells_the_user_too_unless_a_script_reads_its_note() {
    let home = project();
    home.write("code/app/CLAUDE.md", "a".repeat(9_216));
    home.write("code/app/start.sh", "shortfall check --as-hook; cat more.md");
    let answer = |commands: &[&str], more: &[&str]| {
        let entries = Vec::from_iter(commands.iter().map(|command| json!({"type": "command", "command": command})));
        home.write(
            "code/app/.claude/settings.json",
            json!({"hooks": {"SessionStart": [{"hooks": entries}]}}).to_string(),
        );
        let mut command = home.command(&[&["check", "--as-hook"], more].concat());
        command.env("CLAUDE_PROJECT_DIR", home.path(APP)).write_stdin(r#"{"hook_event_name": "SessionStart"}"#);
        Ran::from(&mut command).stdout
    };
    let (bare, note) = ("shortfall check --as-hook", answer(&[], &[]));
    assert!(note.starts_with("shortfall found 1 problem in this project."));
    for wrapped in [&["sh start.sh"][..], &["shortfall check --as-hook; cat more.md"], &[bare, "sh start.sh"]] {
        assert_eq!(answer(wrapped, &[]), note, "{wrapped:?}");
    }
    let expected = json!({
        "systemMessage": "shortfall found 1 problem: CLAUDE.md is over its budget. Run `shortfall check` for places and fixes.",
        "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": note},
    });
    for reply in [answer(&[bare, "date"], &[]), answer(&["sh start.sh"], &["--tell-user"])] {
        assert_eq!(serde_json::from_str::<Value>(&reply).unwrap(), expected);
    }
    home.write("code/app/CLAUDE.md", "");
    assert_eq!(answer(&[bare], &[]), "");
}
