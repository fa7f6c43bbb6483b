//! A file that is read in chunks, and judged on several threads.

use super::*;

#[test]
fn records_belong_together_across_the_chunks_of_a_large_file() {
    let text = digest("Rules", 12_000);
    let mut transcript = session(|t| {
        let path = t.context_hook(START, "a.sh", &text).last_saved_path();
        t.read(&path, &text, 1, 2000).reply()
    });
    // Between the call and its result.
    transcript.records.insert(3, json!({"type": "api-request-blob", "body": "x".repeat(9 << 20)}));
    let rows = Home::with(&transcript).rows();
    assert_eq!(
        rows.select("deliveries", "name recovered requests line"),
        json!([["a.sh", "whole", 2, 2], ["Read", null, 1, 5]])
    );
}

#[test]
fn thousands_of_results_keep_their_calls_lines_and_requests_on_any_number_of_threads() {
    const CALLS: usize = 2_500;
    let mut transcript = Transcript::new("s1");
    for number in 0..CALLS {
        let call = transcript.call(&format!("Tool{number}"), json!({}));
        transcript.result(&call, &"x".repeat(number + 1), json!({"unread": "y".repeat(3_000)}));
    }
    let home = Home::with(transcript.reply());
    let expected: Vec<_> =
        (0..CALLS).map(|number| json!([format!("Tool{number}"), number + 1, 2 * number + 2, CALLS - number])).collect();
    let rows = home.rows_with(&["--threads", "4"]);
    assert_eq!(rows.select("deliveries", "name received_units line requests"), json!(expected));
    assert_eq!(home.json(&["spend", "--threads", "1"]), home.json(&["spend", "--threads", "4"]));
}

#[test]
fn a_file_lists_ten_thousand_faults_however_many_chunks_it_has() {
    let transcript = session(|t| t.bash("ls", "a").reply());
    let home = Home::new();
    home.write(&transcript.relative_path(), format!("{}\n", "x".repeat(199)).repeat(50_000) + &transcript.text());
    let rows = home.rows();
    let problems = rows.table("problems");
    assert_eq!(problems.len(), 10_001);
    assert_eq!(
        pick(problems.last(), "line kind detail"),
        json!([[50_000, "over_limit", "40000 more faults up to this line are not listed"]])
    );
    assert_eq!(rows.select("deliveries", "name line"), json!([["Bash", 50_002]]));
    home.stdout(&["export", "--out", "history", "--format", "csv", "--redact"]);
    for root in [".claude", "history"] {
        let said = home.run(&["audit", "--root", root]).stderr;
        assert_says(&said, "50,000 problems in the input (10,000 invalid line, 40,000 not listed)");
    }
}
