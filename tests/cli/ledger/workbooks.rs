//! `.xlsx` and `.ods`. tests/fixtures/workbooks/README.md says what the workbooks hold.

use super::reading::{assert_reads, assert_refused};
use super::*;
use std::io::{Cursor, Read, Write};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

fn workbook(name: &str) -> Vec<u8> {
    std::fs::read(in_repository(&format!("tests/fixtures/workbooks/{name}"))).unwrap()
}

/// A workbook with `old` replaced by `new` in each of its parts.
fn edited(name: &str, old: &str, new: &str) -> Vec<u8> {
    let mut original = ZipArchive::new(Cursor::new(workbook(name))).unwrap();
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..original.len() {
        let (mut part, mut bytes) = (original.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        copy.start_file(part.name().unwrap(), stored).unwrap();
        copy.write_all(String::from_utf8_lossy(&bytes).replace(old, new).as_bytes()).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

#[test]
fn each_programs_workbook_reads_as_the_clean_ledger() {
    for name in ["openpyxl.xlsx", "xlsxwriter.xlsx", "libreoffice.xlsx", "libreoffice.ods"] {
        assert_reads(name, workbook(name), &["--timezone", "UTC"]);
    }
}

#[test]
fn a_merged_name_holds_for_each_row_and_formulas_give_their_values() {
    let (home, _) = two_sessions();
    for name in ["libreoffice.xlsx", "libreoffice.ods"] {
        home.write(name, workbook(name));
        let output = home.json(&["ledger", name]);
        let rows = pick(output["rows"].as_array().unwrap(), "line label booked_cost");
        assert_eq!(rows, json!([[4, "digest", 0.5], [5, "digest", 0.75]]));
        assert_eq!(output["files"][0]["table"], "Spend");
    }
}

#[test]
fn a_formula_that_was_never_worked_out_is_not_taken_for_0() {
    let (home, _) = two_sessions();
    for name in ["openpyxl.xlsx", "xlsxwriter.xlsx"] {
        home.write(name, workbook(name));
        assert_says(&home.run(&["ledger", name]).stderr, "line 4: the money \"#formula without a value\"");
    }
}

#[test]
fn a_hidden_worksheet_is_read_only_when_asked_for() {
    let (home, _) = two_sessions();
    for name in ["openpyxl.xlsx", "libreoffice.ods"] {
        home.write(name, workbook(name));
        assert_eq!(verdicts(&home, &[name, "--table", "Old"]), json!([["unverifiable", 7, null]]));
    }
}

#[test]
fn a_cell_far_out_takes_no_room_or_is_refused() {
    let far = r#"<row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t>end</t></is></c></row></sheetData>"#;
    assert_reads("far.xlsx", edited("openpyxl.xlsx", "</sheetData>", far), &["--timezone", "UTC"]);
    let block = r#"<table:table-row table:number-rows-repeated="9000"><table:table-cell office:value-type="float"
        office:value="1" table:number-columns-repeated="9000"/></table:table-row></table:table>"#;
    assert_refused("far.ods", edited("libreoffice.ods", "</table:table>", block), "over the limit of 2000000 cells");
}

#[test]
fn a_part_that_unpacks_too_large_is_refused() {
    let padded = format!("{}</styleSheet>", " ".repeat(16 << 20));
    assert_refused("large.xlsx", edited("openpyxl.xlsx", "</styleSheet>", &padded), "more than the limit of 16 MiB");
}

#[test]
fn a_torn_or_older_workbook_is_refused_by_name() {
    assert_refused("torn.xlsx", &workbook("openpyxl.xlsx")[..2000], "cannot be opened as a workbook");
    assert_refused("old.xls", b"\xD0\xCF\x11\xE0", "save it as CSV");
}
