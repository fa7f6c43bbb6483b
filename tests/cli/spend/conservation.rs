//! No token is counted twice or dropped, whatever a session does and however it is read.

use super::account::{page, text, usage, use_tool};
use crate::support::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use std::collections::HashMap;

/// Something that happens before a request, and that request's counts, which need not fit it at all.
type Step = (u8, u64, u64, u64);

fn play(home: &Home, steps: &[Step]) {
    let (mut session, mut prompt) = (Transcript::new("s0"), 10_000_u64);
    for (number, &(kind, growth, read_share, output)) in steps.iter().enumerate() {
        prompt = (prompt + growth).saturating_sub(1_500).max(1);
        let counts = usage(prompt * read_share / 4, prompt - prompt * read_share / 4, output);
        match kind {
            0 => _ = session.compact().prompt("Summary"),
            1 => session = (home.add(&session), session.fork(&format!("s{}", number + 1))).1,
            2 => {
                session.parent =
                    session.records.get(session.records.len() / 2).and_then(|it| Some(it["uuid"].as_str()?.into()))
            }
            3 => session.model = ["claude-haiku-4-5", "claude-opus-4-8", "no-such-model"][number % 3].to_owned(),
            4 => _ = session.context_hook("PostToolUse", "lint.sh", &page()),
            5 => _ = session.response(json!({"type": "thinking", "thinking": ""}), counts.clone()).prompt("On"),
            6 => _ = session.response(text(), usage(0, 0, 0)),
            _ => {}
        }
        use_tool(&mut session, ["Bash", "mcp__docs__page"][number % 2], counts, &page()[..output as usize]);
    }
    home.add(&session);
}

fn count(row: &Value, column: &str) -> i64 {
    row[column].as_i64().unwrap()
}

fn input_of(request: &Value) -> i64 {
    ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"].iter().map(|it| count(request, it)).sum()
}

/// Follows each request back through the rows alone.
fn assert_each_request_is_its_items(rows: &Rows) {
    let (requests, items) = (rows.table("requests"), rows.table("context_items"));
    let by_id: HashMap<&Value, &Value> = requests.iter().map(|row| (&row["message_id"], row)).collect();
    for request in &requests {
        let mut held = HashMap::<(&Value, &Value), i64>::new();
        for earlier in std::iter::successors(Some(request), |row| by_id.get(&row["previous_message_id"]).copied()) {
            for item in items.iter().filter(|item| item["message_id"] == earlier["message_id"]) {
                *held.entry((&item["part"], &item["label"])).or_default() += count(item, "tokens");
            }
        }
        assert_eq!(held.values().sum::<i64>(), input_of(request), "{request}");
        assert!(held.values().all(|tokens| *tokens >= 0), "{held:?}");
    }
    let carried: i64 = items.iter().map(|item| count(item, "carried_tokens")).sum();
    assert_eq!(carried, requests.iter().map(input_of).sum::<i64>());
}

fn assert_parts_add_up(spend: &Value) {
    let parts = spend["parts"].as_array().unwrap();
    let dollars: f64 = parts.iter().filter_map(|part| part["cost_usd"].as_f64()).sum();
    assert!((dollars - spend["billed"]["total_usd"].as_f64().unwrap_or(0.0)).abs() < 1e-7, "{spend}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 100, ..Default::default() })]

    #[test]
    fn the_items_are_the_input_and_the_parts_are_the_bill(
        steps in prop::collection::vec((0..10_u8, 0..5_000_u64, 0..=4_u64, 0..3_000_u64), 1..25),
        cut in 0..400_u32,
    ) {
        let (home, time) = (Home::new(), format!("2026-10-01T12:00:00.{cut:03}Z"));
        play(&home, &steps);
        let whole = home.json(&["spend"]);
        assert_parts_add_up(&whole);
        // `spend` adds most rows up while it scans, and an export has each of them.
        home.stdout(&["export", "--format", "jsonl", "--out", "all"]);
        prop_assert_eq!(&home.json(&["spend", "--root", "all"]), &whole);
        for (at, filter) in [["--since", &time], ["--until", &time]].iter().enumerate() {
            home.stdout(&[&["export", "--format", "jsonl", "--out", "halves"][..], filter].concat());
            let spend = home.json(&[&["spend"][..], filter].concat());
            assert_parts_add_up(&spend);
            if at == 1 {
                assert_parts_add_up(&home.json(&["spend", "--root", "halves"]));
                prop_assert_eq!(&home.json(&["spend", "--root", "halves"])["billed"], &whole["billed"]);
            }
        }
        assert_each_request_is_its_items(&home.rows());
        assert_each_request_is_its_items(&home.exported(&["--root", "halves"]));
        assert_each_request_is_its_items(&home.exported(&["--root", "halves", "--root", ".claude", "--since", &time]));
    }
}
