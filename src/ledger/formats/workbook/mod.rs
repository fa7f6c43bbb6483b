//! A worksheet of an `.xlsx` or `.ods` workbook.
//!
//! `archive` checks what the file unpacks to, before any of it is loaded. `xlsx` and `ods` each read a
//! worksheet's filled cells into a `worksheet`, with `values` to say what each cell shows. This file
//! chooses the worksheet, and finds its header.

mod archive;
mod ods;
mod values;
mod worksheet;
mod xlsx;

use super::grid::{self, Line};
use super::header::{self, SAMPLE};
use super::table_choice::choose_table;
use crate::ledger::options::Options;
use crate::ledger::sheet::{Format, Limits, Sheet};
use anyhow::{Context, Result};
use calamine::{SheetType, SheetVisible};
use worksheet::{Workbook, Worksheet};

pub fn read(bytes: &[u8], options: &Options) -> Result<Sheet> {
    match archive::check(bytes)? {
        Format::Ods => read_workbook(&mut ods::open(bytes)?, Format::Ods, options),
        _ => read_workbook(&mut xlsx::open(bytes)?, Format::Xlsx, options),
    }
}

fn read_workbook(workbook: &mut dyn Workbook, format: Format, options: &Options) -> Result<Sheet> {
    let mut tables = Vec::new();
    for tab in workbook.tabs().into_iter().filter(|tab| tab.typ == SheetType::WorkSheet) {
        // A hidden worksheet is read only when it is asked for.
        if tab.visible != SheetVisible::Visible && options.table.is_none() {
            continue;
        }
        let top = workbook.worksheet(&tab.name, SAMPLE).with_context(|| format!("worksheet {:?}", tab.name))?;
        let lines: Vec<Line> = top.lines().collect();
        if !lines.is_empty() {
            tables.push((tab.name, header::find(&lines, options).map(|at| lines[at].names()).unwrap_or_default()));
        }
    }
    let (name, _) = tables.swap_remove(choose_table(&tables, options)?);
    let mut sheet = Sheet::new(format, Limits::USUAL);
    let filled = workbook.worksheet(&name, usize::MAX).and_then(|worksheet| fill(&mut sheet, &worksheet, options));
    filled.with_context(|| format!("worksheet {name:?}"))?;
    sheet.table = Some(name);
    Ok(sheet)
}

fn fill(sheet: &mut Sheet, worksheet: &Worksheet, options: &Options) -> Result<()> {
    let mut lines = worksheet.lines();
    let mut head: Vec<Line> = lines.by_ref().take(SAMPLE).collect();
    let names = match header::find(&head, options) {
        Some(at) => {
            for title in head.drain(..at) {
                sheet.push_note(title.number, &title.filled().collect::<Vec<_>>().join(" "))?;
            }
            head.remove(0).names()
        }
        None => vec![String::new(); worksheet.width()],
    };
    grid::fill(sheet, &names, head.into_iter().chain(lines))
}
