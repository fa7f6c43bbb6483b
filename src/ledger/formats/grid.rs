//! Lines of cells under a header, as delimited text, Markdown and workbooks have them.

use crate::ledger::names::tidy;
use crate::ledger::sheet::{Cell, Sheet, added};
use anyhow::Result;

pub struct Line<'a> {
    pub number: u64,
    /// As the file has it. A workbook's is empty.
    pub text: &'a str,
    pub cells: Vec<Cell<'a>>,
}

impl Line<'_> {
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.as_str().trim()).filter(|cell| !cell.is_empty())
    }

    /// The number of cells, without the empty ones at the end.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.as_str().trim().is_empty()).map_or(0, |index| index + 1)
    }

    /// Its cells as the names of columns.
    pub fn names(&self) -> Vec<String> {
        self.cells.iter().map(|cell| cell.as_str().to_owned()).collect()
    }
}

pub fn fill<'a>(sheet: &mut Sheet, header: &[String], lines: impl IntoIterator<Item = Line<'a>>) -> Result<()> {
    let header: Vec<String> = header.iter().map(|name| tidy(name)).collect();
    let mut columns = header.iter().map(|name| sheet.add_column(name)).collect::<Result<Vec<_>>>()?;
    for line in lines {
        let width = line.width();
        let is_adjustment = line.filled().any(|cell| cell.starts_with(added::ADJUSTS_MARK));
        let cells = line.cells;
        // Files that were joined end to end repeat the header.
        let is_header =
            cells.len() >= header.len() && cells.iter().zip(&header).all(|(cell, name)| tidy(cell.as_str()) == *name);
        if width == 0 || (is_header && width <= columns.len()) {
            continue;
        }
        if width > columns.len() && !is_header && !is_adjustment {
            let fault = format!("it has {width} cells, and the header has {}", columns.len());
            sheet.push_unread(line.number, line.text, fault)?;
            continue;
        }
        for cell in cells.iter().take(width).skip(columns.len()) {
            columns.push(sheet.add_column(if is_header { cell.as_str().trim() } else { "" })?);
        }
        if !is_header {
            sheet.push(line.number, &columns.iter().copied().zip(cells).collect::<Vec<_>>())?;
        }
    }
    Ok(())
}
