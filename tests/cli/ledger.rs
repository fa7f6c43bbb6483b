//! `shortfall ledger`.

mod bills;
mod encodings;
mod evidence;
mod exact_times;
mod limits;
mod matching;
mod nested;
mod properties;
mod quotes;
mod reading;
mod sums;
mod telemetry;
mod vague_times;
mod without_sizes;
mod workbooks;
mod writing;

use crate::support::*;
use serde_json::{Value, json};

const FIRST: &str = "aaaa1111-0000-4000-8000-000000000001";
const SECOND: &str = "bbbb2222-0000-4000-8000-000000000002";
/// A session without a transcript.
const GONE: &str = "cccc3333-0000-4000-8000-000000000003";

/// A session that starts with a digest of `size` units and a status of 400.
fn session(id: &str, time: &str, size: usize) -> Transcript {
    let mut transcript = Transcript::new(id);
    transcript.at(time).context_hook("SessionStart", "hooks/digest.sh", &digest("Digest", size));
    transcript.plain_hook("SessionStart", "hooks/status.sh", &digest("Status", 400)).prompt("Go").reply();
    transcript
}

/// The size of the notice for the transcript's first saved text.
fn notice_units(transcript: &Transcript) -> f64 {
    let (path, text) = &transcript.saved[0];
    units(&notice(&format!("/home/dev/{path}"), text)) as f64
}

/// Two sessions: the first digest arrives whole, and the second is previewed.
/// Also returns what the 3,000 tokens booked for the second come to.
fn two_sessions() -> (Home, i64) {
    let previewed = session(SECOND, "2026-10-14T09:30:00Z", 12_000);
    let home = Home::with(&session(FIRST, "2026-10-13T12:00:00Z", 8_000));
    home.add(&previewed);
    (home, (notice_units(&previewed) / 4.0).round() as i64)
}

fn lines(rows: &[Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}

fn booking(session: &str, hook: &str, tokens: i64) -> Value {
    json!({"session_id": session, "hook": hook, "tokens": tokens})
}

/// Each row's status, booked amount and received amount.
fn verdicts(home: &Home, arguments: &[&str]) -> Value {
    let output = home.json(&[&["ledger"], arguments].concat());
    output["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["status"], row["booked"], row["received"]]))
        .collect()
}

fn verdicts_of(home: &Home, rows: &[Value]) -> Value {
    home.write("ledger.jsonl", lines(rows));
    verdicts(home, &["ledger.jsonl"])
}

#[test]
fn the_summary_gives_the_overstatement_and_what_is_unverified_or_unbooked() {
    let (home, received) = two_sessions();
    let rows = [booking(FIRST, "digest", 2000), booking(SECOND, "Digest", 3000), booking(GONE, "digest", 5000)];
    home.write("ledger.jsonl", lines(&rows));
    let summary = &home.json(&["ledger", "ledger.jsonl"])["summary"];
    let total = &summary["totals"][0];
    assert_eq!([&total["booked"], &total["received"], &total["unverified"]], [10_000, 7000 + received, 5000]);
    assert_eq!(total["overstatement_percent"], (3000 - received) as f64 / 100.0);
    assert!(total["emitted_tokens"].as_u64() > total["received_tokens"].as_u64());
    assert_eq!(summary["by_label"].as_array().unwrap().len(), 1);
    assert_eq!(summary["by_project"][0]["name"], PROJECT);
    assert_eq!([&summary["unbooked"][0]["deliveries"], &summary["unbooked"][0]["received_units"]], [2, 800]);

    let text = home.stdout(&["ledger", "ledger.jsonl"]);
    assert_says(&text, &format!("The ledger is overstated by 2,{} tokens, 24% of what it books.", 1000 - received));
    assert_says(&text, "columns session=session_id, label=hook, amount=tokens");
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
}

#[test]
fn the_sample_ledger_is_corrected() {
    let (ledger, root) = (in_repository("sample-transcripts/ledger.jsonl"), in_repository("sample-transcripts"));
    let summary = &Home::new().json(&["ledger", &ledger, "--root", &root])["summary"];
    assert_eq!(
        summary["statuses"],
        json!({"confirmed": 77, "overstated": 44, "read_back": 4, "not_delivered": 5, "unverifiable": 6})
    );
}
