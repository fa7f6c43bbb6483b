//! The client's telemetry as a ledger: which of an event's sizes is its booking.
//!
//! It is known by its columns, so a corrected copy and a backend's CSV are read as the export is.

use super::conventions::readings;
use crate::client::events::takes_stdout;
use crate::ledger::options::Decimal;
use crate::ledger::sheet::{Record, Sheet, added};
use crate::ledger::status::Status;
use crate::ledger::telemetry::{CONTEXT_SIZE, OTHER_SIZES, STDOUT_SIZE};
use crate::model::Channel;

#[derive(Debug)]
pub struct HookTotals {
    pub event: usize,
    context: usize,
    stdout: Option<usize>,
    others: Vec<usize>,
    status: Option<usize>,
}

impl HookTotals {
    pub fn of(sheet: &Sheet) -> Option<Self> {
        Some(Self {
            event: sheet.find_attribute("hook_event")?,
            context: sheet.find_attribute(CONTEXT_SIZE)?,
            stdout: sheet.find_attribute(STDOUT_SIZE),
            others: OTHER_SIZES.iter().filter_map(|name| sheet.find_attribute(name)).collect(),
            status: sheet.exactly(added::STATUS),
        })
    }

    pub fn columns(&self) -> Vec<usize> {
        [self.context].into_iter().chain(self.stdout).collect()
    }

    /// The column that this record books, if its hooks had a text for the model.
    ///
    /// The size of stdout includes the JSON around any other text, so it is a text's size only where
    /// there is no other.
    pub fn booked_column(&self, record: &Record, event: Option<&str>) -> Option<usize> {
        let has = |column: usize| {
            let number = || readings(record, column)?.under(Some(Decimal::Point));
            record.text(column).is_some() && number().is_none_or(|number| number.value != 0.0)
        };
        let is_plain = event.is_some_and(takes_stdout) && !self.others.iter().any(|&column| has(column));
        // In a corrected copy, the size of a text that did not arrive is 0.
        let status = self.status.and_then(|column| Status::named(&record.text(column)?));
        if has(self.context) || (status == Some(Status::NotDelivered) && record.text(self.context).is_some()) {
            return Some(self.context);
        }
        self.stdout.filter(|&column| has(column) && (is_plain || record.text(self.context).is_none()))
    }

    pub fn channel(&self, column: usize) -> Option<Channel> {
        let stdout = (Some(column) == self.stdout).then_some(Channel::Stdout);
        (column == self.context).then_some(Channel::AdditionalContext).or(stdout)
    }
}
