//! Several files as one bill, and files that are none.

use super::*;

#[test]
fn a_copy_counts_once_and_a_later_save_replaces_an_earlier_one() {
    let home = Home::with(&two_days());
    home.write("copy.json", daily() + "\n");
    home.write("exact.json", daily());
    home.write(
        "earlier.json",
        report("daily", &[day("2026-10-01", SMALL, 0.525), day("2026-10-02", [10_000, 0, 0, 0], 0.05)]),
    );
    for same in ["./bill", "exact.json"] {
        reconcile(&home, &daily(), &[same]).is(1.525, 1.525, json!({}));
    }
    for other in ["copy.json", "earlier.json"] {
        reconcile(&home, &daily(), &[other]).is(1.525, 1.525, json!({})).says("that the bill already holds");
    }
    reconcile(&home, &daily().repeat(2), &[]).is(1.525, 1.525, json!({}));
}

#[test]
fn the_time_between_two_files_is_not_covered() {
    let mut session = two_days();
    let home = Home::with(answer(&mut session, "2026-10-03T12:00:00Z", SMALL));
    home.write("third.json", report("daily", &[day("2026-10-03", SMALL, 0.525)]));
    reconcile(&home, &report("daily", &[day("2026-10-01", SMALL, 0.525)]), &["third.json"]).is(1.05, 1.05, json!({}));
}

#[test]
fn two_machines_reports_add_up_with_a_warning() {
    let home = Home::with(&two_days());
    home.add(answer(&mut Transcript::new("s2"), "2026-10-01T13:00:00Z", CACHED));
    home.write("desktop.json", report("daily", &[day("2026-10-01", CACHED, 1.0)]));
    reconcile(&home, &daily(), &["desktop.json"])
        .is(2.525, 2.525, json!({}))
        .says("added up, as two machines' reports");
}

#[test]
fn bills_that_may_book_the_same_use_in_other_rows_are_refused() {
    let home = Home::with(&two_days());
    let days = |middle| {
        report(
            "daily",
            &[day("2026-10-01", SMALL, 0.525), day("2026-10-02", middle, 1.0), day("2026-10-03", SMALL, 0.525)],
        )
    };
    home.write("utc.json", days(CACHED));
    home.write("tokyo.json", days(SMALL));
    home.write("monthly.json", report("monthly", &[report_row(json!({"month": "2026-10"}), &[(OPUS, SMALL, 0.525)])]));
    home.write("cost.csv", "usage_date_utc,model,cost_usd\n2026-10-01,Claude Opus 4.8,0.53\n");
    for other in ["tokyo.json", "monthly.json", "cost.csv"] {
        assert_says(&home.error(&["reconcile", "utc.json", other]), "give one at a time");
    }
}

#[test]
fn a_reports_own_sums_are_checked_and_its_faults_reported() {
    let home = Home::with(&two_days());
    let raised = merged(day("2026-10-01", SMALL, 0.525), json!({"totalCost": 2.525}));
    reconcile(&home, &report("daily", &[raised]), &[]).is(2.525, 0.525, json!({"unknown": 2.0}));
    let outcome = reconcile(&home, &daily().replace("2026-10-02", "soon"), &[]);
    outcome.says("The bill is at least $0.53").says("row 2 cannot be read").says("its total is $1.53");
    reconcile(&home, &format!("[ccusage] Loaded pricing\n{}", daily()), &[]).is(1.525, 1.525, json!({}));
}

#[test]
fn what_is_no_bill_is_refused_by_name() {
    let home = Home::with(&two_days());
    for (text, cause) in [
        ("ts,hook,tokens\n2026-10-01,digest,500\n", "use `shortfall ledger`"),
        ("usage_date_utc,model_version,usage_output_tokens\n2026-10-01,m,5\n", "neither cost_usd nor all of"),
        (&report("daily", &[]), "the bill has no row"),
        (&daily()[..200], "not valid JSON"),
        (r#"{"daily": [{"date": "2026-10-01", "costUSD": 1, "models": {}}]}"#, "another agent"),
    ] {
        home.write("given", text);
        let message = home.error(&["reconcile", "given"]);
        assert!(message.contains("given: ") && message.contains(cause), "{message}");
    }
    assert_says(&home.error(&["reconcile", "absent.csv"]), "absent.csv");
}
