//! Each request's input, divided among its senders.

use crate::support::*;
use serde_json::{Value, json};

pub fn usage(read: u64, written: u64, output: u64) -> Value {
    json!({"input_tokens": 0, "cache_read_input_tokens": read, "cache_creation_input_tokens": written, "output_tokens": output})
}

pub fn text() -> Value {
    json!({"type": "text", "text": "OK"})
}

/// A response that calls `tool`, and its result.
pub fn use_tool(session: &mut Transcript, tool: &str, usage: Value, result: &str) -> String {
    let id = format!("toolu_{}_{}", session.session, session.records.len());
    session.response(json!({"type": "tool_use", "id": id, "name": tool, "input": {}}), usage).result(
        &id,
        result,
        json!({}),
    );
    id
}

/// The tokens of one part in a request of the last session.
fn held(home: &Home, at: &str, part: &str) -> i64 {
    let context = home.json(&["context", "--at", at]);
    let items = context["items"].as_array().unwrap().iter().filter(|item| item["part"] == part);
    items.map(|item| item["tokens"].as_i64().unwrap()).sum()
}

fn cost_of(spend: &Value, part: &str) -> f64 {
    spend["parts"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["part"] == part)
        .map_or(0.0, |row| row["cost_usd"].as_f64().unwrap())
}

/// Prose of about 1,000 tokens.
pub fn page() -> String {
    "The build failed because the schema and its migration were not in the same commit. ".repeat(42)
}

#[test]
fn the_growth_is_the_reply_and_the_result_and_each_is_paid_where_it_stands() {
    let mut session = Transcript::new("s1");
    use_tool(session.prompt("Go"), "Bash", usage(0, 20_000, 100), &page());
    session.response(text(), usage(20_000, 1_100, 50)).prompt("On").response(text(), usage(21_100, 60, 10));
    let home = Home::with(&session);
    assert_eq!(["replies", "tool_results"].map(|part| held(&home, "2", part)), [100, 1_000]);
    assert_eq!(held(&home, "last", "replies"), 150);
    assert_eq!(held(&home, "1", "opening") + held(&home, "1", "prompts"), 20_000);

    // On Opus 4.8 a token costs $6.25 a million to write and $0.50 to read, and $25 as output.
    let spend = home.json(&["spend"]);
    for (part, millionths) in
        [("tool_results", 1_000.0 * 6.75), ("replies", 100.0 * 6.75 + 50.0 * 6.25), ("output", 4_000.0)]
    {
        assert!((cost_of(&spend, part) * 1e6 - millionths).abs() < 1e-3, "{part}: {spend}");
    }
}

#[test]
fn what_nothing_explains_is_not_spread_around() {
    let mut session = Transcript::new("s1");
    use_tool(session.prompt("Go"), "Bash", usage(0, 20_000, 100), "done");
    let home = Home::with(session.response(text(), usage(20_000, 5_100, 10)));
    assert!((4_900..5_000).contains(&held(&home, "2", "unexplained")));
    assert_eq!(held(&home, "2", "replies"), 100);
}

#[test]
fn an_image_takes_the_growth_that_its_record_does_not_show() {
    let mut session = Transcript::new("s1");
    session.prompt("Go").response(text(), usage(0, 20_000, 10));
    let image = json!([{"type": "image", "source": {"data": "AAAA"}}]);
    session.record(json!({"type": "user", "message": {"role": "user", "content": image}}));
    let home = Home::with(session.response(text(), usage(20_000, 1_510, 10)));
    assert_eq!(held(&home, "2", "prompts") - held(&home, "1", "prompts"), 1_500);
}

#[test]
fn thinking_that_a_later_request_drops_leaves_the_replies() {
    let mut session = Transcript::new("s1");
    let thinking = json!({"type": "thinking", "thinking": ""});
    session.prompt("Go").response(thinking.clone(), usage(0, 20_000, 3_000));
    use_tool(&mut session, "Bash", usage(20_000, 3_000, 40), &page());
    session.response(thinking, usage(23_000, 1_040, 2_000));
    // All 5,000 tokens of thinking are gone, and the prompt has about 8.
    let home = Home::with(session.prompt("On").response(text(), usage(20_000, 1_048, 10)));
    assert_eq!(held(&home, "3", "replies"), 3_040);
    assert!((30..50).contains(&held(&home, "4", "replies")));
    assert_eq!((held(&home, "4", "tool_results"), held(&home, "4", "unexplained")), (1_000, 0));
    assert_eq!(home.rows().select("requests", "rebuild_cause"), json!([null, null, null, "messages_changed"]));
}

#[test]
fn results_that_are_cleared_leave_with_a_record_or_without() {
    for has_record in [true, false] {
        let mut session = Transcript::new("s1");
        let call = use_tool(session.prompt("Go"), "Bash", usage(0, 20_000, 100), &page());
        use_tool(&mut session, "Read", usage(20_000, 1_100, 100), &page());
        session.response(text(), usage(21_100, 1_100, 20));
        if has_record {
            let cleared = json!({"compactedToolIds": [call]});
            session
                .record(json!({"type": "system", "subtype": "microcompact_boundary", "microcompactMetadata": cleared}));
        }
        let home = Home::with(session.response(text(), usage(20_100, 1_120, 10)));
        assert_eq!(["tool_results", "replies"].map(|part| held(&home, "4", part)), [1_000, 220], "{has_record}");
    }
}

#[test]
fn a_compaction_starts_from_its_summary_and_a_fork_goes_on_with_its_parents_context() {
    let mut parent = Transcript::new("s1");
    use_tool(parent.prompt("Go"), "Bash", usage(0, 20_000, 100), &page());
    parent.response(text(), usage(20_000, 1_100, 20));
    let (home, mut fork) = (Home::with(&parent), parent.fork("s2"));
    fork.response(text(), usage(21_100, 20, 10)).compact();
    fork.record(json!({"type": "user", "isCompactSummary": true, "message": {"role": "user", "content": page()}}));
    home.add(fork.response(text(), usage(20_000, 1_000, 10)));
    assert_eq!(["tool_results", "replies", "summaries"].map(|part| held(&home, "1", part)), [1_000, 120, 0]);
    assert_eq!(["tool_results", "replies"].map(|part| held(&home, "2", part)), [0, 0]);
    assert!((700..1_300).contains(&held(&home, "2", "summaries")));
    assert_says(&home.stdout(&["spend"]), "4 requests cost at least");
}

#[test]
fn a_recorded_request_names_the_system_prompt_and_each_tool_with_its_server() {
    let mut session = Transcript { release: "2.1.358".to_owned(), ..Transcript::new("s1") };
    let tool = |name: &str| json!({"name": name, "description": page(), "input_schema": {}});
    let request = |session: &mut Transcript, hash: &str, tools: Value, keep: u64| {
        let shape = json!({"system": [{"type": "text", "text": page()}], "tools": tools});
        session.records.push(json!({"type": "api-request-shape", "shapeHash": hash, "shape": shape}));
        session.records.push(json!({"type": "api-request", "shapeHash": hash, "keep": keep, "tail": ["a"]}));
    };
    request(session.prompt("Go"), "h1", json!([tool("Bash"), tool("mcp__plugin_memo_notes__find")]), 0);
    request(session.response(text(), usage(0, 3_000, 10)), "h2", json!([tool("Bash")]), 1);
    let home = Home::with(session.response(text(), usage(0, 2_010, 10)));

    let context = home.json(&["context"]);
    let items = context["items"].as_array().unwrap();
    assert_eq!(
        pick(items, "part label plugin mcp_server"),
        json!([
            ["tool_definitions", "mcp__plugin_memo_notes__find", "memo", "plugin_memo_notes"],
            ["tool_definitions", "Bash", null, null],
            ["system_prompt", "system prompt", null, null],
            ["prompts", "prompt", null, null],
        ])
    );
    assert!(items[..3].iter().all(|item| (960..1_040).contains(&item["tokens"].as_i64().unwrap())), "{context}");
    assert!(!home.stdout(&["context", "--at", "2"]).contains("memo"));
    assert_eq!(
        home.rows().select("requests", "rebuilt_tokens rebuild_cause"),
        json!([[0, null], [2_010, "tools_changed"]])
    );
}

#[test]
fn context_says_what_was_cut_and_refuses_a_request_that_there_is_not() {
    let home =
        Home::with(Transcript::new("s1").plain_hook("SessionStart", "digest.sh", &digest("Rules", 12_000)).reply());
    assert_eq!(
        pick(home.json(&["context", "s1"])["cuts"].as_array().unwrap(), "label lost_units"),
        json!([["digest", 10_001]])
    );
    assert_says(&home.stdout(&["context"]), "Request 1 of 1 in session s1 held 50,000 tokens");
    assert_says(&home.error(&["context", "--at", "2"]), "has only 1");
    assert_says(&home.error(&["context", "--at", "0"]), "expected a number from 1");
}
