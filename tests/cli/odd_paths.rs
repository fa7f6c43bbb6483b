//! Paths that are not UTF-8. Of the three systems, only Linux allows them.

use crate::support::*;
use serde_json::Value;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

fn odd(name: &[u8]) -> &OsStr {
    OsStr::from_bytes(name)
}

#[test]
fn show_and_verify_read_a_transcript_in_such_a_folder() {
    let (text, mut session) = (digest("Rules", 12_000), Transcript::new("s1"));
    session.context_hook("SessionStart", "digest.sh", &text).plain_hook("SessionStart", "note.sh", "A short note.");
    let home = Home::with(session.prompt("Go").reply());
    home.write("note.md", "A short note.");
    let id = home.rows().table("deliveries").iter().find(|row| row["is_loss"] == true).unwrap()["delivery_id"].clone();
    let commands = [&["show", "s1"][..], &["show", id.as_str().unwrap(), "--lost"], &["verify", "note.md"]];
    let before = commands.map(|command| home.run(command));

    std::fs::rename(home.path(FOLDER), home.path(".claude/projects").join(odd(b"caf\xE9"))).unwrap();
    let after = commands.map(|command| home.run(command));
    assert_eq!(after.each_ref().map(|ran| (ran.code, ran.stderr.as_str())), [(0, ""); 3]);
    assert!(text.ends_with(after[1].stdout.trim_end()) && after[1].stdout == before[1].stdout);
}

#[test]
fn fits_entries_name_such_a_file_so_that_a_shell_finds_it() {
    let (home, name) = (Home::new(), odd(b"r\xE8gles.md"));
    std::fs::write(home.path("").join(name), "One rule.").unwrap();
    let printed = Ran::from(home.command(&["fit", "--print-settings"]).arg(name));
    let settings: Value = serde_json::from_str(&printed.stdout).unwrap();
    let entry = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"].as_str().unwrap();
    let program = std::path::Path::new(env!("CARGO_BIN_EXE_shortfall")).parent().unwrap();
    let mut shell = assert_cmd::Command::new("/bin/sh");
    shell.env_clear().env("HOME", home.path("")).env("PATH", program).args(["-c", entry]);
    assert_eq!(Ran::from(&mut shell).stdout.trim(), "One rule.");
}
