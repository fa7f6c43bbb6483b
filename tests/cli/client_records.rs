//! Each kind of loss, on records that the real client wrote. `tests/fixtures/client` says how they were made.

mod first_screen;
mod hooks;
mod newer_hooks;
mod plugins;
mod requests;
mod silent_drops;
mod texts;

use crate::support::*;
use serde_json::{Value, json};

const VERDICT: &str = "outcome cause is_loss";
const ALL_CLEAR: &str = "was lost";

/// The fixtures' texts are numbered lines of 45 units, with a line end between each two.
const fn size_of_lines(count: usize) -> usize {
    count * 46 - 1
}

/// The rows with this label, of any source.
fn labelled(rows: &Rows, label: &str, columns: &str) -> Value {
    pick(rows.table("deliveries").iter().filter(|row| row["label"] == label), columns)
}

#[track_caller]
fn assert_audit_says(home: &Home, expected: &[&str]) -> String {
    let audit = home.stdout(&["audit", "--all"]);
    expected.iter().for_each(|words| assert_says(&audit, words));
    audit
}

/// The exit codes of `--fail-on-loss` and `--fail-on-any-loss`.
fn exit_codes(home: &Home) -> [i32; 2] {
    ["--fail-on-loss", "--fail-on-any-loss"].map(|flag| home.run(&["audit", flag]).code)
}
