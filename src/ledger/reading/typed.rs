//! One column of a sheet as numbers or as times, under the conventions that its cells show.

use super::conventions::{self, readings};
use super::numbers::Number;
use super::times::{self, Stamp};
use crate::ledger::options::{DateOrder, Decimal, Options};
use crate::ledger::sheet::{Record, Sheet};
use anyhow::Result;

#[derive(Clone, Copy, Debug)]
pub struct NumberColumn {
    pub column: usize,
    mark: Option<Decimal>,
}

impl NumberColumn {
    /// Fails if the decimal mark matters and neither the cells nor `options` tell it.
    pub fn of(sheet: &Sheet, column: usize, options: &Options) -> Result<Self> {
        let records: Vec<&Record> = sheet.records.iter().collect();
        Ok(Self { column, mark: conventions::decimal(sheet, &records, column, options)? })
    }

    /// `None` for a cell that is empty or no number, which [`Record::text`] tells apart.
    pub fn read(self, record: &Record) -> Option<Number> {
        readings(record, self.column)?.under(self.mark)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TimeColumn {
    pub column: usize,
    order: DateOrder,
}

impl TimeColumn {
    /// Fails if the order of day and month matters and neither the cells nor `options` tell it.
    pub fn of(sheet: &Sheet, column: usize, options: &Options) -> Result<Self> {
        let records: Vec<&Record> = sheet.records.iter().collect();
        Ok(Self { column, order: conventions::date_order(&records, &[column], options)? })
    }

    /// `None` for a cell that is empty or no time.
    pub fn read(self, record: &Record) -> Option<Stamp> {
        times::parse(&record.text(self.column)?, self.order)
    }
}
