//! `shortfall verify`.

use crate::support::*;
use serde_json::{Value, json};

const START: &str = "SessionStart";

fn home_with(text: &str) -> Home {
    let home = Home::new();
    home.write("d.md", format!("{text}\n"));
    home
}

fn verify(home: &Home, transcript: &Transcript) -> Ran {
    home.add(transcript);
    home.run(&["verify", "d.md", "--session", &transcript.session])
}

#[track_caller]
fn assert_missing(ran: Ran, reason: &str) {
    assert_eq!(ran.code, 1, "{}{}", ran.stdout, ran.stderr);
    assert_says(&ran.stdout, reason);
}

fn with_parts(home: &Home, parts: &[&str]) -> Transcript {
    let mut transcript = Transcript::new("s1");
    for part in parts {
        transcript.plain_hook(START, part, home.stdout(&["fit", "d.md", "--part", part]).trim());
    }
    transcript.prompt("Hi").reply();
    transcript
}

#[test]
fn a_text_is_whole_until_it_is_compacted_away() {
    let text = digest("Rules", 5_000);
    let (home, mut transcript) = (home_with(&text), Transcript::new("s1"));
    transcript.context_hook(START, "d.sh", &format!("Read this:\n{text}\nThanks")).prompt("Hi").reply();
    assert_eq!(verify(&home, &transcript).code, 0);
    assert_missing(verify(&home, transcript.compact()), "compacted away");
    transcript.prompt("Go on").reply();
    assert_missing(verify(&home, &transcript), "compacted away");
    transcript.plain_hook(START, "d.sh", &text);
    assert_eq!(verify(&home, &transcript).code, 0);
}

#[test]
fn a_preview_is_not_the_text_until_the_rest_is_read() {
    let text = digest("Rules", 12_000);
    let (home, mut transcript) = (home_with(&text), Transcript::new("s1"));
    transcript.plain_hook(START, "d.sh", &text).prompt("Hi").reply();
    assert_missing(verify(&home, &transcript), "only a preview");
    let saved = transcript.last_saved_path();
    transcript.read(&saved, &text, 41, 100).reply();
    assert_missing(verify(&home, &transcript), "line 141 is the first that is missing");
    transcript.read(&saved, &text, 141, 100).reply();
    assert_eq!(verify(&home, &transcript).code, 0);
}

#[test]
fn parts_add_up_in_any_order_and_a_repeat_does_not_replace_a_missing_one() {
    for text in [digest("Rules", 25_000), "😀".repeat(12_500), "同じ行です。\r\n".repeat(3_000)] {
        let home = home_with(&text);
        assert_eq!(verify(&home, &with_parts(&home, &["3/3", "1/3", "2/3"])).code, 0);
        assert_missing(verify(&home, &with_parts(&home, &["1/3", "3/3", "1/3"])), "the first that is missing");
        assert_missing(verify(&home, &with_parts(&home, &["1/2", "2/2"])), "the first that is missing");
    }
}

#[test]
fn an_older_version_is_not_the_text() {
    let old = digest("Rules", 25_000);
    let home = home_with(&old);
    let transcript = with_parts(&home, &["1/3", "2/3", "3/3"]);
    let without_a_rule: String = old.split_inclusive('\n').filter(|line| !line.starts_with("- rule 250 ")).collect();
    for new in [old.replace("rule 250 ", "rule 250, changed, "), format!("{old}\n- new"), without_a_rule] {
        home.write("d.md", new);
        assert_missing(verify(&home, &transcript), "not whole");
    }
}

#[test]
fn what_the_model_never_got_does_not_count() {
    let text = digest("Rules", 3_000);
    let (home, mut transcript) = (home_with(&text), Transcript::new("s1"));
    transcript.hook_ran(START, "d.sh", &json!({"additionalContext": text}).to_string(), "").prompt("Hi");
    let call = transcript.call("Bash", json!({"command": "cat d.md"}));
    transcript.result(&call, "done", json!({"stdout": text})).plain_hook("PostToolUse", "after.sh", &text).reply();
    let mut subagent = Transcript { agent: Some("a1".to_owned()), ..Transcript::new("s1") };
    home.add(subagent.prompt("Look").bash("cat d.md", &text).reply());
    assert_missing(verify(&home, &transcript), "none of it is in the context");
}

#[test]
fn as_a_hook_it_prints_nothing_and_errs_toward_sending() {
    let text = digest("Rules", 3_000);
    let home = home_with(&text);
    let path = home.add(Transcript::new("s1").plain_hook(START, "d.sh", &text).prompt("Hi").reply());
    let code = |input: Value| {
        let ran = home.run_with_input(&["verify", "d.md", "--as-hook"], &input.to_string());
        assert_eq!((ran.stdout.as_str(), ran.stderr.is_empty()), ("", ran.code == 0));
        ran.code
    };
    let starts = ["resume", "compact", "clear"].map(|source| code(json!({"transcript_path": path, "source": source})));
    assert_eq!(starts, [0, 1, 1]);
    assert_eq!(code(json!({"session_id": "s1"})), 0);
    assert_eq!(code(json!({"transcript_path": path, "agent_id": "a1"})), 1);
    assert_eq!(code(json!({"session_id": "s2", "transcript_path": home.path("s2.jsonl")})), 1);
    assert_eq!(code(json!("not an object")), 1);
}

#[test]
fn a_session_is_found_by_the_start_of_its_id_if_that_is_unique() {
    let text = digest("Rules", 3_000);
    let home = home_with(&text);
    home.add(Transcript::new("abc-1").plain_hook(START, "d.sh", &text).prompt("Hi").reply());
    home.add(Transcript::new("abd-2").prompt("Hi").reply());
    let verify = |id| home.run(&["verify", "d.md", "--session", id]);
    assert_eq!(verify("abc").code, 0);
    assert_missing(verify("ab"), "2 sessions start with ab");
    assert_missing(verify("x"), "no transcript of session x");
    assert_says(&home.error(&["verify", "gone.md", "--session", "abc"]), "gone.md");
}

#[test]
fn without_a_session_each_one_is_listed() {
    let text = digest("Rules", 12_000);
    let home = home_with(&text);
    home.add(Transcript::new("s1").prompt("Hi").bash("cat d.md", &text).reply());
    home.add(Transcript::new("s2").prompt("Hi").bash("cat d.md", &text).reply().compact().prompt("On").reply());
    home.add(Transcript::new("s3").plain_hook(START, "d.sh", &text).prompt("Hi").reply());
    home.add(Transcript::new("s4").prompt("Hi").reply());
    let mut old = Transcript { release: "2.1.87".to_owned(), ..Transcript::new("s5") };
    home.add(old.prompt("Hi").reply());
    let listed = home.json(&["verify", "d.md"]);
    let rows = listed["sessions"].as_array().unwrap();
    let rows: Vec<Value> = rows.iter().map(|row| json!([row["arrived"], row["arrived_units"], row["whole"]])).collect();
    let expected = json!([
        ["whole", 12_000, true],
        ["whole", 12_000, false],
        ["part", 2_000, false],
        ["none", 0, false],
        ["unknown", null, false]
    ]);
    assert_eq!(json!(rows), expected);
    assert_says(&home.stdout(&["verify", "d.md"]), "arrived whole in 2 of 5 sessions, and in part in 1");
    assert_missing(verify(&home, &old), "does not record what hooks send");
}
