//! JSON with totals above its rows, or with several lists.

use super::reading::{assert_reads, assert_refused};
use super::*;

#[test]
fn a_sessions_total_is_not_copied_to_each_of_its_rows() {
    let (home, _) = two_sessions();
    let loads = json!([{"hook": "digest", "tokens": 2000}, {"hook": "status", "tokens": 100}]);
    let session = json!({"id": FIRST, "tokens": 2100, "cost_usd": 0.5, "loads": loads});
    home.write("ledger.json", json!({"sessions": [session]}).to_string());
    let output = home.json(&["ledger", "ledger.json", "--write", "copy.jsonl"]);
    assert_eq!(pick(output["rows"].as_array().unwrap(), "booked booked_cost"), json!([[2000, null], [100, null]]));
    assert_eq!(home.read("copy.jsonl").matches("\"parent_cost_usd\":0.5").count(), 1);
}

fn totals_beside_files() -> String {
    let session = |id, tokens| {
        let files = json!([{"file": "a.ts", "tokens": 3000}, {"file": "b.ts", "tokens": 900}]);
        json!({"id": id, "files_read": files, "totals": {"injected_tokens": tokens}})
    };
    json!({"sessions": [session(FIRST, 2000), session(SECOND, 3000)]}).to_string()
}

#[test]
fn lists_of_different_things_are_named_and_each_answer_works() {
    let ask =
        "choose with one of --map amount=sessions.totals.injected_tokens, --map amount=sessions.files_read.tokens";
    assert_refused("usage.json", totals_beside_files(), ask);
    assert_reads("usage.json", totals_beside_files(), &["--map", "amount=sessions.totals.injected_tokens"]);
    assert_reads("usage.json", totals_beside_files(), &["--map", "amount=injected_tokens"]);
}

#[test]
fn a_list_is_chosen_by_its_name() {
    let reads = [json!({"session_id": SECOND, "file": "a.ts", "tokens": 3000})];
    let text = json!({"reads": reads, "loads": [booking(FIRST, "digest", 2000), booking(SECOND, "digest", 3000)]});
    assert_refused("usage.json", text.to_string(), "several lists could be the ledger");
    assert_reads("usage.json", text.to_string(), &["--table", "loads"]);
    assert_reads("usage.json", text.to_string(), &["--map", "amount=loads.tokens"]);
}

#[test]
fn a_rows_parts_do_not_count_beside_it() {
    let row = |id, tokens: i64| {
        let parts = json!([{"title": "Goals", "tokens": 500}, {"title": "Notes", "tokens": tokens - 500}]);
        json!({"session_id": id, "hook": "digest", "tokens": tokens, "sections": parts})
    };
    assert_reads("ledger.jsonl", lines(&[row(FIRST, 2000), row(SECOND, 3000)]), &[]);
}
