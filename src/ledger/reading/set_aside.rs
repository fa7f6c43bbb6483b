//! Leaves out the rows that are about something other than hooks' texts, and refuses a file that has no others.

use super::entries::adjusted_row;
use super::headings;
use super::hook_totals::HookTotals;
use super::requests::Requests;
use crate::ledger::bill::IsABill;
use crate::ledger::options::{Options, Role};
use crate::ledger::sheet::{Format, Record, Sheet};
use crate::ledger::telemetry::{CONTEXT_SIZE, EVENT_NAME, HOOKS_EVENT, REQUEST_EVENT};
use anyhow::{Error, Result, anyhow};
use std::path::Path;

/// Clears `kept` for such rows.
///
/// Telemetry is saved in many files, and any one may lack hooks. So its refusal is returned and not raised.
pub fn other_events_and_requests(
    path: &Path,
    sheet: &Sheet,
    requests: Option<&Requests>,
    mapped_amounts: &[usize],
    kept: &mut [bool],
    options: &Options,
) -> Result<Option<Error>> {
    let all: Vec<&Record> = sheet.records.iter().collect();
    let bill = |requests: &Requests| Error::from(IsABill::new(path, requests.sign.clone()));
    if let Some(requests) =
        requests.filter(|requests| mapped_amounts.iter().any(|&column| requests.is_usage(column, &all)))
    {
        return Err(bill(requests));
    }
    if let Some(refusal) = other_events(path, sheet, kept) {
        return Ok(Some(refusal));
    }
    let Some(requests) = requests.filter(|requests| all.iter().any(|record| requests.is_request(record))) else {
        return Ok(None);
    };
    keep_only(sheet, kept, |record| !requests.is_only_a_request(record));
    // A bill may have rows without usage too, such as totals and titles.
    let is_size = |column: usize| {
        let is_amount = headings::has_role(&sheet.columns[column].name, Role::Amount, options);
        requests.text_sizes.contains(&column) || (is_amount && !requests.is_usage(column, &all))
    };
    let sizes: Vec<usize> = (0..sheet.columns.len()).filter(|&column| is_size(column)).collect();
    if all.iter().any(|record| record.first(&sizes).is_some()) { Ok(None) } else { Err(bill(requests)) }
}

/// Of the client's telemetry only the hooks' events are kept. `None` for a file of another kind.
fn other_events(path: &Path, sheet: &Sheet, kept: &mut [bool]) -> Option<Error> {
    if sheet.format == Format::Otlp && sheet.records.is_empty() {
        return Some(anyhow!(
            "it holds no log records, and metrics and traces book no texts; set OTEL_LOGS_EXPORTER=otlp"
        ));
    }
    let column = sheet.find_attribute(EVENT_NAME)?;
    let is_event = |record: &Record, name: &str| {
        record.text(column).is_some_and(|own| own.trim_start_matches("claude_code.") == name)
    };
    let has_event = |name: &str| sheet.records.iter().any(|record| is_event(record, name));
    let service = sheet.find_attribute("service.name");
    let is_clients = |record: &Record| service.and_then(|at| record.text(at)).is_some_and(|name| name == "claude-code");
    if !has_event(REQUEST_EVENT) && !has_event(HOOKS_EVENT) && !sheet.records.iter().any(is_clients) {
        return None;
    }
    let has_sizes = HookTotals::of(sheet).is_some();
    keep_only(sheet, kept, |record| has_sizes && is_event(record, HOOKS_EVENT));
    let lack = format!("no {HOOKS_EVENT} event gives a text's size, such as {CONTEXT_SIZE}");
    Some(match has_event(REQUEST_EVENT) {
        true => IsABill::new(path, format!("it has {REQUEST_EVENT} events, and {lack}")).into(),
        false => anyhow!("it is the client's telemetry, but {lack}"),
    })
}

/// Compensating entries stay, and so do the lines that must be reported as unreadable.
fn keep_only(sheet: &Sheet, kept: &mut [bool], test: impl Fn(&Record) -> bool) {
    for (record, kept) in sheet.records.iter().zip(kept) {
        *kept &= test(record) || record.fault.is_some() || adjusted_row(record).is_some();
    }
}
