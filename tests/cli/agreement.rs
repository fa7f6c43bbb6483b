//! Views of the same rows must agree: a project's page and the index, redacted rows and plain ones, and so on.

use crate::support::*;
use serde_json::json;

const START: &str = "SessionStart";

fn healthy(id: &str) -> Transcript {
    let mut session = Transcript::new(id);
    session.plain_hook(START, "digest.sh", &digest("Rules", 500)).prompt("Go").reply();
    session
}

fn projects_page(home: &Home, flags: &[&str]) -> String {
    home.stdout(&[&["report", "--out", "out"], flags].concat());
    let files = home.path("out").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let page = files.into_iter().find(|path| path.extension().is_some_and(|ending| ending == "md"));
    std::fs::read_to_string(page.unwrap()).unwrap()
}

#[test]
fn a_damaged_subagents_transcript_withholds_the_projects_all_clear() {
    let home = Home::with(&healthy("s1"));
    assert_says(&projects_page(&home, &[]), "No hook text was lost");
    home.write(&format!("{FOLDER}/s1/subagents/agent-a1.jsonl"), "{\"type\":\"attachment\",\n");
    for flags in [&[][..], &["--redact"]] {
        assert_says(&projects_page(&home, flags), "No loss of hook text was seen");
    }
}

#[test]
fn redacting_changes_no_finding_about_this_programs_own_hooks() {
    let mut session = Transcript::new("s1");
    session.plain_hook(START, "shortfall fit /private/rules.md --part 1/2", &digest("Rules", 9_900));
    let home = Home::with(session.plain_hook(START, "digest.sh", &digest("Digest", 12_000)).prompt("Go").reply());
    home.write("code/app/README.md", "");
    home.stdout(&["rescue", "--install"]);
    home.stdout(&["export", "--out", "shared", "--format", "csv", "--redact"]);
    for root in [".claude", "shared"] {
        let findings = home.json(&["audit", "--root", root])["findings"].clone();
        assert_eq!(pick(findings.as_array().unwrap(), "detector"), json!(["hook-over-cap"]), "{root}");
        assert_says(&home.stdout(&["audit", "--root", root]), "`rescue` is installed");
    }
    assert!(!home.read("shared/deliveries.csv").contains("private"));
}

#[test]
fn a_page_gives_a_ledgers_money_with_its_decimals_and_in_no_currency() {
    let home = Home::with(&healthy("s1"));
    home.write("books.csv", "session,hook,tokens,cost\ns1,digest,125,€0.42\n");
    assert_says(&projects_page(&home, &["--ledger", "books.csv"]), "125 tokens, 0.4200 (money)");
}

#[test]
fn an_accepted_preview_does_not_take_the_headline_from_an_open_loss() {
    let mut session = Transcript::new("s1");
    session.plain_hook(START, "digest.sh", &digest("Digest", 12_000));
    let misplaced = json!({"additionalContext": digest("Notes", 300)}).to_string();
    session.records.push(json!({"type": "attachment", "uuid": "u9", "sessionId": "s1", "attachment": {
        "type": "hook_success", "hookEvent": START, "command": "notes.sh", "stdout": misplaced, "content": "", "exitCode": 0
    }}));
    let home = Home::with(session.prompt("Go").reply());
    home.write(".claude/shortfall.toml", "[[accept]]\ndetector = \"hook-over-cap\"\n");
    assert_says(&home.stdout(&["audit"]), "1 of 1 session got a hook's text only in part, or not at all.");

    home.write(".claude/shortfall.toml", "[[accept]]\ndetector = \"hook-over-kap\"\n");
    assert_says(&home.error(&["report", "--out", "out"]), "hook-over-kap");
}

#[test]
fn verify_follows_no_path_in_an_export() {
    let home = Home::with(&healthy("s1"));
    home.write("rules.md", digest("Rules", 500));
    home.stdout(&["export", "--out", "history", "--format", "csv"]);
    let arrived = |root| home.json(&["verify", "rules.md", "--root", root])["sessions"][0]["arrived"].clone();
    assert_eq!([".claude", "history"].map(arrived), ["whole", "unknown"]);
}

#[test]
fn a_row_without_a_price_in_one_period_is_not_new_in_the_other() {
    let (mut earlier, mut later) = (Transcript::new("s1"), Transcript::new("s2"));
    earlier.model = "another-vendors".to_owned();
    let home = Home::with(earlier.at("2026-10-01T12:00:00Z").prompt("Go").reply());
    home.add(later.at("2026-10-02T12:00:00Z").prompt("Go").reply());
    let said =
        home.stdout(&["spend", "--compare", "--by", "project", "--since", "2026-10-02", "--until", "2026-10-02"]);
    assert_says(&said, "app unpriced $");
}
