//! ccusage's reports by period.

use super::*;

const BOTH: Tokens = [110_000, 80_000, 100_000, 17_000];

#[test]
fn each_report_of_the_same_use_agrees() {
    let home = Home::with(&two_days());
    let whole = |key, subject| report(key, &[report_row(subject, &[(OPUS, BOTH, 1.525)])]);
    let block = |start: &str, tokens: Tokens, usd| {
        let counts = json!({"inputTokens": tokens[0], "cacheCreationInputTokens": tokens[1], "cacheReadInputTokens": tokens[2], "outputTokens": tokens[3]});
        let [start, last, end] =
            ["12:00:00.000", "12:00:00.020", "17:00:00.000"].map(|time| format!("{start}T{time}Z"));
        json!({"startTime": start, "actualEndTime": last, "endTime": end, "costUSD": usd, "tokenCounts": counts})
    };
    let blocks = [block("2026-10-01", SMALL, 0.525), json!({"isGap": true}), block("2026-10-02", CACHED, 1.0)];
    let in_app = |row| merged(row, json!({"project": "-home-dev-code-app"}));
    let days = [day("2026-10-01", SMALL, 0.525), day("2026-10-02", CACHED, 1.0)];
    let month = report_row(json!({"period": "2026-10", "agent": "all"}), &[(OPUS, BOTH, 1.525)]);
    for (bill, grain) in [
        (daily(), "day"),
        (json!(days).to_string(), "day"),
        (json!({"monthly": [month], "daily": days}).to_string(), "day"),
        (json!({"projects": {"-home-dev-code-app": days.map(in_app)}}).to_string(), "day"),
        (whole("weekly", json!({"week": "2026-09-27"})), "week"),
        (whole("weekly", json!({"period": "2026-09-28"})), "week"),
        (whole("monthly", json!({"month": "2026-10"})), "month"),
        (json!({"blocks": blocks}).to_string(), "block"),
    ] {
        let outcome = reconcile(&home, &bill, &[]);
        assert_eq!(outcome.is(1.525, 1.525, json!({})).says("They agree in every row.").json["grain"], grain);
        assert_says(&home.error(&["ledger", "bill"]), "shortfall reconcile");
    }
}

#[test]
fn only_the_bills_period_is_compared_and_a_missing_day_shows_on_either_side() {
    let mut session = two_days();
    answer(&mut session, "2026-10-09T12:00:00Z", SMALL);
    let bill = report("daily", &[day("2026-10-01", SMALL, 0.525), day("2026-10-04", [400_000, 0, 0, 0], 2.0)]);
    let outcome = reconcile(&Home::with(&session), &bill, &[]);
    outcome.is(2.525, 1.525, json!({"no_transcript": 2.0, "not_in_bill": -1.0})).says("+$2.00 in 2026-10-04");
    assert_eq!(outcome.json["summary"]["not_compared_usd"], 0.525);
}

#[test]
fn differences_that_cancel_are_no_agreement() {
    let bill = report(
        "daily",
        &[day("2026-10-01", [120_000, 0, 0, 1_000], 0.625), day("2026-10-02", [10_000, 64_000, 100_000, 16_000], 0.9)],
    );
    let outcome = reconcile(&Home::with(&two_days()), &bill, &[]);
    outcome
        .is(1.525, 1.525, json!({"unknown": 0.0}))
        .says("Differences in both directions add up to $0.20. None of that is explained.");
    assert_eq!(outcome.says("20,000 more prompt tokens").json["summary"]["gross_unexplained_usd"], 0.2);
}

#[test]
fn a_bill_saved_during_its_last_day_lacks_the_later_requests_and_shows_no_zone() {
    let mut session = two_days();
    answer(&mut session, "2026-10-02T23:00:00Z", SMALL);
    let outcome = reconcile(&Home::with(&session), &daily(), &[]);
    outcome.is(1.525, 2.05, json!({"not_in_bill": -0.525})).says("to 2026-10-02 12:00, and lacks 1 other");
    assert_eq!(outcome.json["timezone_found"], Value::Null);
}

#[test]
fn the_zone_of_the_days_is_found_and_under_another_zone_it_explains_what_moved() {
    let mut session = Transcript::new("s1");
    answer(answer(&mut session, "2026-10-01T14:30:00Z", SMALL), "2026-10-01T15:30:00Z", CACHED);
    let home = Home::with(&session);
    // Only at nine hours east does midnight fall between the two.
    reconcile(&home, &daily(), &[]).is(1.525, 1.525, json!({})).says("fit the time zone +09:00");
    let given = reconcile(&home, &daily(), &["--timezone", "Asia/Tokyo"]);
    assert_eq!(given.is(1.525, 1.525, json!({})).json["timezone_found"], Value::Null);
    let other = reconcile(&home, &daily(), &["--timezone", "UTC"]);
    other.is(1.525, 1.525, json!({"time_zone": 0.0})).says("add up to $2.00. All of that is explained.");
    assert_eq!(
        other.rows("period transcripts_usd difference_usd"),
        json!([["2026-10-01", 1.525, -1.0], ["2026-10-02", 0.0, 1.0]])
    );
}

#[test]
fn a_price_is_named_only_where_it_gives_the_bills_amount() {
    // $1 for the 1-hour writes and $0.15 for the reads.
    let tokens = [0, 100_000, 300_000, 0];
    let for_an_hour = json!({"cache_creation": {"ephemeral_1h_input_tokens": 100_000, "ephemeral_5m_input_tokens": 0}});
    let home = Home::with(
        Transcript::new("s1").response(json!({"type": "text", "text": "OK"}), merged(usage(tokens), for_an_hour)),
    );
    for (billed, difference, evidence) in [
        (0.775, -0.375, "1-hour cache writes at the 5-minute price."),
        (1.2, 0.05, "a surcharge on each request's tokens past 200,000."),
        (0.825, -0.325, "5-minute price, and a surcharge on each"),
        (2.3, 1.15, "a surcharge on the requests with over 200,000 tokens."),
        (0.92, -0.23, "at 20% under the list price"),
        (0.0, -1.15, "charges nothing"),
    ] {
        let bill = report("daily", &[day("2026-10-01", tokens, billed)]);
        reconcile(&home, &bill, &[]).is(billed, 1.15, json!({"price": difference})).says(evidence);
    }
}

#[test]
fn an_early_count_of_output_is_told_from_the_price() {
    // 12,000 fewer tokens are $0.30, and the rest is at half the price.
    let bill = report("daily", &[day("2026-10-02", [10_000, 80_000, 100_000, 4_000], 0.35)]);
    reconcile(&Home::with(&two_days()), &bill, &[]).is(0.35, 1.0, json!({"output_count": -0.3, "price": -0.35}));
}

#[test]
fn a_few_unexplained_tokens_do_not_hide_a_price() {
    let bill = report("daily", &[day("2026-10-02", [10_200, 80_000, 100_000, 16_000], 2.002)]);
    reconcile(&Home::with(&two_days()), &bill, &[]).is(2.002, 1.0, json!({"unknown": 0.001, "price": 1.001}));
}

#[test]
fn side_calls_are_in_the_transcripts_and_not_in_ccusage() {
    let mut session = two_days();
    add_total(&mut session, [110_000 + 40_000, 80_000, 100_000, 17_000 + 2_000]);
    reconcile(&Home::with(&session), &daily(), &[]).is(1.525, 1.775, json!({"side_calls": -0.25}));
}

#[test]
fn a_subagent_in_progress_records_is_what_a_monthly_report_lacks() {
    let mut session = two_days();
    let message = json!({"id": "msg_agent", "model": OPUS, "content": [], "usage": usage([3_000, 0, 0, 200])});
    let mirrored = json!({"type": "assistant", "uuid": "mirrored", "message": message});
    session
        .record(json!({"type": "progress", "data": {"type": "agent_progress", "agentId": "a1", "message": mirrored}}));
    let bill = report("monthly", &[report_row(json!({"month": "2026-10"}), &[(OPUS, BOTH, 1.525)])]);
    reconcile(&Home::with(&session), &bill, &[])
        .is(1.525, 1.545, json!({"not_in_bill": -0.02}))
        .says("`progress` records");
}

#[test]
fn another_agents_use_is_set_apart_with_or_without_by_agent() {
    let (ours, theirs) = ((OPUS, SMALL, 0.525), ("gpt-5", SMALL, 0.25));
    let subject = json!({"period": "2026-10-01", "agent": "all", "metadata": {"agents": ["claude", "codex"]}});
    let mixed = report_row(subject, &[ours, theirs]);
    let agents =
        [("claude", ours), ("codex", theirs)].map(|(agent, model)| report_row(json!({"agent": agent}), &[model]));
    for row in [mixed.clone(), merged(mixed, json!({"agents": agents}))] {
        let outcome = reconcile(&Home::with(&two_days()), &report("daily", &[row]), &[]);
        outcome.is(0.775, 0.525, json!({"other_agent": 0.25})).says("the use of codex");
    }
}

#[test]
fn a_model_without_a_list_price_is_never_free() {
    let mut session = Transcript { model: "my-model".to_owned(), ..Transcript::new("s1") };
    let home = Home::with(answer(&mut session, "2026-10-01T12:00:00Z", SMALL));
    for billed in [0.0, 0.3] {
        let bill = report("daily", &[report_row(json!({"date": "2026-10-01"}), &[("my-model", SMALL, billed)])]);
        let outcome = reconcile(&home, &bill, &[]);
        outcome
            .is(billed, 0.0, json!({"unpriced": billed}))
            .says("come to at least $0.00")
            .says("No list price for my-model");
        assert_eq!(outcome.rows("transcripts_usd"), json!([null]));
    }
}

#[test]
fn a_report_without_costs_is_priced_here() {
    let row = merged(
        counts(SMALL),
        json!({"period": "2026-10-01", "modelBreakdowns": [merged(counts(SMALL), json!({"modelName": OPUS}))]}),
    );
    let outcome = reconcile(&Home::with(&two_days()), &json!({"daily": [row]}).to_string(), &[]);
    outcome.is(0.525, 0.525, json!({})).says("priced here at the list prices");
}

#[test]
fn fast_mode_at_the_standard_price_is_named_whatever_the_models_factor() {
    // Opus 4.6 costs as much as 4.8, and six times that in fast mode.
    let mut session = Transcript { model: "claude-opus-4-6".to_owned(), ..Transcript::new("s1") };
    let fast = merged(usage(SMALL), json!({"speed": "fast"}));
    session.at("2026-10-01T12:00:00Z").prompt("Go").response(json!({"type": "text", "text": "OK"}), fast);
    let home = Home::with(&session);
    let row = report_row(json!({"date": "2026-10-01"}), &[("claude-opus-4-6", SMALL, 0.525)]);
    home.write("bill.json", report("daily", &[row]));
    let said = home.stdout(&["reconcile", "bill.json"]);
    assert_says(&said, "the transcripts come to $3.15");
    assert_says(&said, "fast mode at the standard price");
}
