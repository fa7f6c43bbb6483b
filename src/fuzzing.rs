//! What the fuzz targets run. It is built only for them, and for the test that replays their seeds and finds.

use crate::client::cut_markers::{MiddleCut, Replacement, before_closing_marker, page_after_banner};
use crate::client::hook_output::HookOutput;
use crate::client::limits::Limits;
use crate::client::memory::{CutMemory, kept_of};
use crate::client::notice::{Notice, preview_units};
use crate::client::read_output::Page;
use crate::client::skills::{SkillFile, parse_listing};
use crate::delivery::anchor::Anchor;
use crate::delivery::cache::Cache;
use crate::delivery::judge::Judge;
use crate::delivery::{judge_all, label};
use crate::ledger;
use crate::model::filter::Filter;
use crate::model::{Request, Session, Tables};
use crate::reconcile::{self, Bill};
use crate::spend::carry::{self, Carrier, SentText};
use crate::spend::prices::Prices;
use crate::spend::{requests, token_counts};
use crate::tables::sql::Sql;
use crate::text::coverage::Coverage;
use crate::text::outline::headings;
use crate::transcript::discover::TranscriptFile;
use crate::transcript::read::read_stream;
use crate::transcript::{Detail, assert_parsers_agree};
use std::io::{Cursor, Write};
use std::path::Path;

/// A transcript, through to its costs. The two parsers must agree on each line that is valid.
pub fn records(input: &[u8]) {
    String::from_utf8_lossy(input).lines().for_each(assert_parsers_agree);
    let (file, cache) = (TranscriptFile { path: "s.jsonl".into(), size: 0, config: None }, Cache::default());
    let transcript = read_stream(input, Detail::Texts);
    let judge = Judge::new(&file, &transcript, &cache, Detail::Texts);
    let (mut drafts, answers) = (judge_all(&judge).drafts, requests::answers(&transcript));
    let anchors: Vec<_> = drafts.iter().map(|draft| Anchor::of(draft, &judge)).collect();
    token_counts::count(&judge, &mut drafts, &answers, &anchors);
    let rows: Vec<_> = answers
        .iter()
        .filter_map(|answer| Some((answer.node, answer.to_row(&judge, None, &Prices::default())?)))
        .collect();
    let carriers: Vec<_> =
        rows.iter().map(|(node, request)| Carrier { node: *node, request, is_counted: true }).collect();
    let tokens = drafts.iter().map(|draft| draft.row.received_tokens.unwrap_or(0) as f64);
    let texts: Vec<_> = anchors.into_iter().zip(tokens).map(|(anchor, tokens)| SentText { anchor, tokens }).collect();
    assert!(carry::costs(judge.tree(), &carriers, &texts).iter().all(|cost| cost.cost_usd.is_finite()));
}

/// Notices, markers, hook output and commands.
pub fn notices(input: &[u8]) {
    let text = &*String::from_utf8_lossy(input);
    if let Some(notice) = Notice::parse(text) {
        assert!(text.contains(notice.preview) && notice.previews(notice.preview));
    }
    assert!(preview_units(text, &Limits::default()) <= Limits::default().preview());
    assert!(text.starts_with(kept_of(text, Some(3), Some(40))));
    assert!(headings(text).iter().all(|heading| text.is_char_boundary(heading.start_byte)));
    let _ =
        (Replacement::parse(text), page_after_banner(text), before_closing_marker("mcp__x", text), Page::parse(text));
    let _ = (
        CutMemory::parse(text),
        HookOutput::parse(text, "SessionStart"),
        label::HookName::of(text),
        label::for_text(text),
    );
    let _ = MiddleCut::find(&format!("{0}{text}{0}", "x".repeat(5000)));
    if let Some((whole, piece)) = text.split_once('\0') {
        let mut coverage = Coverage::new(whole);
        coverage.add(piece, None);
        coverage.add_scattered_lines([piece]);
        assert_eq!(coverage.is_whole(), coverage.first_missing_line().is_none());
    }
}

/// Skill listings and front matter.
pub fn skills(input: &[u8]) {
    let text = &*String::from_utf8_lossy(input);
    let names: Vec<&str> = parse_listing(text, &[] as &[&str]).iter().map(|skill| skill.name).step_by(2).collect();
    assert!(parse_listing(text, &names).iter().all(|skill| text.contains(skill.name)));
    let _ = SkillFile::parse(text);
}

/// Ledgers of every format but SQLite. The first byte picks the file's extension. The corrected copy must open.
pub fn ledgers(input: &[u8]) {
    const NAMES: [&str; 8] = ["a.jsonl", "a.json", "a.csv", "a.tsv", "a.md", "a", "a.xlsx", "a.ods"];
    let Some((choice, content)) = input.split_first() else { return };
    let name = NAMES[usize::from(*choice) % NAMES.len()];
    // Hardly a mutation of a whole workbook passes its checksums, so the input is the part with the cells.
    let bytes = match name {
        "a.xlsx" => zipped(&XLSX_PARTS, "xl/sheet.xml", content),
        "a.ods" => zipped(&ODS_PARTS, "content.xml", content),
        _ => content.to_vec(),
    };
    let options = ledger::Options::default();
    let book = ledger::parse_bytes(&bytes, Path::new(name), &options);
    if let Ok(correction) = book.and_then(|book| ledger::Correction::of(vec![book], &options, &Tables::default())) {
        let (copy, mut written) = (correction.corrected_copy(), Vec::new());
        assert!(copy.rows() >= correction.rows.len());
        copy.encode(ledger::write::Encoding::JsonLines, &mut written).expect("a small copy is within the limits");
        // Only a booking gets a status, and `correct` writes nothing for a file without one.
        if correction.rows.iter().any(|row| row.status != ledger::Status::Unreadable) {
            ledger::parse_bytes(&written, Path::new("copy.jsonl"), &options).expect("the copy opens");
        }
    }
}

/// ccusage's reports, telemetry and the Console's files. The first byte picks the file's extension.
pub fn bills(input: &[u8]) {
    let Some((choice, content)) = input.split_first() else { return };
    let mut file = tempfile::Builder::new().suffix([".json", ".csv"][usize::from(*choice) % 2]).tempfile().unwrap();
    file.write_all(content).unwrap();
    let (prices, filter) = (Prices::default(), Filter::default());
    let Ok(bill) = Bill::read(&[file.path().to_owned()], &ledger::Options::default(), &prices) else { return };
    let options = reconcile::Options { timezone: None, filter: &filter, prices: &prices };
    if let Ok(result) = reconcile::reconcile(&bill, &Tables::default(), &options) {
        assert!(result.summary.billed_usd.is_finite());
    }
}

/// A query. One that is translated must be one that SQLite can read.
pub fn queries(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    // These can rightly take seconds.
    let is_slow = ["recursive", "range", "series"].iter().any(|word| text.to_lowercase().contains(word));
    let tables = Tables { requests: vec![Request::default()], sessions: vec![Session::default()], ..Tables::default() };
    if let Err(error) = Sql::new(&text).and_then(|sql| if is_slow { Ok(()) } else { sql.run(&tables).map(drop) }) {
        let message = format!("{error:#}");
        let is_ours = ["a fault in shortfall", "syntax error", "no such column", "no such function", "panicked"];
        assert!(!is_ours.iter().any(|words| message.contains(words) && !text.contains(words)), "{message}");
    }
}

const XLSX_PARTS: [(&str, &str); 3] = [
    (
        "_rels/.rels",
        r#"<Relationships><Relationship Id="r1" Target="xl/workbook.xml"
        Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#,
    ),
    ("xl/workbook.xml", r#"<workbook><sheets><sheet name="Spend" r:id="r1"/></sheets></workbook>"#),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships><Relationship Id="r1" Target="sheet.xml"
        Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#,
    ),
];
const ODS_PARTS: [(&str, &str); 2] =
    [("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), ("META-INF/manifest.xml", "<manifest/>")];

/// An archive of `parts`, and of `content` under `name`.
fn zipped(parts: &[(&str, &str)], name: &str, content: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in parts.iter().map(|(name, text)| (*name, text.as_bytes())).chain([(name, content)]) {
        archive.start_file(name, stored).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn the_seeds_of_workbooks_reach_their_cells() {
    let seed =
        |name: &str| std::fs::read(format!("{}/.fuzz/seeds/ledgers/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    for workbook in
        [zipped(&XLSX_PARTS, "xl/sheet.xml", &seed("xlsx")[1..]), zipped(&ODS_PARTS, "content.xml", &seed("ods")[1..])]
    {
        let book = ledger::parse_bytes(&workbook, Path::new("a"), &ledger::Options::default()).unwrap();
        assert_eq!(book.bookings().count(), 2);
    }
}

#[test]
fn seeds_and_finds_pass() {
    type Target = fn(&[u8]);
    let targets: [(&str, Target); 6] = [
        ("records", records),
        ("notices", notices),
        ("skills", skills),
        ("ledgers", ledgers),
        ("bills", bills),
        ("queries", queries),
    ];
    for (name, target) in targets {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(".fuzz").join("seeds").join(name);
        let inputs: Vec<_> =
            folder.read_dir().unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap()).collect();
        assert!(!inputs.is_empty());
        inputs.iter().for_each(|input| target(input));
    }
}
