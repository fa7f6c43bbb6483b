//! The client's record of each request outranks the rules. Each test changes that record as a new release might.

use super::*;

const COLUMNS: &str = "label outcome cause in_request";

/// The session has a SessionStart hook `a`, a mention, a `CLAUDE.md`, and two calls with a PostToolUse hook `p`.
fn changed(change: impl Fn(&mut Value)) -> Home {
    let home = Home::recorded("requests");
    let file = std::fs::read_dir(home.path(".claude/projects/-home-dev-app")).unwrap().next().unwrap().unwrap().path();
    let records = std::fs::read_to_string(&file).unwrap();
    let mut records: Vec<Value> = records.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    records.iter_mut().for_each(change);
    std::fs::write(file, records.iter().map(|record| format!("{record}\n")).collect::<String>()).unwrap();
    home
}

/// Rewrites the block of the first request that holds the SessionStart hook's text.
fn with_hooks_block(rewrite: impl Fn(&str) -> String) -> Home {
    changed(|record| {
        let block =
            record.pointer_mut("/message/content/0/text").filter(|text| text.to_string().contains("hook success"));
        block.into_iter().for_each(|text| *text = json!(rewrite(text.as_str().unwrap())));
    })
}

#[test]
fn texts_that_the_client_escapes_numbers_or_joins_are_confirmed() {
    let home = Home::recorded("requests");
    assert_eq!(home.rows().select("deliveries", "outcome in_request"), json!(vec![json!(["whole", true]); 7]));
    assert_audit_says(&home, &[ALL_CLEAR]);
}

#[test]
fn a_text_that_the_request_lacks_is_a_loss() {
    let home = with_hooks_block(|_| String::new());
    assert_eq!(labelled(&home.rows(), "a", COLUMNS), json!([["a", "nothing", "not_in_request", false]]));
    assert_audit_says(&home, &["the client's own record of the request lacks it"]);
    assert_eq!(exit_codes(&home), [1, 1]);
}

#[test]
fn so_is_one_that_it_holds_in_part() {
    let home = with_hooks_block(|text| text.lines().take(6).collect::<Vec<_>>().join("\n"));
    // The block's first line is the client's own.
    assert_eq!(labelled(&home.rows(), "a", "outcome cause first_lost_line"), json!([["cut", "not_in_request", 6]]));
}

#[test]
fn short_or_equal_lines_are_counted_too() {
    for text in [(1..=400).map(|line| format!("- {line}\n")).collect(), "Keep it short.\n".repeat(400)] {
        let sent: String = text.split_inclusive('\n').take(100).collect();
        let home = changed(|record| {
            if record["attachment"]["type"] == "hook_success" && record["attachment"]["hookEvent"] == "SessionStart" {
                (record["attachment"]["stdout"], record["attachment"]["content"]) = (json!(text), json!(text));
                record["rendered"] = json!([{"content": text}]);
            }
            let block = record.pointer_mut("/message/content/0/text");
            block
                .into_iter()
                .filter(|block| block.to_string().contains("hook success"))
                .for_each(|it| *it = json!(sent));
        });
        assert_eq!(labelled(&home.rows(), "a", "outcome lost_lines"), json!([["cut", 300]]));
    }
}

#[test]
fn a_tools_result_that_the_request_shortens_is_a_finding() {
    let home = changed(|record| {
        if record["type"] == "user" && record["toolUseResult"].is_object() {
            record["message"]["content"][0]["content"] = json!(digest("Output", 5_000));
        }
    });
    assert_eq!(
        labelled(&home.rows(), "Bash", "cause is_loss emitted_units"),
        json!(vec![json!(["not_in_request", true, 5_000]); 2])
    );
    assert_eq!(exit_codes(&home), [0, 1]);
}

#[test]
fn a_text_that_the_rules_would_drop_is_whole_if_the_request_holds_it() {
    let home = changed(|record| {
        if record["attachment"]["type"] == "hook_additional_context" {
            record["rendered"] = json!([]);
        }
    });
    assert_eq!(labelled(&home.rows(), "p", COLUMNS), json!(vec![json!(["p", "whole", null, true]); 2]));
}

#[test]
fn a_marker_that_no_rule_explains_rules_out_the_all_clear() {
    let home = with_hooks_block(|text| format!("{text}\nSome new reminder\n[12 more entries omitted]"));
    assert_eq!(home.rows().of("other", VERDICT), json!([["unknown", "unexplained", false]]));
    assert!(!assert_audit_says(&home, &["marker \"[12 more entries omitted]\""]).contains(ALL_CLEAR));

    let home = with_hooks_block(|text| format!("{text}\n[12 more entries omitted] Ask for the rest."));
    assert_eq!(home.rows().of("other", VERDICT), json!([["unknown", "unexplained", false]]));

    let attachment = json!({"type": "attachment", "attachment": {"type": "team_notes"}, "rendered": [{"content": "Notes… [truncated]"}]});
    let home = Home::with(Transcript::new("s1").record(attachment).reply());
    assert_eq!(home.rows().of("other", "label cause"), json!([["team_notes", "unexplained"]]));
}

#[test]
fn a_closing_marker_is_the_authors_only_on_a_release_that_was_measured() {
    let outcome = |release: &str| {
        let mut session = Transcript { release: release.to_owned(), ..Transcript::new("s1") };
        Home::with(session.unnamed_context("UserPromptSubmit", "Notes\n[output truncated]").reply())
            .rows()
            .of("hook", "outcome")
    };
    assert_eq!([outcome("2.1.358"), outcome("2.9.0")], [json!(["whole"]), json!(["unknown"])]);
}

#[test]
fn a_request_whose_record_is_damaged_proves_nothing() {
    let home = changed(|record| {
        if record["type"] == "api-request-blob" && record.to_string().contains("hook success") {
            *record = json!("torn");
        }
    });
    assert_eq!(labelled(&home.rows(), "a", COLUMNS), json!([["a", "whole", null, null]]));
}
