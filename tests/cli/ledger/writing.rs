//! `--write` and `--adjustments`.

use super::*;

fn objects(text: &str) -> Vec<Value> {
    text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

#[test]
fn the_copy_keeps_every_row_and_column() {
    let (home, received) = two_sessions();
    let row = json!({"session": SECOND, "tokens": 3000, "cost_usd": 0.75, "meta": {"host": "a", "tags": [1]}});
    let other = json!({"kind": "prune", "removed": 3});
    let original = format!("{row}\n{other}\n{{\"torn\": \n");
    home.write("ledger.jsonl", &original);
    home.stdout(&["ledger", "ledger.jsonl", "--write", "copy.jsonl"]);
    assert_eq!(home.read("ledger.jsonl"), original);

    let copy = home.read("copy.jsonl");
    assert!(copy.ends_with(&format!("{other}\n{{\"torn\": \n")), "{copy}");
    let corrected = &objects(&copy)[0];
    assert_eq!([&corrected["tokens"], &corrected["shortfall_booked"]], [received, 3000]);
    assert_eq!([&corrected["meta"], &corrected["shortfall_status"]], [&row["meta"], &json!("overstated")]);
    assert_eq!(corrected["shortfall_booked_cost_usd"], 0.75);
    assert!((corrected["cost_usd"].as_f64().unwrap() - 0.75 * received as f64 / 3000.0).abs() < 0.0002);
    assert!(corrected["shortfall_evidence"].as_str().unwrap().contains(&format!("{SECOND}.jsonl:")));
}

#[test]
fn a_totals_row_follows_and_a_formula_stays_text() {
    let (home, received) = two_sessions();
    home.write("ledger.csv", format!("session;tokens;note\n{FIRST};2.000;=1+1\n{SECOND};3.000;\nTotal;5.000;\n"));
    home.stdout(&["ledger", "ledger.csv", "--write", "copy.tsv"]);
    let copy = home.read("copy.tsv");
    assert!(copy.contains(&format!("{FIRST}\t2000\t'=1+1\t2000\t")), "{copy}");
    assert!(copy.contains(&format!("Total\t{}\t\t5000\t", 2000 + received)), "{copy}");
}

#[test]
fn a_corrected_copy_is_not_overstated() {
    let (home, received) = two_sessions();
    home.write("ledger.jsonl", lines(&[booking(SECOND, "digest", 3000)]));
    home.stdout(&["ledger", "ledger.jsonl", "--write", "copy.csv"]);
    assert_eq!(verdicts(&home, &["copy.csv"]), json!([["confirmed", received, received]]));
}

#[test]
fn a_copy_takes_up_transcripts_that_turn_up_later() {
    let (home, _) = two_sessions();
    home.write("ledger.jsonl", lines(&[booking(GONE, "digest", 3000)]));
    home.stdout(&["ledger", "ledger.jsonl", "--write", "copy.jsonl"]);
    home.add(&session(GONE, "2026-10-15T09:30:00Z", 12_000));
    assert_eq!(verdicts(&home, &["copy.jsonl"])[0][0], "overstated");
}

#[test]
fn appended_adjustments_are_not_made_twice() {
    let (home, received) = two_sessions();
    let json_lines = lines(&[booking(FIRST, "digest", 2000), booking(SECOND, "digest", 3000)]);
    let csv = format!("session;hook;tokens\n{FIRST};digest;2.000\n{SECOND};digest;3.000\n");
    for (ending, original, skipped) in [("jsonl", &json_lines, 0), ("csv", &csv, 0), ("csv", &csv, 1)] {
        let (ledger, entries) = (format!("ledger.{ending}"), format!("entries.{ending}"));
        home.write(&ledger, original);
        home.stdout(&["ledger", &ledger, "--adjustments", &entries, "--force"]);
        let made = home.read(&entries);
        assert!(made.contains(&(received - 3000).to_string()) && !made.contains(FIRST), "{made}");

        home.write(&ledger, original.clone() + &made.split_inclusive('\n').skip(skipped).collect::<String>());
        let found = verdicts(&home, &[&ledger, "--adjustments", "again.jsonl", "--force"]);
        assert_eq!(found, json!([["confirmed", 2000, 2000], ["confirmed", received, received]]));
        assert_eq!(home.read("again.jsonl"), "");
    }
}

#[test]
fn no_file_is_replaced_unasked_and_the_ledger_never() {
    let (home, _) = two_sessions();
    home.write("ledger.jsonl", lines(&[booking(SECOND, "digest", 3000)]));
    home.write("copy.csv", "mine");
    assert_says(&home.error(&["ledger", "ledger.jsonl", "--write", "copy.csv"]), "--force");
    assert_eq!(home.read("copy.csv"), "mine");
    assert_says(&home.error(&["ledger", "ledger.jsonl", "--write", "./ledger.jsonl", "--force"]), "never changed");
    assert_says(&home.error(&["ledger", "ledger.jsonl", "--write", "copy.xlsx"]), ".jsonl, .csv or .tsv");
    assert_says(&home.error(&["ledger", "ledger.jsonl", "--write", "a.csv", "--adjustments", "a.csv"]), "same file");
    home.stdout(&["ledger", "ledger.jsonl", "--write", "copy.csv", "--force"]);
    assert!(home.read("copy.csv").starts_with("session_id,hook,tokens,"));
}

#[test]
fn titles_comments_and_prose_are_copied_in_their_places_and_are_no_rows() {
    let (home, received) = two_sessions();
    let row = booking(SECOND, "digest", 3000);
    let ledgers = [
        (
            "ledger.csv",
            format!("=Spend of 2026\nBy,\"Ann, Bo\"\nsession,hook,tokens\n{SECOND},digest,3000\n"),
            ["=Spend of 2026", "By,\"Ann, Bo\"", ""],
        ),
        ("ledger.jsonl", format!("# Spend\n{row}\n// checked\n"), ["# Spend", "", "// checked"]),
        (
            "ledger.md",
            format!("# Spend\n\n| session | tokens |\n|-|-|\n| {SECOND} | 3000 |\n\nChecked.\n"),
            ["# Spend", "", "Checked."],
        ),
    ];
    for (name, text, notes) in ledgers {
        home.write(name, text);
        assert_says(&home.run(&["ledger", name, "--write", "copy.jsonl", "--force"]).stderr, "wrote 1 row to");
        let copied = objects(&home.read("copy.jsonl"));
        assert_eq!(copied.iter().map(|line| line["shortfall_note"].as_str().unwrap_or("")).collect::<Vec<_>>(), notes);
        for ending in ["jsonl", "csv", "tsv"] {
            let (once, twice) = (format!("once.{ending}"), format!("twice.{ending}"));
            home.stdout(&["ledger", name, "--write", &once, "--force"]);
            let again = home.json(&["ledger", &once, "--write", &twice, "--force"]);
            assert_eq!(
                pick(again["rows"].as_array().unwrap(), "row status received"),
                json!([[1, "confirmed", received]])
            );
            assert_eq!(again["files"][0]["other_rows"], 0);
            assert_eq!(home.read(&once), home.read(&twice));
            assert_says(&home.read(&twice), "Spend");
        }
    }
}
