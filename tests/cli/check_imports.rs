//! `shortfall check` follows the imports of `CLAUDE.md`. What is skipped was read from a client's requests.

use crate::check::{APP, findings, findings_in, project};
use crate::check_loading::on_release;
use crate::support::*;
use serde_json::json;

fn messages(home: &Home, instructions: &str) -> Vec<String> {
    home.write("code/app/CLAUDE.md", instructions);
    findings(home, &[]).iter().map(|finding| finding["message"].as_str().unwrap().to_owned()).collect()
}

fn with_files(names: &[&str]) -> Home {
    let home = project();
    names.iter().for_each(|name| drop(home.write(&format!("code/app/{name}"), "Rule")));
    home
}

#[test]
fn the_fifth_hop_is_skipped() {
    let home = project();
    for hop in 1..=6 {
        home.write(&format!("code/app/{hop}.md"), format!("\u{feff}Rule\r\n\r\n@{}.md\r\n", hop % 6 + 1));
    }
    assert_eq!(messages(&home, "@1.md"), ["The model would not get 5.md: the client follows imports for only 4 hops."]);
    let finding = &findings(&home, &[])[0];
    assert_eq!(
        json!([finding["rule"], finding["place"], finding["line"]]),
        json!(["instructions-import", home.path("code/app/4.md"), 3])
    );
    // The client does not read a file again from a shorter way.
    assert_eq!(messages(&home, "@1.md @4.md").len(), 1);
    assert_eq!(messages(&home, "@1.md @5.md").len(), 0);
}

#[test]
fn imports_that_work_and_words_that_are_none_pass() {
    let home = with_files(&["a.md", "my notes.md", "Makefile", "e.TOML", "x.bin", "types/a.md"]);
    for text in [
        "@a.md @./a.md#part **@a.md** [@a.md](x) @my\\ notes.md @Makefile @e.TOML",
        "See @a.md: it helps (as does @a.md).",
        "`@x.bin`\n\n```\n@x.bin\n```\n\n    @x.bin\n\n<!-- @x.bin -->\n\nme@x.bin",
        "---\nsee: also @x.bin\n---\nAsk @dana about @types and @scope/package, or @Makefile.old",
        "@~/.claude/mine.md @notes.local.md",
    ] {
        assert_eq!(messages(&home, text), [""; 0], "{text}");
    }
}

#[test]
fn each_way_to_lose_an_import_is_named() {
    let home = with_files(&["a.md", "my notes.md", "x.bin", "rules.mdx", "é.md", "docs/b.md"]);
    for (text, words) in [
        ("@x.bin", "x.bin: the client does not import files with that ending"),
        ("@rules.mdx", "with that ending"),
        ("@docs/", "does not import folders"),
        ("@b.md", "b.md: there is no such file"),
        ("@my notes.md is key", "my notes.md: the path ends at its first space"),
        ("(@a.md)", "a bracket or a quote"),
        ("@\"a.md\"", "a bracket or a quote"),
        ("@a.md's rules", "reads `'s` as part of the path"),
        ("@a.md。", "reads `。`"),
        ("<rules>\n@a.md\n</rules>", "a block of HTML"),
        ("<!-- note --> @x.bin", "with that ending"),
        ("@é.md", "its first character"),
    ] {
        let found = messages(&home, text);
        assert_eq!(found.len(), 1, "{text}");
        assert_says(&found[0], words);
    }
}

#[test]
fn punctuation_and_size_depend_on_the_release() {
    let home = with_files(&["a.md"]);
    home.write("code/app/full.md", "a".repeat(4_194_304));
    home.write("code/app/over.md", "a".repeat(4_194_305));
    for (release, expected) in [("2.1.195", "a.md"), ("2.1.338", "a.md over.md"), ("2.1.339", "over.md")] {
        on_release(&home, release);
        let found = messages(&home, "@a.md: @full.md @over.md");
        let files: Vec<_> = found.iter().map(|it| it.split([' ', ':']).nth(5).unwrap()).collect();
        assert_eq!(files.join(" "), expected, "{release}");
    }
}

#[test]
fn a_file_outside_the_starting_folder_needs_approval() {
    let home = with_files(&["a.md", "sub/x", ".git/HEAD"]);
    home.write("shared.md", "Rule");
    assert_says(&messages(&home, "@a.md @~/shared.md")[0], "shared.md: it lies outside");
    assert_eq!(findings_in(&home.run(&["check", "code/app/sub", "--format", "json"])).len(), 2);
    home.write(".claude/settings.json", "{}");
    assert_says(&home.stdout(&["check", APP, "--root", ".claude", "--verbose"]), "1 import from outside");

    let key = home.path(APP).canonicalize().unwrap().to_str().unwrap().trim_start_matches(r"\\?\").replace('\\', "/");
    home.write(".claude.json", json!({"projects": {key: {"hasClaudeMdExternalIncludesApproved": true}}}).to_string());
    assert_eq!(home.run(&["check", "code/app/sub"]).code, 0);
}

#[test]
fn rules_local_and_user_files_are_followed_unless_excluded() {
    let home = project();
    for file in [
        ".claude/CLAUDE.md",
        "CLAUDE.md",
        "code/CLAUDE.md",
        "code/app/.claude/rules/a/b.md",
        "code/app/CLAUDE.local.md",
    ] {
        home.write(file, "@gone.md");
    }
    assert_eq!(findings(&home, &[]).len(), 5);
    home.write(".claude/settings.json", r#"{"claudeMdExcludes": ["**/rules/**"]}"#);
    assert_eq!(findings(&home, &[]).len(), 4);
    assert_eq!(findings(&home, &["--root", ".claude"]).len(), 2);
}
