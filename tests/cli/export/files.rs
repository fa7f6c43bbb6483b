//! The folder on disk: its format, and what a crash or damage leaves of it.

use super::*;

const MANIFEST: &str = "shortfall-export.json";

fn sessions_in(home: &Home, root: &str) -> Value {
    home.json(&["audit", "--root", root])["summary"]["sessions"].clone()
}

/// The fixtures are exports of [`busy_home`]. They stand for users' history: never write them again.
#[test]
fn exports_of_format_version_1_open_whole() {
    assert_opens_whole("export-v1", &[]);
}

#[test]
fn exports_of_format_version_2_open_whole() {
    assert_opens_whole("export-v2", &["declared_hooks", "context_items", "side_calls"]);
}

fn assert_opens_whole(version: &str, added_tables: &[&str]) {
    let home = Home::new();
    let fixture = |format: &str| in_repository(&format!("tests/fixtures/{version}/{format}"));
    let first_tables =
        ["deliveries", "requests", "sections", "sessions", "saved_files", "problems", "copies", "hook_runs"];
    for format in FORMATS {
        export(&home, format, &["--root", &fixture(format)]);
        for table in first_tables.iter().chain(added_tables) {
            let (stored, read) = (rows(&home, &fixture("jsonl"), table), rows(&home, format, table));
            assert!(!stored.is_empty() && stored.len() == read.len(), "{format} {table}");
            for (stored, read) in stored.iter().zip(&read) {
                for (column, value) in stored.as_object().unwrap() {
                    // A hook's free text is replaced by its hash.
                    let hash = xxhash_rust::xxh3::xxh3_64(value.as_str().unwrap_or_default().as_bytes()) >> 24;
                    let is_hashed =
                        matches!(column.as_str(), "name" | "label") && read[column] == format!("unnamed #{hash:010x}");
                    assert!(is_hashed || read[column] == *value, "{column}: {} is not {value}", read[column]);
                }
            }
        }
        let summary = &home.json(&["audit", "--root", &fixture(format)])["summary"];
        assert_eq!([&summary["sessions"], &summary["sessions_previewed"]], [2, 2]);
    }
}

/// Exports merge by these. Another recipe would count every stored delivery a second time.
#[test]
fn delivery_ids_never_change() {
    let home = busy_home();
    export(&home, "kept", &[]);
    let ids = |folder: &str| {
        rows(&home, folder, "deliveries").iter().map(|row| row["delivery_id"].clone()).collect::<Vec<_>>()
    };
    assert!(ids("kept").contains(&json!("ea47c67b4ba91f4b")), "the id of the additionalContext in `uuid-s1-1`");
    assert_eq!(ids("kept"), ids(&in_repository("tests/fixtures/export-v1/jsonl")));
}

/// Format 1 has such a run as a text on stderr.
#[test]
fn a_script_that_is_missing_keeps_the_id_of_its_exit_code_2() {
    let id = |stderr: &str| {
        let record = json!({"type": "hook_non_blocking_error", "hookEvent": "SessionStart", "command": "python3 a.py",
            "exitCode": 2, "stdout": "", "stderr": format!("[python3 a.py]: {stderr}")});
        Home::with(Transcript::new("s1").attachment(record).reply()).rows().of("hook", "delivery_id channel")
    };
    let (missing, objecting) = (id("python3: can't open file '/app/a.py': No such file"), id("Not now"));
    let on_stderr = objecting.as_array().unwrap().iter().find(|row| row[1] == "stderr").unwrap();
    assert_eq!(missing, json!([[on_stderr[0], null]]));
}

#[test]
fn a_newer_format_version_is_refused_by_name_and_left_alone() {
    let home = Home::with(&previewed("s1"));
    export(&home, "kept", &[]);
    home.write(&format!("kept/{MANIFEST}"), r#"{"format_version": 99, "format": "unheard of"}"#);
    let before = files_in(&home, "kept");
    for arguments in [["audit", "--root", "kept"], ["export", "--out", "kept"]] {
        assert_says(&home.error(&arguments), &format!("{MANIFEST}: this export has format version 99"));
    }
    assert!(files_in(&home, "kept") == before);
}

#[test]
fn a_crash_at_any_step_leaves_the_old_export_or_the_new_one() {
    assert_recovers_from_crashes(".shortfall-staging", ".shortfall-committed");
}

#[test]
fn a_crash_of_an_earlier_release_is_recovered_too() {
    assert_recovers_from_crashes(".staging", ".committed");
}

fn assert_recovers_from_crashes(staging: &str, committed: &str) {
    let home = Home::with(&previewed("s1"));
    export(&home, "old", &[]);
    home.add(&previewed("s2"));
    export(&home, "new", &[]);
    let (old, mut new) = (files_in(&home, "old"), files_in(&home, "new"));
    new.remove(".lock");
    // `None` is a crash while the files are written; `Some(n)` is one after the commit and n moves.
    for moved in [None].into_iter().chain((0..=new.len()).map(Some)) {
        let folder = format!("crashed-{moved:?}");
        old.iter().for_each(|(name, bytes)| _ = home.write(&format!("{folder}/{name}"), bytes));
        fs::create_dir(home.path(&folder).join(if moved.is_some() { committed } else { staging })).unwrap();
        for (at, (name, bytes)) in new.iter().enumerate() {
            match moved {
                None => home.write(&format!("{folder}/{staging}/{name}"), &bytes[..bytes.len() / 2]),
                Some(moved) if at < moved => home.write(&format!("{folder}/{name}"), bytes),
                Some(_) => home.write(&format!("{folder}/{committed}/{name}"), bytes),
            };
        }
        assert_eq!(views(&home, &[&folder]), views(&home, &[if moved.is_some() { "new" } else { "old" }]));
        export(&home, &folder, &[]);
        if committed == ".committed" && moved == Some(new.len()) {
            // Nothing proves whose an empty directory is, so it stays.
            fs::remove_dir(home.path(&folder).join(committed)).unwrap();
        }
        assert!(files_in(&home, &folder) == files_in(&home, "new"), "{folder}");
    }
}

#[test]
fn a_write_that_fails_leaves_the_old_export() {
    let home = Home::with(&previewed("s1"));
    export(&home, "kept", &[]);
    home.add(&previewed("s2"));
    home.write("kept/.shortfall-staging", "a file where a folder must go");
    assert_says(&home.error(&["export", "--out", "kept"]), "what was exported before is unchanged");
    assert_eq!(sessions_in(&home, "kept"), 1);
}

#[test]
fn a_damaged_file_is_named_and_never_written_over() {
    let home = busy_home();
    for format in FORMATS {
        home.stdout(&["export", "--out", format, "--format", format]);
        let name = format!("deliveries.{format}");
        let whole = files_in(&home, format)[&name].clone();
        let last_line = whole[..whole.len() - 1].iter().rposition(|byte| *byte == b'\n').unwrap() + 1;
        let mut flipped = whole.clone();
        flipped[whole.len() / 3] ^= 1;
        for damaged in [&whole[..whole.len() / 2], &whole[..last_line], &flipped, b"", b"\xff\xfe not a table"] {
            home.write(&format!("{format}/{name}"), damaged);
            for arguments in [["audit", "--root", format], ["export", "--out", format]] {
                let error = home.error(&arguments);
                assert!(error.contains(&name) && !error.contains("panicked"), "{error}");
            }
            assert!(files_in(&home, format)[&name] == damaged);
        }
        fs::remove_file(home.path(format).join(&name)).unwrap();
        assert_says(&home.error(&["audit", "--root", format]), &name);
    }
}

#[test]
fn a_folder_that_holds_something_else_is_refused() {
    let home = Home::with(&previewed("s1"));
    home.write("mine/sessions.jsonl", "my own");
    assert_says(&home.error(&["export", "--out", "mine", "--format", "jsonl"]), "sessions.jsonl exists");
    assert_eq!(home.read("mine/sessions.jsonl"), "my own");
    export(&home, "kept", &[]);
    assert_says(&home.error(&["export", "--out", "kept", "--format", "csv"]), "kept holds a jsonl export");
    assert_says(&home.error(&["export", "--out", "kept", "--root", "kept"]), "leave it out of --root");
}

#[test]
fn the_users_files_are_neither_read_nor_changed() {
    for names in [
        &[".staging/draft.txt", ".committed/notes.txt", ".lock", ".gitattributes", "requests.csv"][..],
        &[".staging/requests.jsonl", ".committed/requests.jsonl"],
        &[".staging/deliveries.csv", ".committed/shortfall-export.json"],
        &[".staging", ".committed"],
    ] {
        let home = Home::with(&previewed("s1"));
        for name in names {
            home.write(&format!("site/{name}"), name);
        }
        export(&home, "site", &[]);
        home.add(&previewed("s2"));
        export(&home, "site", &[]);
        assert_eq!(sessions_in(&home, "site"), 2);
        for name in names {
            assert_eq!(home.read(&format!("site/{name}")), *name);
        }
    }
}

#[test]
fn a_users_backup_of_the_export_is_not_taken_for_an_interrupted_run() {
    let home = Home::with(&previewed("s1"));
    export(&home, "kept", &[]);
    let mut backup = files_in(&home, "kept");
    backup.remove(".lock");
    for (name, bytes) in &backup {
        home.write(&format!("kept/.committed/{name}"), bytes);
    }
    for (session_id, expected_count) in [("s2", 2), ("s3", 3)] {
        home.add(&previewed(session_id));
        export(&home, "kept", &[]);
        assert_eq!(sessions_in(&home, "kept"), expected_count);
        assert!(files_in(&home, "kept/.committed") == backup);
    }
}

#[test]
fn an_upgrade_does_not_replace_a_users_file_with_a_new_table() {
    let home = Home::with(&previewed("s1"));
    for (name, bytes) in files_in(&home, &in_repository("tests/fixtures/export-v1/csv")) {
        home.write(&format!("kept/{name}"), bytes);
    }
    home.write("kept/side_calls.csv", "my own");
    assert_says(&home.error(&["export", "--out", "kept"]), "side_calls.csv exists");
    assert_eq!(home.read("kept/side_calls.csv"), "my own");
}

#[cfg(unix)]
#[test]
fn a_replaced_table_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let home = Home::with(&previewed("s1"));
    export(&home, "kept", &[]);
    let path = home.path("kept/sessions.jsonl");
    fs::set_permissions(&path, PermissionsExt::from_mode(0o600)).unwrap();
    home.add(&previewed("s2"));
    export(&home, "kept", &[]);
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn exports_into_one_folder_at_once_lose_nothing() {
    let home = Home::new();
    let roots: Vec<_> = (0..4).map(|number| home.add(&previewed(&format!("s{number}")))).collect();
    std::thread::scope(|scope| {
        for root in &roots {
            scope.spawn(|| export(&home, "kept", &["--root", root.to_str().unwrap()]));
        }
    });
    assert_eq!(sessions_in(&home, "kept"), 4);
}
