//! What holds for any ledger.

use super::*;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use std::collections::HashMap;

const STARTS: [(&str, &str); 3] =
    [(FIRST, "2026-10-13T12:00:00Z"), (SECOND, "2026-10-13T12:00:20Z"), (GONE, "2026-10-01T08:00:00Z")];
const SIZES: [usize; 4] = [8000, 10_000, 10_004, 12_000];

/// Rows that fit a delivery, repeat one another, add up to one, or fit nothing.
fn any_row() -> impl Strategy<Value = Value> {
    let amounts = [100, 2000, 2500, 3000, 1500, 1000, 560, 0, -5].map(Value::from);
    let odd = [json!("n/a"), json!(null), json!(2499.5), json!("3,000")];
    let labels = select(vec![json!("digest"), json!("status"), json!("notes"), json!("=a,\"b\"\n"), json!(null)]);
    let parts = (select(&STARTS[..]), 0..4, labels, select([&amounts[..], &amounts, &odd].concat()), 0..3000);
    parts.prop_map(|((id, time), naming, label, amount, cost)| {
        let session = [json!(id), json!(id[..8]), json!("mine"), json!(null)][naming as usize].clone();
        json!({"ts": time, "session": session, "hook": label, "tokens": amount, "usd": f64::from(cost) / 1000.0})
    })
}

/// A home with two sessions and a ledger, whose rows are numbered in `n`.
fn any_case() -> impl Strategy<Value = ([usize; 2], Vec<Value>)> {
    ([select(&SIZES[..]), select(&SIZES[..])], prop::collection::vec(any_row(), 0..14)).prop_map(|(sizes, mut rows)| {
        rows.push(json!({"ts": STARTS[0].1, "session": FIRST, "hook": "status", "tokens": 100}));
        rows.iter_mut().zip(1..).for_each(|(row, number)| row["n"] = json!(number));
        (sizes, rows)
    })
}

fn home_for(sizes: [usize; 2], rows: &[Value]) -> Home {
    let home = Home::new();
    for ((id, time), size) in STARTS.into_iter().zip(sizes) {
        home.add(&session(id, time, size));
    }
    home.write("ledger.jsonl", lines(rows));
    home
}

/// Rows that are mostly wrong are no ledger, and nothing is written for them.
fn is_refused(home: &Home) -> bool {
    let ran = home.run(&["ledger", "ledger.jsonl", "--write", "trial.jsonl"]);
    let is_refused = ran.stderr.contains("nothing ties it to hooks");
    assert_eq!(home.path("trial.jsonl").exists(), !is_refused, "{}", ran.stderr);
    is_refused
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_row_is_lost_and_no_delivery_is_booked_twice((sizes, rows) in any_case()) {
        let home = home_for(sizes, &rows);
        prop_assume!(!is_refused(&home));
        let output = home.json(&["ledger", "ledger.jsonl", "--write", "copy.jsonl"]);
        let copied: Vec<Value> = home.read("copy.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        prop_assert!(copied.iter().map(|row| &row["n"]).eq(rows.iter().map(|row| &row["n"])));

        let judged = output["rows"].as_array().unwrap();
        for row in rows.iter().filter(|row| !row["tokens"].is_null()) {
            prop_assert_eq!(judged.iter().filter(|judged| judged["row"] == row["n"]).count(), 1);
        }
        // Rows share a delivery only as its parts, so together they book no more than its size.
        let mut booked = HashMap::<&str, (f64, &Value)>::new();
        for row in judged.iter().filter(|row| row["received"].is_number() && row["delivery_id"].is_string()) {
            let entry = booked.entry(row["delivery_id"].as_str().unwrap()).or_insert((0.0, &row["session_id"]));
            entry.0 += row["booked"].as_f64().unwrap();
        }
        for (id, (tokens, session)) in booked {
            let largest = sizes[usize::from(*session == SECOND)] as f64 / 4.0;
            prop_assert!(tokens < 1.9 * largest, "{tokens} tokens are booked for {id}");
            prop_assert!(output["unbooked"].as_array().unwrap().iter().all(|delivery| delivery["delivery_id"] != id));
        }
    }

    #[test]
    fn a_repeated_row_is_matched_once((sizes, _) in any_case(), repeats in 2..6_usize, by_time in any::<bool>()) {
        let session = if by_time { Value::Null } else { json!(FIRST) };
        let row = json!({"ts": STARTS[0].1, "session": session, "hook": "digest", "tokens": sizes[0] / 4});
        let output = home_for(sizes, &vec![row; repeats]).json(&["ledger", "ledger.jsonl"]);
        let mut ids: Vec<&str> = output["rows"].as_array().unwrap().iter().filter_map(|row| row["delivery_id"].as_str()).collect();
        let matched = ids.len();
        ids.sort_unstable();
        ids.dedup();
        prop_assert!(matched >= 1 && ids.len() == matched, "{output:#}");
    }

    #[test]
    fn correcting_twice_changes_nothing((sizes, rows) in any_case(), ending in select(vec!["jsonl", "csv", "tsv"])) {
        let home = home_for(sizes, &rows);
        prop_assume!(!is_refused(&home));
        let [once, twice, later] = ["once", "twice", "later"].map(|name| format!("{name}.{ending}"));
        home.stdout(&["ledger", "ledger.jsonl", "--write", &once, "--adjustments", "entries.jsonl"]);
        home.stdout(&["ledger", &once, "--write", &twice]);
        prop_assert_eq!(home.read(&once), home.read(&twice));

        home.stdout(&["ledger", "ledger.jsonl", "entries.jsonl", "--adjustments", "more.jsonl"]);
        prop_assert_eq!(home.read("more.jsonl"), "");

        std::fs::remove_dir_all(home.path(FOLDER)).unwrap();
        home.add(&session("later", "2026-12-01T08:00:00Z", 8000));
        home.stdout(&["ledger", &once, "--write", &later]);
        prop_assert_eq!(home.read(&once), home.read(&later));
    }
}
