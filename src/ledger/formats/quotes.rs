//! Refuses a stray quote in delimited text. The `csv` crate accepts any quoting, and reads the following rows as one cell.

use super::grid::Line;
use crate::ledger::reading::is_number_or_time;
use crate::text::lines::newlines;
use anyhow::{Result, bail, ensure};

const ADVICE: &str = "remove the quote, or enclose the cell in quotes and double each quote inside it";

/// A cell that starts with a quote must end with one. A quote inside an unquoted cell, such as an inch mark, is text.
pub fn check_quotes(line: &Line, separator: u8) -> Result<()> {
    let separator = char::from(separator);
    let get_line_number = |rest: &str| line.number + newlines(&line.text[..line.text.len() - rest.len()]);
    let mut rest = line.text;
    loop {
        if let Some(content) = rest.strip_prefix('"') {
            let Some(after_cell) = skip_quoted_content(content) else {
                bail!(
                    "line {}: invalid CSV: a cell starts with a quote that is never closed; {ADVICE}",
                    get_line_number(rest)
                );
            };
            let after_padding = after_cell.trim_start_matches(|character| character == ' ' && character != separator);
            ensure!(
                after_padding.is_empty() || after_padding.starts_with(separator),
                "line {}: invalid CSV: a cell starts with a quote, and the next quote, on line {}, does not end the cell; {ADVICE}",
                get_line_number(rest),
                get_line_number(after_cell)
            );
            rest = after_padding;
        }
        let Some((_, next_cell)) = rest.split_once(separator) else { return Ok(()) };
        rest = next_cell;
    }
}

/// Returns the text after the closing quote. Two quotes in a row are an escaped quote.
fn skip_quoted_content(mut content: &str) -> Option<&str> {
    loop {
        let (_, rest) = content.split_once('"')?;
        let Some(after_escape) = rest.strip_prefix('"') else { return Some(rest) };
        content = after_escape;
    }
}

/// A stray quote and a later cell that ends in an inch mark look like one valid multi-line cell. It is refused if its
/// first line and another one are both rows: `column_count` cells, with a number or a time in the same column.
pub fn check_swallowed_rows(line: &Line, separator: u8, column_count: usize) -> Result<()> {
    let Some((first_line, other_lines)) = line.text.split_once('\n') else { return Ok(()) };
    let Some(stray_cell) = line.cells.iter().position(|cell| cell.as_str().contains('\n')) else { return Ok(()) };
    let find_numeric_columns = |text: &str| -> Vec<usize> {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).delimiter(separator).from_reader(text.as_bytes());
        let cells = reader.records().flatten().next().filter(|cells| cells.len() >= column_count).unwrap_or_default();
        (0..cells.len()).filter(|&column| is_number_or_time(cells[column].trim())).collect()
    };
    // The quote that opens the multi-line cell is the last one on the line that starts a cell.
    let opening = format!("{}\"", char::from(separator));
    let quote_offset = if stray_cell == 0 { 0 } else { first_line.rfind(&opening).map_or(0, |offset| offset + 1) };
    let mut without_quote = first_line.to_owned();
    without_quote.remove(quote_offset);
    let numeric_columns = find_numeric_columns(&without_quote);
    for (line_number, text) in (line.number + 1..).zip(other_lines.lines()) {
        ensure!(
            numeric_columns.is_empty()
                || !find_numeric_columns(text).iter().any(|column| numeric_columns.contains(column)),
            "line {}: invalid CSV: a cell starts with a quote, and so includes the row on line {line_number}; {ADVICE}",
            line.number
        );
    }
    Ok(())
}
