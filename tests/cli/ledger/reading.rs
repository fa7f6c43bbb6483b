//! Formats, and files as people save them.

use super::*;

/// Asserts that a ledger of the two digests reads as the clean one does.
#[track_caller]
pub fn assert_reads(name: &str, content: impl AsRef<[u8]>, flags: &[&str]) {
    let (home, received) = two_sessions();
    home.write(name, content);
    assert_eq!(
        verdicts(&home, &[&[name], flags].concat()),
        json!([["confirmed", 2000, 2000], ["overstated", 3000, received]])
    );
}

#[track_caller]
pub fn assert_refused(name: &str, content: impl AsRef<[u8]>, expected: &str) {
    let (home, _) = two_sessions();
    home.write(name, content);
    let error = home.error(&["ledger", name]);
    assert!(error.contains(name) && error.contains(expected), "{error}");
}

#[test]
fn a_german_spreadsheet_in_utf16() {
    let text = "Ausgaben Oktober;;;\r\n;;;\r\nDatum;Uhrzeit;Projekt;Tokens\r\n13.10.2026;14:00;app;2.000\r\n\r\n\
                14.10.2026;11:30;app;3.000\r\nSumme;;;5.000\r\n;;;\r\n";
    let bytes: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_reads("ledger.csv", bytes, &["--timezone", "Europe/Berlin"]);
}

#[test]
fn an_american_spreadsheet() {
    let text = "\u{FEFF}Exported,2026-10-20\nWhen,Item,Size\n,,(tokens)\n10/13/2026 12:00 PM,digest,\"2,000\"\n\
                10/14/2026 9:30 AM,digest,\"3,000\"\n,,\"5,000\"\n";
    assert_reads("ledger.csv", text, &[]);
}

#[test]
fn tabs_without_a_header() {
    assert_reads("ledger.log", format!("1791892800\t{FIRST}\tdigest\t2000\n1791970200\t{SECOND}\tdigest\t3000\n"), &[]);
}

#[test]
fn markdown_with_a_table_a_day() {
    let day = |id: &str, tokens| {
        format!(
            "## Day\n\n| Session | Tokens |\n|---|--:|\n| `{}` | {tokens} |\n| **Total** | {tokens} |\n\n",
            &id[..8]
        )
    };
    assert_reads(
        "ledger.md",
        format!("# Spend\n\n| Key | Meaning |\n|-|-|\n| a | b |\n\n{}{}", day(FIRST, "2,000"), day(SECOND, "3k")),
        &[],
    );
}

#[test]
fn nested_json_inherits_keys_and_values() {
    let by_key = json!({"total_tokens": 5000, "sessions": {
        FIRST: {"loads": [{"hook": "digest", "size": {"tokens": 2000}}]},
        SECOND: {"loads": [{"hook": "digest", "size": {"tokens": 3000}}]},
    }});
    assert_reads("ledger.json", format!("{by_key:#}"), &[]);
    let by_list = json!({"sessions": [{"id": FIRST, "hooks": {"digest": {"tokens": 2000}}}, {"id": SECOND, "hooks": {"digest": {"tokens": 3000}}}]});
    assert_reads("ledger.json", by_list.to_string(), &[]);
}

#[test]
fn flags_name_what_the_file_does_not() {
    let rows = [
        json!({"run": FIRST, "op": "in", "w": 2000}),
        json!({"run": FIRST, "op": "out", "w": 7}),
        json!({"run": SECOND, "op": "in", "w": 3000}),
    ];
    assert_refused("ledger.jsonl", lines(&rows), "--map amount=COLUMN");
    assert_reads(
        "ledger.jsonl",
        lines(&rows),
        &["--map", "session=run,amount=w", "--unit", "tokens", "--where", "op=in"],
    );
}

#[test]
fn a_list_of_sessions_is_not_the_session() {
    let row =
        |time, tokens| json!({"t": time, "sessions": 3, "ids": [GONE], "budget_tokens": 9, "tokens_injected": tokens});
    assert_reads("ledger.jsonl", lines(&[row(1_791_892_800.5, 2000), row(1_791_970_200.5, 3000)]), &[]);
}

#[test]
fn sqlite_is_read_and_left_as_it_was() {
    let (home, received) = two_sessions();
    let path = home.write("data/ledger #1.db", "");
    let table = |name| format!("CREATE TABLE {name} (session, tokens); INSERT INTO {name} VALUES ('{SECOND}', 3000);");
    let script = format!("PRAGMA journal_mode = WAL; CREATE TABLE settings (name, value); {}", table("loads"));
    rusqlite::Connection::open(&path).unwrap().execute_batch(&script).unwrap();
    let (name, before) = (path.to_str().unwrap(), std::fs::read(&path).unwrap());
    assert_eq!(verdicts(&home, &[name]), json!([["overstated", 3000, received]]));
    assert_eq!(std::fs::read(&path).unwrap(), before);
    assert_eq!(home.path("data").read_dir().unwrap().count(), 1);

    rusqlite::Connection::open(&path).unwrap().execute_batch(&table("older")).unwrap();
    assert_says(&home.error(&["ledger", name]), "choose one of loads, older with --table");
    assert_eq!(verdicts(&home, &[name, "--table", "older"])[0][0], "overstated");
}

#[test]
fn an_ambiguous_file_names_the_flag_that_settles_it() {
    assert_refused("dates.csv", "date,tokens\n01/02/2026,5\n", "--date-order");
    assert_refused("marks.csv", "date;tokens\n2026-01-02;1,234\n2026-01-03;1.234\n", "--decimal");
    assert_refused("money.csv", "date,tokens,usd\n2026-01-02,5,1.234\n", "--decimal");
    assert_refused("twice.csv", "date,tokens,est_tokens\n2026-01-02,5,6\n", "--map amount=");
}

#[test]
fn a_file_that_is_no_ledger_is_refused_by_name() {
    assert_refused("empty.csv", "", "no row with an amount");
    assert_refused("book.xlsx", b"PK\x03\x04", "save it as CSV");
    assert_refused("torn.json", "{\n  \"rows\": [\n    {\n", "not valid JSON");
    assert_refused("deep.json", "[{\"a\":".repeat(5000), "not valid JSON");
}

#[test]
fn a_file_over_the_limit_is_refused() {
    let (home, _) = two_sessions();
    std::fs::File::create(home.path("large.csv")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_says(&home.error(&["ledger", "large.csv"]), "large.csv: larger than the limit of 64 MiB");
}

#[test]
fn an_unreadable_row_is_reported_by_its_line_and_keeps_its_number() {
    let (home, _) = two_sessions();
    let text = format!(
        "session,hook,tokens\r\n\r\n{FIRST},digest,#REF!\r\n{FIRST},digest,\r\n{FIRST},digest,2,000\r\n{FIRST},status,100\r\n"
    );
    home.write("ledger.csv", text);
    let ran = home.run(&["ledger", "ledger.csv", "--format", "json"]);
    for expected in [
        "line 3 cannot be read: the amount \"#REF!\"",
        "line 4 cannot be read: it has no amount",
        "line 5 cannot be read: it has 4 cells",
    ] {
        assert_says(&ran.stderr, expected);
    }
    let last = &serde_json::from_str::<Value>(&ran.stdout).unwrap()["rows"][3];
    assert_eq!(json!([last["row"], last["line"], last["status"]]), json!([4, 6, "confirmed"]));
}

#[test]
fn several_files_are_one_ledger() {
    let (home, _) = two_sessions();
    home.write("a.jsonl", lines(&[booking(FIRST, "digest", 2000)]));
    home.write("b.jsonl", "");
    home.write("c.tsv", format!("into\tbytes\n{FIRST}\t8000\n{FIRST}\t400\n"));
    let expected = json!([["confirmed", 2000, 2000], ["unmatched", 8000, null], ["confirmed", 400, 400]]);
    assert_eq!(verdicts(&home, &["a.jsonl", "b.jsonl", "c.tsv"]), expected);
}

#[test]
fn a_file_counts_once_by_any_path() {
    let (home, _) = two_sessions();
    let path = home.write("a.jsonl", lines(&[booking(FIRST, "digest", 2000)]));
    std::fs::hard_link(&path, home.path("hard.jsonl")).unwrap();
    std::fs::copy(&path, home.path("copy.jsonl")).unwrap();
    let mut aliases = vec!["a.jsonl", "./a.jsonl", "hard.jsonl", "copy.jsonl"];
    #[cfg(unix)]
    std::os::unix::fs::symlink(&path, home.path("soft.jsonl")).unwrap();
    aliases.extend(cfg!(unix).then_some("soft.jsonl"));
    for alias in aliases {
        assert_eq!(verdicts(&home, &["a.jsonl", alias]), json!([["confirmed", 2000, 2000]]));
    }
    home.stdout(&["report", "--out", "once", "--ledger", "a.jsonl"]);
    let twice = home.run(&["report", "--out", "twice", "--ledger", "a.jsonl", "--ledger", "hard.jsonl"]);
    assert_says(&twice.stderr, "hard.jsonl has the same content as a.jsonl");
    assert_eq!(home.read("twice/index.html"), home.read("once/index.html"));
}

#[test]
fn two_databases_that_differ_only_in_their_logs_both_count() {
    let (home, _) = two_sessions();
    let open_database = |name: &str, session_id: &str, tokens: u32| {
        let database = rusqlite::Connection::open(home.path(name)).unwrap();
        let statements = format!(
            "pragma journal_mode = wal; create table log (session_id, hook, tokens);
             insert into log values ('{session_id}', 'digest', {tokens})"
        );
        database.execute_batch(&statements).unwrap();
        database
    };
    // An open connection keeps its rows in the log.
    let _connections = [open_database("a.db", FIRST, 2000), open_database("b.db", GONE, 7)];
    assert_eq!(verdicts(&home, &["a.db", "b.db"]), json!([["confirmed", 2000, 2000], ["unverifiable", 7, null]]));
}

#[test]
fn a_log_without_sizes_gets_each_rows_status() {
    let (home, _) = two_sessions();
    home.write("runs.csv", format!("session,hook,pid\n{FIRST},digest,2000\n{SECOND},digest,3000\n{GONE},digest,7\n"));
    let expected = json!([["confirmed", null, null], ["overstated", null, null], ["unverifiable", null, null]]);
    assert_eq!(verdicts(&home, &["runs.csv"]), expected);
    let ran = home.run(&["ledger", "runs.csv", "--write", "copy.csv"]);
    assert_says(&ran.stderr, "If it is among pid, name it with --map amount=COLUMN");
    assert!(home.read("copy.csv").starts_with("session,hook,pid,shortfall_status,"));
    home.stdout(&["ledger", "copy.csv", "--write", "again.csv"]);
    assert_eq!(home.read("again.csv"), home.read("copy.csv"));
}

#[test]
fn money_that_cannot_be_read_is_reported_and_copied_as_it_was() {
    let (home, _) = two_sessions();
    home.write("ledger.csv", format!("session,tokens,cost\n{FIRST},2000,$0.50\n{SECOND},3000,ca. 75c\n"));
    let ran = home.run(&["ledger", "ledger.csv", "--write", "copy.csv", "--format", "json"]);
    assert_says(&ran.stderr, "ledger.csv: line 3: the money \"ca. 75c\" in \"cost\" cannot be read");
    assert_says(&home.read("copy.csv"), ",ca. 75c,");
    let total = &serde_json::from_str::<Value>(&ran.stdout).unwrap()["summary"]["totals"][0];
    assert_eq!(json!([total["booked"], total["booked_cost"], total["unreadable_cost_rows"]]), json!([5000, null, 1]));
    assert_says(&home.stdout(&["ledger", "ledger.csv"]), "unknown: the money of 1 row cannot be read");
}
