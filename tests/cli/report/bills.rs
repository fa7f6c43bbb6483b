//! `--ledger` with a bill.

use super::*;

/// Transcripts for $0.50, and ccusage's report with that and another day for $2.
fn home_with_a_bill() -> Home {
    let mut session = Transcript::new("s1");
    session.context_hook("SessionStart", "digest.sh", &digest("Rules", 12_000));
    let home = Home::with(spend(&mut session, "2026-10-01T12:00:00Z", 50));
    let day = |date: &str, tokens: u64, usd: f64| json!({"date": date, "inputTokens": tokens, "outputTokens": 0, "cacheCreationTokens": 0, "cacheReadTokens": 0, "totalCost": usd});
    let days = [day("2026-10-01", 100_000, 0.5), day("2026-10-02", 400_000, 2.0)];
    home.write("private-bill.json", json!({"daily": days}).to_string());
    home
}

const HEADLINE: &str =
    "The supplied bill is $2.50 and the transcripts come to $0.50: the supplied bill is $2.00 higher.";

#[test]
fn a_bill_is_set_beside_the_transcripts_and_never_corrected() {
    let files = report(&home_with_a_bill(), &["--ledger", "private-bill.json"]);
    assert_says(&files["index.html"], HEADLINE);
    assert_says(&files["index.html"], "No transcript");
    assert!(files.values().all(|text| !text.contains("overstated")));
    assert!(!page(&files, ".html").contains("$2.50"));
}

#[test]
fn a_ledger_and_a_bill_go_together_in_any_order_and_redacted() {
    let home = home_with_a_bill();
    home.write("books.jsonl", json!({"session_id": "s1", "hook": "digest", "tokens": 3000}).to_string());
    for [first, second] in [["books.jsonl", "private-bill.json"], ["private-bill.json", "books.jsonl"]] {
        let index = &report(&home, &["--redact", "--ledger", first, "--ledger", second])["index.html"];
        assert_says(index, HEADLINE);
        assert_says(index, "The ledger is overstated");
        assert!(!index.contains("private") && !index.contains("digest"));
    }
}

#[test]
fn a_period_narrows_the_bill_and_a_project_that_it_cannot_tell_apart_is_refused() {
    let home = home_with_a_bill();
    let files = report(&home, &["--ledger", "private-bill.json", "--until", "2026-10-01"]);
    assert_says(&files["index.html"], "The supplied bill is $0.50 and the transcripts come to $0.50.");
    let refusal = home.error(&["report", "--out", "out", "--ledger", "private-bill.json", "--project", "app"]);
    assert_says(&refusal, "--project needs a bill that names each row's session or project");
}

#[test]
fn opentelemetrys_logs_are_a_ledger_and_a_bill() {
    let event = |fields: &[(&str, &str)]| {
        let attribute = |(key, text): &(&str, &str)| json!({"key": key, "value": {"stringValue": text}});
        let attributes = Vec::from_iter([("session.id", "s1")].iter().chain(fields).map(attribute));
        // Noon on 1 October 2026.
        json!({"timeUnixNano": "1790856000050000000", "attributes": attributes})
    };
    let hooks = event(&[
        ("event.name", "hook_execution_complete"),
        ("hook_event", "SessionStart"),
        ("hook_name", "SessionStart"),
        ("additional_context_chars", "12000"),
    ]);
    let request = event(&[
        ("event.name", "api_request"),
        ("model", "claude-opus-4-8"),
        ("input_tokens", "100000"),
        ("output_tokens", "0"),
        ("cache_creation_tokens", "0"),
        ("cache_read_tokens", "0"),
        ("cost_usd", "0.5"),
    ]);
    let home = home_with_a_bill();
    let logs = json!({"resourceLogs": [{"scopeLogs": [{"logRecords": [hooks, request]}]}]});
    home.write("logs.json", logs.to_string());
    let index = &report(&home, &["--ledger", "logs.json"])["index.html"];
    let (path, text) = &session("s1", "2026-10-01", 12_000).saved[0];
    let notice_units = units(&notice(&format!("/home/dev/{path}"), text));
    assert_says(index, &format!("The ledger is overstated by 9,{} chars", 3000 - notice_units));
    assert_says(index, "The supplied bill is $0.50 and the transcripts come to $0.50.");
}
