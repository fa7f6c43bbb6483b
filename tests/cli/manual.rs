//! The README, the manual, the help, the completions, the man page and the library's example.

use crate::support::*;
use shortfall::{Outcome, Scan, Source, Weight};
use std::fs;

/// Each `console` block is a command and the start of what it prints.
#[test]
fn the_sample_output_is_true() {
    let read = |page| fs::read_to_string(in_repository(page)).unwrap();
    let (home, pages) = (Home::new(), ["README.md", "docs/audit.md", "docs/spend.md"].map(read).concat());
    let blocks: Vec<&str> =
        pages.split("```console\n$ shortfall ").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    assert!(blocks.len() >= 4);
    for block in blocks {
        let (command, shown) = block.split_once('\n').unwrap();
        let ran = Ran::from(home.command(&command.split(' ').collect::<Vec<_>>()).current_dir(in_repository("")));
        assert!(ran.stdout.starts_with(shown.trim_end_matches("…\n")), "`{command}` prints:\n{}", ran.stdout);
    }
}

#[test]
fn each_command_has_examples_completions_and_a_man_page() {
    let home = Home::new();
    let completions = home.stdout(&["completions", "bash"]);
    home.stdout(&["man", "--out", "man1"]);
    for command in [
        "audit", "rescue", "show", "context", "spend", "ledger", "report", "query", "export", "check", "verify", "fit",
        "probe",
    ] {
        let help = home.stdout(&[command, "--help"]);
        assert_says(help.split_once("Examples:").unwrap().1, &format!("shortfall {command}"));
        assert_says(&completions, &format!("shortfall,{command})"));
        assert_says(&home.read(&format!("man1/shortfall-{command}.1")), ".SH OPTIONS");
    }
    assert_says(&home.stdout(&["man"]), ".TH shortfall 1");
}

#[test]
fn the_library_reads_the_samples_and_names_a_missing_root() {
    let scan = Scan::read([in_repository("sample-transcripts")]).unwrap();
    let previews =
        scan.deliveries().iter().filter(|text| text.source == Source::Hook && text.outcome == Outcome::Preview);
    assert_eq!(
        (scan.sessions().len(), previews.count(), scan.requests().len(), scan.problems().len()),
        (65, 52, 236, 0)
    );
    assert_says(&Scan::read(["no-such-root"]).unwrap_err().to_string(), "no-such-root");
}

#[test]
fn the_library_gives_the_findings_and_summaries_that_the_commands_print() {
    let root = in_repository("sample-transcripts");
    let (scan, home) = (Scan::read([&root]).unwrap(), Home::new());
    let worst = &scan.findings()[0];
    assert_eq!((worst.detector, worst.weight, &*worst.owner.label), ("hook-over-cap", Weight::Loss, "digest"));
    assert_eq!((worst.evidence.sessions_affected, scan.audit().summary.counts.sessions_previewed), (48, 50));
    assert_eq!(scan.spend().billed.requests, 236);
    assert_eq!(serde_json::to_value(scan.audit()).unwrap(), home.json(&["audit", "--root", &root]));
    assert_eq!(serde_json::to_value(scan.spend()).unwrap(), home.json(&["spend", "--root", &root]));
}

#[test]
fn the_manuals_detector_is_the_real_one() {
    let read = |file| fs::read_to_string(in_repository(file)).unwrap();
    let page = read("docs/architecture.md");
    let shown = page.split_once("```rust").unwrap().1.split_once("```").unwrap().0;
    assert_says(&read("src/analysis/detectors/hook_timed_out.rs"), shown);
}
