//! OpenTelemetry's `api_request` events.

use super::*;

const FIRST: &str = "2026-10-01T12:00:01Z";
const BETWEEN: &str = "2026-10-02T11:00:00Z";
const SECOND: &str = "2026-10-02T12:00:01Z";
/// $0.20 and $0.05.
const COMPACTION: Tokens = [40_000, 0, 0, 2_000];

/// One line of a collector's file.
fn event(session: &str, time: &str, source: &str, [input, written, read, output]: Tokens, usd: f64) -> String {
    let texts = [("event.name", "api_request"), ("session.id", session), ("model", OPUS), ("query_source", source)];
    let counts = [
        ("input_tokens", input),
        ("cache_creation_tokens", written),
        ("cache_read_tokens", read),
        ("output_tokens", output),
    ];
    let mut attributes = Vec::from_iter(texts.map(|(key, text)| json!({"key": key, "value": {"stringValue": text}})));
    attributes.extend(counts.map(|(key, count)| json!({"key": key, "value": {"intValue": count.to_string()}})));
    attributes.push(json!({"key": "cost_usd", "value": {"doubleValue": usd}}));
    let nanoseconds = time.parse::<chrono::DateTime<chrono::Utc>>().unwrap().timestamp_nanos_opt().unwrap();
    let record = json!({"timeUnixNano": nanoseconds.to_string(), "attributes": attributes});
    format!("{}\n", json!({"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]}))
}

fn both_requests() -> String {
    event("s1", FIRST, "repl_main_thread", SMALL, 0.525) + &event("s1", SECOND, "sdk", CACHED, 1.0)
}

#[test]
fn each_event_meets_its_response_and_a_repeat_counts_once() {
    let home = Home::with(&two_days());
    let outcome = reconcile(&home, &both_requests().repeat(2), &[]);
    assert_eq!(outcome.is(1.525, 1.525, json!({})).says("left out 2 rows").rows("billed_usd"), json!([0.525, 1.0]));
    assert_says(&home.error(&["ledger", "bill"]), "shortfall reconcile");
}

#[test]
fn a_compaction_is_named_whether_or_not_the_clients_total_holds_it() {
    let bill = both_requests() + &event("s1", BETWEEN, "compact", COMPACTION, 0.25);
    let mut session = two_days();
    reconcile(&Home::with(&session), &bill, &[])
        .is(1.775, 1.525, json!({"side_calls": 0.25}))
        .says("compact, which leaves");
    add_total(&mut session, [150_000, 80_000, 100_000, 19_000]);
    let home = Home::with(&session);
    reconcile(&home, &bill, &[]).is(1.775, 1.775, json!({})).says("compact 1 $0.25");
    let later = bill + &event("s1", "2026-10-02T13:00:00Z", "generate_session_title", [2_000, 0, 0, 0], 0.01);
    reconcile(&home, &later, &[]).is(1.785, 1.775, json!({"side_calls": 0.01}));
}

#[test]
fn an_event_without_a_response_is_explained_only_by_evidence() {
    let bill = both_requests()
        + &event("gone", BETWEEN, "compact", COMPACTION, 0.25)
        + &event("s1", BETWEEN, "sdk", [2_000, 0, 0, 0], 0.01);
    let home = Home::with(&two_days());
    home.add(answer(&mut Transcript::new("unbilled"), BETWEEN, [20_000, 0, 0, 0]));
    let outcome = reconcile(&home, &bill, &[]);
    outcome.is(1.785, 1.625, json!({"no_transcript": 0.25, "unknown": 0.01, "not_in_bill": -0.1}));
    outcome.says(
        "the bill is $0.16 higher. Differences in both directions add up to $0.36. Of that, $0.35 (97%) is explained",
    );
}

#[test]
fn output_that_a_record_lacks_counts_once_with_or_without_a_total() {
    let bill = event("s1", FIRST, "sdk", [100_000, 0, 0, 5_000], 0.625) + &event("s1", SECOND, "sdk", CACHED, 1.0);
    let mut session = two_days();
    reconcile(&Home::with(&session), &bill, &[]).is(1.625, 1.525, json!({"output_count": 0.1}));
    add_total(&mut session, [110_000, 80_000, 100_000, 21_000]);
    reconcile(&Home::with(&session), &bill, &[]).is(1.625, 1.625, json!({}));
}

#[test]
fn events_are_narrowed_by_time_and_by_project() {
    let home = Home::with(&two_days());
    let mut other = Transcript { cwd: "/home/dev/code/api".to_owned(), ..Transcript::new("s2") };
    home.add(answer(&mut other, BETWEEN, COMPACTION));
    let bill = both_requests() + &event("s2", BETWEEN, "sdk", COMPACTION, 0.25);
    reconcile(&home, &bill, &["--project", "api"]).is(0.25, 0.25, json!({}));
    reconcile(&home, &bill, &["--since", "2026-10-02T11:30"]).is(1.0, 1.0, json!({}));
    assert_says(&home.error(&["reconcile", "bill", "--project", "typo"]), "--project typo");
}
