//! Logs that say when a hook ran, and not how much it sent.

use super::*;

#[test]
fn each_row_gets_the_status_of_its_text_and_no_amount() {
    let (home, _) = two_sessions();
    let row = |session, hook| json!({"session_id": session, "hook": hook});
    let rows = [row(FIRST, "digest"), row(SECOND, "digest"), row(SECOND, "status"), row(GONE, "digest")];
    let expected = ["confirmed", "overstated", "confirmed", "unverifiable"].map(|status| json!([status, null, null]));
    assert_eq!(verdicts_of(&home, &rows), json!(expected));

    let summary = &home.json(&["ledger", "ledger.jsonl"])["summary"];
    let total = &summary["without_amounts"]["total"];
    assert_eq!([&total["rows"], &total["confirmed"], &total["overstated"], &total["unverified_rows"]], [4, 2, 1, 1]);
    assert_eq!(summary["totals"], json!([]));
    assert_says(
        &home.stdout(&["ledger", "ledger.jsonl"]),
        "In 1 of the log's 3 verified rows, text did not arrive whole.",
    );
}

#[test]
fn an_events_row_stands_for_all_its_hooks() {
    let (home, _) = two_sessions();
    let rows =
        ["2026-10-13T12:00:00Z", "2026-10-14T09:30:00Z"].map(|time| json!({"ts": time, "event": "SessionStart"}));
    assert_eq!(verdicts_of(&home, &rows), json!([["confirmed", null, null], ["overstated", null, null]]));
}

#[test]
fn a_log_of_something_else_is_refused() {
    let (home, _) = two_sessions();
    let by_time = ["2026-10-13T12:00:40Z", "2026-10-14T09:31:00Z"].map(|time| json!({"ts": time, "hook": "deploy"}));
    let by_session = [FIRST, SECOND].map(|session| json!({"session_id": session, "hook": "deploy"}));
    for rows in [by_time, by_session] {
        home.write("log.jsonl", lines(&rows));
        assert_says(&home.error(&["ledger", "log.jsonl"]), "log.jsonl: nothing ties it to hooks");
    }
}

#[test]
fn a_sessions_only_hook_may_be_called_anything() {
    let mut transcript = Transcript::new(FIRST);
    let home = Home::with(transcript.context_hook("SessionStart", "inject.sh", &digest("Digest", 12_000)).reply());
    assert_eq!(
        verdicts_of(&home, &[json!({"session_id": FIRST, "hook": "memory"})]),
        json!([["overstated", null, null]])
    );
}
