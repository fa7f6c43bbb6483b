//! Transcripts in the forms that people keep them, and files of other kinds.

use crate::check::{APP, found, project};
use crate::support::*;
use serde_json::json;
use std::io::Write;

const START: &str = "SessionStart";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

/// Only the saved file holds the previewed text.
fn session() -> Transcript {
    Transcript::new("s1").unnamed_context(START, &digest("Rules", 12_000)).prompt("Go").bash("ls", "a").reply().clone()
}

#[test]
fn every_command_reads_a_folder_that_was_compressed_file_by_file() {
    let (session, plain) = (session(), Home::with(&session()));
    for (ending, compress) in [("gz", gzip as fn(&[u8]) -> Vec<u8>), ("zst", zstd)] {
        let (home, file) = (project(), format!("{}.{ending}", session.relative_path()));
        // Two compressed pieces, as `>>` leaves them.
        let text = session.text();
        let (first, second) = text.as_bytes().split_at(100);
        home.write(&file, [compress(first), compress(second)].concat());
        home.write(&format!("{}.{ending}", session.saved[0].0), compress(session.saved[0].1.as_bytes()));

        assert_eq!(home.json(&["spend"]), plain.json(&["spend"]));
        assert_eq!(home.json(&["audit"]), plain.json(&["audit"]));
        assert_eq!(home.json(&["audit", "--root", &file]), plain.json(&["audit"]));
        assert_eq!(home.rows().select("saved_files", "bytes status"), json!([[12_000, "recorded"]]));
        assert_eq!(home.stdout(&["show", "s1", "--lost"]), plain.stdout(&["show", "s1", "--lost"]));
        assert_eq!(found(&home), json!([["hook-size", 12_000, 10_000]]));
        home.write("rules.md", digest("Rules", 12_000));
        let answer = home.run(&["verify", "rules.md", "--session", "s1"]).stdout;
        assert_says(&answer, "the model got only a preview");
    }
}

#[test]
fn a_compressed_copy_beside_its_original_counts_once() {
    let mut session = session();
    let (older, home) = (session.plain_hook(START, "a.sh", "Hello").text(), Home::new());
    home.add(&session);
    home.write(
        &format!("{}.gz", session.relative_path()),
        gzip(session.plain_hook(START, "a.sh", "Again").text().as_bytes()),
    );
    assert_eq!(home.read(&session.relative_path()), older);
    let rows = home.rows();
    assert_eq!((rows.table("requests").len(), rows.select("hook_runs", "runs")), (2, json!([2])));
}

#[test]
fn a_compressed_file_that_breaks_off_keeps_its_first_lines() {
    let (home, session) = (Home::new(), session());
    let broken = [gzip(session.text().as_bytes()), gzip(b"more lines")[..12].to_vec()].concat();
    home.write(&format!("{}.gz", session.relative_path()), broken);
    let rows = home.rows();
    assert_eq!((rows.table("requests").len(), rows.select("problems", "kind")), (2, json!(["torn_line"])));
}

fn tar(content: &str) -> Vec<u8> {
    let mut header = vec![0; 512];
    header[..8].copy_from_slice(b"s1.jsonl");
    header[257..262].copy_from_slice(b"ustar");
    [&header, content.as_bytes()].concat()
}

#[test]
fn an_archive_or_a_log_is_refused_by_its_kind_and_passes_no_check() {
    let text = session().text();
    let log = [
        json!({"type": "system", "subtype": "init", "session_id": "s1", "uuid": "u1"}),
        json!({"type": "assistant", "session_id": "s1", "uuid": "u2", "message": {"id": "m", "usage": {"output_tokens": 1}}}),
        json!({"type": "result", "session_id": "s1", "uuid": "u3"}),
    ];
    for (name, bytes, kind) in [
        ("backup.tar", tar(&text), "a tar archive; unpack it"),
        ("backup.tgz", gzip(&tar(&text)), "a tar archive; unpack it"),
        ("backup.zip", [b"PK\x03\x04", text.as_bytes()].concat(), "a zip archive; unpack it"),
        ("s1.jsonl.xz", b"\xFD7zXZ\0\0\0".to_vec(), "a xz archive; unpack it"),
        ("run.jsonl", log.map(|line| format!("{line}\n")).concat().into_bytes(), "a stream-json log"),
    ] {
        let home = project();
        home.write(name, &bytes);
        for command in [&["audit", "--fail-on-loss"][..], &["spend"], &["check", APP]] {
            let error = home.error(&[command, &["--root", name]].concat());
            assert_says(&error, &format!("{name}: {kind}"));
        }
        // Among transcripts, it is named and the rest is read.
        home.add(Transcript::new("s2").prompt("Go").reply());
        home.write(&format!("{FOLDER}/{name}"), &bytes);
        let ran = home.run(&["audit"]);
        assert_says(&ran.stderr, name);
        assert_says(&home.run(&["check", APP]).stderr, name);
        assert_says(&ran.stdout, "No loss of hook text was seen in 1 session");
    }
}

#[test]
fn a_run_that_reads_no_session_is_an_error() {
    for (name, content) in [
        ("s1.jsonl", ""),
        ("s1.jsonl", "not json"),
        ("ledger.jsonl", r#"{"tokens": 5}"#),
        ("s1/tool-results/a.txt", "text"),
    ] {
        let home = Home::new();
        home.write(&format!("{FOLDER}/{name}"), content);
        for command in [&["audit"][..], &["audit", "--fail-on-loss"], &["spend"], &["report", "--out", "pages"]] {
            assert_says(&home.error(command), "no session could be read");
        }
    }
}

#[test]
fn check_does_not_pass_a_project_whose_transcripts_it_cannot_read() {
    let utf16 = session().text().encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [("s1.jsonl", utf16), ("s1.jsonl", b"not\njson\n".to_vec()), ("all.tar", tar("{}"))] {
        let home = project();
        home.write(&format!("{FOLDER}/{name}"), bytes);
        assert_says(&home.error(&["check", APP]), "no session could be read");
    }
    for just_started in ["", r#"{"type":"us"#] {
        let home = project();
        home.write(&format!("{FOLDER}/s1.jsonl"), just_started);
        let ran = home.run(&["check", APP]);
        assert_eq!((ran.code, ran.stderr.contains("s1.jsonl")), (0, !just_started.is_empty()));
    }
}

#[test]
fn every_command_counts_the_same_records_of_a_damaged_file() {
    let mut session = Transcript::new("s1");
    let text = session.prompt("Go").reply().reply().reply().text();
    let lines: Vec<&str> = text.lines().collect();
    for (second_reply, requests, problems) in [
        (lines[2].replace("OK", "O\0\0K"), 2, json!(["invalid_line"])),
        (format!("{}\0\0\0", lines[2]), 3, json!(["torn_line"])),
        (format!("{{\"type\":\"us\0\0{}", lines[2]), 3, json!(["torn_line"])),
        // No figure depends on a reply's own text.
        (lines[2].replace("OK", "O\u{1}\\xK"), 3, json!([])),
    ] {
        let home = Home::new();
        home.write(&session.relative_path(), [lines[0], lines[1], &second_reply, lines[3]].join("\n"));
        let rows = home.rows();
        assert_eq!((rows.table("requests").len(), rows.select("problems", "kind")), (requests, problems));
        assert_eq!(home.json(&["spend"])["billed"]["requests"], requests);
        assert_eq!(shortfall::Scan::read([home.path(".claude")]).unwrap().requests().len(), requests);
        assert_eq!(home.json(&["query", "select count(*) as n from requests"]), json!([{"n": requests}]));
    }
}

#[test]
fn a_ledger_reads_the_same_in_each_encoding_that_the_manual_names() {
    let (home, text) = (Home::with(&session()), "session,hook,tokens\ns1,Übersicht café €,3000\n");
    let utf16 = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes().to_vec(), utf16] {
        home.write("books.csv", bytes);
        assert_eq!(home.json(&["ledger", "books.csv"])["rows"][0]["label"], "Übersicht café €");
    }
    home.write("books.csv", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_says(&home.error(&["ledger", "books.csv"]), "books.csv: line 2 is not valid UTF-8");
}

#[test]
fn one_torn_character_costs_a_hooks_text_no_other() {
    let home = Home::new();
    home.write("notes.md", [b"\xE6\xBC ", "漢字".as_bytes()].concat());
    let ran = home.run(&["fit", "notes.md"]);
    assert_eq!(ran.stdout, "\u{FFFD} 漢字");
    assert_says(&ran.stderr, "notes.md: it is not all UTF-8");
}
