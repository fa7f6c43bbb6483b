//! Files that book requests are refused, however well their amounts fit a hook's text.

use super::reading::assert_reads;
use super::*;

/// `amount` is a column that fits the second digest.
#[track_caller]
fn assert_is_a_bill(name: &str, content: String, amount: &str) {
    let (home, _) = two_sessions();
    home.write(name, content);
    for flags in [&[][..], &["--map", &format!("amount={amount}"), "--unit", "tokens"]] {
        let error = home.error(&[&["ledger", name, "--write", "copy.csv"], flags].concat());
        assert_says(&error, "it books requests");
        assert_says(&error, &format!("shortfall reconcile {name}"));
        assert!(!home.path("copy.csv").exists());
    }
}

fn with_usage(mut row: Value) -> Value {
    let usage = json!({"inputTokens": 3000, "outputTokens": 40, "cacheCreationTokens": 0, "cacheReadTokens": 0});
    row.as_object_mut().unwrap().extend(usage.as_object().unwrap().clone());
    row
}

#[test]
fn a_report_of_ccusage() {
    let models = [with_usage(json!({"modelName": "claude-sonnet-4-5", "cost": 0.01}))];
    let totals = with_usage(json!({"totalTokens": 3040, "totalCost": 0.01}));
    for (list, key, value) in [("daily", "date", "2026-10-14"), ("sessions", "sessionId", SECOND)] {
        let row = with_usage(json!({key: value, "totalTokens": 3040, "totalCost": 0.01, "modelBreakdowns": models}));
        for amount in ["inputTokens", "totalTokens", "totalCost"] {
            assert_is_a_bill("usage.json", json!({list: [row], "totals": totals}).to_string(), amount);
        }
    }
}

#[test]
fn the_consoles_usage_and_cost() {
    let usage = "usage_date_utc,model_version,workspace,usage_input_tokens_no_cache,usage_input_tokens_cache_read,\
                 usage_output_tokens\n2026-10-14,claude-sonnet-4-5,Default,3000,0,40\n";
    assert_is_a_bill("usage.csv", usage.to_owned(), "usage_input_tokens_no_cache");
    let cost = "usage_date_utc,model,workspace,usage_type,token_type,cost_usd\n\
                2026-10-14,Claude Sonnet 4.5,Default,message,input_no_cache,5.73\n";
    assert_is_a_bill("cost.csv", cost.to_owned(), "cost_usd");
}

#[test]
fn requests_among_a_ledgers_rows_are_left_alone() {
    let request = json!({"session_id": SECOND, "model": "m", "input_tokens": 3000, "output_tokens": 40});
    let rows = [booking(FIRST, "digest", 2000), request, booking(SECOND, "digest", 3000)];
    assert_reads("ledger.jsonl", lines(&rows), &[]);
}

#[test]
fn a_ledger_may_name_the_model_and_its_sessions_usage() {
    let row = |id, tokens| with_usage(json!({"session_id": id, "model": "m", "injected_tokens": tokens}));
    assert_reads("ledger.jsonl", lines(&[row(FIRST, 2000), row(SECOND, 3000)]), &[]);
}

#[test]
fn map_overrides_the_guess_that_a_file_books_requests() {
    let csv = format!("session,input_tokens,output_tokens\n{FIRST},90000,2000\n{SECOND},70000,3000\n");
    assert_reads("history.csv", &csv, &["--map", "amount=output_tokens"]);
    assert_reads("history.csv", &csv, &["--map", "amount=3"]);
}

#[test]
fn a_file_that_reconcile_refuses_is_not_sent_to_it() {
    let (home, _) = two_sessions();
    home.write("history.csv", format!("session,input_tokens,output_tokens\n{FIRST},90000,2000\n"));
    let row = json!({"session": FIRST, "model": "m", "input_tokens": 9, "output_tokens": 2000});
    home.write("calls.jsonl", lines(std::slice::from_ref(&row)));
    home.write("lists.json", json!({"calls": [row], "retries": [row]}).to_string());
    for file in ["history.csv", "calls.jsonl", "lists.json"] {
        home.error(&["reconcile", file]);
        for command in [&["ledger", file][..], &["report", "--out", "out", "--ledger", file]] {
            let error = home.error(command);
            assert!(error.contains("--map amount=") && !error.contains("reconcile"), "{error}");
        }
    }
}
