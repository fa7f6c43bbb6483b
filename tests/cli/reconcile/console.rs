//! The Console's usage and cost exports.

use super::*;

const USAGE: &str =
    "usage_date_utc,model_version,api_key,workspace,usage_type,context_window,usage_input_tokens_no_cache,\
usage_input_tokens_cache_write_5m,usage_input_tokens_cache_write_1h,usage_input_tokens_cache_read,usage_output_tokens,\
web_search_count,inference_geo,speed
2026-10-01,claude-opus-4-8,laptop,Default,standard,≤ 200k,100000,0,0,0,1000,0,global,
2026-10-02,claude-opus-4-8,laptop,Default,standard,≤ 200k,10000,80000,0,100000,16000,0,global,
";

/// The first day's output, $0.025, is rounded up.
const COSTS: &str = "usage_date_utc,model,workspace,api_key,token_type,cost_usd,list_price_usd,cost_type
2026-10-01,Claude Opus 4.8,Default,laptop,input_no_cache,0.50,0.50,token
2026-10-01,Claude Opus 4.8,Default,laptop,output,0.03,0.03,token
2026-10-02,Claude Opus 4.8,Default,laptop,input_no_cache,0.05,0.05,token
2026-10-02,Claude Opus 4.8,Default,laptop,input_cache_write_5m,0.50,0.50,token
2026-10-02,Claude Opus 4.8,Default,laptop,input_cache_read,0.05,0.05,token
2026-10-02,Claude Opus 4.8,Default,laptop,output,0.40,0.40,token
";

#[test]
fn usage_is_priced_here_and_its_days_are_utc_in_any_zone() {
    let home = Home::with(&two_days());
    let outcome = reconcile(&home, USAGE, &["--timezone", "Pacific/Kiritimati"]);
    outcome.is(1.525, 1.525, json!({})).says("priced here at the list prices").says("(UTC)");
    for bill in [USAGE, COSTS] {
        home.write("bill.csv", bill);
        assert_says(&home.error(&["ledger", "bill.csv"]), "shortfall reconcile");
    }
}

#[test]
fn a_rows_terms_set_its_price() {
    let home = Home::with(&two_days());
    for (row, usd) in [
        ("claude-haiku-4-5,ci,Default,standard,≤ 200k,0,0,1000000,0,0,0,global,", 2.0),
        ("claude-haiku-4-5,ci,Default,batch,≤ 200k,1000000,0,0,0,0,0,global,", 0.5),
        ("claude-haiku-4-5,ci,Default,standard,≤ 200k,1000000,0,0,0,0,3,us,", 1.13),
        ("claude-opus-5,ci,Default,standard,≤ 200k,1000000,0,0,0,0,0,global,fast", 10.0),
        // A day's sum is no long prompt, whatever its size.
        ("claude-haiku-5-5,ci,Default,standard,≤ 100k,1000000,0,0,0,0,0,global,", 0.1),
        ("claude-haiku-5-5,ci,Default,standard,> 100k,1000000,0,0,0,0,0,global,", 0.5),
    ] {
        let bill = format!("{}\n2026-01-05,{row}\n", USAGE.lines().next().unwrap());
        reconcile(&home, &bill, &[]).is(usd, 0.0, json!({"no_transcript": usd}));
    }
}

#[test]
fn usage_of_a_model_without_a_price_is_a_lower_bound() {
    let bill = format!("{USAGE}2026-10-02,my-model,ci,Default,standard,≤ 200k,1000000,0,0,0,0,0,global,\n");
    let outcome = reconcile(&Home::with(&two_days()), &bill, &[]);
    outcome.says("The bill is at least $1.53").says("No list price for my-model");
    assert_eq!(outcome.rows("billed_usd"), json!([0.525, 1.0, null]));
}

#[test]
fn another_key_is_told_by_the_tokens_or_left_out_by_where() {
    let bill = format!("{USAGE}2026-10-02,{OPUS},ci,Default,standard,≤ 200k,600000,0,0,0,0,0,global,\n");
    let home = Home::with(&two_days());
    reconcile(&home, &bill, &[]).is(4.525, 1.525, json!({"no_transcript": 3.0})).says("the API key laptop; this is ci");
    reconcile(&home, &bill, &["--where", "api_key=laptop"]).is(1.525, 1.525, json!({}));
}

#[test]
fn side_calls_agree_where_a_total_holds_them_and_are_not_guessed_otherwise() {
    let bill = USAGE.replace("10000,80000,0,100000,16000", "50000,80000,0,100000,18000");
    let mut session = two_days();
    reconcile(&Home::with(&session), &bill, &[]).is(1.775, 1.525, json!({"unknown": 0.25}));
    add_total(&mut session, [150_000, 80_000, 100_000, 19_000]);
    reconcile(&Home::with(&session), &bill, &[]).is(1.775, 1.775, json!({}));
}

#[test]
fn costs_differ_by_their_rounding_their_discount_or_for_no_known_reason() {
    let home = Home::with(&two_days());
    reconcile(&home, COSTS, &[]).is(1.53, 1.525, json!({"rounding": 0.005}));
    reconcile(&home, &COSTS.replace("0.40,0.40", "0.30,0.40"), &[]).is(
        1.43,
        1.525,
        json!({"rounding": 0.005, "price": -0.1}),
    );
    reconcile(&home, &COSTS.replace("0.40,0.40", "0.70,0.70"), &[]).is(
        1.83,
        1.525,
        json!({"rounding": 0.005, "unknown": 0.3}),
    );
    let more = format!(
        "{COSTS}2026-10-02,--,Default,laptop,--,0.02,0.02,web_search\n2026-10-02,Claude Haiku 4.5 2025-10-01,Default,ci,output,1,1,token\n"
    );
    assert_eq!(reconcile(&home, &more, &[]).rows("model"), json!([OPUS, HAIKU, OPUS, "web search"]));
}

#[test]
fn usage_and_costs_of_the_same_days_count_once() {
    let home = Home::with(&two_days());
    home.write("usage.csv", USAGE);
    // The tokens now show that the higher amount is a price.
    let outcome = reconcile(&home, &COSTS.replace("0.40,0.40", "0.70,0.70"), &["usage.csv"]);
    outcome.is(1.83, 1.525, json!({"rounding": 0.005, "price": 0.3})).says("which count once");
}

#[test]
fn a_total_row_counts_once_and_is_checked() {
    let home = Home::with(&two_days());
    for total in ["Total,,,,,1.53,,", ",,,,,1.53,,"] {
        let outcome = reconcile(&home, &format!("{COSTS}{total}\n"), &[]);
        assert_eq!(outcome.is(1.53, 1.525, json!({"rounding": 0.005})).json["warnings"], json!([]));
    }
    reconcile(&home, &format!("{COSTS}Total,,,,,9.00,,\n"), &[])
        .says("its total is $9.00, but its rows add up to $1.53");
}

#[test]
fn a_money_cell_that_cannot_be_read_is_reported() {
    let home = Home::with(&two_days());
    for cell in ["n/a", "", "€0.40"] {
        let outcome = reconcile(&home, &COSTS.replace("0.40,0.40", &format!("{cell},0.40")), &[]);
        outcome.is(1.13, 1.525, json!({"rounding": 0.005, "unknown": -0.4})).says("The bill is at least $1.13");
        assert_says(&home.run(&["reconcile", "bill", "--format", "csv"]).stderr, "line 7 cannot be read");
    }
}

#[test]
fn a_spreadsheets_copy_reads_the_same() {
    let saved = COSTS.replace(',', ";").replace(";0.", ";0,").replace("2026-10-0", "2026/10/0").replace('\n', "\r\n");
    reconcile(&Home::with(&two_days()), &format!("\u{feff}October\r\n\r\n{saved}"), &[]).is(
        1.53,
        1.525,
        json!({"rounding": 0.005}),
    );
}
