//! `--install` and `--uninstall`.

use super::*;

const SETTINGS: &str = ".claude/settings.json";

fn commands(home: &Home, file: &str, event: &str) -> Vec<String> {
    let settings: Value = serde_json::from_str(home.read(file).trim_start_matches('\u{FEFF}')).unwrap();
    let groups = settings["hooks"][event].as_array().into_iter().flatten();
    let entries = groups.flat_map(|group| group["hooks"].as_array().unwrap());
    entries.map(|entry| entry["command"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn any_settings_get_the_entries_once_and_come_back_byte_for_byte() {
    let own = r#"{"matcher": "", "hooks": [{"type": "command", "command": "true"}]}"#;
    for before in [
        "",
        "{}",
        "{\n}\n",
        r#"{"model":"opus","n":1.50,"s":"\u00e9"}"#,
        "{\n  \"hooks\": {}\n}\n",
        "\u{FEFF}{\r\n\t\"hooks\": {\r\n\t\t\"SessionStart\": [ ],\r\n\t\t\"Stop\": []\r\n\t},\r\n\t\"a\": \"é\"\r\n}",
        &format!("{{\n    \"hooks\": {{ \"UserPromptSubmit\": [{own}] }},\n    \"env\": {{}}\n}}\n\n"),
        r#"{"hooks": {"Stop": []}, "hooks": {"Setup": []}}"#,
    ] {
        let home = Home::new();
        home.write(SETTINGS, before);
        assert_says(&home.stdout(&["rescue", "--install"]), "PostToolBatch 7 hooks");
        let installed = home.read(SETTINGS);
        for event in [START, "UserPromptSubmit", "PostToolBatch"] {
            let mut commands = commands(&home, SETTINGS, event);
            commands.dedup();
            assert_eq!(commands.iter().filter(|command| command.contains(" rescue ")).count(), 7, "{installed}");
        }
        assert_eq!(before.contains('\r'), installed.matches('\r').count() == installed.matches('\n').count().max(1));
        assert_says(&home.stdout(&["rescue", "--install"]), "already installed");
        assert_eq!(home.read(SETTINGS), installed);
        assert_says(&home.stdout(&["rescue", "--uninstall"]), "Removed 21 hooks");
        assert_eq!(home.read(SETTINGS), before);
        assert_eq!(home.path(".claude").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn each_scope_has_its_file_and_one_that_was_made_is_removed() {
    let home = Home::new();
    home.write("app/README", "");
    let run = |flag: &str, scope: &str| {
        Ran::from(home.command(&["rescue", flag, "--scope", scope]).current_dir(home.path("app"))).code
    };
    for (scope, file) in
        [("user", SETTINGS), ("project", "app/.claude/settings.json"), ("local", "app/.claude/settings.local.json")]
    {
        assert_eq!((run("--install", scope), commands(&home, file, START).len()), (0, 7));
        assert_eq!((run("--uninstall", scope), home.path(file).exists()), (0, false));
        assert_eq!(run("--uninstall", scope), 0);
    }
}

#[test]
fn what_the_user_added_since_stays() {
    let home = Home::new();
    home.stdout(&["rescue", "--install"]);
    let (mut settings, own): (Value, _) =
        (serde_json::from_str(&home.read(SETTINGS)).unwrap(), json!({"command": "true"}));
    settings["hooks"][START][0]["hooks"].as_array_mut().unwrap().insert(3, own.clone());
    settings["model"] = json!("opus");
    home.write(SETTINGS, settings.to_string());
    home.stdout(&["rescue", "--uninstall"]);
    assert_eq!(home.read(SETTINGS), json!({"hooks": {START: [{"hooks": [own]}]}, "model": "opus"}).to_string());
}

/// An entry's command in the form that users have stored. Never change it.
const STORED_COMMAND: &str = "{ '/opt/my tools/shortfall' rescue --entry user-1 || shortfall rescue --entry user-1; } \
    2>/dev/null || true";

fn build_settings(event: &str, commands: &[&str]) -> String {
    let entries: Vec<Value> = commands.iter().map(|command| json!({"type": "command", "command": command})).collect();
    json!({"hooks": {event: [{"hooks": entries}]}}).to_string()
}

#[test]
fn entries_that_only_resemble_the_installed_ones_are_kept() {
    for (event, command, runs_rescue) in [
        (START, "~/bin/db-rescue --entry-point nightly", false),
        (START, "{ db rescue --entry user-1 || db rescue --entry user-1; } 2>/dev/null || true", false),
        (START, "shortfall rescue --entry user-1", true),
        (START, &format!("{STORED_COMMAND}; notify"), true),
        (START, &STORED_COMMAND.replace("'/opt/my tools/shortfall'", "$HOME/bin/shortfall"), true),
        ("Stop", STORED_COMMAND, true),
    ] {
        let home = Home::new();
        let original = build_settings(event, &[command]);
        home.write(SETTINGS, &original);
        home.stdout(&["rescue", "--install"]);
        assert_eq!(commands(&home, SETTINGS, event)[0], command);
        let uninstalled = home.run(&["rescue", "--uninstall"]);
        assert_eq!(home.read(SETTINGS), original);
        assert_eq!(uninstalled.stderr.contains("kept 1 hook"), runs_rescue, "{command}");
    }
}

#[test]
fn stored_entries_are_upgraded_and_uninstalled() {
    for upgrades in [false, true] {
        let home = Home::new();
        home.write(SETTINGS, build_settings(START, &[STORED_COMMAND, "date"]));
        if upgrades {
            home.stdout(&["rescue", "--install"]);
            assert!(!home.read(SETTINGS).contains("my tools"));
        }
        home.stdout(&["rescue", "--uninstall"]);
        assert_eq!(home.read(SETTINGS), build_settings(START, &["date"]));
    }
}

#[test]
fn a_hard_link_to_the_settings_is_kept() {
    let home = Home::new();
    std::fs::hard_link(home.write(SETTINGS, "{}"), home.path("dotfiles.json")).unwrap();
    home.stdout(&["rescue", "--install"]);
    assert_eq!(commands(&home, "dotfiles.json", START).len(), 7);
    home.stdout(&["rescue", "--uninstall"]);
    assert_eq!(home.read("dotfiles.json"), "{}");
}

#[test]
fn read_only_settings_are_refused() {
    let home = Home::new();
    let path = home.write(SETTINGS, "{}");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    assert_says(&home.error(&["rescue", "--install"]), "it is read-only");
    assert_eq!(home.read(SETTINGS), "{}");
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_settings() {
    let home = Home::new();
    home.write(SETTINGS, r#"{"model": "opus"}"#);
    // The file size limit, of at most 1 KiB, fails the write as a full disk does.
    let script = r#"trap '' XFSZ; ulimit -f 1; exec "$0" rescue --install"#;
    let mut shell = assert_cmd::Command::new("/bin/sh");
    shell.env_clear().env("HOME", home.path("")).current_dir(home.path(""));
    let failed = Ran::from(shell.args(["-c", script, env!("CARGO_BIN_EXE_shortfall")]));
    assert_says(&failed.stderr, "settings.json was left as it is");
    assert_eq!(home.read(SETTINGS), r#"{"model": "opus"}"#);
    assert_eq!(home.path(".claude").read_dir().unwrap().count(), 1);
}

#[test]
fn only_state_files_are_removed_from_the_state_directory() {
    for arguments in [["rescue", "--uninstall"], ["rescue", "--entry=1"]] {
        let home = Home::new();
        let transcript = home.path(&format!("{FOLDER}/s1.jsonl"));
        let input = json!({"hook_event_name": START, "transcript_path": transcript, "cwd": home.path("")});
        home.run_with_input(&["rescue"], &input.to_string());
        let state = home.read(".claude/shortfall-rescue/s1.session");
        let state_path = home.write(".claude/shortfall-rescue/s2.session", state);
        let user_path = home.write(".claude/shortfall-rescue/editor.session", "My windows");
        for path in [&state_path, &user_path] {
            let file = std::fs::File::options().write(true).open(path).unwrap();
            file.set_modified(std::time::UNIX_EPOCH).unwrap();
        }
        home.run_with_input(&arguments, &input.to_string().replace("s1.jsonl", "s3.jsonl"));
        assert!(user_path.exists() && !state_path.exists(), "{arguments:?}");
    }
}

#[test]
fn a_larger_budget_gets_more_entries_in_place_of_the_old() {
    let home = Home::new();
    home.write(SETTINGS, "{\"hooks\": {}}");
    home.stdout(&["rescue", "--install"]);
    home.write(".claude/shortfall.toml", "[rescue]\nbudget_units = 100000");
    home.stdout(&["rescue", "--install"]);
    assert_eq!(commands(&home, SETTINGS, "UserPromptSubmit").len(), 12);
    home.stdout(&["rescue", "--uninstall"]);
    assert_eq!(home.read(SETTINGS), "{\"hooks\": {}}");
}

#[test]
fn settings_that_cannot_be_read_are_left_alone() {
    for (bytes, cause) in [
        (&b"{\"model\": "[..], "not valid JSON"),
        (b"{\n// a comment\n}", "not valid JSON"),
        (b"[]", "not a JSON object"),
        (b"{\"hooks\": []}", "`hooks` is not an object"),
        (b"{\"hooks\": {\"PostToolBatch\": {}}}", "`hooks.PostToolBatch` is not a list"),
        (b"\xFF\xFE{\0}\0", "not UTF-8"),
    ] {
        let home = Home::new();
        let path = home.write(SETTINGS, bytes);
        let error = home.error(&["rescue", "--install"]);
        assert_says(&error, "settings.json was left as it is");
        assert_says(&error, cause);
        assert_eq!(std::fs::read(path).unwrap(), bytes);
    }
}

#[test]
fn a_release_without_tool_batches_gets_no_entry_for_them() {
    let home = Home::with(Transcript { release: "2.1.89".to_owned(), ..Transcript::new("s1") }.prompt("Go"));
    assert_says(&home.run(&["rescue", "--install"]).stderr, "2.1.89 has no PostToolBatch");
    assert!(!home.read(SETTINGS).contains("PostToolBatch"));
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() {
    let home = Home::new();
    let real = home.write("dotfiles/settings.json", "{\"a\": 1}\n");
    std::os::unix::fs::symlink(real, home.write(".claude/other", "").with_file_name("settings.json")).unwrap();
    home.stdout(&["rescue", "--install"]);
    assert!(home.path(SETTINGS).is_symlink() && home.read("dotfiles/settings.json").contains("rescue"));
    home.stdout(&["rescue", "--uninstall"]);
    assert_eq!(home.read("dotfiles/settings.json"), "{\"a\": 1}\n");
}

#[cfg(unix)]
#[test]
fn an_entry_needs_no_path_and_is_silent_once_the_program_is_gone() {
    let home = Home::new();
    let program = home.write("my $tools/other", "").with_file_name("it's");
    // A copy that another test's child still holds open for writing cannot be run, so `cp` makes it.
    let copied = std::process::Command::new("cp").arg(env!("CARGO_BIN_EXE_shortfall")).arg(&program).status();
    assert!(copied.unwrap().success());
    assert_cmd::Command::new(&program)
        .env_clear()
        .env("HOME", home.path(""))
        .args(["rescue", "--install"])
        .assert()
        .success();
    home.write(&format!("{FOLDER}/s1/tool-results/hook-1-stdout.txt"), digest("Rules", 11_000));
    let transcript = home.path(&format!("{FOLDER}/s1.jsonl"));
    let input = json!({"hook_event_name": "UserPromptSubmit", "transcript_path": transcript, "cwd": home.path("")});
    let run = || {
        let mut shell = assert_cmd::Command::new("/bin/sh");
        shell.env_clear().env("HOME", home.path("")).env("PATH", "/nowhere");
        Ran::from(shell.args(["-c", &commands(&home, SETTINGS, "UserPromptSubmit")[0]]).write_stdin(input.to_string()))
    };
    assert_says(&run().stdout, "rule 219 of Rules");
    std::fs::remove_file(&program).unwrap();
    let ran = run();
    assert_eq!((ran.code, ran.stdout + &ran.stderr), (0, String::new()));
}

#[cfg(unix)]
#[test]
fn from_a_cache_the_entries_run_a_copy_that_outlives_it() {
    let home = Home::new();
    let program = home.write(".npm/_npx/0a1b/other", "").with_file_name("shortfall");
    let copied = std::process::Command::new("cp").arg(env!("CARGO_BIN_EXE_shortfall")).arg(&program).status();
    assert!(copied.unwrap().success());
    let mut install = assert_cmd::Command::new(&program);
    install.env_clear().env("HOME", home.path("")).current_dir(home.path("")).args(["rescue", "--install"]);
    assert_says(&Ran::from(&mut install).stdout, "the hooks run a copy");
    std::fs::remove_dir_all(home.path(".npm")).unwrap();

    home.write(&format!("{FOLDER}/s1/tool-results/hook-1-stdout.txt"), digest("Rules", 11_000));
    let transcript = home.path(&format!("{FOLDER}/s1.jsonl"));
    let input = json!({"hook_event_name": "UserPromptSubmit", "transcript_path": transcript, "cwd": home.path("")});
    let mut shell = assert_cmd::Command::new("/bin/sh");
    shell.env_clear().env("HOME", home.path("")).env("PATH", "/nowhere");
    shell.args(["-c", &commands(&home, SETTINGS, "UserPromptSubmit")[0]]).write_stdin(input.to_string());
    assert_says(&Ran::from(&mut shell).stdout, "rule 219 of Rules");

    home.stdout(&["rescue", "--uninstall"]);
    assert!(!home.path(".claude/shortfall-rescue").exists());
}
