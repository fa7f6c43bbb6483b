//! Excel's workbooks, read a cell at a time.

use super::archive::{self, DAMAGED};
use super::values::{self, UNCALCULATED};
use super::worksheet::{Builder, Workbook, Worksheet};
use anyhow::{Context, Result};
use calamine::{DataRef, Reader, Xlsx};
use std::io::{Cursor, Read};

struct Excel<'a> {
    workbook: Xlsx<Cursor<&'a [u8]>>,
    /// A library wrote it and left its formulas to the first program that opens it. XlsxWriter stores 0 for them.
    awaits_calculation: bool,
}

pub fn open(bytes: &[u8]) -> Result<impl Workbook> {
    let workbook = Xlsx::new(Cursor::new(bytes)).context(DAMAGED)?;
    let mut settings = Vec::new();
    if let Ok(mut part) = archive::open(bytes)?.by_name("xl/workbook.xml") {
        part.read_to_end(&mut settings).context(DAMAGED)?;
    }
    Ok(Excel { workbook, awaits_calculation: memchr::memmem::find(&settings, br#"fullCalcOnLoad="1""#).is_some() })
}

impl Workbook for Excel<'_> {
    fn tabs(&self) -> Vec<calamine::Sheet> {
        self.workbook.sheets_metadata().to_vec()
    }

    fn worksheet(&mut self, name: &str, most_rows: usize) -> Result<Worksheet> {
        let mut builder = Builder::new(&self.workbook.merge_cells_by_sheet_name(name)?);
        let mut cells = self.workbook.worksheet_cells_reader(name)?;
        while let Some(found) = cells.next_cell_with_formula_metadata()? {
            if builder.is_full(found.pos.0, most_rows) {
                break;
            }
            let cell = match found.value {
                DataRef::Empty if found.formula.is_some() => Some(UNCALCULATED.into()),
                DataRef::Float(0.0) if found.formula.is_some() && self.awaits_calculation => Some(UNCALCULATED.into()),
                value => values::cell(&value.into()),
            };
            if let Some(cell) = cell {
                builder.add(found.pos, cell)?;
            }
        }
        builder.finish()
    }
}
