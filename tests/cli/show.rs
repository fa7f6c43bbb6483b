//! `shortfall show`.

use crate::support::*;
use serde_json::{Value, json};

/// The digest's lines are 50 units long, so its preview is 40 lines without the last line end.
fn previewed(id: &str) -> Transcript {
    Transcript::new(id)
        .context_hook("SessionStart", "hooks/digest.sh", &digest("Digest", 12_000))
        .prompt("Go")
        .reply()
        .clone()
}

fn first_delivery(home: &Home, session: &str) -> String {
    home.json(&["show", session])["deliveries"][0]["delivery_id"].as_str().unwrap().to_owned()
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let squeezed = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut rest = squeezed.as_str();
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is missing or out of order in:\n{text}")).1;
    }
}

#[test]
fn a_session_is_found_by_its_id_a_unique_start_or_as_the_last() {
    let home = Home::with(previewed("run-1").at("2026-10-09T12:00:00Z").prompt("Resumed"));
    home.add(Transcript::new("run-10").at("2026-10-05T12:00:00Z").prompt("Go"));
    home.add(Transcript::new("run-25").at("2026-10-06T12:00:00Z").prompt("Go"));
    for (wanted, id) in [("run-1", "run-1"), ("RUN-2", "run-25"), ("last", "run-1")] {
        assert_eq!(home.json(&["show", wanted])["session"]["session_id"], id);
    }
    assert_says(&home.error(&["show", "run"]), "`run` starts several ids: run-1, run-10, run-25");
    assert_says(&home.error(&["show", "é"]), "no session or delivery has an id that starts with `é`");
    assert_says(&home.error(&["show", "last", "--project", "other"]), "there is no session to show");
}

#[test]
fn the_id_that_the_audit_names_shows_the_cut_and_the_evidence() {
    let (session, text) = (previewed("s1"), digest("Digest", 12_000));
    let home = Home::with(&session);
    let (audit, received) = (home.stdout(&["audit"]), units(&notice(&session.last_saved_path(), &text)));
    let id = audit.split_whitespace().skip_while(|word| *word != "show").nth(1).unwrap();
    let shown = home.stdout(&["show", id, "--root", ".claude"]);
    assert_in_order(
        &shown,
        &[
            "only a preview arrived",
            "hooks/digest.sh (the transcript names it)",
            &format!("12,000 emitted, 1,999 kept, {},{:03} received", received / 1000, received % 1000),
            "by 1 request",
            "s1.jsonl:2",
            "(never read)",
            "Part 1 arrived 21 1,000",
            "Part 2 lost 41 1,000",
            "rule 39 of",
            "cut after 1,999 units",
            "## Part 2",
            "rule 239 of",
        ],
    );
    let closeup = home.json(&["show", id]);
    assert_eq!([&closeup["arrived_text"], &closeup["lost_text"]], [&text[..1999], &text[1999..]]);
    assert_eq!(closeup["sections"].as_array().unwrap().len(), 12);
}

#[test]
fn a_path_is_never_broken_across_lines() {
    let session = previewed("0f8fad5b-d9cb-469f-a165-70867728950e");
    let home = Home::with(&session);
    let shown = home.stdout(&["show", &first_delivery(&home, "last")]);
    assert!(shown.contains(&format!("{}.jsonl:2", session.session)), "{shown}");
    assert!(shown.contains(session.saved[0].0.rsplit('/').next().unwrap()), "{shown}");
}

#[test]
fn lost_prints_only_the_missing_text() {
    let (mut session, text) = (previewed("s1"), digest("Digest", 12_000));
    session.hook_ran("SessionStart", "flat.sh", r#"{"additionalContext": "In the wrong place"}"#, "");
    session.plain_hook("SessionStart", "fine.sh", "All here").reply();
    let home = Home::with(&session);
    assert_eq!(home.stdout(&["show", &first_delivery(&home, "s1"), "--lost"]), format!("{}\n", &text[2000..]));
    assert_eq!(home.stdout(&["show", "s1", "--lost"]), format!("{}\nIn the wrong place\n", &text[2000..]));
    let whole = home.json(&["show", "s1"])["deliveries"][2]["delivery_id"].clone();
    assert_eq!(home.stdout(&["show", whole.as_str().unwrap(), "--lost"]), "");
}

#[test]
fn a_cut_is_placed_by_utf16_units() {
    let text = "😀".repeat(6000);
    let home = Home::with(Transcript::new("s1").plain_hook("SessionStart", "smile.sh", &text));
    assert_eq!(home.stdout(&["show", "s1", "--lost"]), "😀".repeat(5000) + "\n");
}

#[test]
fn a_text_that_only_its_saved_file_holds_is_read_from_there_or_said_to_be_gone() {
    let (mut session, text) = (Transcript::new("s1"), digest("Notes", 12_000));
    let home = Home::with(session.unnamed_context("UserPromptSubmit", &text));
    let id = first_delivery(&home, "s1");
    assert_eq!(home.json(&["show", &id])["lost_text"], text[1999..]);

    std::fs::remove_file(home.path(&session.saved[0].0)).unwrap();
    assert_in_order(
        &home.stdout(&["show", &id]),
        &["no record names it", "about 11,9", "rule 39", "no file here holds"],
    );
    assert_says(&home.error(&["show", &id, "--lost"]), "no file here holds the missing text");
}

#[test]
fn a_timeline_has_subagents_and_compactions_in_their_places() {
    let mut session = previewed("s1");
    session.bash("ls", "four").bash("pwd", "sixsix");
    // The hook runs before the boundary is written, and its text lands after it.
    let boundary = session.at("2026-10-01T12:30:00Z").compact().records.len();
    session.at("2026-10-01T12:29:59Z").plain_hook("SessionStart", "again.sh", "Once more");
    session.at("2026-10-01T12:31:00Z").prompt("On").reply();
    assert_eq!(session.records[boundary]["attachment"]["command"], "again.sh");
    let mut agent = Transcript::new("s1");
    agent.agent = Some("a1b2c3".to_owned());
    agent.at("2026-10-01T12:10:00Z").bash("ls", "12345").at("2026-10-01T12:20:00Z").compact();
    let home = Home::with(&session);
    home.add(&agent);

    let shown = home.stdout(&["show", "s1", "--timezone", "Asia/Tokyo"]);
    assert_in_order(
        &shown,
        &[
            "2026-10-01 21:00 to 2026-10-01 21:31",
            "21:00 digest (SessionStart) preview 12,000 1,999",
            "21:00 2 tool results whole 10 10",
            "21:10 subagent a1b2: tool Bash whole 5 5",
            "21:20 subagent a1b2: -- compaction --",
            "21:30 -- compaction --",
            "again (SessionStart) whole 9 9",
        ],
    );
    assert!(shown.lines().all(|line| line.chars().count() <= 80 || line.contains(".jsonl")), "{shown}");
    assert_in_order(&home.stdout(&["show", "s1", "--all"]), &["tool Bash whole 4 4", "tool Bash whole 6 6"]);
    assert_eq!(
        home.json(&["show", "s1"])["compactions"][1],
        json!({"time": "2026-10-01T12:30:00.010Z", "agent_id": null})
    );
}

#[test]
fn a_fork_shows_what_it_took_over_and_what_it_read_of_that() {
    let parent = previewed("parent");
    let home = Home::with(&parent);
    home.add(parent.fork("fork").read(&parent.last_saved_path(), &parent.saved[0].1, 1, 999).reply());
    assert_says(&home.stdout(&["show", "fork"]), "digest (SessionStart) read back* 12,000");
    assert_says(&home.stdout(&["show", "parent"]), "digest (SessionStart) preview 12,000");
}

#[test]
fn a_session_of_an_old_release_is_not_shown_as_clean() {
    let mut session = Transcript::new("s1");
    session.release = "2.1.87".to_owned();
    assert_says(&Home::with(session.prompt("Go")).stdout(&["show", "s1"]), "does not record what hooks print");
}

#[test]
fn an_export_shows_figures_and_opens_no_file_that_it_names() {
    let home = Home::with(previewed("s1").compact());
    home.stdout(&["export", "--out", "kept", "--format", "jsonl"]);
    let closeup = home.json(&["show", &first_delivery(&home, "s1"), "--root", "kept"]);
    assert_eq!(closeup["delivery"]["kept_units"], 1999);
    assert_eq!([&closeup["arrived_text"], &closeup["lost_text"]], [&Value::Null; 2]);
    assert_says(&home.stdout(&["show", "s1", "--root", "kept"]), "1 compaction, not shown");
}

#[test]
fn escape_codes_stay_text() {
    let code = "\x1b]0;title\x07\u{9b}2J\u{202e}";
    let mut session = Transcript::new("s1");
    session.cwd = format!("/home/{code}");
    session.plain_hook("SessionStart", code, &format!("{}\n# {code}", digest(code, 12_000)));
    let home = Home::with(&session);
    let id = first_delivery(&home, "s1");
    for arguments in [&["s1"][..], &[&id], &[&id, "--lost"], &[&id, "--format", "markdown"]] {
        let shown = home.stdout(&[&["show"], arguments].concat());
        assert!(!shown.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']) && shown.contains("u{1b}"), "{shown}");
    }
}
