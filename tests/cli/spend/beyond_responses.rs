//! Side calls, cache rebuilds, a gateway's shared id, and prices that depend on more than the model.

use super::account::{text, usage, use_tool};
use super::assert_usd;
use crate::support::*;
use serde_json::{Value, json};

/// The client's own total so far.
fn total(session: &mut Transcript, model: &str, written: u64, output: u64, searches: u64) {
    let counts = json!({"cacheCreationInputTokens": written, "outputTokens": output, "webSearchRequests": searches});
    session.records.push(json!({"type": "cost-state", "startTime": 1, "modelUsage": {model: counts}}));
}

#[test]
fn the_clients_total_adds_side_calls_once_through_a_resume_and_a_fork() {
    let mut session = Transcript::new("s1");
    use_tool(session.prompt("Go"), "WebSearch", usage(0, 1_000, 10), "found");
    assert_says(&Home::with(&session).stdout(&["spend"]), "The total lacks 1 side call");
    total(&mut session, "claude-opus-4-8[1m]", 1_000 + 400, 10 + 100, 3);
    total(session.prompt("On").response(text(), usage(0, 2_000, 10)), "claude-opus-4-8[1m]", 3_400, 120, 3);
    let (home, mut fork) = (Home::with(&session), session.fork("s2"));
    fork.records.retain(|record| record["type"] != "cost-state");
    total(fork.prompt("On").response(text(), usage(0, 3_000, 10)), "claude-opus-4-8[1m]", 6_400, 130 + 40, 3);
    home.add(&fork);

    assert_eq!(
        home.rows().select("side_calls", "session_id input_tokens output_tokens web_searches"),
        json!([["s1", 400, 100, 3], ["s1", 0, 0, 0], ["s2", 0, 40, 0]])
    );
    let spend = home.json(&["spend"]);
    assert_usd(&spend["billed"]["cost_usd"], (6_000.0 * 6.25 + 30.0 * 25.0) / 1e6);
    assert_usd(&spend["billed"]["total_usd"], (6_400.0 * 6.25 + 170.0 * 25.0) / 1e6 + 0.03);
    assert_eq!(spend["by_model"][0]["total_usd"], spend["billed"]["total_usd"]);
    assert_eq!(spend["total_is_lower_bound"], false);
    let parts = home.json(&["query", "bill-by-part"]);
    let cost_of = |name: &str| &parts.as_array().unwrap().iter().find(|row| row["part"] == name).unwrap()["cost_usd"];
    assert_usd(cost_of("side_calls"), (400.0 * 6.25 + 140.0 * 25.0) / 1e6 + 0.03);
    assert_usd(cost_of("output"), 30.0 * 25.0 / 1e6);
    let all: f64 = parts.as_array().unwrap().iter().map(|row| row["cost_usd"].as_f64().unwrap()).sum();
    assert!((all - (6_400.0 * 6.25 + 170.0 * 25.0) / 1e6 - 0.03).abs() < 1e-5, "{parts}");
}

#[test]
fn a_total_under_another_models_name_counts_nothing_twice() {
    let mut session = Transcript::new("s1");
    total(session.prompt("Go").response(text(), usage(0, 1_000, 10)), "claude-sonnet-5", 1_000, 10, 0);
    let billed = &Home::with(&session).json(&["spend"])["billed"];
    assert_eq!(billed["total_usd"], billed["cost_usd"]);
}

#[test]
fn a_subagent_without_a_transcript_makes_the_total_a_lower_bound() {
    let mut session = Transcript::new("s1");
    use_tool(session.prompt("Go"), "Agent", usage(0, 1_000, 10), "Looked.");
    let home = Home::with(session.reply());
    assert_says(&home.stdout(&["spend"]), "The total lacks 1 subagent");
    home.add(Transcript { agent: Some("a1".to_owned()), ..Transcript::new("s1") }.prompt("Look").reply());
    assert_eq!(home.json(&["spend"])["total_is_lower_bound"], false);
}

#[test]
fn a_rebuild_has_its_tokens_its_extra_cost_and_its_cause() {
    let mut session = Transcript::new("s1");
    session.prompt("Go").response(text(), usage(0, 10_000, 10));
    session.at("2026-10-01T12:04:00Z").response(text(), usage(10_000, 10, 10));
    session.at("2026-10-01T12:10:00Z").response(text(), usage(4_000, 6_020, 10));
    session.response(text(), usage(0, 10_030, 10));
    for (reason, read, written) in [("system_changed", 30, 10_010), ("messages_changed", 10_040, 10)] {
        let record = session.response(text(), usage(read, written, 10)).records.last_mut().unwrap();
        record["message"]["diagnostics"] = json!({"cache_miss_reason": {"type": reason}});
    }
    session.model = "claude-opus-5".to_owned();
    let rows = Home::with(session.response(text(), usage(0, 10_060, 10))).rows();
    assert_eq!(
        rows.select("requests", "rebuilt_tokens rebuild_cause"),
        json!([
            [0, null],
            [0, null],
            [6_010, "expired"],
            [10_020, "unknown"],
            [10_000, "system_changed"],
            [0, null],
            [10_050, "model_changed"]
        ])
    );
    assert_usd(&rows.table("requests")[2]["rebuild_cost_usd"], 6_010.0 * (6.25 - 0.5) / 1e6);
}

#[test]
fn a_cache_that_was_written_for_an_hour_has_not_run_out_after_ten_minutes() {
    let mut for_an_hour = usage(0, 10_000, 10);
    for_an_hour["cache_creation"] = json!({"ephemeral_1h_input_tokens": 10_000});
    let mut session = Transcript::new("s1");
    session
        .prompt("Go")
        .response(text(), for_an_hour.clone())
        .at("2026-10-01T12:10:00Z")
        .response(text(), for_an_hour.clone());
    let home = Home::with(session.at("2026-10-01T13:11:00Z").response(text(), for_an_hour));
    assert_eq!(home.rows().select("requests", "rebuild_cause"), json!([null, "unknown", "expired"]));
}

#[test]
fn responses_that_share_a_gateways_id_are_apart_and_their_copies_are_not() {
    let home = Home::new();
    for id in ["s1", "s2"] {
        let mut session = Transcript::new(id);
        use_tool(session.prompt("Go"), "Bash", usage(0, 1_000, 10), "done");
        // Two lines of one response.
        session.response(text(), usage(1_000, 50, 1)).response(text(), usage(1_000, 50, 7));
        session
            .records
            .iter_mut()
            .filter(|it| it["type"] == "assistant")
            .for_each(|it| it["message"]["id"] = json!("relay"));
        home.add(&session);
        home.add(&session.fork(&format!("{id}-fork")));
    }
    assert_eq!(pick([&home.json(&["spend"])["billed"]], "requests output_tokens"), json!([[4, 34]]));
}

#[test]
fn prices_follow_the_speed_the_region_and_the_searches() {
    let million = json!({"input_tokens": 1_000_000, "output_tokens": 0});
    let with = |key: &str, value: Value| {
        let mut usage = million.clone();
        usage[key] = value;
        usage
    };
    for (model, usage, dollars) in [
        ("claude-opus-4-7", with("speed", json!("fast")), 30.0),
        ("claude-opus-4-8", with("speed", json!("fast")), 10.0),
        ("claude-mythos-5-1", million.clone(), 10.0),
        ("claude-3-5-sonnet-20241022", million.clone(), 3.0),
        ("eu.anthropic.claude-sonnet-4-5-20250929-v1:0", million.clone(), 3.3),
        ("global.anthropic.claude-sonnet-4-5-20250929-v1:0", million.clone(), 3.0),
        ("us.anthropic.claude-sonnet-4-20250514-v1:0", million.clone(), 3.0),
        ("claude-opus-4-8", with("server_tool_use", json!({"web_search_requests": 4})), 5.04),
    ] {
        let spend = Home::with(Transcript { model: model.to_owned(), ..Transcript::new("s1") }.response(text(), usage))
            .json(&["spend"]);
        assert_usd(&spend["billed"]["cost_usd"], dollars);
        assert_usd(
            &json!(spend["parts"].as_array().unwrap().iter().map(|it| it["cost_usd"].as_f64().unwrap()).sum::<f64>()),
            dollars,
        );
    }
}
