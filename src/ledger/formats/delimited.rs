//! CSV and TSV, with any usual separator and whatever a spreadsheet puts above the header.

use super::grid::{self, Line};
use super::header::{self, SAMPLE, usual_width};
use super::quotes::{check_quotes, check_swallowed_rows};
use crate::ledger::options::Options;
use crate::ledger::reading::headings;
use crate::ledger::sheet::{Cell, Format, Limits, Sheet, Size, added};
use crate::text::escape::from_spreadsheet;
use crate::text::lines::newlines;
use anyhow::Result;

/// Of two that fit a text equally well, the later is taken.
const SEPARATORS: [u8; 4] = *b"|,;\t";

pub fn read(text: &str, options: &Options, limits: Limits) -> Result<Sheet> {
    for separator in SEPARATORS {
        limits.check(Size::of_delimited(text.as_bytes(), separator))?;
    }
    let declared = text.lines().next().and_then(|line| line.trim_matches('"').strip_prefix("sep=")?.bytes().next());
    let separator = declared.filter(u8::is_ascii).unwrap_or_else(|| likeliest_separator(text, options));
    let mut lines = split(text, separator).skip(usize::from(declared.is_some()));
    let mut head: Vec<Line> = lines.by_ref().take(SAMPLE).collect();
    head.iter().try_for_each(|line| check_quotes(line, separator))?;
    let mut sheet = Sheet::new(Format::Delimited(separator), limits);
    let header = match header::find(&head, options) {
        Some(at) => {
            // A column may hold values and have no name, but a trailing separator makes none.
            let width = head[at].width().max(usual_width(&head[at..]).0);
            for title in head.drain(..at) {
                sheet.push_note(title.number, title.text.trim_end_matches(char::from(separator)))?;
            }
            let mut names = head.remove(0).names();
            names.truncate(width);
            names
        }
        None => vec![String::new(); usual_width(&head).0],
    };
    // A corrected copy is valid CSV, whatever its cells contain.
    let is_corrected_copy = header.iter().any(|name| name == added::STATUS);
    let mut validation = Ok(());
    let valid_lines = head.into_iter().chain(lines).take_while(|line| {
        validation = check_quotes(line, separator);
        if validation.is_ok() && !is_corrected_copy {
            validation = check_swallowed_rows(line, separator, header.len());
        }
        validation.is_ok()
    });
    grid::fill(&mut sheet, &header, valid_lines)?;
    validation?;
    Ok(sheet)
}

/// The separator that yields a header, and else the most lines of one width.
fn likeliest_separator(text: &str, options: &Options) -> u8 {
    let merit = |separator: &u8| {
        let head: Vec<Line> = split(text, *separator).take(SAMPLE).collect();
        let (width, lines) = usual_width(&head);
        let roles = header::find(&head, options).map(|at| headings::count_roles(head[at].filled(), options));
        (roles.unwrap_or(0), if width > 1 { lines } else { 0 }, width)
    };
    SEPARATORS.into_iter().max_by_key(merit).unwrap_or(b',')
}

/// The lines that hold something. A quoted cell may span several.
fn split(text: &str, separator: u8) -> impl Iterator<Item = Line<'_>> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let mut record = csv::ByteRecord::new();
    let mut offset = 0;
    let mut line_number = 1;
    let lines = std::iter::from_fn(move || {
        reader.read_byte_record(&mut record).ok().filter(|found| *found)?;
        let raw_text = text.get(offset..reader.position().byte() as usize)?;
        let blank_length = raw_text.len() - raw_text.trim_start_matches(['\r', '\n']).len();
        let number = line_number + newlines(&raw_text[..blank_length]);
        offset += raw_text.len();
        line_number += newlines(raw_text);
        Some(Line { number, text: raw_text.trim_matches(['\r', '\n']), cells: cells_of(&record) })
    });
    // An unclosed quote at the end of the file yields an empty cell, and must still be reported.
    lines.filter(|line| (line.width() > 0 || line.text.matches('"').count() % 2 == 1) && !line.text.starts_with("```"))
}

/// Of a line with more cells than any sheet has columns, only enough are kept to refuse it.
fn cells_of(record: &csv::ByteRecord) -> Vec<Cell<'static>> {
    let most = Limits::RAISED.columns;
    let kept = record.iter().enumerate().filter(|(at, cell)| *at < most || !cell.is_empty()).take(most + 1);
    kept.map(|(_, cell)| Cell::from(from_spreadsheet(&String::from_utf8_lossy(cell))).into_owned()).collect()
}
