//! What holds for any transcripts.

use super::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use std::collections::HashSet;

const FIGURES: &str = "delivery_id session_id name outcome cause emitted_units kept_units recovered requests cost_usd";

fn take_step(t: &mut Transcript, step: u8) {
    let text = digest("Rules \"q\" \\ {", 12_000);
    match step {
        0 => t.context_hook(START, "digest.sh", &text),
        1 => t.plain_hook(PROMPT, "status.sh", "naïve 😀 }\""),
        2 => t.unnamed_context(PROMPT, &text),
        3 => t.hook_ran(START, "top.sh", r#"{"additionalContext": "text"}"#, ""),
        4 => t.compact(),
        5 if !t.saved.is_empty() => t.read(&t.last_saved_path(), &text, 1, 2000),
        6 => {
            let call = t.call("Grep", json!({}));
            let sent = t.save(&format!("{call}.txt"), &text);
            t.result(&call, &sent, json!({"content": text}))
        }
        7 => t.attachment(json!({"type": "skill_listing", "content": "- a: one\n- b", "names": ["a", "b"]})),
        _ => t.bash("ls", "a\tb"),
    }
    .reply();
}

/// A session, its fork, and another session.
fn any_transcripts() -> impl Strategy<Value = [Transcript; 3]> {
    prop::array::uniform4(prop::collection::vec(0..9_u8, 1..5)).prop_map(|[shared, own, forked, other]| {
        let walk = |mut transcript: Transcript, steps: Vec<u8>| {
            steps.into_iter().for_each(|step| take_step(&mut transcript, step));
            transcript
        };
        let start = walk(Transcript::new("s1"), shared);
        [walk(start.clone(), own), walk(start.fork("s2"), forked), walk(Transcript::new("s3"), other)]
    })
}

fn home_of(transcripts: &[Transcript]) -> Home {
    let home = Home::new();
    transcripts.iter().for_each(|transcript| _ = home.add(transcript));
    home
}

/// Rows of one instant are in the order of their files, so these are sorted.
fn figures(rows: &Rows, columns: &str) -> Vec<String> {
    let mut lines: Vec<String> =
        rows.select("deliveries", columns).as_array().unwrap().iter().map(Value::to_string).collect();
    lines.sort();
    lines
}

/// The same JSON with spaces, its keys turned round by `turn`, and all that is not ASCII escaped.
fn respelled(value: &Value, turn: usize) -> String {
    match value {
        Value::Object(fields) => {
            let mut fields: Vec<_> =
                fields.iter().map(|(key, value)| format!("\"{key}\" :\t{}", respelled(value, turn))).collect();
            let by = turn % fields.len().max(1);
            fields.reverse();
            fields.rotate_left(by);
            format!("{{ {} }}", fields.join(" , "))
        }
        Value::Array(items) => {
            format!("[ {} ]", items.iter().map(|item| respelled(item, turn)).collect::<Vec<_>>().join(", "))
        }
        _ => {
            let escaped = |unit: u16| match u8::try_from(unit) {
                Ok(b'/') => r"\/".to_owned(),
                Ok(byte @ ..0x80) if byte != b'<' => char::from(byte).to_string(),
                _ => format!("\\u{unit:04x}"),
            };
            value.to_string().encode_utf16().map(escaped).collect()
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 16, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 8, ..Config::default() })]

    #[test]
    fn a_cut_at_any_byte_doubles_no_row_and_changes_no_other_session(transcripts in any_transcripts(), at: Index, is_fork: bool) {
        let (home, cut) = (home_of(&transcripts), &transcripts[if is_fork { 1 } else { 2 }]);
        let others = |rows: &Rows| {
            let mut lines = figures(rows, "session_id delivery_id name outcome emitted_units recovered");
            lines.retain(|line| !line.starts_with(&format!("[\"{}\"", cut.session)));
            lines
        };
        let (before, text) = (home.rows(), cut.text());
        home.write(&cut.relative_path(), &text.as_bytes()[..at.index(text.len())]);
        let after = home.rows();
        prop_assert_eq!(others(&after), others(&before));
        let ids = figures(&after, "delivery_id");
        prop_assert_eq!(ids.iter().collect::<HashSet<_>>().len(), ids.len());
        prop_assert!(ids.len() <= before.table("deliveries").len());
    }

    #[test]
    fn copies_of_files_in_any_order_change_nothing(transcripts in any_transcripts(), copies in prop::collection::vec((0..3_usize, "[a-z]{3}", any::<Index>()), 1..5)) {
        let home = home_of(&transcripts);
        let before = home.rows();
        for (number, (which, folder, at)) in copies.into_iter().enumerate() {
            let (transcript, text) = (&transcripts[which], transcripts[which].text());
            let length = if number % 2 == 0 { text.len() } else { at.index(text.len()) };
            home.write(&format!(".claude/projects/-{folder}/{}.jsonl", transcript.session), &text.as_bytes()[..length]);
        }
        let after = home.rows();
        prop_assert_eq!(figures(&after, FIGURES), figures(&before, FIGURES));
        prop_assert_eq!(after.table("requests"), before.table("requests"));
        prop_assert_eq!(after.table("hook_runs"), before.table("hook_runs"));
    }

    #[test]
    fn the_thread_count_and_the_order_of_roots_change_nothing(transcripts in any_transcripts(), order in Just([0, 1, 2]).prop_shuffle(), threads in 2..9_u8) {
        let (home, threads) = (home_of(&transcripts), threads.to_string());
        let paths = order.map(|at: usize| format!("--root={}", home.path(&transcripts[at].relative_path()).display()));
        let (one, many) = (home.rows_with(&["--threads", "1"]), home.rows_with(&["--threads", &threads, &paths[0], &paths[1], &paths[2]]));
        for table in ["deliveries", "requests", "sections", "sessions", "saved_files", "copies"] {
            prop_assert_eq!(one.table(table), many.table(table));
        }
    }

    #[test]
    fn skimming_equals_a_full_parse_however_the_json_is_spelled(transcripts in any_transcripts(), turn in 0..12_usize) {
        let home = home_of(&transcripts);
        let plain = home.rows().table("deliveries");
        for transcript in &transcripts {
            let lines: String = transcript.records.iter().map(|record| respelled(record, turn) + "\n").collect();
            home.write(&transcript.relative_path(), lines);
        }
        prop_assert_eq!(&home.rows().table("deliveries"), &plain);
        let own_rows = home.json(&["query", "select * from deliveries where session_id = 's1'"]);
        prop_assert_eq!(&home.json(&["show", "s1"])["deliveries"], &own_rows);
    }
}

#[test]
fn the_samples_give_one_audit_by_either_parser() {
    let rows = Home::new().rows_with(&["--root", &in_repository("sample-transcripts")]);
    assert_eq!(rows.table("sessions").len(), 65);
}
