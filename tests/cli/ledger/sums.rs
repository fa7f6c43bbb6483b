//! Rows that add up several hooks.

use super::*;

/// What arrives of the second session's digest of 12,000 units and its status of 400.
fn arrived() -> i64 {
    notice_units(&session(SECOND, "2026-10-14T09:30:00Z", 12_000)) as i64 + 400
}

#[test]
fn an_events_row_is_corrected_by_the_sum_of_its_deliveries() {
    let (home, _) = two_sessions();
    let row = |session, chars| json!({"session_id": session, "event": "SessionStart", "chars": chars});
    let found = verdicts_of(&home, &[row(FIRST, 8_400), row(SECOND, 12_400)]);
    assert_eq!(found, json!([["confirmed", 8_400, 8_400], ["overstated", 12_400, arrived()]]));

    let output = home.json(&["ledger", "ledger.jsonl"]);
    let sum = &output["rows"][1];
    assert!(sum["delivery_id"].is_null() && sum["delivery_ids"].as_array().unwrap().len() == 2, "{sum}");
    assert_says(sum["evidence"].as_str().unwrap(), "it sums 2 texts of one event");
    assert_eq!(output["unbooked"], json!([]));
}

#[test]
fn a_sessions_row_sums_all_its_events() {
    let mut transcript = session(SECOND, "2026-10-14T09:30:00Z", 12_000);
    transcript.at("2026-10-14T10:00:00Z").plain_hook("UserPromptSubmit", "hooks/notes.sh", &digest("Notes", 3_000));
    let row = json!({"ts": "2026-10-14T10:00:01Z", "session_id": SECOND, "chars": 15_400, "usd": 1.54});
    let home = Home::with(transcript.reply());
    assert_eq!(verdicts_of(&home, &[row]), json!([["overstated", 15_400, arrived() + 3_000]]));
    let cost = home.json(&["ledger", "ledger.jsonl"])["rows"][0]["received_cost"].as_f64().unwrap();
    assert!((cost - (arrived() + 3_000) as f64 / 10_000.0).abs() < 1e-9, "{cost}");
}

#[test]
fn a_days_row_sums_its_sessions_for_all_hooks_or_for_one() {
    let (home, _) = two_sessions();
    home.add(&session("dddd4444-0000-4000-8000-000000000004", "2026-10-14T15:00:00Z", 6_000));
    let all = [json!({"day": "2026-10-13", "chars": 8_400}), json!({"day": "2026-10-14", "chars": 18_800})];
    let expected = json!([["confirmed", 8_400, 8_400], ["overstated", 18_800, arrived() + 6_400]]);
    assert_eq!(verdicts_of(&home, &all), expected);

    let one = |hook, chars| json!({"day": "2026-10-14", "hook": hook, "chars": chars});
    let expected = json!([["overstated", 18_000, arrived() - 400 + 6_000], ["confirmed", 800, 800]]);
    assert_eq!(verdicts_of(&home, &[one("digest", 18_000), one("status", 800)]), expected);
}

#[test]
fn a_text_is_not_booked_both_alone_and_in_a_sum() {
    let (home, _) = two_sessions();
    let row = |chars| json!({"session_id": FIRST, "chars": chars});
    let found = verdicts_of(&home, &[row(8_000), row(400), row(8_400)]);
    assert_eq!(found, json!([["confirmed", 8_000, 8_000], ["confirmed", 400, 400], ["unmatched", 8_400, null]]));
}

#[test]
fn the_clients_telemetry_sums_an_events_additional_context() {
    let mut transcript = session(SECOND, "2026-10-14T09:30:00Z", 12_000);
    transcript.at("2026-10-14T09:31:00Z");
    transcript.context_hook("PostToolUse", "hooks/lint.sh", &digest("Lint", 700));
    transcript.context_hook("PostToolUse", "hooks/types.sh", &digest("Types", 500)).reply();
    let event = |seconds: u64, event: &str, chars: u64| {
        let text = |key: &str, value: &str| json!({"key": key, "value": {"stringValue": value}});
        let attributes = [
            text("event.name", "hook_execution_complete"),
            text("session.id", SECOND),
            text("hook_event", event),
            text("num_hooks", "2"),
            json!({"key": "additional_context_chars", "value": {"intValue": chars}}),
        ];
        // From 2026-10-14T09:30:00Z.
        json!({"timeUnixNano": format!("{}000000000", 1_791_970_200 + seconds), "attributes": attributes})
    };
    let records = [event(0, "SessionStart", 12_000), event(60, "PostToolUse", 1_200)];
    let export = json!({"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]});
    // The status was printed as plain text, so it is in neither row.
    let expected = json!([["overstated", 12_000, arrived() - 400], ["confirmed", 1_200, 1_200]]);
    assert_eq!(verdicts_of(&Home::with(&transcript), &[export]), expected);
}
