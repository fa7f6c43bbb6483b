//! Quotes in CSV and TSV.

use super::reading::{assert_reads, assert_refused};
use super::*;

fn build_csv(first_note: &str, second_note: &str) -> String {
    format!("session,tokens,note\n{FIRST},2000,{first_note}\n{SECOND},3000,{second_note}\n")
}

#[test]
fn a_stray_quote_is_refused_by_its_line() {
    for second_note in ["ok", "5\" disk", "disk of 5\"", "\"other", "\"a, b\""] {
        let csv = build_csv("\"fix the", second_note);
        assert_refused("ledger.csv", &csv, "line 2: invalid CSV");
        assert_refused("ledger.tsv", csv.replace(',', "\t").replace('\n', "\r\n"), "line 2: invalid CSV");
    }
    assert_refused("ledger.csv", build_csv("ok", "\"fix the"), "line 3: invalid CSV");
    assert_refused("ledger.csv", build_csv("\"a\nb\"", "\"fix\" the"), "line 4: invalid CSV");
    let quote_in_first_column = format!("note,session,tokens\n\"fix,{FIRST},2000\n5\",{SECOND},3000\n");
    assert_refused("ledger.csv", quote_in_first_column, "line 2: invalid CSV");
}

#[test]
fn a_stray_quote_is_found_far_below_the_header() {
    let rows = format!("{GONE},10,ok\n").repeat(200);
    let csv = format!("session,tokens,note\n{rows}{GONE},10,\"fix\n{rows}{GONE},10,5\"\n");
    assert_refused("ledger.csv", csv, "line 202: invalid CSV");
}

#[test]
fn valid_quotes_and_inch_marks_are_read() {
    for note in ["5\" disk", "disk of 5\"", "\"one\ntwo, three, four\n\nfive\"", "\"say \"\"hi\"\", then\"", "\"\""] {
        assert_reads("ledger.csv", build_csv(note, note), &[]);
    }
}

#[test]
fn a_corrected_copy_opens_even_if_a_cell_contains_a_row() {
    let (home, _) = two_sessions();
    let note = format!("first,b,c,d,e,f,g\n{SECOND},3000,a,b,c,d,e,f,g");
    home.write("ledger.jsonl", lines(&[json!({"session": FIRST, "tokens": 2000, "note": note})]));
    home.stdout(&["ledger", "ledger.jsonl", "--write", "copy.csv"]);
    assert_eq!(verdicts(&home, &["copy.csv"]), json!([["confirmed", 2000, 2000]]));
}

#[test]
fn a_bill_with_a_stray_quote_is_refused() {
    let (home, _) = two_sessions();
    let rows = "2026-10-13,Claude Opus 4.8,1.00,\"lab\n2026-10-14,Claude Opus 4.8,2.00,rack 19\"\n";
    home.write("cost.csv", format!("usage_date_utc,model,cost_usd,workspace\n{rows}"));
    assert_says(&home.error(&["reconcile", "cost.csv"]), "cost.csv: line 2: invalid CSV");
}
