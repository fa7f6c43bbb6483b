//! Which delivery a row is for, and what that makes of its amount.

use super::*;

fn at(time: &str, hook: &str, tokens: i64) -> Value {
    json!({"ts": time, "project": "app", "hook": hook, "tokens": tokens})
}

#[test]
fn each_row_gets_its_status() {
    let (home, received) = two_sessions();
    let rows = [
        booking(FIRST, "digest", 2000),
        booking(FIRST, "digest", 2000),
        booking(FIRST, "status", 900),
        booking(&SECOND[..8], "digest", 3000),
        booking(GONE, "digest", 3000),
    ];
    let expected = json!([
        ["confirmed", 2000, 2000],
        ["unmatched", 2000, null],
        ["mismatch", 900, null],
        ["overstated", 3000, received],
        ["unverifiable", 3000, null],
    ]);
    assert_eq!(verdicts_of(&home, &rows), expected);
}

#[test]
fn a_file_that_was_read_back_can_exceed_what_was_booked() {
    let mut transcript = session(FIRST, "2026-10-13T12:00:00Z", 12_000);
    let (path, text) = (transcript.last_saved_path(), transcript.saved[0].1.clone());
    transcript.read(&path, &text, 1, 240).reply();
    // Each line comes back with its number and a tab.
    let read = 12_000 + 240 + 9 + 2 * 90 + 3 * 141;
    let received = ((notice_units(&transcript) + f64::from(read)) / 4.0).round() as i64;
    let found = verdicts_of(&Home::with(&transcript), &[booking(FIRST, "digest", 3000)]);
    assert_eq!(found, json!([["read_back", 3000, received]]));
}

#[test]
fn text_on_a_channel_that_the_model_never_sees_is_not_delivered() {
    let mut transcript = session(FIRST, "2026-10-13T12:00:00Z", 8000);
    transcript.plain_hook("PostToolUse", "hooks/lint.sh", &digest("Lint", 1200)).reply();
    let found = verdicts_of(&Home::with(&transcript), &[booking(FIRST, "lint", 300)]);
    assert_eq!(found, json!([["not_delivered", 300, 0]]));
}

#[test]
fn a_release_that_cannot_show_hooks_verifies_nothing() {
    let mut transcript = Transcript::new(FIRST);
    transcript.release = "2.1.87".to_owned();
    let home = Home::with(transcript.prompt("Go").reply());
    assert_eq!(verdicts_of(&home, &[booking(FIRST, "digest", 300)]), json!([["unverifiable", 300, null]]));
}

#[test]
fn a_row_that_books_the_notice_is_confirmed() {
    let (home, received) = two_sessions();
    assert_eq!(verdicts_of(&home, &[booking(SECOND, "digest", received)]), json!([["confirmed", received, received]]));
}

#[test]
fn an_unnamed_row_books_the_notice_only_if_no_other_row_or_text_fits() {
    let mut transcript = session(SECOND, "2026-10-14T09:30:00Z", 12_000);
    let notice_tokens = (notice_units(&transcript) / 4.0).round() as i64;
    let build_row = |tokens: i64| json!({"session_id": SECOND, "tokens": tokens});
    assert_eq!(verdicts_of(&Home::with(&transcript), &[build_row(notice_tokens)])[0][0], "confirmed");

    transcript.plain_hook("UserPromptSubmit", "hooks/notes.sh", &digest("Notes", 2_000)).reply();
    let found = verdicts_of(&Home::with(&transcript), &[build_row(3_400), build_row(115), build_row(notice_tokens)]);
    assert_eq!([&found[0][0], &found[1][0], &found[2][0]], ["overstated", "confirmed", "confirmed"]);
}

#[test]
fn the_ledgers_own_rate_is_no_loss() {
    let (home, received) = two_sessions();
    // A third of a token for each character, under a label of the author's own.
    let found = verdicts_of(&home, &[booking(FIRST, "briefing", 2667), booking(SECOND, "briefing", 4000)]);
    assert_eq!(found[0], json!(["confirmed", 2667, 2667]));
    assert!((found[1][2].as_i64().unwrap() - received * 4 / 3).abs() <= 1, "{found}");
}

#[test]
fn several_rows_can_make_up_one_injection() {
    let previewed = session(SECOND, "2026-10-14T09:30:00Z", 12_000);
    let part = |tokens: f64| (tokens * notice_units(&previewed) / 12_000.0).round() as i64;
    let rows = [booking(SECOND, "rules", 2000), booking(SECOND, "status", 100), booking(SECOND, "todo", 1000)];
    let expected =
        json!([["overstated", 2000, part(2000.0)], ["confirmed", 100, 100], ["overstated", 1000, part(1000.0)]]);
    assert_eq!(verdicts_of(&Home::with(&previewed), &rows), expected);
}

#[test]
fn a_label_that_names_another_hook_is_not_matched_by_size() {
    let (home, _) = two_sessions();
    let rows = [booking(FIRST, "status", 100), booking(FIRST, "status", 2000)];
    assert_eq!(verdicts_of(&home, &rows)[1], json!(["unmatched", 2000, null]));
}

#[test]
fn an_invented_session_falls_back_to_time_and_a_real_one_does_not() {
    let (home, received) = two_sessions();
    let row = |session: &str| json!({"ts": "2026-10-14T09:30:00Z", "session": session, "cwd": PROJECT, "tokens": 3000});
    assert_eq!(
        verdicts_of(&home, &[row(GONE), row("monday-2")]),
        json!([["unverifiable", 3000, null], ["overstated", 3000, received]])
    );
}

#[test]
fn a_day_with_two_different_results_is_ambiguous() {
    let home = Home::with(&session(FIRST, "2026-10-14T08:00:00Z", 10_000));
    home.add(&session(SECOND, "2026-10-14T15:00:00Z", 10_001));
    assert_eq!(verdicts_of(&home, &[at("2026-10-14", "digest", 2500)]), json!([["ambiguous", 2500, null]]));
    assert_eq!(verdicts_of(&home, &[at("2026-10-14T15:00Z", "digest", 2500)])[0][0], "overstated");
    // Either status would do, because both arrived whole.
    assert_eq!(verdicts_of(&home, &[at("2026-10-14", "status", 100)])[0][0], "confirmed");
}

#[test]
fn the_hour_that_repeats_is_tried_both_ways() {
    for time in ["2026-10-25T00:30:00Z", "2026-10-25T01:30:00Z"] {
        let home = Home::with(&session(FIRST, time, 8000));
        home.write("ledger.jsonl", lines(&[at("2026-10-25 02:30:00", "digest", 2000)]));
        assert_eq!(verdicts(&home, &["ledger.jsonl", "--timezone", "Europe/Berlin"])[0][0], "confirmed", "{time}");
    }
}

#[test]
fn times_in_an_unnamed_zone_are_fitted_or_refused() {
    let (home, _) = two_sessions();
    home.write(
        "utc.jsonl",
        lines(&[at("2026-10-13 12:00:00", "digest", 2000), at("2026-10-14 09:30:00", "digest", 3000)]),
    );
    assert_says(&home.stdout(&["ledger", "utc.jsonl"]), "zone UTC, which fits the transcripts");

    home.write(
        "east.jsonl",
        lines(&[at("2026-10-13 17:30:00", "digest", 2000), at("2026-10-14 15:00:00", "digest", 3000)]),
    );
    let error = home.error(&["ledger", "east.jsonl"]);
    assert!(error.contains("east.jsonl") && error.contains("UTC+05:30") && error.contains("--timezone"), "{error}");
    home.stdout(&["ledger", "east.jsonl", "--timezone", "+05:30", "--write", "once.csv"]);
    home.stdout(&["ledger", "once.csv", "--write", "twice.csv"]);
    assert_eq!(home.read("once.csv"), home.read("twice.csv"));
    if cfg!(unix) {
        let there = Ran::from(home.command(&["ledger", "east.jsonl"]).env("TZ", "IST-5:30"));
        assert_says(&there.stdout, "zone local time, which fits the transcripts");
    }
}

#[test]
fn the_unit_may_change_within_a_file() {
    let (home, received) = two_sessions();
    let rows = [json!({"session": FIRST, "bytes": 8001}), json!({"session": SECOND, "est_tokens": 3000})];
    assert_eq!(verdicts_of(&home, &rows), json!([["confirmed", 8001, 8001], ["overstated", 3000, received]]));
    let totals = &home.json(&["ledger", "ledger.jsonl"])["summary"]["totals"];
    assert_eq!([&totals[0]["unit"], &totals[1]["unit"]], ["tokens", "bytes"]);
}

#[test]
fn an_unnamed_unit_is_found_from_the_sizes() {
    let (home, _) = two_sessions();
    home.write("ledger.csv", format!("session,amount\n{FIRST},2000\n{SECOND},3000\n"));
    assert_eq!(home.json(&["ledger", "ledger.csv"])["files"][0]["units"], json!(["tokens"]));
}

#[test]
fn a_process_id_is_not_taken_for_the_start_of_a_session() {
    let (home, received) = two_sessions();
    home.add(&session("4711aaaa-0000-4000-8000-000000000004", "2026-10-01T08:00:00Z", 8000));
    let row = json!({"ts": "2026-10-14T09:30:00Z", "session": 4711, "hook": "digest", "tokens": 3000});
    assert_eq!(verdicts_of(&home, &[row]), json!([["overstated", 3000, received]]));
}

#[test]
fn a_hook_that_ran_and_sent_no_text_delivered_nothing() {
    let mut transcript = session(FIRST, "2026-10-13T12:00:00Z", 8000);
    transcript.hook_ran("SessionStart", "hooks/notes.sh", "{}", "").reply();
    assert_eq!(
        verdicts_of(&Home::with(&transcript), &[booking(FIRST, "notes", 50)]),
        json!([["not_delivered", 50, 0]])
    );
}

#[test]
fn a_tool_result_is_matched_only_by_a_row_that_names_it() {
    let mut transcript = session(FIRST, "2026-10-13T12:00:00Z", 8000);
    let home = Home::with(transcript.bash("make", &digest("Build", 2400)).reply());
    let found = verdicts_of(&home, &[booking(FIRST, "notes", 600), booking(FIRST, "Bash", 600)]);
    assert_eq!(found, json!([["unmatched", 600, null], ["confirmed", 600, 600]]));
}

#[test]
fn a_narrower_view_keeps_each_rows_verdict() {
    let (home, received) = two_sessions();
    verdicts_of(&home, &[booking(FIRST, "digest", 2000), booking(SECOND, "digest", 3000)]);
    assert_eq!(verdicts(&home, &["ledger.jsonl", "--since", "2026-10-14"]), json!([["overstated", 3000, received]]));
    assert_says(&home.error(&["ledger", "ledger.jsonl", "--project", "app", "--write", "copy.csv"]), "--where");
}
