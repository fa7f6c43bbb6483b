//! Each way a tool's result is previewed, cut or replaced.

use super::*;

fn tool<'t>(t: &'t mut Transcript, name: &str, sent: &str, own_result: Value) -> &'t mut Transcript {
    let call = t.call(name, json!({}));
    t.result(&call, sent, own_result)
}

fn as_error(t: &mut Transcript) -> &mut Transcript {
    last(t)["message"]["content"][0]["is_error"] = json!(true);
    t
}

#[test]
fn the_message_is_what_arrived_and_not_the_tools_own_result() {
    let rows = rows_of(|t| tool(t, "Edit", "done 😀", json!({"content": digest("File", 60_000)})));
    assert_eq!(rows.of("tool", "name outcome emitted_units received_units"), json!([["Edit", "whole", 7, 7]]));
}

#[test]
fn a_shells_preview_keeps_its_bytes_when_the_file_is_gone() {
    let output = "é".repeat(20_000);
    let mut transcript = session(|t| {
        let sent = t.save("b1.txt", &output).replace("19.5KB", "39.1KB") + "\nShell cwd was reset";
        let own = json!({"stdout": output[..30_000], "persistedOutputSize": 40_000, "persistedOutputPath": t.last_saved_path()});
        tool(t, "Bash", &sent, own)
    });
    let columns = "outcome cause emitted_units emitted_bytes kept_units";
    assert_eq!(
        Home::with(&transcript).rows().of("tool", columns),
        json!([["preview", "over_cap", 20_000, 40_000, 2000]])
    );
    transcript.saved.clear();
    assert_eq!(
        Home::with(&transcript).rows().of("tool", columns),
        json!([["preview", "over_cap", null, 40_000, 2000]])
    );
}

#[test]
fn an_mcp_result_saved_as_json_has_the_size_of_its_text() {
    let saved = serde_json::to_string_pretty(&json!([{"type": "text", "text": digest("Docs", 60_000)}])).unwrap();
    let rows = rows_of(|t| {
        let (call, sent) = (t.call("mcp__docs__get", json!({})), t.save("m1.json", &saved));
        last(t.result(&call, "", json!(null)))["message"]["content"][0]["content"] =
            json!([{"type": "text", "text": sent}]);
        t
    });
    assert_eq!(rows.of("tool", "outcome emitted_units"), json!([["preview", 60_000]]));
    assert_eq!(rows.select("saved_files", "status"), json!(["recorded"]));
}

#[test]
fn a_command_that_prints_a_notice_or_a_marker_arrived_whole() {
    let quote = notice("/home/dev/.claude/projects/p/s1/tool-results/b1.txt", &digest("Old", 40_000));
    let marker = format!("log:\n\n... [500 characters truncated] ...\n\n{}", "x".repeat(12_000));
    let rows = rows_of(|t| {
        t.bash("cat log", &quote).bash("cat log", &marker).read("/x", &quote, 1, 100);
        t.bash("cat log", "Error: result (9 characters) exceeds maximum allowed tokens. Output has been saved to /x.")
    });
    assert_eq!(rows.of("tool", "outcome"), json!(["whole", "whole", "whole", "whole"]));
}

#[test]
fn a_failed_command_keeps_its_head_and_tail() {
    let cut = |unit| format!("{}\n\n... [7000 {unit} truncated] ...\n\n{}", "a".repeat(5000), "z".repeat(5000));
    let rows = rows_of(|t| {
        as_error(tool(t, "Bash", &cut("characters"), json!("Error")));
        as_error(tool(t, "Bash", &cut("lines"), json!("Error")))
    });
    assert_eq!(
        rows.of("tool", "outcome emitted_units kept_units received_units"),
        json!([["cut", 17_000, 10_000, cut("characters").len()], ["cut", null, 10_000, cut("lines").len()]])
    );
}

#[test]
fn a_result_over_the_token_limit_is_replaced_with_no_preview() {
    let error = "Error: result (120,000 characters) exceeds maximum allowed tokens. Output has been saved to /gone/m.txt.\nFormat: Plain text";
    let refusal = "File content (300KB) exceeds maximum allowed size (256KB).";
    let rows =
        rows_of(|t| as_error(tool(tool(t, "mcp__docs__get", error, json!(error)), "Read", refusal, json!(null))));
    assert_eq!(
        rows.of("tool", "outcome cause emitted_units kept_units received_units saved_path"),
        json!([
            ["nothing", "over_token_limit", 120_000, 0, error.len(), "/gone/m.txt"],
            ["nothing", "over_token_limit", null, 0, refusal.len(), null]
        ])
    );
}

#[test]
fn each_sign_of_a_first_page_makes_a_read_cut() {
    let page = "1\tone\n2\ttwo";
    let banner = format!("<system-reminder>[Truncated: PARTIAL view, lines 1-2]</system-reminder>\n\n{page}");
    let rows = rows_of(|t| {
        tool(t, "Read", &banner, json!({"file": {"totalLines": 10}}));
        tool(t, "Read", page, json!({"file": {"totalLines": 10, "truncatedByTokenCap": true}}));
        let call = t.call("Read", json!({}));
        t.result(&call, page, json!({})).attachment(json!({"type": "read_truncation_notice", "toolUseID": call}));
        t.read("/x", "one\ntwo\nthree", 1, 2)
    });
    assert_eq!(
        rows.of("tool", "outcome emitted_units kept_units lost_lines"),
        json!([["cut", null, 11, 8], ["cut", null, 11, 8], ["cut", null, 11, null], ["whole", 11, 11, null]])
    );
}

#[test]
fn a_closing_marker_counts_only_for_its_own_tool() {
    let listing = "a.rs\nb.rs\n(Results are truncated. Consider a more specific path.)";
    let rows = rows_of(|t| {
        tool(t, "Glob", listing, json!({})).bash("cat out", listing);
        tool(t, "mcp__docs__get", "start\n\n[OUTPUT TRUNCATED - exceeded 25000 token limit]", json!({}))
    });
    assert_eq!(
        rows.of("tool", "outcome cause kept_units"),
        json!([["cut", "over_cap", 9], ["whole", null, listing.len()], ["cut", "over_token_limit", 5]])
    );
}

#[test]
fn a_later_record_can_replace_a_result_with_a_notice() {
    let text = digest("Search", 18_000);
    let mut transcript = session(|t| {
        let call = t.call("Grep", json!({}));
        let sent = t.result(&call, &text, json!({})).save(&format!("{call}.txt"), &text);
        let replacements = json!([{"kind": "tool-result", "toolUseId": call, "replacement": sent}]);
        t.records.push(json!({"type": "content-replacement", "sessionId": "s1", "replacements": replacements}));
        t.reply()
    });
    let expected = json!([["preview", "over_budget", 18_000, PREVIEW, 1]]);
    for _ in 0..2 {
        assert_eq!(
            Home::with(&transcript).rows().of("tool", "outcome cause emitted_units kept_units requests"),
            expected
        );
        transcript.saved.clear();
    }
}

#[test]
fn a_refused_call_is_the_hooks_text() {
    let rows =
        rows_of(|t| as_error(tool(t, "Bash", "PreToolUse:Bash hook error: [guard.sh]: not here", json!(null))).reply());
    assert_eq!(
        rows.select("deliveries", "source name channel outcome kept_units requests"),
        json!([["hook", "guard.sh", "stderr", "whole", 8, 1]])
    );
}

#[test]
fn a_refusal_with_an_empty_stderr_is_no_all_clear() {
    let (home, mut session) = (Home::new(), Transcript::new("s1"));
    let refusal = "PreToolUse:Bash hook error: [guard.sh]: No stderr output";
    home.add(as_error(tool(session.prompt("Go"), "Bash", refusal, json!(null))).reply());
    assert_eq!(home.rows().of("hook", "name flaw"), json!([["guard.sh", "no_reason"]]));
    let audit = home.stdout(&["audit"]);
    assert_says(&audit, "Print the reason on stderr");
    assert!(!audit.contains("No hook text was lost"), "{audit}");
}
