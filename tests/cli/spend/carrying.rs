//! Each text's tokens, and what it cost to carry them.

use super::*;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// 2,000 units with 470 words and stops, each of them a token or more.
fn prose() -> String {
    "The ferry left before dawn, and the town slept on. ".repeat(40)[..2000].to_owned()
}

fn sender(transcript: &Transcript, label: &str) -> Value {
    named(&Home::with(transcript).json(&["spend"])["senders"], "label", label).clone()
}

/// A tool's result between a prompt of 20,000 with 50 of output, and a prompt that is `growth` larger than both.
fn tool_loop(model: &str, growth: u64) -> Transcript {
    let mut session = Transcript::new("s1");
    session.model = model.to_owned();
    let call = json!({"type": "tool_use", "id": "toolu_1", "name": "Bash", "input": {"command": "cat story"}});
    session.prompt("Go").response(call, usage(0, 20_000, 0, 50)).result("toolu_1", &prose(), json!({}));
    answer(&mut session, usage(0, 50 + growth, 20_000, 5));
    session
}

#[test]
fn a_result_that_stands_alone_is_measured_and_any_other_estimated() {
    let [less, more] = [650, 750].map(|growth| sender(&tool_loop("claude-opus-4-8", growth), "Bash"));
    assert_eq!([&less["measured_tokens"], &less["emitted_tokens"]], [&less["received_tokens"]; 2]);
    assert_eq!(number(&more["received_tokens"]) - number(&less["received_tokens"]), 100.0);
    // The API frames a result with a few tokens of its own.
    assert!((610.0..=650.0).contains(&number(&less["received_tokens"])), "{less}");

    // This much growth holds something besides the result.
    let [older, newer] = ["claude-opus-4-6", "claude-opus-4-8"].map(|model| sender(&tool_loop(model, 5000), "Bash"));
    assert_eq!([&older["measured_tokens"], &newer["measured_tokens"]], [0, 0]);
    let [older, newer] = [older, newer].map(|bash| number(&bash["received_tokens"]));
    // A tool result gets the quick estimate, which can be a fifth off on prose.
    assert!(0.8 * 470.0 <= older && older < newer && newer < 800.0, "{older} and {newer}");

    let unknown = sender(&tool_loop("glm-4.6", 650), "Bash");
    assert_eq!([&unknown["deliveries_uncounted"], &unknown["received_tokens"]], [1, 0]);
}

#[test]
fn a_result_beside_another_text_is_not_measured() {
    let mut session = tool_loop("claude-opus-4-8", 650);
    session.parent = session.records.pop().unwrap()["parentUuid"].as_str().map(str::to_owned);
    answer(session.context_hook("PostToolUse", "lint.sh", "Two warnings"), usage(0, 700, 20_000, 5));
    assert_eq!(sender(&session, "Bash")["measured_tokens"], 0);
}

/// A hook's text, written to the cache behind a system prompt that is cached already.
fn started() -> Transcript {
    let mut session = Transcript::new("s1");
    answer(session.context_hook("SessionStart", "notes.sh", &prose()).prompt("Go"), usage(0, 5000, 15_000, 10));
    session
}

#[track_caller]
fn assert_paid_for_each_token(home: &Home, flags: &[&str], usd_a_million: f64) {
    let spend = home.json(&[&["spend"], flags].concat());
    let hook = named(&spend["senders"], "label", "notes");
    let (cost, bill) = (number(&hook["received_tokens"]) * usd_a_million / 1e6, number(&spend["billed"]["cost_usd"]));
    assert!(cost > 0.0);
    assert_usd(&hook["cost_usd"], cost);
    assert_usd(&hook["share_of_bill"], cost / bill);
    assert_usd(&spend["rest_usd"], bill - cost);
}

#[test]
fn a_warm_cache_is_written_once_and_then_read() {
    let mut session = started();
    answer(session.prompt("On"), usage(0, 100, 20_000, 10));
    answer(session.at("2026-10-02T12:00:00Z").prompt("On"), usage(0, 100, 20_100, 10));
    assert_paid_for_each_token(&Home::with(&session), &[], 6.25 + 0.5 + 0.5);
    assert_paid_for_each_token(&Home::with(&session), &["--until", "2026-10-01"], 6.25 + 0.5);
}

#[test]
fn an_expired_cache_is_written_again() {
    let mut for_an_hour = usage(0, 20_200, 0, 10);
    for_an_hour["cache_creation"] = json!({"ephemeral_1h_input_tokens": 20_200});
    let mut session = started();
    answer(session.prompt("After lunch"), usage(0, 5100, 15_000, 10));
    answer(session.prompt("The next day"), for_an_hour);
    assert_paid_for_each_token(&Home::with(&session), &[], 6.25 + 6.25 + 10.0);
}

#[test]
fn a_compaction_ends_the_carrying() {
    let mut session = started();
    answer(session.prompt("On"), usage(0, 100, 20_000, 10));
    answer(session.compact().prompt("Summary"), usage(0, 2000, 15_000, 10));
    assert_paid_for_each_token(&Home::with(&session), &[], 6.25 + 0.5);
}

#[test]
fn a_fork_carries_its_parents_text_and_a_subagent_does_not() {
    let (session, mut agent) = (started(), Transcript::new("s1"));
    agent.agent = Some("a1".to_owned());
    let home = Home::with(&session);
    home.add(answer(session.fork("s2").prompt("On"), usage(0, 100, 20_000, 10)));
    home.add(agent.prompt("Look").reply());
    assert_paid_for_each_token(&home, &[], 6.25 + 0.5);
}

#[test]
fn reading_a_saved_file_back_is_the_hooks_cost() {
    let (mut session, text) = (Transcript::new("s1"), digest("Digest", 12_000));
    session.context_hook("SessionStart", "digest.sh", &text).prompt("Go");
    session.read(&session.last_saved_path(), &text, 1, 240).reply();
    let home = Home::with(&session);
    let spend = home.json(&["spend"]);
    assert_eq!(spend["senders"].as_array().unwrap().len(), 1, "Read is no sender here: {spend:#}");
    let hook = &spend["senders"][0];
    let [emitted, received, read] =
        ["emitted", "received", "read_back"].map(|of| number(&hook[format!("{of}_tokens")]));
    assert!(received < emitted / 4.0 && emitted < read, "{hook}");
    // Nothing is cached. Two requests carry the notice, and the second also the file.
    assert_usd(&hook["read_back_usd"], read * 5e-6);
    assert_usd(&hook["cost_usd"], (2.0 * received + read) * 5e-6);
    assert_eq!(hook["previews_dearer_than_whole"], 0);

    (0..10).for_each(|_| _ = session.prompt("On").reply());
    assert_says(
        &Home::with(&session).stdout(&["spend", "--by", "hook"]),
        "1 preview cost more, once read back, than the whole text",
    );
}

#[derive(Clone, Debug)]
enum Step {
    Hook(usize),
    Tool(usize),
    Answer([u64; 3]),
    Rewind(usize),
    /// Keeps this many of the last records.
    Compact(usize),
    Fork,
    NextDay,
    Model(&'static str),
}

/// The usage has nothing to do with the texts, and is often far too small for them.
fn any_step() -> impl Strategy<Value = Step> {
    let (size, tokens) = (|| select(&[60, 3000, 9000, 14_000][..]), || select(&[0, 0, 40, 900, 6000][..]));
    prop_oneof![
        3 => size().prop_map(Step::Hook),
        2 => size().prop_map(Step::Tool),
        6 => [tokens(), tokens(), tokens()].prop_map(Step::Answer),
        1 => (0..30_usize).prop_map(Step::Rewind),
        1 => (0..5_usize).prop_map(Step::Compact),
        1 => Just(Step::Fork),
        1 => Just(Step::NextDay),
        1 => select(&["claude-haiku-4-5", "claude-fable-5", "glm-4.6"][..]).prop_map(Step::Model),
    ]
}

fn home_after(steps: &[Step]) -> Home {
    let (home, mut session) = (Home::new(), Transcript::new("s"));
    answer(session.prompt("Go"), usage(1, 0, 0, 0));
    for (at, step) in steps.iter().enumerate() {
        match *step {
            Step::Hook(size) => _ = session.context_hook("UserPromptSubmit", "notes.sh", &digest("Notes", size)),
            Step::Tool(size) => {
                let id = format!("toolu_{at}");
                session.response(json!({"type": "tool_use", "id": id, "name": "Bash"}), usage(0, 30, 500, 0));
                session.result(&id, &digest("Log", size), json!({}));
            }
            Step::Answer([input, written, read]) => _ = answer(&mut session, usage(input, written, read, 0)),
            Step::Rewind(to) => {
                session.parent = session.records[to % session.records.len()]["uuid"].as_str().map(str::to_owned)
            }
            Step::Compact(kept) => {
                let uuids: Vec<_> =
                    session.records.iter().rev().take(kept).map(|record| record["uuid"].clone()).collect();
                session.compact().records.last_mut().unwrap()["compactMetadata"] =
                    json!({"preservedMessages": {"uuids": uuids}});
            }
            Step::Fork => {
                home.add(&session);
                session = session.fork(&format!("fork{at}"));
            }
            Step::NextDay => session.clock += chrono::TimeDelta::days(1),
            Step::Model(model) => session.model = model.to_owned(),
        }
    }
    home.add(&session);
    home
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_parts_never_add_up_to_more_than_the_bill(steps in prop::collection::vec(any_step(), 1..30)) {
        let home = home_after(&steps);
        home.stdout(&["export", "--out", "kept", "--format", "jsonl"]);
        let filters = [&[][..], &["--since", "2026-10-02"], &["--until", "2026-10-01"], &["--project", "app"]];
        for (root, filter) in [".claude", "kept"].into_iter().flat_map(|root| filters.map(|filter| (root, filter))) {
            let spend = home.json(&[&["spend", "--root", root], filter].concat());
            let usd = |value: &Value| value.as_f64().unwrap_or(0.0);
            let bill = usd(&spend["billed"]["cost_usd"]);
            for breakdown in ["senders", "sources", "projects"] {
                let parts: f64 = spend[breakdown].as_array().unwrap().iter().map(|part| usd(&part["cost_usd"])).sum();
                prop_assert!(parts <= bill + 1e-12, "{breakdown} of {root} {filter:?}: {parts} of {bill}");
                prop_assert!((parts + usd(&spend["rest_usd"]) - bill).abs() < 1e-12);
            }
        }
    }
}
