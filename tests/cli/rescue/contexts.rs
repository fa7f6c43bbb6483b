//! Each line goes once to each context.

use super::*;

/// After one turn, in which all of `text` was rescued.
fn rescued(text: &str) -> Live {
    let mut live = Live::started_with(text);
    assert_eq!(lines_in(&live.prompt()), lines_past_previews(&[text]));
    live.end_turn();
    live
}

#[test]
fn a_resume_with_the_same_text_gets_nothing() {
    let text = digest("Rules", 18_000);
    let mut live = rescued(&text);
    live.start("resume");
    live.session.save("hook-again-stdout.txt", &text);
    assert_eq!(live.prompt(), [""; 0]);
}

#[test]
fn of_a_changed_text_only_the_changed_lines_come() {
    let text = digest("Rules", 18_000);
    let mut live = rescued(&text);
    live.start("resume");
    let changed = text.replace("rule 205 of Rules .", "rule 205 is changed");
    live.session.plain_hook(START, "digest.sh", &changed);
    let replies = live.prompt();
    assert_eq!(lines_in(&replies), [changed.lines().nth(205).unwrap()]);
    assert_says(&replies.concat(), "Its lines 207 to 360, from \"- rule 206 of Rules");
    live.end_turn();
    live.home.write("digest.md", &changed);
    assert_says(&live.home.stdout(&["verify", "digest.md", "--session", "s1"]), "is whole");
    assert_says(&live.home.stdout(&["audit", "--fail-on-loss"]), "rescued in full");
}

#[test]
fn a_fork_has_its_parents_parts_and_a_cleared_session_needs_its_own() {
    let text = digest("Rules", 18_000);
    let mut live = rescued(&text);
    live.session = live.session.fork("s2");
    live.start("fork");
    live.session.save("hook-again-stdout.txt", &text);
    assert_eq!([live.prompt(), live.tool(|_| ())].concat(), [""; 0]);

    live.session = Transcript::new("s3");
    live.start("clear");
    live.session.plain_hook(START, "digest.sh", &text);
    assert_eq!(lines_in(&live.prompt()), lines_past_previews(&[&text]));
}

#[test]
fn a_compaction_gets_it_again_with_its_own_first_request() {
    let text = digest("Rules", 18_000);
    let mut live = rescued(&text);
    live.session.compact().plain_hook(START, "digest.sh", &text);
    let replies = live.start("compact");
    assert_eq!(lines_in(&live.record(START, replies)), lines_past_previews(&[&text]));
    assert_eq!([live.prompt(), live.tool(|_| ())].concat(), [""; 0]);
    assert_eq!(live.told.len(), 1);
}

#[test]
fn parts_that_a_rewind_took_away_come_again() {
    let text = digest("Rules", 18_000);
    let mut live = rescued(&text);
    assert_eq!(live.prompt(), [""; 0]);
    live.end_turn();
    live.session.parent = live.session.records[0]["uuid"].as_str().map(str::to_owned);
    let replies = [live.prompt(), live.tool(|_| ())].concat();
    assert_eq!(lines_in(&replies), lines_past_previews(&[&text]));
}

#[test]
fn parts_that_went_with_a_blocked_prompt_come_again() {
    let text = digest("Rules", 18_000);
    let mut live = Live::started_with(&text);
    assert!(!live.fire("UserPromptSubmit", json!({})).is_empty());
    live.flush();
    assert_eq!(lines_in(&live.prompt()), lines_past_previews(&[&text]));
}

#[test]
fn a_text_that_the_model_read_itself_is_not_sent() {
    let text = digest("Recall", 13_000);
    let mut live = Live::new(&[]);
    let path = live.session.prompt("Go").plain_hook("UserPromptSubmit", "recall.sh", &text).last_saved_path();
    live.session.read(&path, &text, 1, 260);
    assert_eq!(live.tool(|_| ()), [""; 0]);
}

#[test]
fn a_subagent_gets_its_own_texts_once_and_the_user_hears_of_it_later() {
    let (rules, brief, lint) = (digest("Rules", 18_000), digest("Brief", 14_000), digest("Lint", 12_000));
    let mut live = rescued(&rules);
    let subagent = Transcript { agent: Some("a1".to_owned()), ..Transcript::new("s1") };
    let parent = std::mem::replace(&mut live.session, subagent);
    live.session.prompt("Look").context_hook("SubagentStart", "brief.sh", &brief);
    // Older releases record neither the hooks on a subagent's tools, nor the parts.
    let call = live.session.call("Bash", json!({}));
    live.session.result(&call, "done", json!({})).save(&format!("hook-{call}-1-additionalContext.txt"), &lint);
    let unrecorded = live.session.clone();
    assert_eq!(lines_in(&live.after_call(&call)), lines_past_previews(&[&brief, &lint]));
    live.session = Transcript { saved: Vec::new(), ..unrecorded };
    assert_eq!((live.tool(|_| ()).len(), live.told.len()), (0, 1));

    live.session = parent;
    assert_eq!(live.tool(|_| ()), [""; 0]);
    assert_says(&live.told[1], "the SubagentStart hook brief");
}
