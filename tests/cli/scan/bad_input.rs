//! Bad input is named, and loses none of the other lines.

use super::*;
use std::io::{Seek, SeekFrom, Write};

fn clean() -> Transcript {
    session(|t| t.prompt("héllo 😀").context_hook(START, "a.sh", &digest("Rules", 12_000)).bash("ls", "漢字").reply())
}

#[track_caller]
fn assert_rest_is_read(rows: &Rows) {
    assert_eq!(
        rows.select("deliveries", "name outcome emitted_units requests"),
        json!([["a.sh", "preview", 12_000, 2], ["Bash", "whole", 2, 1]])
    );
}

/// The clean transcript with `line` as its second.
fn with_line(line: &[u8]) -> Home {
    let (home, text) = (Home::with(&clean()), clean().text());
    let (first, rest) = text.split_once('\n').unwrap();
    home.write(&clean().relative_path(), [first.as_bytes(), line, rest.as_bytes()].join(&b'\n'));
    home
}

#[test]
fn a_bad_line_is_listed_and_counted() {
    let nested = format!(r#"{{"type":"user","x":{}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    let lines: [(&[u8], &str); 8] = [
        (br#"{"type":"user","message":{"content":"to"#, "torn_line"),
        (b"not json", "invalid_line"),
        (b"[1, 2]", "invalid_line"),
        (b"\0\0\0\0", "invalid_line"),
        (b"{\"type\":\"user\",\"message\":{\"content\":\"\xFF\"}}", "invalid_utf8"),
        (br#"{"type":"from-the-future"}"#, "unknown_record"),
        (br#"{"type":"user","message":7}"#, "unknown_shape"),
        (nested.as_bytes(), "over_limit"),
    ];
    for (line, kind) in lines {
        let home = with_line(line);
        let rows = home.rows();
        assert_rest_is_read(&rows);
        assert_eq!(rows.select("problems", "line kind"), json!([[2, kind]]));
        let warning = home.run(&["audit"]).stderr;
        assert_says(&warning, &format!("1 problem in the input (1 {})", kind.replace('_', " ")));
        assert_says(&warning, "s1.jsonl:2");
    }
}

#[test]
fn a_record_written_straight_behind_a_tear_is_read() {
    let home = Home::with(&clean());
    home.write(
        &clean().relative_path(),
        clean().text().replacen('\n', "\n{\"type\":\"user\",\"message\":{\"content\":\"to", 1),
    );
    let rows = home.rows();
    assert_rest_is_read(&rows);
    assert_eq!(rows.select("problems", "kind"), json!(["torn_line"]));
}

#[test]
fn a_lone_surrogate_is_one_unit() {
    let (home, transcript) =
        (Home::new(), session(|t| t.prompt("HALF").plain_hook(START, "a.sh", "aHALF").bash("ls", "HALF").reply()));
    home.write(&transcript.relative_path(), transcript.text().replace("HALF", r"\ud83d"));
    let rows = home.rows();
    assert_eq!(rows.select("deliveries", "outcome kept_units"), json!([["whole", 2], ["whole", 1]]));
    assert_eq!(rows.select("problems", "kind"), json!([]));
}

#[test]
fn an_unknown_hook_or_notice_shape_makes_the_audit_say_so_for_its_release() {
    let odd_notice = "<persisted-output>\nStored elsewhere\n</persisted-output>";
    for attachment in [
        hook_record("hook_additional_context", START, json!({"content": {"parts": []}})),
        hook_record("hook_context_v2", START, json!({"content": "text"})),
        hook_record("hook_additional_context", START, json!({"content": [odd_notice]})),
        hook_record("hook_success", START, json!({"stdout": digest("Rules", 12_000), "content": odd_notice})),
    ] {
        let home =
            Home::with(Transcript { release: "3.0.1".to_owned(), ..Transcript::new("s1") }.attachment(attachment));
        assert!(home.rows().table("deliveries").iter().all(|row| row["outcome"] == "unknown"));
        let audit = home.stdout(&["audit"]);
        assert_says(&audit, "These figures may be incomplete: release 3.0.1");
        assert!(!audit.contains("No hook text was lost"), "{audit}");
    }
}

#[test]
fn absurd_token_counts_stay_out_of_the_sums() {
    for count in [json!(-5), json!(u64::MAX), json!(1e300), json!("12"), json!(1.5)] {
        let rows = rows_of(|t| {
            t.reply().response(json!({"type": "text"}), json!({"input_tokens": count, "output_tokens": 1}))
        });
        assert_eq!(rows.select("requests", "input_tokens"), json!([50_000]));
        assert_eq!(rows.select("problems", "line kind"), json!([[2, "invalid_usage"]]));
    }
}

#[test]
fn parent_cycles_end() {
    for parent in [0, 3, 5] {
        let mut transcript = clean();
        transcript.records[0]["parentUuid"] = transcript.records[parent]["uuid"].clone();
        let segment = json!({"headUuid": "none", "tailUuid": transcript.parent});
        last(transcript.compact())["compactMetadata"] = json!({"preservedSegment": segment});
        assert_rest_is_read(&Home::with(&transcript).rows());
    }
}

#[test]
fn a_copy_through_windows_or_an_editor_reads_the_same() {
    let text = clean().text();
    let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{FEFF}{text}").encode_utf16().flat_map(order).collect();
    for bytes in [
        text.replace('\n', "\r\n").into_bytes(),
        format!("\u{FEFF}{text}").into_bytes(),
        text.replace('\n', "\n \t\n\n").into_bytes(),
        text.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        let home = Home::with(&clean());
        home.write(&clean().relative_path(), bytes);
        let rows = home.rows();
        assert_rest_is_read(&rows);
        assert_eq!(rows.select("problems", "kind"), json!([]));
    }
}

#[test]
fn a_line_over_256_mib_is_refused_by_name() {
    let home = Home::with(&clean());
    let mut file = std::fs::File::create(home.path(&clean().relative_path())).unwrap();
    file.seek(SeekFrom::Start((256 << 20) + 1)).unwrap();
    write!(file, "\n{}", clean().text()).unwrap();
    let ran = home.run(&["audit"]);
    assert_says(&ran.stderr, "s1.jsonl:1: longer than 256 MiB");
    assert_says(&ran.stdout, "1 of 1 session got only a preview");
}

#[cfg(unix)]
#[test]
fn what_is_no_regular_file_is_reported_and_never_waited_for() {
    let home = Home::with(&clean());
    let path = |name: &str| home.path(&format!("{FOLDER}/{name}"));
    for fifo in ["pipe.jsonl", "s1/tool-results/pipe.txt"] {
        assert!(std::process::Command::new("mkfifo").arg(path(fifo)).status().unwrap().success());
    }
    for (target, link) in
        [("", "loop"), ("..", "up"), ("../../..", "home"), ("gone", "vanished.jsonl"), ("self.jsonl", "self.jsonl")]
    {
        std::os::unix::fs::symlink(path(target), path(link)).unwrap();
    }
    let rows = home.rows();
    assert_rest_is_read(&rows);
    assert_eq!(rows.select("problems", "kind"), json!(vec!["unreadable"; 7]));
}
