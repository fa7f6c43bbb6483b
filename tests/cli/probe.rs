//! `probe`, against shell scripts that stand in for the client.

use crate::support::{Home, assert_says};

#[test]
fn saved_limits_apply_to_later_releases_from_2_1_358_on() {
    for (probed_release, expected_cap) in [("2.1.357", 10_000), ("2.1.358", 7_000), ("2.1.360", 7_000)] {
        for installed_release in ["2.1.361", "2.1.365"] {
            let home = crate::check::project();
            crate::check_loading::on_release(&home, installed_release);
            let releases = serde_json::json!({probed_release: {"hook_cap": {"value": 7_000, "unit": "utf16"}}});
            let saved = serde_json::json!({"format_version": 1, "last_probed": probed_release, "releases": releases});
            home.write(".claude/shortfall-limits.json", saved.to_string());
            let report = home.json(&["check", crate::check::APP, "--rules"]);
            let rule = report["rules"].as_array().unwrap().iter().find(|rule| rule["rule"] == "hook-size").unwrap();
            assert_eq!(rule["limit"], expected_cap, "probed on {probed_release}, used on {installed_release}");
        }
    }
}

#[test]
fn without_a_client_it_says_how_to_name_one() {
    let home = Home::new();
    let ran = crate::support::Ran::from(home.command(&["probe"]).env("PATH", home.path("empty")));
    assert_eq!(ran.code, 2);
    assert_says(&ran.stderr, "no `claude` on PATH");
    assert_says(&ran.stderr, "--client PATH");
    assert_says(&home.error(&["probe", "--client", "missing/claude"]), "missing/claude is not a file");
}

#[cfg(unix)]
mod with_a_script {
    use crate::support::{Home, Ran, assert_says};
    use serde_json::{Value, json};
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    use std::path::Path;
    use std::process::{Command, Stdio};
    use std::time::Duration;

    /// Sends nothing but the memory index: none of it above 3,001 bytes, and else 77 lines at most.
    const SENDS_MEMORY: &str = r#"
        index=$(cat "$CLAUDE_CONFIG_DIR"/projects/*/memory/MEMORY.md)
        [ $(printf %s "$index" | wc -c) -le 3001 ] || index=
        text=$(printf '%s\n' "$index" | head -n 77 | while read -r line; do printf '%s\\n' "$line"; done)
        body='{"model":"m","tools":[{"name":"Bash"}],"messages":[{"role":"user","content":"'$text'"}]}'
        exec 3<>"/dev/tcp/127.0.0.1/${ANTHROPIC_BASE_URL##*:}"
        printf 'POST /v1/messages HTTP/1.0\r\nContent-Length: %d\r\n\r\n%s' $(printf %s "$body" | wc -c) "$body" >&3
        cat <&3"#;
    const HANGS: &str = r#"sleep 1000 & echo $! > "$OUT/pid.new"; mv "$OUT/pid.new" "$OUT/pid"; wait"#;

    /// A home with `bin/claude`, in which `$OUT` is that home.
    fn with_client(script: &str) -> Home {
        let home = Home::new();
        let out = home.path("");
        let version = r#"[ "$1" = --version ] && { echo "2.1.238 (Claude Code)"; exit; }"#;
        let client = home.write("bin/claude", format!("#!/bin/bash\nOUT='{}'\n{version}\n{script}\n", out.display()));
        fs::set_permissions(client, fs::Permissions::from_mode(0o755)).unwrap();
        fs::create_dir(home.path("tmp")).unwrap();
        home
    }

    /// Finds the script on a `PATH` that holds nothing else, and checks that no scratch folder is left.
    fn probe(home: &Home, arguments: &[&str]) -> Ran {
        let mut command = home.command(&[&["probe"], arguments].concat());
        command.env("PATH", home.path("bin")).env("TMPDIR", home.path("tmp")).env("ANTHROPIC_API_KEY", "the-users-key");
        let ran = Ran::from(command.env("USERS_OWN", "1"));
        assert_eq!(fs::read_dir(home.path("tmp")).unwrap().count(), 0);
        ran
    }

    fn wait_until(is_done: impl Fn() -> bool) {
        let done = (0..6_000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            is_done()
        });
        assert!(done, "it never happened");
    }

    fn signal(name: &str, pid: &str) -> bool {
        let mut kill = Command::new("/bin/sh");
        kill.args(["-c", r#"kill -"$0" "$1""#, name, pid]).stderr(Stdio::null()).status().unwrap().success()
    }

    fn assert_child_ends(home: &Home) {
        let pid = home.read("pid").trim().to_owned();
        // In a container nothing may reap an orphan.
        let is_zombie =
            || fs::read_to_string(Path::new("/proc").join(&pid).join("stat")).is_ok_and(|it| it.contains(") Z"));
        wait_until(|| !signal("0", &pid) || is_zombie());
    }

    #[test]
    fn measures_and_saves_limits_that_are_not_the_built_in_ones() {
        let home = with_client(SENDS_MEMORY);
        let ran = probe(&home, &["--save", "--format", "json"]);
        assert_eq!(ran.code, 1, "{}", ran.stderr);
        assert_says(&ran.stderr, "Claude Code 2.1.238, run 2:");
        assert_says(&ran.stderr, "check and fit count memory_size in utf16");
        let probed: Value = serde_json::from_str(&ran.stdout).unwrap();
        let limit = |name: &str| {
            let limit = probed["limits"].as_array().unwrap().iter().find(|limit| limit["name"] == name).unwrap();
            json!([limit["value"], limit["unit"], limit["expected"], limit["status"]])
        };
        assert_eq!(probed["client_version"], "2.1.238");
        assert_eq!(limit("memory_size"), json!([3001, "bytes", 25_000, "differs"]));
        assert_eq!(limit("memory_lines"), json!([77, "lines", 200, "differs"]));
        assert_eq!(limit("hook_cap"), json!([null, null, 10_000, "unknown"]));
        assert_eq!(probed["channels"][0]["arrives"], Value::Null);

        let saved: Value = serde_json::from_str(&home.read(".claude/shortfall-limits.json")).unwrap();
        let measured =
            json!({"memory_lines": {"value": 77, "unit": "lines"}, "memory_size": {"value": 3001, "unit": "bytes"}});
        assert_eq!(saved, json!({"format_version": 1, "last_probed": "2.1.238", "releases": {"2.1.238": measured}}));
    }

    #[test]
    fn the_table_fits_the_terminal_and_nothing_is_saved_unasked() {
        let home = with_client(SENDS_MEMORY);
        let ran = probe(&home, &[]);
        assert_says(&ran.stdout, "memory_lines 77 lines 200 lines cut");
        assert_says(&ran.stdout, "hook_cap could not be measured");
        assert!(ran.stdout.lines().all(|line| line.chars().count() <= 80));
        assert!(!home.path(".claude").exists());
    }

    #[test]
    fn the_client_gets_nothing_of_the_users_and_its_failure_is_shown() {
        let home = with_client(r#"env > "$OUT/env"; echo "no such option" >&2; exit 3"#);
        let ran = probe(&home, &[]);
        assert_eq!(ran.code, 2);
        assert_says(&ran.stderr, "the client sent no request");
        assert_says(&ran.stderr, "no such option");
        let environment = home.read("env");
        let value = |name: &str| environment.lines().find_map(|line| line.strip_prefix(&format!("{name}=")));
        let scratch = home.path("tmp").canonicalize().unwrap();
        for folder in ["HOME", "CLAUDE_CONFIG_DIR", "TMPDIR", "PWD"] {
            assert!(Path::new(value(folder).unwrap()).starts_with(&scratch), "{folder}");
        }
        assert!(value("ANTHROPIC_BASE_URL").unwrap().starts_with("http://127.0.0.1:"));
        assert_eq!(value("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"), Some("1"));
        assert!(value("USERS_OWN").is_none() && !environment.contains("the-users-key"));
    }

    #[test]
    fn a_program_that_is_no_client_is_refused() {
        let home = with_client("");
        home.write("bin/claude", "#!/bin/sh\necho hello\n");
        assert_says(&probe(&home, &[]).stderr, "--version gave no release number");
        home.write("cli.js", "");
        assert_says(&probe(&home, &["--client", "cli.js"]).stderr, "needs `node`");
    }

    #[test]
    fn a_client_that_hangs_is_stopped_with_its_children() {
        let home = with_client(HANGS);
        let ran = probe(&home, &["--timeout", "3"]);
        assert_eq!(ran.code, 2);
        assert_says(&ran.stderr, "stopped after 3 seconds; allow it more with --timeout");
        assert_child_ends(&home);
    }

    #[test]
    fn ctrl_c_leaves_nothing_running_or_on_disk() {
        let home = with_client(HANGS);
        let mut command = Command::new(env!("CARGO_BIN_EXE_shortfall"));
        command.arg("probe").env_clear().env("HOME", home.path("")).env("PATH", home.path("bin"));
        let running = command.env("TMPDIR", home.path("tmp")).stderr(Stdio::piped()).spawn().unwrap();
        wait_until(|| home.path("pid").exists());
        assert!(signal("INT", &running.id().to_string()));
        let ended = running.wait_with_output().unwrap();
        assert_eq!(ended.status.code(), Some(2));
        assert_says(&String::from_utf8_lossy(&ended.stderr), "interrupted");
        assert_eq!(fs::read_dir(home.path("tmp")).unwrap().count(), 0);
        assert_child_ends(&home);
    }
}
