//! Each file under `tool-results/` is tied to its delivery or explained.

use super::*;

fn text() -> String {
    digest("Rules", 12_000)
}

#[test]
fn a_file_is_found_in_a_copied_or_redacted_archive() {
    let transcript = session(|t| t.unnamed_context(PROMPT, &text()));
    let folder = format!("/home/dev/{FOLDER}/s1/tool-results/");
    for written in [&folder, r"C:\\Users\\a b\\.claude\\projects\\C--app\\s1\\tool-results\\", "REDACTED/"] {
        let home = Home::with(&transcript);
        home.write(&transcript.relative_path(), transcript.text().replace(&folder, written));
        let rows = home.rows();
        assert_eq!(rows.of("hook", "emitted_units"), json!([12_000]));
        assert_eq!(
            rows.select("saved_files", "delivery_id status"),
            json!([[rows.of("hook", "delivery_id")[0], "recorded"]])
        );
    }
}

#[test]
fn a_missing_file_loses_no_figure_that_the_transcript_holds() {
    let mut transcript = session(|t| t.context_hook(START, "a.sh", &text()).unnamed_context(PROMPT, &text()));
    transcript.saved.clear();
    assert_eq!(
        Home::with(&transcript).rows().of("hook", "outcome emitted_units stated_size kept_units lost_lines"),
        // The notice says 11.7KB.
        json!([["preview", 12_000, 11_981, PREVIEW, 200], ["preview", null, 11_981, PREVIEW, null]])
    );
}

#[test]
fn a_file_with_windows_line_ends_still_gives_the_size() {
    let mut transcript = session(|t| t.unnamed_context(PROMPT, &text()));
    transcript.saved[0].1 = format!("\u{FEFF}{}", text().replace('\n', "\r\n"));
    assert_eq!(Home::with(&transcript).rows().of("hook", "emitted_units"), json!([12_000]));
}

#[test]
fn a_file_that_two_hooks_share_holds_only_the_first_text() {
    let rows = rows_of(|t| {
        let second = notice(&t.unnamed_context("PreToolUse", &text()).last_saved_path(), &digest("Other", 15_000));
        t.unnamed_context("PostToolUse", &second)
    });
    assert_eq!(rows.of("hook", "outcome emitted_units"), json!([["preview", 12_000], ["preview", null]]));
    assert_eq!(rows.select("saved_files", "delivery_id"), json!([rows.of("hook", "delivery_id")[0]]));
}

#[test]
fn a_file_under_a_temporary_id_belongs_to_the_record_that_names_it() {
    let mut temporary = Transcript::new("temporary");
    let sent = temporary.save("hook-1-additionalContext.txt", &text());
    let rows = rows_of(|t| {
        t.saved = temporary.saved;
        t.unnamed_context(START, &sent)
    });
    assert_eq!(rows.of("hook", "session_id emitted_units"), json!([["s1", 12_000]]));
    assert_eq!(rows.select("saved_files", "session_id status"), json!([["temporary", "recorded"]]));
}

#[test]
fn a_file_written_again_on_resume_is_no_second_loss() {
    let rows = rows_of(|t| {
        t.context_hook(START, "a.sh", &text()).reply().save("hook-again-additionalContext.txt", &text());
        t.reply()
    });
    let mut verdicts = rows.of("hook", "name outcome cause is_loss").as_array().unwrap().clone();
    verdicts.sort_by_key(Value::to_string);
    assert_eq!(
        json!(verdicts),
        json!([["a.sh", "nothing", "already_in_context", false], ["a.sh", "preview", "over_cap", true]])
    );
}

#[test]
fn where_a_release_keeps_no_hook_records_the_file_makes_the_row() {
    for (release, name, outcome) in [
        ("2.1.89", "hook-1-additionalContext.txt", "preview"),
        ("2.1.89", "hook-1-stdout.txt", "unknown"),
        ("2.1.89", "hook-1-systemMessage.txt", "nothing"),
        ("2.1.238", "hook-1-additionalContext.txt", "unknown"),
    ] {
        let rows = rows_of(|t| {
            t.release = release.to_owned();
            t.save(name, &text());
            t.prompt("hi").reply()
        });
        assert_eq!(
            rows.of("hook", "outcome emitted_units line project"),
            json!([[outcome, 12_000, null, PROJECT]]),
            "{name}"
        );
        assert_eq!(rows.select("saved_files", "status"), json!(["only_evidence"]));
    }
}

#[test]
fn a_changed_file_and_an_image_are_explained() {
    let mut transcript = session(|t| t.context_hook(START, "a.sh", &text()));
    transcript.saved[0].1 = "edited".to_owned();
    transcript.save("page.jpg", "image");
    let rows = Home::with(&transcript).rows();
    assert_eq!(rows.select("saved_files", "status"), json!(["differs", "not_text"]));
    assert_eq!(rows.select("deliveries", "emitted_units"), json!([12_000]));
}

#[test]
fn a_recorded_path_is_never_opened() {
    let home = Home::new();
    let outside = home.write("outside.txt", text()).display().to_string();
    let climbing = home.path(&format!("{FOLDER}/s1/tool-results/../../../../../outside.txt")).display().to_string();
    home.write(&format!("{FOLDER}/s1/tool-results/page.jpg"), "");
    home.add(&session(|t| {
        t.unnamed_context(PROMPT, &notice(&outside, &text())).unnamed_context(PROMPT, &notice(&climbing, &text()))
    }));
    assert_eq!(home.rows().of("hook", "outcome emitted_units"), json!([["preview", null], ["preview", null]]));
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_root_is_not_followed() {
    let transcript = session(|t| t.unnamed_context(PROMPT, &text()));
    // The file, its `tool-results` folder, and the session's folder.
    for levels_up in 0..3 {
        let home = Home::with(&transcript);
        let file = home.path(&transcript.saved[0].0);
        let linked = file.ancestors().nth(levels_up).unwrap();
        std::fs::rename(linked, home.path("outside")).unwrap();
        std::os::unix::fs::symlink(home.path("outside"), linked).unwrap();
        let rows = home.rows();
        assert_eq!(rows.of("hook", "outcome emitted_units"), json!([["preview", null]]), "{levels_up}");
        assert_eq!(rows.select("problems", "kind"), json!(["unreadable"]));
    }
}
