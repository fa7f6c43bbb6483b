//! How a file writes numbers and dates, where one cell alone does not tell.

use super::numbers::Readings;
use super::{headings, times};
use crate::ledger::options::{DateOrder, Decimal, Options};
use crate::ledger::sheet::{Format, Record, Sheet};
use crate::ledger::unit::Unit;
use anyhow::{Result, bail};

pub fn readings(record: &Record, column: usize) -> Option<Readings> {
    let readings = Readings::of(&record.text(column)?)?;
    Some(if record.get(column)?.is_text() { readings } else { readings.with_point_only() })
}

/// The decimal mark of one column. `None` if no cell depends on it.
pub fn decimal(sheet: &Sheet, records: &[&Record], column: usize, options: &Options) -> Result<Option<Decimal>> {
    if options.decimal.is_some() {
        return Ok(options.decimal);
    }
    if sheet.format == Format::Otlp {
        return Ok(Some(Decimal::Point));
    }
    let texts = || {
        let texts = records.iter().filter(|record| record.get(column).is_some_and(|cell| cell.is_text()));
        texts.filter_map(|record| Some((record, readings(record, column)?)))
    };
    let open: Vec<_> = texts().filter(|(_, cell)| cell.whole_under().is_some()).collect();
    let Some((record, first)) = open.first() else { return Ok(None) };
    let name = &sheet.columns[column].name;
    let is_count = first.unit.or(headings::unit_in(name)).or(options.unit).is_none_or(Unit::is_count);
    let mut signs: Vec<Decimal> = texts().filter_map(|(_, cell)| cell.proves()).collect();
    if signs.is_empty() && is_count {
        signs.extend(open.iter().filter_map(|(_, cell)| cell.whole_under()));
    }
    match signs.first() {
        Some(sign) if signs.iter().all(|other| other == sign) => Ok(Some(*sign)),
        _ => bail!(
            "line {}: {:?} in {name:?} can be read in two ways; give the decimal mark with --decimal point or --decimal comma",
            record.line,
            record.text(column).unwrap_or_default(),
        ),
    }
}

/// The order of day and month. Either will do if no date depends on it.
pub fn date_order(records: &[&Record], columns: &[usize], options: &Options) -> Result<DateOrder> {
    if let Some(order) = options.date_order {
        return Ok(order);
    }
    let (mut day_first, mut month_first, mut open) = (false, false, None);
    for record in records {
        let Some((_, text)) = record.first(columns) else { continue };
        if text.bytes().take_while(u8::is_ascii_digit).count() >= 4 {
            continue;
        }
        match (times::parse(&text, DateOrder::Dmy), times::parse(&text, DateOrder::Mdy)) {
            (Some(_), None) => day_first = true,
            (None, Some(_)) => month_first = true,
            (one, other) if one != other => open = open.or(Some((record.line, text))),
            _ => {}
        }
    }
    match open {
        Some((line, text)) if day_first == month_first => {
            bail!(
                "line {line}: {text:?} can be read day first or month first; say which with --date-order dmy or --date-order mdy"
            )
        }
        _ => Ok(if month_first { DateOrder::Mdy } else { DateOrder::Dmy }),
    }
}
