//! `audit`, `check`, the report and `session-arms` give one verdict on a text, by the limits of one release.

use crate::check::{APP, findings, findings_in, project};
use crate::support::*;
use serde_json::{Value, json};

const START: &str = "SessionStart";

fn record(kind: &str, event: &str, fields: Value) -> Value {
    let mut record = json!({"type": kind, "hookEvent": event, "toolUseID": event, "command": "a.sh"});
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    record
}

fn failure(event: &str, stdout: &str, code: i32) -> Value {
    record("hook_non_blocking_error", event, json!({"stdout": stdout, "stderr": "not found", "exitCode": code}))
}

/// What each command must say of a session whose one hook fared so.
struct Expected {
    /// The detector and the weight of the audit's finding.
    finding: Option<(&'static str, &'static str)>,
    headline: &'static str,
    check_rule: Option<&'static str>,
    /// In the report's table of sessions.
    report: &'static str,
    /// `None` where the query has no row for the hook.
    arm: Option<&'static str>,
}

const ALL_CLEAR: Expected =
    Expected { finding: None, headline: "No hook text was lost", check_rule: None, report: "whole", arm: None };
const UNKNOWN: Expected = Expected {
    headline: "No loss of hook text was seen",
    report: "not observable",
    arm: Some("not observable"),
    ..ALL_CLEAR
};

fn in_part(headline: &'static str, arm: &'static str) -> Expected {
    Expected {
        finding: Some(("hook-over-cap", "loss")),
        headline,
        check_rule: Some("hook-size"),
        report: arm,
        arm: Some(arm),
    }
}

fn vanished(detector: &'static str) -> Expected {
    Expected {
        finding: Some((detector, "loss")),
        headline: "1 of 1 session lost a hook's text with no notice",
        check_rule: Some("hook-channel"),
        report: "vanished",
        arm: Some("absent"),
    }
}

fn may_have_lost(detector: &'static str) -> Expected {
    Expected {
        finding: Some((detector, "warning")),
        check_rule: Some("hook-channel"),
        report: "may have lost",
        arm: None,
        ..UNKNOWN
    }
}

/// `verdict` is the outcome and the cause of the hook's last row, if it leaves one.
#[track_caller]
fn assert_one_verdict(verdict: Value, expected: Expected, write: impl FnOnce(&mut Transcript) -> &mut Transcript) {
    let (home, mut session) = (project(), Transcript::new("s1"));
    home.add(write(&mut session).prompt("Go").reply());
    let rows = home.rows().of("hook", "outcome cause");
    assert_eq!(rows.as_array().unwrap().last().unwrap_or(&Value::Null), &verdict);

    let audit = home.json(&["audit"]);
    let found = audit["findings"].as_array().unwrap();
    assert_eq!(pick(found, "detector weight"), json!(Vec::from_iter(expected.finding)));
    let is_loss = matches!(expected.finding, Some((_, "loss")));
    let ran = home.run(&["audit", "--fail-on-loss"]);
    assert_says(&ran.stdout, expected.headline);
    assert_eq!(ran.code, i32::from(is_loss));

    let checked = findings(&home, &[]);
    assert_eq!(pick(&checked, "rule"), json!(Vec::from_iter(expected.check_rule)));
    if expected.check_rule.is_some() {
        assert_eq!(pick(&checked, "cause fix"), pick(found, "cause fix"));
    }

    home.stdout(&["report", "--out", "pages"]);
    let files = home.path("pages").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let page =
        files.filter(|file| file.extension().unwrap() == "md").map(|file| std::fs::read_to_string(file).unwrap());
    let page: String = page.collect();
    assert_says(&page, expected.headline);
    assert_says(&page, &format!("| s1 | 2026-10-01 12:00 | {} |", expected.report));

    let arms = home.json(&["query", "session-arms"]);
    assert_eq!(pick(arms.as_array().unwrap(), "arm"), json!(Vec::from_iter(expected.arm)));
}

#[test]
fn a_whole_text() {
    let arrived = || Expected { arm: Some("whole"), ..ALL_CLEAR };
    assert_one_verdict(json!(["whole", null]), arrived(), |t| t.plain_hook(START, "a.sh", "Rules"));
    let near_cap = Expected { finding: Some(("hook-near-cap", "warning")), ..arrived() };
    assert_one_verdict(json!(["whole", null]), near_cap, |t| t.plain_hook(START, "a.sh", &digest("Rules", 9_500)));
    assert_one_verdict(json!(["nothing", "already_in_context"]), arrived(), |t| {
        t.context_hook(START, "a.sh", "Rules").reply().hook_ran(START, "a.sh", &context_json(START, "Rules"), "")
    });
}

#[test]
fn a_text_that_arrived_in_part() {
    let (text, previewed) = (digest("Rules", 12_000), "1 of 1 session got only a preview");
    assert_one_verdict(json!(["preview", "over_cap"]), in_part(previewed, "preview"), |t| {
        t.plain_hook(START, "a.sh", &text)
    });
    assert_one_verdict(json!(["preview", "over_cap"]), in_part(previewed, "read back"), |t| {
        let path = t.plain_hook(START, "a.sh", &text).last_saved_path();
        t.read(&path, &text, 1, 2000)
    });
    let cut = in_part("1 of 1 session got a hook's text only in part", "cut");
    assert_one_verdict(json!(["cut", "over_cap"]), cut, |t| t.hook_ran(START, "a.sh", &text, &text[..9_999]));
}

#[test]
fn a_text_that_vanished() {
    let nothing = |cause| json!(["nothing", cause]);
    assert_one_verdict(nothing("bad_json_shape"), vanished("hook-bad-reply"), |t| {
        t.hook_ran(START, "a.sh", r#"{"additionalContext": "Rules"}"#, "")
    });
    // A hook that exits 0 has not failed: the client refused its reply.
    assert_one_verdict(nothing("invalid_field"), vanished("hook-bad-reply"), |t| {
        t.attachment(failure(START, &context_json(START, "Rules"), 0))
    });
    assert_one_verdict(nothing("invalid_json"), vanished("hook-invalid-json"), |t| {
        t.attachment(failure(START, "{Rules}", 0))
    });
    assert_one_verdict(nothing("hook_failed"), vanished("hook-failed"), |t| t.attachment(failure(START, "Rules", 1)));
    assert_one_verdict(nothing("async_dropped"), vanished("hook-async-dropped"), |t| {
        t.attachment(record(
            "async_hook_response",
            START,
            json!({"response": {}, "stdout": "Output truncated (12KB total)"}),
        ))
    });
    assert_one_verdict(nothing("not_rendered"), vanished("hook-not-sent"), |t| {
        t.record(json!({"type": "attachment", "attachment": {"type": "date"}, "rendered": [{"content": "Today"}]}));
        t.plain_hook(START, "a.sh", "Rules")
    });
}

#[test]
fn a_text_that_may_be_lost() {
    assert_one_verdict(json!(["nothing", "timed_out"]), may_have_lost("hook-timed-out"), |t| {
        t.attachment(record("hook_cancelled", START, json!({})))
    });
    assert_one_verdict(json!(["nothing", "unknown_json_key"]), vanished("hook-unknown-key"), |t| {
        t.hook_ran(START, "a.sh", &json!({"message": digest("Rules", 500)}).to_string(), "")
    });
    assert_one_verdict(json!(["nothing", "hook_failed"]), may_have_lost("hook-silent-failure"), |t| {
        t.attachment(failure(START, "", 1))
    });
    assert_one_verdict(json!(["nothing", "not_found"]), may_have_lost("hook-could-not-start"), |t| {
        t.attachment(record(
            "hook_non_blocking_error",
            START,
            json!({"stderr": "sh: 1: a.sh: not found", "exitCode": 127}),
        ))
    });
}

#[test]
fn a_whole_text_does_not_outweigh_the_same_hooks_worse_one() {
    const PROMPT: &str = "UserPromptSubmit";
    assert_one_verdict(json!(["nothing", "hook_failed"]), vanished("hook-failed"), |t| {
        t.plain_hook(PROMPT, "a.sh", "Notes").reply().attachment(failure(PROMPT, "Rules", 1))
    });
    assert_one_verdict(json!(["unknown", "unknown_shape"]), UNKNOWN, |t| {
        t.plain_hook(PROMPT, "a.sh", "Notes").reply().hook_ran(PROMPT, "a.sh", "Rules", "Something else")
    });
}

#[test]
fn a_text_for_people() {
    let ignored = json!(["nothing", "wrong_channel"]);
    let noted = Expected { finding: Some(("hook-ignored-stdout", "note")), ..ALL_CLEAR };
    assert_one_verdict(ignored.clone(), noted, |t| t.plain_hook("PostToolUse", "a.sh", "Formatted 3 files"));
    let noted = Expected { finding: Some(("hook-system-message", "note")), ..ALL_CLEAR };
    assert_one_verdict(ignored, noted, |t| t.hook_ran(START, "a.sh", r#"{"systemMessage": "Hello"}"#, ""));
}

#[test]
fn a_text_whose_fate_no_record_shows() {
    assert_one_verdict(json!(["unknown", "no_record"]), UNKNOWN, |t| {
        t.hook_ran(START, "a.sh", &context_json(START, "Rules"), "")
    });
    assert_one_verdict(json!(["unknown", "unknown_shape"]), UNKNOWN, |t| {
        t.hook_ran(START, "a.sh", "Rules", "Something else")
    });
}

#[test]
fn a_hook_whose_text_varies_is_not_mended_by_one_short_run() {
    let (home, mut session) = (project(), Transcript::new("s1"));
    session.plain_hook("UserPromptSubmit", "a.sh", &digest("Notes", 12_000)).reply().at("2026-10-01T12:30:00Z");
    home.add(session.plain_hook("UserPromptSubmit", "a.sh", "Nothing to recall").reply());
    assert_eq!(home.json(&["audit"])["findings"][0]["evidence"]["still_happening"], true);
    assert_eq!(findings(&home, &[]).len(), 1);

    home.add(Transcript::new("s2").at("2026-10-02T12:00:00Z").plain_hook("UserPromptSubmit", "a.sh", "Short").reply());
    assert_eq!(home.json(&["audit"])["findings"][0]["evidence"]["still_happening"], false);
    assert_eq!(findings(&home, &[]).len(), 0);
}

fn save_limits(home: &Home, release: &str, limits: Value) {
    let saved = json!({"format_version": 1, "last_probed": release, "releases": {release: limits}});
    home.write(".claude/shortfall-limits.json", saved.to_string());
}

#[test]
fn a_probed_cap_holds_in_every_command() {
    let (home, mut session, text) = (project(), Transcript::new("s1"), digest("Rules", 9_000));
    save_limits(&home, "2.1.238", json!({"hook_cap": {"value": 4_000, "unit": "utf16"}}));
    let notice = session.save("hook-1-stdout.txt", &text);
    home.add(session.hook_ran(START, "a.sh", &text, &notice).plain_hook(START, "b.sh", &digest("Near", 3_700)).reply());

    let (audit, fix) = (home.stdout(&["audit"]), "Or keep it within 4,000 units, or send it in 3 parts");
    for expected in
        ["9,000 units against a cap of 4,000", fix, "b (SessionStart) is within 10% of the cap", "3,700 of 4,000 units"]
    {
        assert_says(&audit, expected);
    }
    let json = home.json(&["audit"]);
    assert_eq!(pick([&json["hooks"][0]], "cap_units parts_needed"), json!([[4_000, 3]]));
    assert_says(&home.stdout(&["show", json["hooks"][0]["delivery_id"].as_str().unwrap()]), fix);
    assert_eq!(pick(&findings(&home, &[]), "value limit"), json!([[9_000, 4_000]]));
    assert_says(&home.run_with_input(&["fit", "--print-settings"], &text).stdout, "--part 4/4");
    home.stdout(&["report", "--out", "pages"]);
    let index = home.read("pages/index.html");
    assert!(index.contains(">cap 4,000<") && !index.contains("cap 10,000"));
}

#[test]
fn a_loss_is_held_to_its_own_releases_cap_and_its_fix_to_the_installed_one() {
    let home = Home::with(Transcript::new("s1").plain_hook(START, "a.sh", &digest("Rules", 30_000)).reply());
    save_limits(&home, "2.1.400", json!({"hook_cap": {"value": 20_000}}));
    let audit = home.stdout(&["audit"]);
    assert_says(&audit, "30,000 units against a cap of 10,000");
    assert_says(&audit, "Or keep it within 20,000 units, or send it in 2 parts");

    home.write(".claude/shortfall-limits.json", "{");
    let ran = home.run(&["audit"]);
    assert_says(&ran.stderr, "shortfall-limits.json is damaged");
    assert_says(&ran.stdout, "Or keep it within 10,000 units");
}

#[test]
fn stop_takes_context_from_release_2_1_163_in_every_command() {
    let reply = context_json("Stop", "Rules");
    for (release, arrives) in [("2.1.162", false), ("2.1.163", true)] {
        let home = project();
        save_limits(&home, release, json!({}));
        let mut session = Transcript { release: release.to_owned(), ..Transcript::new("s1") };
        home.add(session.attachment(failure("Stop", r#"{"additionalContext": "Rules"}"#, 1)).reply());
        let fix = home.json(&["audit"])["findings"][0]["fix"].as_str().unwrap().to_owned();
        assert_eq!(fix.contains("exit code 2"), !arrives, "{fix}");
        let check = ["check", APP, "--hook-output", "-", "--event", "Stop", "--format", "json"];
        assert_eq!(findings_in(&home.run_with_input(&check, &reply)).is_empty(), arrives);
        assert_eq!(home.run_with_input(&["fit", "--event", "Stop"], "Rules").stderr.is_empty(), arrives);
    }
}
