//! What the responses cost.

use super::*;

const MILLION: u64 = 1_000_000;
const GLM_PRICES: &str = "[[price]]\nmodels = ['glm-4.6', 'claude-opus-4.8']
input = 1\noutput = 2\ncache_write_5m = 3\ncache_write_1h = 4\ncache_read = 0.5\n";

fn one_response(model: &str, usage: Value) -> Home {
    let mut session = Transcript::new("s1");
    session.model = model.to_owned();
    Home::with(answer(session.prompt("Go"), usage))
}

fn billed(model: &str, usage: Value) -> Value {
    one_response(model, usage).json(&["spend"])["billed"].clone()
}

fn line_of(id: &str, model: &str, usage: Value) -> Value {
    json!({"type": "assistant", "message": {"id": id, "model": model, "content": [], "usage": usage}})
}

#[test]
fn a_response_counts_once_by_its_line_with_the_most_output() {
    let mut session = Transcript::new("s1");
    for output in [3, 400, 20] {
        session.record(line_of("msg_split", "claude-opus-4-8", usage(1000, 0, 0, output)));
    }
    session.record(line_of("msg_made_up", "<synthetic>", usage(9, 0, 0, 9)));
    let spend = Home::with(&session).json(&["spend"]);
    assert_eq!([&spend["billed"]["requests"], &spend["billed"]["output_tokens"]], [1, 400]);
    assert_usd(&spend["billed"]["cost_usd"], 0.005 + 0.010);
    assert_eq!(spend["unpriced_models"], json!([]));
}

#[test]
fn a_mirrored_response_counts_once_even_where_the_mirror_is_its_only_copy() {
    let (mut session, mut agent) = (Transcript::new("s1"), Transcript::new("s1"));
    agent.agent = Some("a1".to_owned());
    answer(&mut agent, usage(100, 0, 0, 1));
    answer(&mut agent, usage(2000, 0, 0, 1));
    session.prompt("Go");
    for record in &agent.records {
        session.record(
            json!({"type": "progress", "data": {"type": "agent_progress", "agentId": "a1", "message": record}}),
        );
    }
    agent.records.pop();
    let home = Home::with(&session);
    home.add(&agent);
    let billed = &home.json(&["spend"])["billed"];
    assert_eq!([&billed["requests"], &billed["input_tokens"]], [2, 2100]);
}

#[test]
fn a_fork_pays_only_for_its_own_responses() {
    let mut parent = Transcript::new("z-parent");
    answer(parent.prompt("Go"), usage(MILLION, 0, 0, 0));
    let home = Home::with(&parent);
    home.add(answer(parent.fork("a-fork").prompt("On"), usage(2 * MILLION, 0, 0, 0)));
    let spend = home.json(&["spend"]);
    assert_usd(&spend["billed"]["cost_usd"], 15.0);
    assert_usd(&named(&spend["by_session"], "name", "z-parent")["cost_usd"], 5.0);
    assert_usd(&named(&spend["by_session"], "name", "a-fork")["cost_usd"], 10.0);
    assert_usd(&named(&spend["by_project"], "name", PROJECT)["cost_usd"], 15.0);
}

#[test]
fn each_kind_of_token_is_priced_apart() {
    let mut usage = usage(1000, 30_000, 400_000, 2000);
    usage["cache_creation"] = json!({"ephemeral_5m_input_tokens": 20_000, "ephemeral_1h_input_tokens": 10_000});
    let home = one_response("claude-opus-4-8", usage);
    let billed = &home.json(&["spend"])["billed"];
    for (kind, usd) in
        [("input", 0.005), ("output", 0.05), ("cache_write_5m", 0.125), ("cache_write_1h", 0.1), ("cache_read", 0.2)]
    {
        assert_usd(&billed[format!("{kind}_usd")], usd);
    }
    let table = home.stdout(&["spend"]);
    assert_says(&table, "1 request cost $0.48 at the list prices of");
    assert_says(&table, "1-hour cache writes 10,000 $0.10");
    assert_says(&table, "total 433,000 $0.48");
}

#[test]
fn fast_mode_doubles_the_price_and_the_us_region_adds_a_tenth() {
    for (speed, region, usd) in
        [("standard", "global", 30.0), ("fast", "", 60.0), ("standard", "us", 33.0), ("fast", "us", 66.0)]
    {
        let usage = json!({"input_tokens": MILLION, "output_tokens": MILLION, "speed": speed, "inference_geo": region});
        let billed = billed("claude-opus-4-8", usage);
        assert_usd(&billed["cost_usd"], usd);
        assert_eq!(billed["fast_mode_usd"] == billed["cost_usd"], speed == "fast");
    }
}

fn advised_by(model: &str) -> Home {
    let iterations = json!([
        {"type": "message", "input_tokens": MILLION, "output_tokens": 0},
        {"type": "advisor_message", "model": model, "input_tokens": 200_000, "output_tokens": 10_000},
    ]);
    one_response("claude-sonnet-4-6", json!({"input_tokens": MILLION, "output_tokens": 0, "iterations": iterations}))
}

#[test]
fn an_advisor_is_priced_as_its_own_model() {
    let billed = &advised_by("claude-opus-4-8").json(&["spend"])["billed"];
    assert_eq!([&billed["input_tokens"], &billed["advisor_tokens"]], [MILLION, 210_000]);
    assert_usd(&billed["advisor_usd"], 1.25);
    assert_usd(&billed["cost_usd"], 4.25);

    let unpriced = advised_by("oracle-1");
    assert_eq!(unpriced.json(&["spend"])["billed"]["advisor_usd"], Value::Null);
    assert_says(&unpriced.stdout(&["spend"]), "cost at least $3.00");
    assert_says(&unpriced.stdout(&["spend"]), "No price for oracle-1");
}

#[test]
fn haiku_5_5_costs_five_times_as_much_over_100_000_prompt_tokens() {
    assert_usd(&billed("claude-haiku-5-5", usage(10_000, 0, 90_000, 1000))["cost_usd"], 0.001 + 0.0009 + 0.0005);
    assert_usd(&billed("claude-haiku-5-5", usage(10_000, 0, 90_001, 1000))["cost_usd"], 0.005 + 0.00450005 + 0.0025);
}

#[test]
fn every_model_has_its_list_price_however_it_is_spelled() {
    // A million tokens of each of the five kinds.
    let prices = [
        ("claude-fable-5-2", 74.2),
        ("claude-fable-5-1", 92.75),
        ("claude-fable-5[1m]", 93.5),
        ("claude-opus-5-6", 37.2),
        ("claude-opus-5", 46.75),
        ("claude-opus-4.8", 46.75),
        ("anthropic/claude-opus-4-5-20251101", 46.75),
        ("us.anthropic.claude-opus-4-1-20250805-v1:0", 140.25),
        ("claude-opus-4-20250514", 140.25),
        ("claude-3-opus-20240229", 140.25),
        ("claude-sonnet-5-5", 18.6),
        ("claude-sonnet-5", 18.7),
        ("claude-sonnet-4-5@20250929", 28.05),
        ("claude-3-7-sonnet-20250219", 28.05),
        ("claude-haiku-5-5", 4.675),
        ("claude-haiku-4-5-20251001", 9.35),
        ("claude-3-5-haiku-20241022", 7.48),
    ];
    let mut each_kind = usage(MILLION, 2 * MILLION, MILLION, MILLION);
    each_kind["cache_creation"] = json!({"ephemeral_1h_input_tokens": MILLION});
    let mut session = Transcript::new("s1");
    for (model, _) in prices {
        session.record(line_of(model, model, each_kind.clone()));
    }
    let spend = Home::with(&session).json(&["spend"]);
    for (model, usd) in prices {
        assert_usd(&named(&spend["by_model"], "name", model)["cost_usd"], usd);
    }
}

#[test]
fn a_model_without_a_price_is_named_and_never_costs_nothing() {
    for model in ["glm-4.6", "claude-opus-9"] {
        let (mut session, text) = (Transcript::new("s1"), digest("Digest", 12_000));
        session.model = model.to_owned();
        session.context_hook("SessionStart", "digest.sh", &text).prompt("Go");
        session.read(&session.last_saved_path(), &text, 1, 240).reply();
        // No request carries this one, so that its cost is truly nothing.
        session.context_hook("SessionStart", "digest.sh", "Late");
        let home = Home::with(&session);
        let spend = home.json(&["spend"]);
        assert_eq!(spend["unpriced_models"], json!([model]));
        let hook = named(&spend["senders"], "label", "digest");
        for cost in [&spend["billed"]["cost_usd"], &spend["rest_usd"], &hook["cost_usd"], &hook["read_back_usd"]] {
            assert_eq!(*cost, Value::Null, "{spend:#}");
        }
        let table = home.stdout(&["spend"]);
        assert_says(&table, &format!("No price for {model}"));
        assert!(!table.contains('$'), "{table}");
    }
}

#[test]
fn a_sum_that_leaves_out_unpriced_requests_says_so() {
    let mut session = Transcript::new("s1");
    session.context_hook("SessionStart", "digest.sh", &digest("Digest", 4000)).prompt("Go").reply();
    session.model = "glm-4.6".to_owned();
    let home = Home::with(session.prompt("On").reply());
    assert_eq!(named(&home.json(&["spend"])["senders"], "label", "digest")["cost_is_lower_bound"], true);
    assert_says(&home.stdout(&["spend"]), "2 requests cost at least $0.25");
    assert_says(&home.stdout(&["spend"]), "total 100,020 ≥$0.25");
    assert_says(&home.stdout(&["spend", "--by", "day"]), "2026-10-01 2 100,000 0 20 ≥$0.25");
    assert_says(&home.stdout(&["spend", "--by", "hook"]), "≥$0.0");
}

#[test]
fn a_price_file_adds_and_replaces_prices() {
    let mut session = Transcript::new("s1");
    for model in ["GLM-4.6", "claude-opus-4-8", "claude-haiku-4-5"] {
        session.record(line_of(model, model, usage(0, 0, 0, MILLION)));
    }
    let home = Home::with(&session);
    home.write("prices.toml", GLM_PRICES);
    assert_usd(&home.json(&["spend", "--prices", "prices.toml"])["billed"]["cost_usd"], 2.0 + 2.0 + 5.0);
    assert_says(&home.stdout(&["spend", "--prices", "prices.toml"]), "and those in prices.toml");
}

#[test]
fn a_bad_price_file_is_named_with_its_fault() {
    let home = one_response("glm-4.6", usage(1, 0, 0, 1));
    assert_says(&home.error(&["spend", "--prices", "absent.toml"]), "absent.toml");
    for (text, fault) in [
        ("[[price".to_owned(), "line 1"),
        (GLM_PRICES.replace("output = 2\n", ""), "missing field `output`"),
        (GLM_PRICES.replace("output", "ouptut"), "unknown field `ouptut`"),
        (GLM_PRICES.replace("= 2", "= -2"), "negative"),
        (GLM_PRICES.replace("= 2", "= nan"), "absurd"),
    ] {
        home.write("prices.toml", text);
        let error = home.error(&["spend", "--prices", "prices.toml"]);
        assert_says(&error, "prices.toml");
        assert_says(&error, fault);
    }
}

#[test]
fn days_and_date_filters_follow_the_time_zone() {
    let mut session = Transcript::new("s1");
    for time in ["2026-10-01T03:00:00Z", "2026-10-01T12:00:00Z", "2026-10-01T23:00:00Z"] {
        session.at(time).reply();
    }
    let home = Home::with(&session);
    let days = |flags: &[&str]| -> Value {
        let spend = home.json(&[&["spend", "--timezone"], flags].concat());
        spend["by_day"].as_array().unwrap().iter().map(|day| json!([day["name"], day["requests"]])).collect()
    };
    assert_eq!(days(&["UTC"]), json!([["2026-10-01", 3]]));
    assert_eq!(days(&["Asia/Tokyo"]), json!([["2026-10-01", 2], ["2026-10-02", 1]]));
    assert_eq!(days(&["-07:00"]), json!([["2026-09-30", 1], ["2026-10-01", 2]]));
    assert_eq!(days(&["Asia/Tokyo", "--until", "2026-10-01"]), json!([["2026-10-01", 2]]));
    assert_eq!(days(&["Asia/Tokyo", "--since", "2026-10-02"]), json!([["2026-10-02", 1]]));
    assert_eq!(home.stdout(&["spend", "--since", "2027-01-01"]), "No requests.\n");
}

#[test]
fn csv_holds_one_breakdown_and_no_formula() {
    let csv = one_response("=cmd()", usage(7, 0, 0, 9)).stdout(&["spend", "--by", "model", "--format", "csv"]);
    assert!(csv.starts_with("name,requests,unpriced_requests,input_tokens,output_tokens,"), "{csv}");
    assert_eq!(csv.lines().nth(1), Some("'=cmd(),1,1,7,9,0,0,0,0,,,,,,,,,0,,"));
}

#[test]
fn the_samples_fit_80_columns_and_give_the_same_bytes_on_any_threads() {
    let (home, samples) = (Home::new(), in_repository("sample-transcripts"));
    let spend = |flags: &[&str]| home.stdout(&[&["spend", "--root", &samples], flags].concat());
    assert_eq!(spend(&["--format", "json", "--threads", "1"]), spend(&["--format", "json", "--threads", "7"]));
    for table in [spend(&[]), spend(&["--by", "session"]), spend(&["--by", "project"])] {
        assert!(table.lines().all(|line| line.chars().count() <= 80), "{table}");
    }
}
