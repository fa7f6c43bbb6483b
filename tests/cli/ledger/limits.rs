//! The limits on a file, and the higher ones on what `shortfall` wrote.

use super::reading::assert_refused;
use super::*;

#[test]
fn values_are_counted_before_they_are_parsed() {
    // Neither text is a ledger, so a parser that came first would give another error.
    assert_refused("long.json", format!("[{}", "0,".repeat(8_000_001)), "over the limit of 8000000 values");
    assert_refused("long.csv", ";".repeat(8_000_001), "over the limit of 8000000 values");
}

#[test]
fn a_copy_opens_though_it_is_past_the_limits_of_its_ledger() {
    let (home, received) = two_sessions();
    let names: String = (0..9_997).map(|number| format!(",c{number}")).collect();
    home.write("wide.csv", format!("session,hook,tokens{names}\n{SECOND},digest,3000{}\n", ",x".repeat(9_997)));
    home.stdout(&["ledger", "wide.csv", "--write", "copy.csv"]);
    assert_eq!(home.read("copy.csv").lines().next().unwrap().split(',').count(), 10_005);
    assert_eq!(verdicts(&home, &["copy.csv"]), json!([["confirmed", received, received]]));
}
