//! `shortfall query`.

use crate::support::*;
use serde_json::{Value, json};

const API: &str = "/home/dev/code/api";

/// One session for each way that a digest can fare. `app` has the first four, in ISO week 40.
///
/// | session | day | the digest |
/// |---|---|---|
/// | whole | 1 October | 8,000 units |
/// | preview | 2 October | 12,000 |
/// | fork | | takes that preview over, and reads the file |
/// | unread | 3 October | 13,000; a tool's result is previewed too |
/// | unread-fork | | takes both over |
/// | read | 5 October | 14,000, read back; in `api` |
/// | absent | 6 October | does not run |
/// | old | 7 October | release 2.1.87 |
/// | failed | 8 October | printed 500, and exited with 1 |
fn estate() -> Home {
    let home = Home::new();
    let start = |id: &str, day: u32, cwd: &str| {
        let mut session = Transcript::new(id);
        session.at(&format!("2026-10-{day:02}T12:00:00Z")).cwd = cwd.to_owned();
        session
    };
    let digested = |id: &str, day: u32, cwd: &str, size: usize| {
        start(id, day, cwd)
            .context_hook("SessionStart", "digest.sh", &digest("Digest", size))
            .prompt("Go")
            .reply()
            .clone()
    };
    home.add(&digested("whole", 1, PROJECT, 8000));

    let preview = digested("preview", 2, PROJECT, 12_000);
    home.add(&preview);
    home.add(preview.fork("fork").read(&preview.last_saved_path(), &preview.saved[0].1, 1, 999).reply());

    let mut unread = digested("unread", 3, PROJECT, 13_000);
    let (call, notice) =
        (unread.call("Bash", json!({"command": "make"})), unread.save("b1.txt", &digest("Log", 40_000)));
    home.add(unread.result(&call, &notice, json!({"persistedOutputSize": 40_000})).reply());
    home.add(unread.fork("unread-fork").prompt("On").reply());

    let mut read = digested("read", 5, API, 14_000);
    home.add(read.read(&read.last_saved_path(), &digest("Digest", 14_000), 1, 999).reply());

    home.add(start("absent", 6, API).prompt("Go").reply());
    let mut old = start("old", 7, API);
    old.release = "2.1.87".to_owned();
    home.add(old.prompt("Go").reply());
    let failure = json!({
        "type": "hook_non_blocking_error", "hookName": "SessionStart", "hookEvent": "SessionStart",
        "command": "digest.sh", "stdout": digest("Digest", 500), "stderr": "", "exitCode": 1,
    });
    home.add(start("failed", 8, API).attachment(failure).prompt("Go").reply());
    home
}

/// The answer, with only these columns.
fn answer(home: &Home, query: &str, columns: &[&str]) -> Value {
    let cells = |row: &Value| columns.iter().map(|column| row.get(column).expect(column).clone()).collect::<Value>();
    home.json(&["query", query]).as_array().unwrap().iter().map(cells).collect()
}

#[test]
fn previews_by_hook_counts_sessions_as_the_audit_does() {
    let home = estate();
    let expected = json!([{
        "label": "digest", "event": "SessionStart", "previews": 3, "sessions": 5, "projects": 2, "largest_units": 14_000,
        "first_time": "2026-10-02T12:00:00.020Z", "last_time": "2026-10-05T12:00:00.020Z", "plugin": null,
    }]);
    assert_eq!(home.json(&["query", "previews-by-hook"]), expected);
    assert_eq!(home.json(&["audit"])["hooks"][0]["sessions_affected"], 5);
}

#[test]
fn previews_by_project() {
    let columns = ["repository", "hook_previews", "tool_previews", "sessions"];
    assert_eq!(answer(&estate(), "previews-by-project", &columns), json!([[PROJECT, 2, 1, 4], [API, 1, 0, 1]]));
}

#[test]
fn previews_by_week() {
    let columns = ["week", "hook_texts", "previews"];
    let home = estate();
    // 1 January 2027 is in the last week of 2026.
    home.add(
        Transcript::new("new-year").at("2027-01-01T12:00:00Z").plain_hook("SessionStart", "a.sh", "Hello").reply(),
    );
    assert_eq!(
        answer(&home, "previews-by-week", &columns),
        json!([["2026-W40", 3, 2], ["2026-W41", 1, 1], ["2026-W53", 1, 0]])
    );
}

#[test]
fn hook_by_project() {
    let columns = ["label", "repository", "texts", "previews", "losses", "largest_units"];
    let expected = json!([["digest", API, 2, 1, 2, 14_000], ["digest", PROJECT, 3, 2, 2, 13_000]]);
    assert_eq!(answer(&estate(), "hook-by-project", &columns), expected);
}

#[test]
fn a_file_that_a_fork_read_is_not_among_the_saved_files_never_read() {
    let expected = json!([["hook", "digest", 13_000], ["tool", "Bash", 40_000]]);
    assert_eq!(answer(&estate(), "saved-files-never-read", &["source", "label", "emitted_units"]), expected);
}

#[test]
fn each_session_is_in_its_real_arm() {
    let answer = answer(&estate(), "session-arms", &["session_id", "arm"]);
    let mut arms: Vec<(String, String)> = serde_json::from_value(answer).unwrap();
    arms.sort();
    let expected = json!([
        ["absent", "absent"],
        ["failed", "absent"],
        ["fork", "read back"],
        ["old", "not observable"],
        ["preview", "preview"],
        ["read", "read back"],
        ["unread", "preview"],
        ["unread-fork", "preview"],
        ["whole", "whole"],
    ]);
    assert_eq!(json!(arms), expected);
}

#[test]
fn the_list_has_every_file_in_queries_and_each_runs_where_nothing_was_sent() {
    let home = Home::with(Transcript::new("s1").prompt("Go").reply());
    let listed = home.json(&["query", "--list"]);
    for file in std::fs::read_dir(in_repository("queries")).unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        assert!(listed["queries"].as_array().unwrap().iter().any(|query| query["name"] == name), "{name}");
        // A request has a bill, even with no text to judge.
        assert_eq!(home.json(&["query", name]) == json!([]), name != "bill-by-part", "{name}");
    }
    let table = home.stdout(&["query", "--list"]);
    assert_says(&table, "Table deliveries - delivery_id (text):");
    assert!(table.lines().all(|line| line.chars().count() <= 80), "{table}");
}

#[test]
fn sql_comes_from_the_argument_or_a_file_and_sees_filtered_tables() {
    let (home, sql) =
        (estate(), "-- Sessions\nSELECT COUNT(*) AS n, MIN(start) AS first FROM sessions WHERE observable");
    home.write("mine.sql", sql);
    assert_eq!(home.json(&["query", sql]), json!([{"n": 8, "first": "2026-10-01T12:00:00.010Z"}]));
    assert_eq!(home.json(&["query", "mine.sql", "--project", "api", "--since", "2026-10-06"])[0]["n"], 2);
}

#[test]
fn a_bad_query_names_its_fault() {
    let home = Home::with(Transcript::new("s1").prompt("Go").reply());
    assert_says(&home.error(&["query", "previews"]), "no query is named `previews`");
    assert_says(&home.error(&["query", "mine/session-arms.sql"]), "mine/session-arms.sql");
    assert_says(&home.error(&["query", "select colour from sessions"]), "colour");
    assert_says(&home.error(&["query", "select * from nowhere"]), "nowhere");
    assert_says(&home.error(&["query", "selec 1"]), "the query failed");
}

#[test]
fn transcript_text_stays_text_in_every_format() {
    let home = Home::with(Transcript::new("s1").plain_hook("SessionStart", "=cmd|'<b>\x1b[2J", "Hello"));
    let printed = |format| home.stdout(&["query", "select name, -1 as n from deliveries", "--format", format]);
    assert!(printed("csv").starts_with("name,n\n'=cmd|") && printed("csv").ends_with(",-1\n"), "{}", printed("csv"));
    assert_says(&printed("table"), r"=cmd|'<b>\u{1b}[2J -1");
    assert_says(&printed("markdown"), r"=cmd\|'&lt;b&gt;");
}
