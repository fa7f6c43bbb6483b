//! Copies count once, and `requests` counts the responses that had a text in their input.

use super::*;

#[test]
fn a_fork_shares_its_parents_delivery_and_adds_its_requests() {
    let mut parent = session(|t| t.context_hook(START, "a.sh", &digest("Rules", 12_000)).prompt("hi").reply());
    let mut fork = parent.fork("a-fork");
    fork.prompt("on").reply().prompt("and on").reply();
    parent.at("2026-10-02T12:00:00Z").prompt("later").reply();
    let home = Home::with(&parent);
    let alone = home.rows().of("hook", "delivery_id");
    home.add(&fork);
    let rows = home.rows();
    assert_eq!(rows.of("hook", "delivery_id session_id requests"), json!([[alone[0], "s1", 4]]));
    assert_eq!(rows.select("requests", "session_id"), json!(["s1", "a-fork", "a-fork", "s1"]));
    assert_eq!(
        pick([&home.json(&["audit"])["summary"]], "sessions sessions_previewed hook_losses"),
        json!([[2, 2, 1]])
    );
}

#[test]
fn a_fork_whose_parent_is_gone_holds_the_delivery() {
    let mut fork = session(|t| t.plain_hook(START, "a.sh", "rules").reply()).fork("s2");
    assert_eq!(Home::with(fork.reply()).rows().of("hook", "session_id requests"), json!([["s2", 2]]));
}

#[test]
fn a_text_sent_again_on_resume_is_a_second_delivery() {
    let rows = rows_of(|t| t.context_hook(START, "a.sh", "rules").reply().context_hook(START, "a.sh", "rules").reply());
    assert_eq!(rows.of("hook", "outcome requests"), json!([["whole", 2], ["whole", 1]]));
    assert_eq!(rows.of("hook", "text_hash")[0], rows.of("hook", "text_hash")[1]);
}

#[test]
fn a_record_written_twice_counts_once() {
    let mut transcript = session(|t| t.context_hook(START, "a.sh", &digest("Rules", 12_000)).bash("ls", "a").reply());
    for at in 0..transcript.records.len() {
        let twice = transcript.records[at].clone();
        transcript.records.insert(at, twice);
        let rows = Home::with(&transcript).rows();
        assert_eq!(
            rows.select("deliveries", "name outcome requests"),
            json!([["a.sh", "preview", 2], ["Bash", "whole", 1]])
        );
        transcript.records.remove(at);
    }
}

#[test]
fn a_short_backup_does_not_outvote_the_transcript() {
    // Saved under a temporary id, so only the longer copy seems to name another session.
    let text = digest("Rules", 12_000);
    let sent = notice("/home/dev/.claude/projects/p/temporary/tool-results/hook-1-additionalContext.txt", &text);
    let transcript =
        session(|t| t.hook_ran(START, "a.sh", &context_json(START, &text), "").unnamed_context(START, &sent));
    let home = Home::with(&transcript);
    home.write(".claude/projects/-backup/s1.jsonl", transcript.records[0].to_string());
    assert_eq!(home.rows().of("hook", "outcome"), json!(["preview"]));
}

#[test]
fn a_compaction_ends_a_texts_requests_and_its_own_hooks_land_after_it() {
    let rows = rows_of(|t| {
        t.context_hook(START, "a.sh", "rules").reply().reply();
        t.hook_ran(START, "a.sh", &context_json(START, "rules"), "").compact().unnamed_context(START, "rules").reply()
    });
    assert_eq!(rows.of("hook", "name outcome requests"), json!([["a.sh", "whole", 2], ["a.sh", "whole", 1]]));
    assert_eq!(rows.select("sessions", "compactions"), json!([1]));
}

#[test]
fn a_preserved_segment_outlasts_its_compaction() {
    let rows = rows_of(|t| {
        let head = t.plain_hook(START, "a.sh", "dropped").reply().prompt("on").parent.clone();
        let tail = t.plain_hook(PROMPT, "b.sh", "kept").reply().parent.clone();
        last(t.compact())["compactMetadata"] = json!({"preservedSegment": {"headUuid": head, "tailUuid": tail}});
        t.prompt("summary").reply();
        // Some releases hang the next record from the segment's tail.
        t.parent = tail;
        t.prompt("on").reply().compact().reply()
    });
    assert_eq!(rows.of("hook", "requests"), json!([2, 3]));
}

#[test]
fn a_microcompaction_clears_only_the_results_that_it_names() {
    let rows = rows_of(|t| {
        let call = t.plain_hook(START, "a.sh", "rules").call("Grep", json!({}));
        t.result(&call, "old", json!({})).bash("ls", "new").reply();
        t.record(json!({"type": "system", "subtype": "microcompact_boundary", "microcompactMetadata": {"compactedToolIds": [call]}}));
        t.reply().reply()
    });
    assert_eq!(rows.select("deliveries", "name requests"), json!([["a.sh", 5], ["Grep", 2], ["Bash", 3]]));
}

#[test]
fn a_rewind_leaves_a_dead_branch() {
    let rows = rows_of(|t| {
        let before = t.plain_hook(START, "a.sh", "rules").reply().parent.clone();
        t.plain_hook(PROMPT, "dead.sh", "text").reply().parent = before;
        t.plain_hook(PROMPT, "live.sh", "text").reply().reply()
    });
    assert_eq!(rows.of("hook", "requests"), json!([4, 1, 2]));
}

#[test]
fn side_branches_of_parallel_calls_are_sent_too() {
    let rows = rows_of(|t| {
        let (first, first_line, id) = (t.call("Grep", json!({})), t.parent.clone(), last(t)["message"]["id"].clone());
        let (second, second_line) = (t.call("Glob", json!({})), t.parent.clone());
        last(t)["message"]["id"] = id;
        last(t)["message"]["usage"]["output_tokens"] = json!(70);
        t.attachment(hook_record(
            "hook_additional_context",
            "PreToolUse",
            json!({"content": ["care"], "toolUseID": first}),
        ));
        t.parent = first_line;
        t.result(&first, "one", json!({})).parent = second_line;
        t.result(&second, "two", json!({})).reply().reply()
    });
    assert_eq!(rows.select("deliveries", "requests"), json!([2, 2, 2]));
    assert_eq!(rows.select("requests", "output_tokens"), json!([70, 10, 10]));
}

#[test]
fn a_dangling_parent_loses_no_request() {
    let rows = rows_of(|t| {
        t.plain_hook(START, "a.sh", "rules").reply().parent = Some("never-written".to_owned());
        t.reply()
    });
    assert_eq!(rows.of("hook", "requests"), json!([2]));
}

#[test]
fn a_subagent_is_no_session_and_its_mirror_counts_once() {
    let mut agent = Transcript { agent: Some("a1".to_owned()), ..Transcript::new("s1") };
    agent.at("2026-10-01T12:00:01Z").bash("ls", "files").reply();
    let parent = session(|t| {
        let call = t.plain_hook(START, "a.sh", "rules").call("Agent", json!({}));
        for record in &agent.records {
            t.record(
                json!({"type": "progress", "data": {"type": "agent_progress", "agentId": "a1", "message": record}}),
            );
        }
        t.at("2026-10-01T12:00:02Z").result(&call, "report", json!({})).reply()
    });
    let home = Home::with(&parent);
    for _ in ["the mirror alone", "both"] {
        let rows = home.rows();
        assert_eq!(
            rows.select("deliveries", "name agent_id requests"),
            json!([["a.sh", null, 2], ["Bash", "a1", 1], ["Agent", null, 1]])
        );
        assert_eq!(rows.select("requests", "agent_id"), json!([null, "a1", "a1", null]));
        assert_eq!(rows.select("sessions", "session_id"), json!(["s1"]));
        home.add(&agent);
    }
}

#[test]
fn one_file_can_hold_two_sessions() {
    let rows = rows_of(|t| {
        t.plain_hook(START, "a.sh", "one").reply();
        (t.session, t.cwd, t.parent) = ("s2".to_owned(), r"C:\my code".to_owned(), None);
        t.plain_hook(START, "a.sh", "two").reply()
    });
    assert_eq!(rows.of("hook", "session_id project requests"), json!([["s1", PROJECT, 1], ["s2", r"C:\my code", 1]]));
}
