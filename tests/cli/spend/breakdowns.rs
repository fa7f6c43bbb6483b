//! The bill by owner, period and machine, and what is worth changing.

use super::account::{page, text, usage, use_tool};
use crate::support::*;
use serde_json::{Value, json};

/// The plugin `idle` and the server `wiki` are never used. `memo`'s skill and the server `docs` are, and so is a subagent.
fn busy() -> Home {
    let mut session = Transcript::new("s1");
    let listing = format!("- memo:recall: {0}\n- idle:one: {0}\n- idle:two: {0}", &page()[..900]);
    session.attachment(
        json!({"type": "skill_listing", "content": listing, "names": ["memo:recall", "idle:one", "idle:two"]}),
    );
    let blocks = ["docs", "my wiki"].map(|name| format!("## {name}\n{}", &page()[..600]));
    session.attachment(
        json!({"type": "mcp_instructions_delta", "addedNames": ["docs", "my wiki"], "addedBlocks": blocks}),
    );
    session
        .attachment(json!({"type": "agent_listing_delta", "addedLines": ["- crew:scout: Looks around. (Tools: All)"]}));
    use_tool(session.prompt("Go"), "mcp__docs__page", usage(0, 20_000, 100), &page());
    let under_skill = session.response(text(), usage(20_000, 1_100, 1_000)).records.last_mut().unwrap();
    (under_skill["attributionSkill"], under_skill["attributionPlugin"]) = (json!("memo:recall"), json!("memo"));
    let home = Home::with(session.at("2026-10-06T12:00:00Z").response(text(), usage(0, 22_100, 10)));
    home.add(
        Transcript { agent: Some("a1".to_owned()), ..Transcript::new("s1") }
            .prompt("Look")
            .response(text(), usage(0, 8_000, 0)),
    );
    home.write(&format!("{FOLDER}/s1/subagents/agent-a1.meta.json"), r#"{"agentType": "crew:scout"}"#);
    home
}

fn rows(spend: &Value, list: &str, columns: &str) -> Value {
    pick(spend[list].as_array().unwrap(), columns)
}

#[test]
fn an_owners_text_is_apart_from_the_work_under_it() {
    let spend = busy().json(&["spend"]);
    // 20,000 read, 1,100 written and 1,000 of output; and 8,000 written.
    assert_eq!(
        rows(&spend, "by_plugin", "name is_used work_usd"),
        json!([["idle", false, null], ["memo", true, 0.041875], ["crew", true, 0.05]])
    );
    assert_eq!(rows(&spend, "by_mcp", "name is_used"), json!([["docs", true], ["my_wiki", false]]));
    assert_eq!(rows(&spend, "by_agent", "name work_requests"), json!([["crew:scout", 1]]));
    // Each skill was written twice and read once.
    for skill in spend["by_skill"].as_array().unwrap() {
        let tokens = skill["text_tokens"].as_f64().unwrap() / 3.0;
        assert!((skill["text_usd"].as_f64().unwrap() - tokens * 13.0 / 1e6).abs() < 1e-9, "{skill}");
    }
}

#[test]
fn it_opens_with_the_parts_and_then_what_would_have_saved_most() {
    let home = busy();
    let spend = home.json(&["spend"]);
    assert_eq!(
        rows(&spend, "changes", "kind name"),
        json!([["rebuilds", "expired"], ["unused_plugin", "idle"], ["unused_mcp_server", "my_wiki"]])
    );
    assert_eq!(spend["changes"][1]["saved_usd"], spend["by_plugin"][0]["text_usd"]);
    let said = home.stdout(&["spend"]);
    assert!(said.find("Where it went").unwrap() < said.find("Worth changing").unwrap());
    // 21,100 tokens at $5.75 a million more.
    assert_says(&said, "Saves $0.12: 1 request wrote the cache again after it had run out");
    assert_says(&said, "`claude plugin disable idle`");
}

#[test]
fn a_plugin_with_subagents_is_not_called_unused_beside_a_subagent_of_unknown_kind() {
    let home = busy();
    std::fs::remove_file(home.path(&format!("{FOLDER}/s1/subagents/agent-a1.meta.json"))).unwrap();
    assert!(!home.json(&["spend"])["changes"].to_string().contains("crew"));
}

#[test]
fn a_second_copy_would_save_its_cost_and_a_whole_text_would_add_to_it() {
    let mut session = Transcript::new("s1");
    session.plain_hook("SessionStart", "a.sh", &page()).plain_hook("SessionStart", "b.sh", &page());
    let home = Home::with(session.plain_hook("SessionStart", "digest.sh", &digest("Rules", 20_000)).reply());
    let (spend, texts) = (home.json(&["spend"]), home.rows().table("deliveries"));
    assert_eq!(rows(&spend, "changes", "kind name"), json!([["sent_twice", "b"], ["deliver_whole", "digest"]]));
    let tokens = |at: usize, column: &str| texts[at][column].as_f64().unwrap();
    let expected = [tokens(1, "received_tokens"), tokens(2, "received_tokens") - tokens(2, "emitted_tokens")];
    for (change, tokens) in spend["changes"].as_array().unwrap().iter().zip(expected) {
        assert!((change["saved_usd"].as_f64().unwrap() - tokens * 5.0 / 1e6).abs() < 1e-9, "{change}");
    }
    assert_says(&home.stdout(&["spend"]), "- Adds $");
}

#[test]
fn weeks_months_and_machines_and_a_period_beside_the_one_before() {
    let home = busy();
    let spend = home.json(&["spend"]);
    assert_eq!(rows(&spend, "by_week", "name requests"), json!([["2026-W40", 3], ["2026-W41", 1]]));
    assert_eq!(rows(&spend, "by_month", "name requests"), json!([["2026-10", 4]]));

    home.stdout(&["export", "--format", "csv", "--out", "fleet/a", "--machine", "laptop", "--until", "2026-10-02"]);
    home.stdout(&[
        "export",
        "--format",
        "csv",
        "--out",
        "fleet/b",
        "--machine",
        "server",
        "--since",
        "2026-10-03",
        "--redact",
    ]);
    let fleet = home.json(&["spend", "--root", "fleet"]);
    assert_eq!(rows(&fleet, "by_machine", "name requests"), json!([["laptop", 3], ["server", 1]]));
    assert!(!["idle", "wiki", "crew"].iter().any(|name| home.read("fleet/b/context_items.csv").contains(name)));

    let compare = ["spend", "--compare", "--since", "2026-10-05", "--until", "2026-10-11"];
    let both = home.json(&compare);
    assert_eq!(json!([both["billed"]["requests"], both["before"]["billed"]["requests"]]), json!([1, 3]));
    assert_eq!(both["before"]["since"], "2026-09-28T00:00:00Z");
    // 1,100 tokens of output, and then 10.
    assert_says(&home.stdout(&compare), "output $0.0275 $0.0003");
    assert_says(&home.error(&["spend", "--compare", "--by", "day"]), "no day, week or month is in both");
}

#[test]
fn rows_of_export_format_1_say_that_their_parts_are_not_known() {
    let (home, old) = (Home::new(), in_repository("tests/fixtures/export-v1/jsonl"));
    let spend = home.json(&["spend", "--root", &old]);
    assert_eq!(spend["requests_without_parts"], spend["billed"]["requests"]);
    let parts: f64 = spend["parts"].as_array().unwrap().iter().map(|part| part["cost_usd"].as_f64().unwrap()).sum();
    assert!((parts - spend["billed"]["cost_usd"].as_f64().unwrap()).abs() < 1e-9);
    assert_says(&home.stdout(&["spend", "--root", &old]), "An export of format 1 does not know the parts");
    assert_says(&home.error(&["context", "--root", &old]), "export of format 1");
}
