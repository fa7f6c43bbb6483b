//! Tells bookings from the other rows of a ledger, and reads their values.

use super::booking::{Booking, Entry, Figures};
use super::cells::{is_number_or_time, is_time};
use super::columns::Columns;
use super::conventions::{self, readings};
use super::hook_columns::HookColumns;
use super::numbers::Number;
use super::{headings, times};
use crate::ledger::names::{is_among, is_id_prefix, key, words};
use crate::ledger::options::{DateOrder, Decimal, Options, Role};
use crate::ledger::sheet::{Cell, Format, Record, Sheet, added};
use crate::ledger::status::Status;
use crate::ledger::unit::Unit;
use crate::text::words::shortened;
use anyhow::Result;
use foldhash::{HashMap, HashSet};

const TOTALS: &str =
    "total totals subtotal sum summary overall gesamt gesamtsumme summe zwischensumme totale totaal 合計 合计 итого";

/// `kept` says for each record whether `--where` keeps it.
pub fn read(sheet: &Sheet, columns: &Columns, kept: &[bool], options: &Options) -> Result<Vec<Entry>> {
    let records: Vec<&Record> = sheet.records.iter().zip(kept).filter(|pair| *pair.1).map(|pair| pair.0).collect();
    let records = records.as_slice();
    let amounts = columns.of(Role::Amount);
    let booked = sheet.exactly(added::BOOKED);
    let figures = amounts.iter().chain(columns.of(Role::Cost)).chain(&booked);
    let marks = figures.map(|&column| Ok((column, conventions::decimal(sheet, records, column, options)?)));
    let with_amount = records.iter().filter(|record| record.first(amounts).is_some());
    let mut reader = Reader {
        columns,
        marks: marks.collect::<Result<_>>()?,
        order: conventions::date_order(records, columns.of(Role::Time), options)?,
        units: column_units(sheet, amounts, options),
        booked_labels: with_amount.map(|record| record.first(columns.of(Role::Label)).map(|cell| cell.1)).collect(),
        hook_columns: HookColumns::of(sheet, columns),
        booked,
        status: sheet.exactly(added::STATUS),
        unit: sheet.exactly(added::UNIT),
        unread: sheet.exactly(added::UNREAD),
        sum: 0.0,
        bookings: 0,
    };
    let has_header = matches!(sheet.format, Format::Delimited(_) | Format::Markdown | Format::Xlsx | Format::Ods);
    let entries = sheet.records.iter().zip(kept).enumerate().map(|(at, (record, kept))| match kept {
        _ if at == 0 && has_header && reader.take_caption(record) => Entry::Caption,
        true => reader.entry(record),
        false => Entry::Other,
    });
    Ok(entries.collect())
}

/// The fingerprint of the row that this record adjusts, if it is a compensating entry.
pub fn adjusted_row(record: &Record) -> Option<String> {
    record.cells().find_map(|(_, cell)| cell.as_str().trim().strip_prefix(added::ADJUSTS_MARK).map(str::to_owned))
}

/// `--unit` overrules the columns' names, unless it only chooses among them.
fn column_units(sheet: &Sheet, amounts: &[usize], options: &Options) -> HashMap<usize, Unit> {
    let named = |column: usize| headings::unit_in(&sheet.columns[column].name);
    let chooses = amounts.iter().any(|&column| named(column) == options.unit);
    let unit = |column| if chooses { named(column).or(options.unit) } else { options.unit.or(named(column)) };
    amounts.iter().filter_map(|&column| Some((column, unit(column)?))).collect()
}

struct Reader<'a> {
    columns: &'a Columns,
    marks: HashMap<usize, Option<Decimal>>,
    order: DateOrder,
    units: HashMap<usize, Unit>,
    /// The labels that have an amount somewhere. Without one, such a row is broken, not of another kind.
    booked_labels: HashSet<Option<String>>,
    hook_columns: HookColumns,
    // The columns of a corrected copy.
    booked: Option<usize>,
    status: Option<usize>,
    unit: Option<usize>,
    unread: Option<usize>,
    // Of the bookings so far.
    sum: f64,
    bookings: usize,
}

impl Reader<'_> {
    fn text(&self, record: &Record, role: Role) -> Option<String> {
        record.first(self.columns.of(role)).map(|(_, text)| text)
    }

    fn number(&self, record: &Record, column: usize) -> Option<Number> {
        readings(record, column)?.under(*self.marks.get(&column)?)
    }

    fn figures(&self, record: &Record, column: usize, amount: Number) -> Figures {
        let mut figures = Figures { column, amount, costs: Vec::new(), unread_costs: Vec::new() };
        for &at in self.columns.of(Role::Cost) {
            match self.number(record, at) {
                Some(cost) => figures.costs.push((at, cost.value)),
                None => figures.unread_costs.extend(record.text(at).map(|text| (at, text))),
            }
        }
        figures
    }

    fn take_caption(&mut self, record: &Record) -> bool {
        let mut texts = record.cells().filter_map(|(_, cell)| cell.tidy());
        let is_caption = self.unread.is_none_or(|column| record.text(column).is_none())
            && !texts.any(|text| is_number_or_time(&text) || is_id_prefix(&text));
        if let Some((column, text)) = record.first(self.columns.of(Role::Amount)).filter(|_| is_caption)
            && let Some(unit) = headings::unit_in(&text)
        {
            self.units.entry(column).or_insert(unit);
        }
        is_caption
    }

    fn entry(&mut self, record: &Record) -> Entry {
        if self.unread.is_some_and(|column| record.text(column).is_some()) || record.fault.is_some() {
            return Entry::Unreadable(record.fault.clone().unwrap_or_else(|| "it was kept unread".to_owned()));
        }
        let (session, project) = (self.text(record, Role::Session), self.text(record, Role::Project));
        let label = self.text(record, Role::Label);
        let amounts = self.columns.of(Role::Amount);
        let event = self.hook_columns.event(record);
        let amount = match (&self.columns.hook_totals, self.booked) {
            (Some(totals), _) => match totals.booked_column(record, event) {
                Some(column) => record.first(&[column]),
                None => return Entry::Other,
            },
            (_, Some(column)) if self.columns.without_amount.is_some() => {
                if label.is_none() && !self.columns.of(Role::Label).is_empty() {
                    return Entry::Other;
                }
                Some((column, String::new()))
            }
            _ => record.first(amounts),
        };
        let Some((column, text)) = amount else {
            let is_blank = amounts.iter().any(|&column| record.get(column).is_some());
            let is_dated = session.is_some() || self.text(record, Role::Time).is_some_and(|text| is_time(&text));
            let is_broken = is_blank && is_dated && self.booked_labels.contains(&label);
            return if is_broken { Entry::Unreadable("it has no amount".to_owned()) } else { Entry::Other };
        };
        let time = self.text(record, Role::Time).map(|day| match self.columns.clock.and_then(|at| record.text(at)) {
            Some(clock) if !day.contains(':') => format!("{day} {clock}"),
            _ => day,
        });
        let stamp = time.as_ref().and_then(|text| times::parse(text, self.order));
        let is_total = says_total(record, stamp.is_some(), session.as_deref());
        let has_amount = self.columns.without_amount.is_none();
        let amount = if has_amount { self.number(record, column) } else { Some(Number { value: 0.0, grain: 1.0 }) };
        let Some(amount) = amount else {
            let reason = format!("the amount {:?} is not a number of a possible size", shortened(&text, 40));
            return if is_total { Entry::Caption } else { Entry::Unreadable(reason) };
        };
        let figures = self.figures(record, column, amount);
        if let Some(fingerprint) = adjusted_row(record) {
            return Entry::Adjustment(fingerprint, figures);
        }
        let is_bare = stamp.is_none() && session.is_none() && project.is_none() && label.is_none();
        if is_total || (is_bare && self.bookings > 1 && (amount.value - self.sum).abs() < amount.grain) {
            return Entry::Total(figures);
        }
        if let Some(text) = time.filter(|_| stamp.is_none() && session.is_none()) {
            return Entry::Unreadable(format!("{:?} is not a time", shortened(&text, 40)));
        }
        self.sum += amount.value;
        self.bookings += 1;
        let stored = |column: Option<usize>| record.text(column?);
        let stated =
            stored(self.unit).or_else(|| self.text(record, Role::Unit)).and_then(|text| headings::unit_in(&text));
        let in_cell = || readings(record, column)?.unit;
        Entry::Booking(Box::new(Booking {
            stamp,
            session,
            project,
            label,
            event,
            sum: self.hook_columns.sum(record, column, self.columns.hook_totals.as_ref()),
            has_amount,
            unit: stated.or_else(in_cell).or_else(|| self.units.get(&column).copied()).unwrap_or(Unit::Unknown),
            original: self.booked.and_then(|at| self.number(record, at)).unwrap_or(amount).value,
            earlier_status: stored(self.status).and_then(|word| Status::named(&word)),
            figures,
        }))
    }
}

/// A row with a time or a session is a total only if a whole cell says so.
pub fn says_total(record: &Record, has_time: bool, session: Option<&str>) -> bool {
    let mut texts = record.cells().map(|(_, cell)| cell).filter(Cell::is_text);
    if has_time || session.is_some_and(is_id_prefix) {
        return texts
            .any(|text| text.as_str().len() < 16 && is_among(&key(text.as_str()), "total totals subtotal grandtotal"));
    }
    texts.flat_map(|text| words(text.as_str()).into_iter().take(2)).any(|word| is_among(&word, TOTALS))
}
