//! OpenDocument's workbooks.
//!
//! calamine loads every worksheet as a full rectangle, with repeated rows and cells spelled out, and
//! does not tell which cells are merged. So the content is measured first, and its merges noted.

use super::archive::{self, DAMAGED};
use super::values::{self, UNCALCULATED};
use super::worksheet::{Builder, Workbook, Worksheet};
use crate::ledger::sheet::Limits;
use anyhow::{Context, Result, ensure};
use calamine::{Dimensions, Ods, Reader};
use quick_xml::events::{BytesStart, Event};
use std::io::{BufReader, Cursor};

/// calamine takes about 100 bytes for each cell of a rectangle.
const MOST_CELLS: u64 = 2_000_000;

struct OpenDocument<'a> {
    workbook: Ods<Cursor<&'a [u8]>>,
    /// The merged ranges of each worksheet, in the order of the tabs.
    merged: Vec<Vec<Dimensions>>,
}

pub fn open(bytes: &[u8]) -> Result<impl Workbook> {
    let merged = measure(bytes)?;
    Ok(OpenDocument { workbook: Ods::new(Cursor::new(bytes)).context(DAMAGED)?, merged })
}

impl Workbook for OpenDocument<'_> {
    fn tabs(&self) -> Vec<calamine::Sheet> {
        self.workbook.sheets_metadata().to_vec()
    }

    fn worksheet(&mut self, name: &str, most_rows: usize) -> Result<Worksheet> {
        let tab = self.workbook.sheets_metadata().iter().position(|tab| tab.name == name);
        let mut builder = Builder::new(tab.and_then(|at| self.merged.get(at)).map_or(&[], Vec::as_slice));
        let (range, formulas) = (self.workbook.worksheet_range(name)?, self.workbook.worksheet_formula(name)?);
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, data) in range.cells() {
            let position = (top + row as u32, left + column as u32);
            if builder.is_full(position.0, most_rows) {
                break;
            }
            let has_formula = formulas.get_value(position).is_some_and(|formula| !formula.is_empty());
            let is_uncalculated = has_formula && *data == calamine::Data::Empty;
            if let Some(cell) = if is_uncalculated { Some(UNCALCULATED.into()) } else { values::cell(data) } {
                builder.add(position, cell)?;
            }
        }
        builder.finish()
    }
}

/// Fails if the workbook is too large to load, and else gives the merged ranges of each worksheet.
fn measure(bytes: &[u8]) -> Result<Vec<Vec<Dimensions>>> {
    let mut archive = archive::open(bytes)?;
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(archive.by_name("content.xml").context(DAMAGED)?));
    let (mut extent, mut buffer) = (Extent::default(), Vec::new());
    loop {
        match xml.read_event_into(&mut buffer).context(DAMAGED)? {
            Event::Start(tag) | Event::Empty(tag) => extent.open(&tag),
            Event::Eof => return Ok(extent.merged),
            _ => {}
        }
        extent.add_text(buffer.len() as u64);
        extent.check()?;
        buffer.clear();
    }
}

/// How far the content reaches, up to the tag that was read last. Rows and columns count from 0.
#[derive(Default)]
struct Extent {
    merged: Vec<Vec<Dimensions>>,
    /// The first row of the latest row's tag, and the one after its last.
    rows: (u64, u64),
    next_column: u64,
    /// How many cells the latest cell's tag stands for, if it has a value.
    copies: u64,
    /// Of the rectangle that holds the values of this worksheet.
    height: u64,
    width: u64,
    earlier_cells: u64,
    /// The empty cells left of a row's last tag, which are loaded too.
    padding: u64,
    row_padding: u64,
    text_bytes: u64,
}

impl Extent {
    fn open(&mut self, tag: &BytesStart) {
        // No count is larger in a real file, and products of such counts cannot overflow.
        let count = |name: &str| {
            let number = tag.try_get_attribute(name).ok().flatten().and_then(|found| found.value.parse::<u64>().ok());
            number.unwrap_or(1).min(1 << 24)
        };
        match tag.name().as_ref() {
            "table:table" => {
                self.earlier_cells += self.height * self.width;
                (self.rows, self.height, self.width) = ((0, 0), 0, 0);
                self.merged.push(Vec::new());
            }
            "table:table-row" => {
                self.rows = (self.rows.1, self.rows.1 + count("table:number-rows-repeated"));
                self.padding += std::mem::take(&mut self.row_padding);
                (self.next_column, self.copies) = (0, 0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let (row, column) = (self.rows.0, self.next_column);
                self.next_column += count("table:number-columns-repeated");
                (self.copies, self.row_padding) = (0, column.saturating_sub(self.width));
                if tag.attributes().flatten().any(|found| gives_a_value(found.key.as_ref())) {
                    (self.height, self.width) = (self.rows.1, self.width.max(self.next_column));
                    (self.copies, self.row_padding) = ((self.rows.1 - row) * (self.next_column - column), 0);
                }
                let spanned = count("table:number-rows-spanned");
                if let Some(merged) = self.merged.last_mut().filter(|_| spanned > 1 && self.copies > 0) {
                    merged.push(Dimensions::new(
                        (row as u32, column as u32),
                        ((row + spanned - 1) as u32, column as u32),
                    ));
                }
            }
            "text:s" => self.add_text(count("text:c")),
            _ => {}
        }
    }

    /// Markup counts as text, which errs on the safe side.
    fn add_text(&mut self, bytes: u64) {
        self.text_bytes = self.text_bytes.saturating_add(bytes.saturating_mul(self.copies));
    }

    fn check(&self) -> Result<()> {
        let cells = self.height.saturating_mul(self.width).saturating_add(self.earlier_cells + self.padding);
        ensure!(
            cells <= MOST_CELLS,
            "its worksheets span over the limit of {MOST_CELLS} cells, with one in row {}, column {}; \
             delete the cells that lie far out, or save it as .xlsx or CSV",
            self.height,
            self.width
        );
        let most = Limits::USUAL.text_bytes as u64;
        ensure!(self.text_bytes <= most, "its cells hold over the limit of {} MiB of text", most >> 20);
        Ok(())
    }
}

fn gives_a_value(attribute: &str) -> bool {
    attribute.starts_with("office:") || matches!(attribute, "table:formula" | "calcext:value-type")
}
