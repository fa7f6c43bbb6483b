//! Markdown tables. Those with the same header are one ledger, as when each day has its own.

use super::filler::is_fence;
use super::grid::{self, Line};
use super::table_choice::choose_table;
use crate::ledger::names::without_colours;
use crate::ledger::options::Options;
use crate::ledger::sheet::{Cell, Format, Limits, Sheet, Size};
use anyhow::Result;

struct Table<'a> {
    heading: String,
    header: Vec<String>,
    /// Each row's line, with its number.
    lines: Vec<(u64, &'a str)>,
}

/// Whether this is the line under a table's header.
pub fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| matches!(c, '|' | '-' | ':') || c.is_whitespace())
}

pub fn read(text: &str, options: &Options, limits: Limits) -> Result<Sheet> {
    // Each line is listed before the table is chosen.
    let rows = text.lines().filter(|line| !line.trim().is_empty()).count();
    limits.check(Size { rows, ..Size::of_delimited(text.as_bytes(), b'|') })?;
    let text = without_colours(text);
    let (mut tables, prose) = tables_and_prose(&text);
    let is_wanted = |table: &Table| options.table.as_ref().is_some_and(|name| table.heading.eq_ignore_ascii_case(name));
    if tables.iter().any(is_wanted) {
        tables.retain(is_wanted);
    }
    let mut merged: Vec<Table> = Vec::new();
    let mut by_header = foldhash::HashMap::default();
    for table in tables {
        let at = *by_header.entry(table.header.clone()).or_insert(merged.len());
        match merged.get_mut(at) {
            Some(earlier) => earlier.lines.extend(table.lines),
            None => merged.push(table),
        }
    }
    let named: Vec<_> = merged.iter().map(|table| (table.heading.clone(), table.header.clone())).collect();
    let table = merged.swap_remove(choose_table(&named, options)?);
    let mut sheet = Sheet::new(Format::Markdown, limits);
    sheet.table = (named.len() > 1 || options.table.is_some()).then_some(table.heading);
    prose.into_iter().try_for_each(|(number, line)| sheet.push_note(number, line))?;
    let lines = table.lines.into_iter().map(|(number, text)| Line {
        number,
        text,
        cells: cells(text).into_iter().map(|cell| Cell::Text(cell.into())).collect(),
    });
    grid::fill(&mut sheet, &table.header, lines)?;
    Ok(sheet)
}

/// Each line of prose comes with its number.
fn tables_and_prose(text: &str) -> (Vec<Table<'_>>, Vec<(u64, &str)>) {
    let (mut tables, mut prose) = (Vec::<Table>::new(), Vec::new());
    let (mut heading, mut is_open) = (None, false);
    let mut lines = (1..).zip(text.lines().map(str::trim)).peekable();
    while let Some((number, line)) = lines.next() {
        if line.contains('|') && lines.next_if(|(_, next)| is_rule(next)).is_some() {
            let heading = heading.take().unwrap_or_else(|| (tables.len() + 1).to_string());
            tables.push(Table { heading, header: cells(line), lines: Vec::new() });
            is_open = true;
        } else if line.starts_with('|') || (is_open && line.contains('|')) {
            // A hook that appends rows may leave a gap above them.
            if let Some(table) = tables.last_mut().filter(|_| !is_rule(line)) {
                table.lines.push((number, line));
            }
        } else {
            is_open = false;
            prose.extend((!line.is_empty() && !is_fence(line)).then_some((number, line)));
            if line.starts_with('#') {
                heading = Some(line.trim_matches('#').trim().to_owned());
            }
        }
    }
    (tables, prose)
}

fn cells(line: &str) -> Vec<String> {
    let line = line.strip_prefix('|').unwrap_or(line);
    let line = line.strip_suffix('|').filter(|rest| !rest.ends_with('\\')).unwrap_or(line);
    let mut cells: Vec<String> = Vec::new();
    for part in line.splitn(Limits::RAISED.columns + 1, '|') {
        match cells.last_mut().filter(|cell| cell.ends_with('\\')) {
            Some(cell) => {
                cell.pop();
                cell.extend(["|", part]);
            }
            None => cells.push(part.to_owned()),
        }
    }
    cells.iter().map(|cell| without_emphasis(cell.trim()).to_owned()).collect()
}

fn without_emphasis(cell: &str) -> &str {
    let unwrapped = |cell, mark| str::strip_prefix(cell, mark).and_then(|rest| rest.strip_suffix(mark)).unwrap_or(cell);
    ["**", "*", "`"].into_iter().fold(cell, unwrapped)
}
