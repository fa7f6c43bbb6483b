//! `shortfall report`. Opus 4.8 costs $5 for a million tokens of input, $25 of output, $6.25 of writes and $0.50 of reads.

mod bills;
mod change;
mod figures;

use crate::support::*;
use serde_json::json;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

fn files_in(folder: &Path) -> BTreeMap<String, String> {
    let read =
        |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
    folder.read_dir().unwrap().flatten().map(read).collect()
}

fn report(home: &Home, flags: &[&str]) -> BTreeMap<String, String> {
    home.stdout(&[&["report", "--out", "out"], flags].concat());
    files_in(&home.path("out"))
}

/// Removes the closing comments, which depend on where the output directory is.
fn strip_trailers(mut files: BTreeMap<String, String>) -> BTreeMap<String, String> {
    for text in files.values_mut() {
        text.truncate(text.find("\n<!-- shortfall ").unwrap());
    }
    files
}

fn page<'a>(files: &'a BTreeMap<String, String>, ending: &str) -> &'a str {
    files.iter().find(|(name, _)| name.starts_with("app-") && name.ends_with(ending)).unwrap().1
}

fn session(id: &str, day: &str, size: usize) -> Transcript {
    let mut session = Transcript::new(id);
    session
        .at(&format!("{day}T12:00:00Z"))
        .context_hook("SessionStart", "digest.sh", &digest("Rules", size))
        .prompt("Go")
        .reply();
    session
}

/// Adds a request that costs these cents.
fn spend<'t>(session: &'t mut Transcript, time: &str, cents: u64) -> &'t mut Transcript {
    let usage = json!({"input_tokens": cents * 2_000, "output_tokens": 0});
    session.at(time).prompt("Go").response(json!({"type": "text", "text": "OK"}), usage)
}

#[test]
fn the_checked_in_reports_are_current() {
    let [root, ledger, bill] =
        ["", "/ledger.jsonl", "/ccusage.json"].map(|file| in_repository(&format!("sample-transcripts{file}")));
    let fresh = report(&Home::new(), &["--root", &root, "--ledger", &ledger, "--ledger", &bill, "--timezone", "UTC"]);
    assert_eq!(fresh.len(), 1 + 2 * 14);
    assert!(
        strip_trailers(fresh) == strip_trailers(files_in(Path::new(&in_repository("reports")))),
        "reports/ is stale: run scripts/refresh_reports.sh"
    );
}

#[test]
fn a_page_gives_the_verdict_the_day_the_cut_and_the_evidence() {
    let home = Home::with(&session("s1", "2026-10-01", 9_000));
    home.add(&session("s2", "2026-10-06", 12_000));
    let files = report(&home, &[]);
    let markdown = page(&files, ".md");
    let verdict = "1 of 2 sessions got only a preview of a hook's context; 1 never read the rest.";
    assert!(markdown.starts_with(&format!("# shortfall: app\n\n**{verdict}**")), "{markdown}");
    // 40 lines of 50 units fit in a preview, less the last line end. 1 October 2026 is a Thursday.
    for expected in [
        "first over the cap on 2026-10-06",
        "| 2026-09-28 | 0 | 0 | 0 | 1 | 0 |\n| 2026-10-05 | 1 | 0 | 0 | 0 | 0 |",
        "| Part 1 | arrived | 1,000 | 1,000 |\n| Part 2 | lost | 2,000 | 1,000 |",
        "| s2 | 2026-10-06 12:00 | preview | digest: 1,999 of 12,000 units | line 2,",
    ] {
        assert_says(markdown, expected);
    }
    assert_eq!(page(&files, ".html").matches("<svg").count(), 4);
    assert_says(&files["index.html"], "digest (SessionStart) arrived only in part, in 1 session.");
}

#[test]
fn a_ledger_adds_what_was_booked() {
    let home = Home::with(&session("s1", "2026-10-01", 12_000));
    home.write("books.jsonl", json!({"session_id": "s1", "hook": "digest", "tokens": 3000}).to_string());
    let files = report(&home, &["--ledger", "books.jsonl"]);
    assert_says(page(&files, ".md"), "| 3,000 tokens |");
    assert_says(&files["index.html"], "The ledger is overstated");
}

#[test]
fn two_projects_of_one_name_get_two_files() {
    let home = Home::with(&session("s1", "2026-10-01", 100));
    let mut other = Transcript::new("s2");
    other.cwd = r"C:\work\App".to_owned();
    home.add(other.prompt("Go").reply());
    let files = report(&home, &[]);
    let pages: Vec<&String> = files.keys().filter(|name| name.starts_with("app-") && name.ends_with(".html")).collect();
    assert_eq!(pages.len(), 2);
    assert!(pages.iter().all(|name| files["index.html"].contains(&format!("href=\"{name}\""))));
}

#[test]
fn markup_stays_text_and_no_conversation_is_quoted() {
    let text = format!("# <script>a|b</script>\n{}", "A secret line of the hook.\n".repeat(500));
    let mut session = Transcript::new("s1");
    session
        .context_hook("SessionStart", "digest.sh", &text)
        .prompt("A secret prompt")
        .bash("cat secret", "A secret result")
        .reply();
    let files = report(&Home::with(&session), &[]);
    assert_says(page(&files, ".html"), "&lt;script&gt;a|b&lt;/script&gt;");
    assert_says(page(&files, ".md"), r"| &lt;script&gt;a\|b&lt;/script&gt; |");
    assert!(files.values().all(|text| !text.contains("<script") && !text.contains("secret")));
}

#[test]
fn redacting_leaves_no_path_command_or_heading_even_from_an_earlier_run() {
    let home = Home::with(&session("s1", "2026-10-01", 12_000));
    home.write(
        "books.jsonl",
        json!({"session_id": "s1", "cwd": PROJECT, "hook": "digest", "tokens": 3000}).to_string(),
    );
    home.write("out/notes-0123abcd.md", "The user's own");
    report(&home, &[]);
    let files = report(&home, &["--redact", "--ledger", "books.jsonl"]);
    assert_eq!(files.len(), 4);
    assert_eq!(files["notes-0123abcd.md"], "The user's own");
    for (name, text) in &files {
        for private in ["app-", ": app", "/home", "digest", "Rules", "Part 1"] {
            assert!(!name.contains(private) && !text.contains(private), "{private} in {name}");
        }
    }
    assert_says(&files["index.html"], "1 of 1 session got only a preview");
}

#[test]
fn only_a_page_as_it_was_written_is_removed() {
    let home = Home::with(&session("s1", "2026-10-01", 12_000));
    let first = report(&home, &[]);
    let name = |ending| first.keys().find(|name| name.starts_with("app-") && name.ends_with(ending)).unwrap().as_str();
    let users = [
        ("index-20261101.html", first["index.html"].clone()),
        ("app-20261101.md", first[name(".md")].clone()),
        (name(".md"), first[name(".md")].replace("## Sessions", "My note\n\n## Sessions")),
    ];
    users.iter().for_each(|(name, text)| _ = home.write(&format!("out/{name}"), text));
    home.write(&format!("out/{}", name(".html")), first[name(".html")].replace('\n', "\r\n"));

    let warnings = home.run(&["report", "--out", "out", "--redact"]).stderr;
    let files = files_in(&home.path("out"));
    assert!(!files.contains_key(name(".html")));
    for (name, text) in users {
        assert_eq!(files[name], text);
        assert_says(&warnings, &format!("{name} is a copied or edited page"));
    }
}

#[test]
fn an_edited_page_is_set_aside_for_the_new_one() {
    let home = Home::with(&session("s1", "2026-10-01", 12_000));
    let index = report(&home, &[])["index.html"].clone();
    home.write("out/.shortfall-backup", &index);
    home.write("out/.shortfall-ignore", "");
    for (number, note) in [(1, "First note"), (2, "Second note")] {
        let edited = index.replace("<body>", &format!("<body>{note}"));
        home.write("out/index.html", &edited);
        let files = report(&home, &[]);
        assert_eq!((&files["index.html"], &files[&format!("index.edited-{number}.html")]), (&index, &edited));
        assert!(files.contains_key(".shortfall-backup") && files.contains_key(".shortfall-ignore"));
    }
}

#[test]
fn redacting_clears_what_a_killed_run_or_the_first_release_left() {
    let home = Home::with(&session("s1", "2026-10-01", 12_000));
    for (name, text) in strip_trailers(report(&home, &[])) {
        let unsealed = text.as_str();
        home.write(&format!("out/{name}"), unsealed);
        home.write("out/.shortfall-AbC123", &unsealed[..unsealed.floor_char_boundary(600)]);
        home.write("out/.shortfall-AbC123dEf456.tmp", unsealed);
    }
    home.write("out/index-20261101.html", home.read("out/index.html"));
    home.write("out/.shortfall-backup", "The user's own");
    let files = report(&home, &["--redact"]);
    let others: Vec<_> = files.keys().filter(|name| !name.starts_with("project-")).collect();
    assert_eq!(others, [".shortfall-backup", "index-20261101.html", "index.html"]);
}

#[test]
fn another_index_is_not_replaced() {
    let home = Home::with(&session("s1", "2026-10-01", 100));
    for content in ["My site", ""] {
        home.write("out/index.html", content);
        assert_says(&home.error(&["report", "--out", "out"]), "index.html is not a report");
        assert_eq!(home.read("out/index.html"), content);
    }
}

/// Returns a home with the project `app` in October and the project `billing` in November, and the latter's transcript.
fn create_two_projects() -> (Home, String) {
    let home = Home::with(&session("s1", "2026-10-01", 100));
    let mut billing = Transcript { cwd: "/home/dev/billing".to_owned(), ..Transcript::new("s2") };
    let path = home.add(billing.at("2026-11-01T12:00:00Z").prompt("Go").reply());
    (home, path.to_str().unwrap().to_owned())
}

#[test]
fn a_narrower_run_keeps_the_other_pages_and_links_to_them() {
    let (home, billing_transcript) = create_two_projects();
    let first = report(&home, &[]);
    for flags in [["--project", "billing"], ["--since", "2026-10-15"], ["--root", &billing_transcript]] {
        let files = report(&home, &flags);
        assert!(files.keys().eq(first.keys()), "{flags:?}");
        assert_eq!([page(&files, ".html"), page(&files, ".md")], [page(&first, ".html"), page(&first, ".md")]);
        for name in first.keys().filter(|name| name.ends_with(".html") && *name != "index.html") {
            assert_eq!(files["index.html"].matches(&format!("href=\"{name}\"")).count(), 1, "{name}");
        }
    }
    assert_eq!(report(&home, &[]), first);
}

#[test]
fn an_unfiltered_run_on_the_same_roots_removes_the_pages_of_a_deleted_project() {
    for flags in [&[][..], &["--root", ".claude"]] {
        let (home, billing_transcript) = create_two_projects();
        assert_eq!(report(&home, flags).len(), 5);
        fs::remove_file(billing_transcript).unwrap();
        assert_eq!(report(&home, flags).len(), 3);
    }
}

#[test]
fn a_narrower_redacted_run_keeps_only_redacted_pages() {
    let (home, _) = create_two_projects();
    let flags = ["--redact", "--project", "billing"];
    report(&home, &[]);
    let files = report(&home, &flags);
    assert_eq!(files.len(), 3);
    assert!(files.iter().all(|(name, text)| !name.contains("app-") && !text.contains("app-")));
    report(&home, &["--redact"]);
    assert_eq!(report(&home, &flags).len(), 5);
}

#[test]
fn an_unsealed_page_that_a_narrower_run_kept_is_still_removed_by_redacting() {
    let (home, _) = create_two_projects();
    for (name, text) in strip_trailers(report(&home, &[])) {
        home.write(&format!("out/{name}"), text);
    }
    assert_eq!(report(&home, &["--project", "billing"]).len(), 5);
    assert!(report(&home, &["--redact"]).keys().all(|name| name.starts_with("project-") || name == "index.html"));
}

#[test]
fn ten_thousand_sessions_make_a_small_page() {
    let (home, template) = (Home::new(), session("SESSION", "2026-10-01", 60).text());
    let day = |number: usize| format!("2026-{:02}-{:02}", 1 + number % 12, 1 + number % 28);
    let sessions: String = (0..10_000)
        .map(|number| template.replace("SESSION", &format!("s{number}")).replace("2026-10-01", &day(number)))
        .collect();
    home.write(&format!("{FOLDER}/all.jsonl"), sessions);
    let files = report(&home, &[]);
    assert_says(page(&files, ".html"), "No hook text was lost in 10,000 sessions");
    assert!(page(&files, ".html").len() < 150_000);
}
