//! Each way a hook can print, and what the model gets of it.

use super::*;

#[test]
fn the_cap_counts_units_whatever_the_script() {
    for (letter, count) in [("a", 10_000), ("漢", 10_000), ("😀", 5000)] {
        let (fits, over) = (letter.repeat(count), letter.repeat(count) + "!");
        let rows = rows_of(|t| {
            t.plain_hook(START, "a.sh", &fits).plain_hook(START, "b.sh", &over);
            t.context_hook(START, "c.sh", &fits).context_hook(START, "d.sh", &over)
        });
        assert_eq!(
            rows.of("hook", "name channel outcome cause is_loss emitted_units kept_units"),
            json!([
                ["a.sh", "stdout", "whole", null, false, 10_000, 10_000],
                ["b.sh", "stdout", "preview", "over_cap", true, 10_001, 2000],
                ["c.sh", "additional_context", "whole", null, false, 10_000, 10_000],
                ["d.sh", "additional_context", "preview", "over_cap", true, 10_001, 2000],
            ]),
            "{letter}"
        );
    }
}

#[test]
fn the_record_decides_and_not_the_size() {
    let (large, small) = (digest("Large", 30_000), digest("Small", 5000));
    let rows = rows_of(|t| {
        let sent = t.save("hook-1-stdout.txt", &small);
        t.hook_ran(START, "large.sh", &large, &large).hook_ran(START, "small.sh", &small, &sent)
    });
    assert_eq!(rows.of("hook", "outcome emitted_units"), json!([["whole", 30_000], ["preview", 5000]]));
}

#[test]
fn a_preview_has_its_sizes_evidence_and_sections() {
    let text = digest("Rules", 12_000);
    let transcript = session(|t| t.prompt("hi").plain_hook(PROMPT, "rules.sh", &text).reply());
    let (rows, received) = (Home::with(&transcript).rows(), units(&notice(&transcript.last_saved_path(), &text)));
    assert_eq!(
        rows.of("hook", "event kept_units received_units lost_lines first_lost_line recovered requests line project"),
        json!([[PROMPT, PREVIEW, received, 200, 41, "none", 1, 2, PROJECT]])
    );
    let sections = rows.table("sections");
    assert_eq!(sections.len(), 12);
    assert_eq!(
        pick(&sections[..3], "heading line start_units arrived outcome"),
        json!([
            ["Rules", 1, 0, true, "whole"],
            ["Part 1", 21, 1000, true, "whole"],
            ["Part 2", 41, 2000, false, "nothing"]
        ])
    );
}

#[test]
fn stdout_is_trimmed_and_context_is_not() {
    let rows = rows_of(|t| t.hook_ran(START, "a.sh", "\n  text \n", "text").context_hook(START, "b.sh", "text\n"));
    assert_eq!(rows.of("hook", "outcome emitted_units"), json!([["whole", 4], ["whole", 5]]));
}

#[test]
fn plain_stdout_arrives_only_on_some_events() {
    let arriving = [START, PROMPT, "UserPromptExpansion", "PostModelSwitch"];
    let ignored = ["PreToolUse", "PostToolUse", "Stop", "SubagentStart", "SubagentStop"];
    let rows = rows_of(|t| {
        arriving.iter().for_each(|event| _ = t.plain_hook(event, "a.sh", "text"));
        ignored.iter().for_each(|event| _ = t.plain_hook(event, "a.sh", &digest(event, 11_000)));
        t.reply()
    });
    let expected =
        [vec![json!(["whole", null, false, 4, 1]); 4], vec![json!(["nothing", "wrong_channel", false, 0, 0]); 5]];
    assert_eq!(rows.of("hook", "outcome cause is_loss received_units requests"), json!(expected.concat()));
}

#[test]
fn a_system_message_is_for_the_user_even_with_a_notice() {
    let text = digest("Banner", 11_000);
    let rows = rows_of(|t| {
        let shown = t.save("hook-1-systemMessage.txt", &text);
        t.hook_ran(START, "banner.sh", &json!({"systemMessage": text}).to_string(), "");
        t.attachment(hook_record("hook_system_message", START, json!({"content": shown})))
    });
    assert_eq!(
        rows.of("hook", "name channel outcome is_loss emitted_units recovered"),
        json!([["banner.sh", "system_message", "nothing", false, 11_000, null]])
    );
}

#[test]
fn context_in_the_wrong_shape_is_a_loss() {
    let error = |fields| hook_record("hook_non_blocking_error", START, fields);
    let rows = rows_of(|t| {
        t.hook_ran(START, "top.sh", r#"{"additionalContext": "four"}"#, "");
        t.attachment(error(json!({"stdout": r#"{"hookSpecificOutput": {"additionalContext": "four"}}"#})));
        t.attachment(error(
            json!({"stdout": "", "stderr": format!("Wrong event. Full stdout: {}", context_json("Stop", "four"))}),
        ))
    });
    let expected = json!(["nothing", "bad_json_shape", true, 4]);
    assert_eq!(rows.of("hook", "outcome cause is_loss emitted_units"), json!([expected, expected, expected]));
}

#[test]
fn a_failure_is_a_loss_only_where_the_text_would_have_arrived() {
    let failed =
        |event, stdout: &str| hook_record("hook_non_blocking_error", event, json!({"stdout": stdout, "exitCode": 1}));
    let rows = rows_of(|t| {
        t.attachment(failed(START, "text\n")).attachment(failed("PostToolUse", &context_json("PostToolUse", "text")));
        t.attachment(failed("PostToolUse", "chatter")).attachment(failed(START, ""));
        t.attachment(hook_record("hook_cancelled", START, json!({"command": "slow.sh"})))
    });
    assert_eq!(
        rows.of("hook", "cause is_loss emitted_units"),
        json!([
            ["hook_failed", true, 4],
            ["hook_failed", true, 4],
            ["wrong_channel", false, 7],
            ["hook_failed", false, null],
            ["timed_out", false, null]
        ])
    );
}

#[test]
fn blocking_and_async_hooks_have_no_cap() {
    let text = digest("Lint", 15_000);
    let json = context_json(PROMPT, &text);
    let blocked = json!({"blockingError": {"blockingError": format!("[lint.sh]: {text}"), "command": "lint.sh"}});
    let answered = json!({"response": serde_json::from_str::<Value>(&json).unwrap(), "stdout": json});
    let rows = rows_of(|t| {
        t.attachment(hook_record("hook_blocking_error", "PostToolUse", blocked));
        t.attachment(hook_record("async_hook_response", PROMPT, answered));
        t.attachment(hook_record("async_hook_response", PROMPT, json!({"response": {"systemMessage": "done"}})))
    });
    assert_eq!(
        rows.of("hook", "name channel outcome kept_units"),
        json!([
            ["lint.sh", "stderr", "whole", 15_000],
            [null, "additional_context", "whole", 15_000],
            [null, "system_message", "whole", 4]
        ])
    );
}

#[test]
fn the_message_that_the_client_makes_of_a_long_async_error_is_cut() {
    let lead = "Stop hook ran in the background and exited with code 2, so it didn't block anything. Its stderr: ";
    let message = format!("{lead}{0}\n\n... [14000 characters truncated] ...\n\n{0}", "a".repeat(5_000));
    let fields = json!({"response": {"systemMessage": message}});
    let rows = rows_of(|t| t.attachment(hook_record("async_hook_response", "Stop", fields)));
    assert_eq!(rows.of("hook", "outcome is_loss emitted_units"), json!([["cut", true, 24_000 + lead.len()]]));
}

#[test]
fn a_very_long_post_compact_note_loses_its_middle() {
    let note = format!("{0}\n\n... [20000 characters truncated] ...\n\n{0}", "a".repeat(25_000));
    let report = format!("Compacted PostCompact [a.sh] completed successfully: {note}");
    let rows = rows_of(|t| t.prompt(&format!("<local-command-stdout>{report}</local-command-stdout>")));
    assert_eq!(rows.of("hook", "outcome is_loss emitted_units"), json!([["cut", true, 70_000]]));
    let check = |size| {
        Home::new().run_with_input(&["check", "--hook-output", "-", "--event", "PostCompact"], &"a".repeat(size))
    };
    assert_eq!([check(24_000).code, check(70_000).code], [0, 1]);
}

#[test]
fn an_async_reply_need_not_name_its_event() {
    let reply = json!({"hookSpecificOutput": {"additionalContext": "four"}});
    let fields = json!({"stdout": reply.to_string(), "response": reply});
    let rows = rows_of(|t| t.attachment(hook_record("async_hook_response", PROMPT, fields)));
    assert_eq!(rows.of("hook", VERDICT), json!([["whole", null, false]]));
}

#[test]
fn underlined_headings_open_sections() {
    let text = format!("Rules\n=====\n{}\n\nIndex\n-----\nlast", "- rule\n".repeat(2000));
    let rows = rows_of(|t| t.plain_hook(START, "a.sh", &text));
    assert_eq!(
        rows.select("sections", "heading level line outcome"),
        json!([["Rules", 1, 1, "cut"], ["Index", 2, 2005, "nothing"]])
    );
}

#[test]
fn an_async_text_that_the_client_dropped_is_a_loss_of_unknown_size() {
    let fields = json!({"response": {}, "stdout": "Output truncated (12KB total). Full output saved to: x"});
    let rows = rows_of(|t| t.attachment(hook_record("async_hook_response", PROMPT, fields)));
    assert_eq!(
        rows.of("hook", "outcome cause is_loss emitted_units stated_size"),
        json!([["nothing", "async_dropped", true, null, 12_288]])
    );
}

#[test]
fn control_only_output_is_no_delivery() {
    let rows = rows_of(|t| {
        for stdout in
            ["", " \n", "{}", r#"{"continue":true}"#, &context_json(START, ""), "Output truncated (0KB total)"]
        {
            t.hook_ran(START, "quiet.sh", stdout, "");
            t.attachment(hook_record("async_hook_response", START, json!({"response": {}, "stdout": stdout})));
        }
        t
    });
    assert_eq!(rows.of("hook", VERDICT), json!([]));
    assert_eq!(rows.select("hook_runs", "name runs"), json!([["quiet.sh", 6]]));
}

#[test]
fn each_context_finds_its_hook_in_any_order() {
    // The two long texts have the same preview, and the files' numbers are no positions.
    let texts = [digest("Same", 12_000), digest("Same", 20_000), "short".to_owned()];
    let mut transcript = session(|t| {
        for (name, text) in ["a.sh", "b.sh", "c.sh"].iter().zip(&texts) {
            t.hook_ran(START, name, &context_json(START, text), "");
        }
        let content = [
            texts[2].clone(),
            t.save("hook-1-additionalContext.txt", &texts[1]),
            t.save("hook-2-additionalContext.txt", &texts[0]),
        ];
        t.attachment(hook_record("hook_additional_context", START, json!({"content": content}))).reply()
    });
    let expected = json!([["c.sh", "whole", 5], ["b.sh", "preview", 20_000], ["a.sh", "preview", 12_000]]);
    assert_eq!(Home::with(&transcript).rows().of("hook", "name outcome emitted_units"), expected);
    transcript.saved.clear();
    assert_eq!(Home::with(&transcript).rows().of("hook", "name outcome emitted_units"), expected);
}

#[test]
fn a_quoted_notice_is_not_a_preview() {
    let quote = notice("/home/dev/.claude/projects/p/other/tool-results/hook-1-stdout.txt", &digest("Old", 12_000));
    let rows = rows_of(|t| {
        t.plain_hook(START, "a.sh", &quote).context_hook(START, "b.sh", &quote);
        t.unnamed_context(PROMPT, &format!("Last time: {quote}")).prompt(&quote);
        t.response(json!({"type": "text", "text": quote}), json!({"input_tokens": 1, "output_tokens": 1}))
    });
    assert_eq!(rows.select("deliveries", "outcome"), json!(["whole", "whole", "whole"]));
}

#[test]
fn context_with_half_an_emoji_is_still_valid_json() {
    let stdout = context_json(START, "cut \\ud83d 😀 HALF").replace("HALF", r"\ud83d");
    let transcript =
        session(|t| t.hook_ran(START, "a.js", &stdout, "").unnamed_context(START, "cut \\ud83d 😀 HALF").reply());
    let home = Home::new();
    home.write(&transcript.relative_path(), transcript.text().replace("HALF", r"\ud83d"));
    assert_eq!(home.rows().of("hook", "name outcome emitted_units"), json!([["a.js", "whole", 15]]));
}

#[test]
fn rendered_outranks_the_channel() {
    let render = |t: &mut Transcript, text: &str| {
        last(t)["rendered"] = json!([{"content": format!("<system-reminder>\n{text}")}])
    };
    let long = digest("Long", 9000);
    let rows = rows_of(|t| {
        render(t.plain_hook("PostToolUse", "sent.sh", "a <b> c"), "a &lt;b&gt; c");
        t.plain_hook(START, "unmarked.sh", "text");
        last(t.plain_hook(START, "empty.sh", "text"))["rendered"] = json!([]);
        let sent = t.save("hook-1-stdout.txt", &long);
        render(t.plain_hook(START, "late.sh", &long), &sent);
        render(t.plain_hook(START, "other.sh", "quiz the jury"), "a longer text that is about something else");
        t
    });
    assert_eq!(
        rows.of("hook", VERDICT),
        json!([
            ["whole", null, false],
            ["nothing", "not_rendered", true],
            ["nothing", "not_rendered", true],
            ["preview", "over_cap", true],
            ["unknown", "unknown_shape", false],
        ])
    );
}

#[test]
fn a_text_with_no_record_of_its_fate_is_unknown_unless_the_context_holds_it() {
    let json = context_json(START, "rules");
    let rows = rows_of(|t| {
        t.context_hook(START, "a.sh", "rules").reply().hook_ran(START, "a.sh", &json, "").reply();
        t.compact().hook_ran(START, "a.sh", &json, "")
    });
    assert_eq!(
        rows.of("hook", VERDICT),
        json!([["whole", null, false], ["nothing", "already_in_context", false], ["unknown", "no_record", false]])
    );
}
