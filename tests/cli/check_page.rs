//! `check --page`. scripts/check_page.py drives the page itself.

use crate::support::*;
use serde_json::{Value, json};

fn data_of(page: &str) -> Value {
    let (_, rest) = page.split_once("type=\"application/json\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn the_copy_in_the_manual_is_current() {
    let home = Home::new();
    home.stdout(&["check", "--page", "page.html"]);
    let checked_in = std::fs::read_to_string(in_repository("docs/limits.html")).unwrap();
    assert!(home.read("page.html") == checked_in, "docs/limits.html is stale: run scripts/refresh_reports.sh");
}

#[test]
fn its_cases_lie_on_both_sides_of_the_budget_in_force() {
    let home = Home::new();
    home.stdout(&["check", "--page", "page.html", "--transcript-mib", "2", "--instructions-kib", "999999999"]);
    let data = data_of(&home.read("page.html"));
    let cases = data["cases"].as_array().unwrap().iter().filter(|case| case["rule"] == "transcript-size");
    let found: Vec<Value> = cases.map(|case| json!([case["bytes"], case["expected"]["passes"]])).collect();
    assert_eq!(found, [json!([2_097_152, true]), json!([2_097_153, false])]);
}

#[test]
fn it_replaces_a_page_and_no_other_file() {
    let home = Home::new();
    (0..2).for_each(|_| _ = home.stdout(&["check", "--page", "page.html"]));
    home.write("notes.html", "mine");
    assert_says(&home.error(&["check", "--page", "notes.html"]), "notes.html exists");
    assert_eq!(home.read("notes.html"), "mine");
}
