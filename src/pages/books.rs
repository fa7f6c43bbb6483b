//! Sorts the files of `--ledger` into a ledger and a bill.

use crate::ledger::{self, Correction, Format};
use crate::model::Tables;
use crate::reconcile::Bill;
use crate::spend::prices::Prices;
use anyhow::Result;
use std::path::PathBuf;

/// Each of `files` belongs to the ledger or to the bill. OpenTelemetry's logs can belong to both.
pub fn read_ledger_and_bill(
    files: &[PathBuf],
    reading: &ledger::Options,
    prices: &Prices,
    tables: &Tables,
    warn: impl Fn(&str),
) -> Result<(Option<Correction>, Option<Bill>)> {
    let (mut ledgers, mut bills, mut correction) = (files.to_vec(), Vec::new(), None);
    while correction.is_none() && !ledgers.is_empty() {
        match ledger::correct(&ledgers, reading, tables) {
            Ok(corrected) => correction = Some(corrected),
            Err(error) => {
                let bill = Bill::find_refused_bill(error, reading)?;
                ledgers.retain(|path| *path != bill.path);
                bills.push(bill.path);
            }
        }
    }
    // Logs that are given beside a bill are only a ledger: two kinds of bill cannot be added up.
    if bills.is_empty() {
        let logs = correction.iter().flat_map(|it| &it.files).filter(|file| file.format == Format::Otlp.name());
        let logs: Vec<PathBuf> = logs.map(|file| PathBuf::from(&file.file)).collect();
        let bill = (!logs.is_empty()).then(|| Bill::read(&logs, reading, prices));
        let skip = |error: &anyhow::Error| warn(&format!("the logs were read as a ledger only: {error:#}"));
        return Ok((correction, bill.and_then(|bill| bill.inspect_err(skip).ok())));
    }
    Ok((correction, Some(Bill::read(&bills, reading, prices)?)))
}
