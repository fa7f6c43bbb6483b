//! The client's OpenTelemetry events, as a collector saves them.

use super::reading::assert_refused;
use super::*;

/// A log record of the first session.
fn event(name: &str, attributes: &[(&str, &str)]) -> Value {
    let all = [&[("event.name", name), ("session.id", FIRST)], attributes].concat();
    let all: Vec<Value> = all.iter().map(|(key, text)| json!({"key": key, "value": {"stringValue": text}})).collect();
    json!({"timeUnixNano": "1791892800000000000", "body": {"stringValue": format!("claude_code.{name}")}, "attributes": all})
}

fn export(records: &[Value]) -> Value {
    json!({"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]})
}

/// The size of stdout includes the context and the JSON around it.
fn hooks() -> Value {
    let sizes = [("additional_context_chars", "8000"), ("stdout_chars", "8480")];
    event("hook_execution_complete", &[[("hook_event", "SessionStart"), ("num_hooks", "2")], sizes].concat())
}

fn request() -> Value {
    event("api_request", &[("model", "m"), ("input_tokens", "2000"), ("output_tokens", "9"), ("cost_usd", "0.01")])
}

#[test]
fn only_the_hooks_text_is_booked_and_only_once() {
    let (home, _) = two_sessions();
    let start = event("hook_execution_start", &[("hook_event", "SessionStart"), ("num_hooks", "2")]);
    let (logs, metrics) = (export(&[start, hooks(), request()]), json!({"resourceMetrics": [{"scopeMetrics": []}]}));
    home.write("retried.jsonl", lines(&[logs.clone(), metrics, logs.clone()]));
    home.write("indented.json", format!("{logs:#}"));
    home.write("requests.jsonl", lines(&[export(&[request()])]));
    for files in [&["retried.jsonl"][..], &["indented.json"], &["requests.jsonl", "indented.json", "retried.jsonl"]] {
        assert_eq!(verdicts(&home, files), json!([["confirmed", 8000, 8000]]), "{files:?}");
    }
    let ran = home.run(&["ledger", "retried.jsonl", "--write", "copy.csv"]);
    assert_says(&ran.stderr, "left out 3 log records that had been read before");
    assert_eq!(verdicts(&home, &["copy.csv"]), json!([["confirmed", 8000, 8000]]));
}

#[test]
fn telemetry_without_hooks_is_refused_with_the_reason() {
    assert_refused("logs.jsonl", lines(&[export(&[request()])]), "shortfall reconcile logs.jsonl");
    assert_refused("metrics.jsonl", lines(&[json!({"resourceMetrics": []})]), "OTEL_LOGS_EXPORTER");
}

#[test]
fn the_requests_beside_the_hooks_cannot_be_mapped() {
    let (home, _) = two_sessions();
    home.write("logs.jsonl", lines(&[export(&[hooks(), request()])]));
    assert_says(&home.error(&["ledger", "logs.jsonl", "--map", "amount=input_tokens"]), "it books requests");
}
