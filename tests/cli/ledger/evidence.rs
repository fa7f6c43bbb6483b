//! A file is corrected only if something ties its rows to hooks.

use super::*;

fn id(day: i64) -> String {
    format!("abcd{day:04}-0000-4000-8000-000000000000")
}

/// From 4,000 to 9,000 units, in no order.
fn size(day: i64) -> i64 {
    4_000 + day * 1_732 % 5_000
}

/// A session on each of 24 days, and a file with a row for each.
fn days(tokens: impl Fn(i64) -> i64) -> Home {
    let home = Home::new();
    for day in 1..=24 {
        home.add(&session(&id(day), &format!("2026-10-{day:02}T12:00:00Z"), size(day) as usize));
    }
    let rows: Vec<Value> = (1..=24).map(|day| json!({"session_id": id(day), "tokens": tokens(day)})).collect();
    home.write("file.jsonl", lines(&rows));
    home
}

/// In the range of the digests' tokens, and unrelated to them.
fn other_tokens(day: i64) -> i64 {
    1_000 + day * day * 379 % 1_250
}

#[test]
fn amounts_that_fit_by_chance_are_refused_even_when_mapped_and_nothing_is_written() {
    let home = days(other_tokens);
    let flags = ["--map", "amount=tokens", "--unit", "tokens", "--write", "copy.csv", "--adjustments", "entries.csv"];
    for flags in [&[][..], &flags] {
        let error = home.error(&[&["ledger", "file.jsonl"], flags].concat());
        assert_says(&error, "file.jsonl: nothing ties it to hooks: of 24 rows");
    }
    assert!(!home.path("copy.csv").exists() && !home.path("entries.csv").exists());
}

#[test]
fn amounts_that_follow_the_texts_are_evidence_though_they_scatter() {
    // A token for 3.5 units, and up to 4% more or less.
    let home = days(|day| size(day) * (96 + day * 7 % 9) / 350);
    assert_eq!(home.json(&["ledger", "file.jsonl"])["summary"]["statuses"], json!({"confirmed": 24}));
}

#[test]
fn a_true_ledger_does_not_vouch_for_a_file_beside_it() {
    let home = days(other_tokens);
    home.write("true.jsonl", lines(&Vec::from_iter((1..=24).map(|day| booking(&id(day), "digest", size(day) / 4)))));
    assert_says(&home.error(&["ledger", "true.jsonl", "file.jsonl"]), "file.jsonl: nothing ties it to hooks");
}

#[test]
fn one_days_cost_is_not_charged_to_a_hook() {
    let (home, _) = two_sessions();
    home.write("cost.csv", "date,usd\n2026-10-14,5.73\n");
    assert_says(&home.error(&["ledger", "cost.csv", "--map", "amount=usd"]), "nothing ties it to hooks");
}

#[test]
fn a_ledger_that_outlived_its_transcripts_is_unverifiable_and_not_refused() {
    let (home, _) = two_sessions();
    assert_eq!(
        verdicts_of(&home, &vec![booking(GONE, "digest", 700); 5]),
        json!(vec![json!(["unverifiable", 700, null]); 5])
    );
}

#[test]
fn what_was_not_verified_stands_apart_from_what_was_received() {
    let (home, _) = two_sessions();
    let row = |session, tokens, usd| json!({"session_id": session, "hook": "digest", "tokens": tokens, "usd": usd});
    home.write("ledger.jsonl", lines(&[row(FIRST, 2000, 0.5), row(GONE, 6000, 1.5)]));
    let total = &home.json(&["ledger", "ledger.jsonl"])["summary"]["totals"][0];
    assert_eq!([&total["received"], &total["verified_received"], &total["unverified"]], [8000, 2000, 6000]);
    assert_eq!([&total["verified_received_cost"], &total["unverified_cost"]], [0.5, 1.5]);

    let text = home.stdout(&["ledger", "ledger.jsonl"]);
    assert_says(&text, "Of what it books, 75% could not be verified.");
    assert_says(&text, "received 2,000 tokens in 1 verified row unverified 6,000 tokens in 1 row, left as booked");
}
