//! The shared flags, and exports as roots.

use super::*;

#[test]
fn dates_keep_whole_rows_and_a_filter_that_would_cut_one_is_refused() {
    let home = Home::with(&two_days());
    reconcile(&home, &daily(), &["--since", "2026-10-02"]).is(1.0, 1.0, json!({}));
    reconcile(&home, &daily(), &["--until", "2026-10-01"]).is(0.525, 0.525, json!({}));
    assert_says(&home.error(&["reconcile", "bill", "--since", "2027-01-01"]), "leave no row");
    assert_says(&home.error(&["reconcile", "bill", "--project", "app"]), "by day alone");
    for (key, subject, message) in [
        ("monthly", json!({"month": "2026-10"}), "inside one of the bill's months"),
        ("sessions", json!({"sessionId": "s1"}), "cannot cut a bill by session"),
    ] {
        home.write("bill", report(key, &[report_row(subject, &[(OPUS, SMALL, 0.525)])]));
        assert_says(&home.error(&["reconcile", "bill", "--since", "2026-10-02"]), message);
    }
}

#[test]
fn an_export_gives_what_its_transcripts_give() {
    let mut session = two_days();
    add_total(&mut session, [150_000, 80_000, 100_000, 19_000]);
    let home = Home::with(&session);
    let direct = reconcile(&home, &daily(), &[]).json;
    for (folder, flags) in [("plain", &[][..]), ("redacted", &["--redact"])] {
        home.stdout(&[&["export", "--format", "csv", "--out", folder], flags].concat());
        assert_eq!(reconcile(&home, &daily(), &["--root", folder]).json, direct);
    }
}

#[test]
fn own_prices_can_close_the_gap() {
    let home = Home::with(&two_days());
    let prices = "input = 1\noutput = 5\ncache_write_5m = 1.25\ncache_write_1h = 2\ncache_read = 0.1";
    home.write("prices.toml", format!("[[price]]\nmodels = [\"{OPUS}\"]\n{prices}"));
    let bill = report("daily", &[day("2026-10-02", CACHED, 0.2)]);
    reconcile(&home, &bill, &["--prices", "prices.toml"]).is(0.2, 0.2, json!({}));
}

#[test]
fn csv_has_a_column_for_each_reason_and_keeps_text_as_text() {
    let home = Home::with(&two_days());
    home.write("bill", report("daily", &[report_row(json!({"date": "2026-01-05"}), &[("=cmd()", SMALL, 2.0)])]));
    let printed = home.stdout(&["reconcile", "bill", "--format", "csv"]);
    let [header, row] = [0, 1].map(|line| printed.lines().nth(line).unwrap().split(',').collect::<Vec<_>>());
    let cell = |name| row[header.iter().position(|heading| *heading == name).unwrap()];
    assert_eq!(
        ["period", "model", "no_transcript_usd", "unknown_usd"].map(cell),
        ["2026-01-05", "'=cmd()", "2.0", "0.0"]
    );
    assert_says(&home.stdout(&["reconcile", "bill", "--format", "markdown"]), "| No transcript |");
}

#[test]
fn all_lists_every_difference() {
    let days = Vec::from_iter((1..=5).map(|date| day(&format!("2026-01-0{date}"), SMALL, date.into())));
    let (home, bill) = (Home::with(&two_days()), report("daily", &days));
    reconcile(&home, &bill, &[]).says("+$5.00 in 2026-01-05").says("2 more, which --all lists");
    reconcile(&home, &bill, &["--all"]).says("+$1.00 in 2026-01-01");
}
