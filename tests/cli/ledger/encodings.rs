//! A text file is decoded by its byte order mark, or else as `--encoding` or UTF-8. Nothing is guessed.

use super::*;

#[test]
fn an_invalid_byte_is_refused_by_its_line_and_nothing_is_written() {
    let (home, _) = two_sessions();
    let text = format!("session,tokens,note\r\n{FIRST},2000,café\r\n{SECOND},3000,caf");
    for ending in [&b"\xC3\r\n"[..], b"\xC3"] {
        home.write("ledger.csv", [text.as_bytes(), ending].concat());
        let error = home.error(&["ledger", "ledger.csv", "--write", "copy.csv"]);
        assert_says(&error, "ledger.csv: line 3 is not valid UTF-8");
        assert_says(&error, "--encoding");
        assert!(!home.path("copy.csv").exists());
    }
}

#[test]
fn the_flag_names_the_encoding_and_a_byte_order_mark_overrides_it() {
    let (home, _) = two_sessions();
    let text = format!("session,tokens,note\n{FIRST},2000,café €\n");
    let files = [
        ("windows-1252", encoding_rs::WINDOWS_1252.encode(&text).0.into_owned()),
        ("utf-16le", text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("windows-1252", format!("\u{FEFF}{text}").into_bytes()),
    ];
    for (encoding, bytes) in files {
        home.write("ledger.csv", bytes);
        home.stdout(&["ledger", "ledger.csv", "--encoding", encoding, "--write", "copy.csv", "--force"]);
        assert_says(&home.read("copy.csv"), "2000,café €,");
    }
    // ASCII in UTF-16 is also valid UTF-8.
    home.write("ascii.csv", "session,tokens\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_says(&home.error(&["ledger", "ascii.csv"]), "--encoding utf-16le");
    assert_says(&home.error(&["ledger", "ledger.csv", "--encoding", "ansi-x"]), "expected the name of an encoding");
}

#[test]
fn a_bill_takes_the_flag_too() {
    let (home, _) = two_sessions();
    home.write("cost.csv", b"usage_date_utc,model,workspace,cost_usd\n2026-10-14,Claude Opus 4.8,Caf\xE9,5.73\n");
    for command in [&["reconcile", "cost.csv"][..], &["report", "--out", "out", "--ledger", "cost.csv"]] {
        assert_says(&home.error(command), "cost.csv: line 2 is not valid UTF-8");
        home.stdout(&[command, &["--encoding", "latin1"]].concat());
    }
    assert_says(&home.read("out/index.html"), "The supplied bill is $5.73");
    let output = home.json(&["reconcile", "cost.csv", "--encoding", "latin1", "--where", "workspace=Café"]);
    assert_eq!(output["summary"]["billed_usd"], 5.73);
}

#[test]
fn a_query_and_a_price_list_are_refused_by_their_line() {
    let (home, _) = two_sessions();
    home.write("query.sql", b"select\n'caf\xE9'");
    assert_says(&home.error(&["query", "query.sql"]), "query.sql: line 2 is not valid UTF-8");
    home.write("prices.toml", b"# caf\xE9\n");
    assert_says(&home.error(&["spend", "--prices", "prices.toml"]), "line 1 is not valid UTF-8");
}
