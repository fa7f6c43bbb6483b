//! A ledger's verdict, with the figures behind it. What was not verified is never counted as received.

use crate::ledger::Unit;
use crate::ledger::summary::{Count, Total};
use crate::report::document::{Document, Tone, known_facts};
use crate::text::words::{counted, grouped, percent};

/// `unreadable` is the number of rows that are in no total.
pub fn add_total(document: &mut Document, total: &Total, unreadable: usize) {
    let amount = |value: f64| format!("{} {}", figure(value), unit_name(total.unit));
    let share = percent(total.overstatement.abs(), total.booked);
    let gap = format!("{}, {share} of what it books", amount(total.overstatement.abs()));
    let (verified, unverified) = (total.rows - total.unverified_rows, total.unverified_rows);
    let (tone, mut title) = match total.overstatement {
        _ if verified == 0 => (Tone::Warning, format!("No row in {} could be verified.", unit_name(total.unit))),
        0.0 if unverified + unreadable > 0 => {
            (Tone::Good, "The rows that could be verified are not overstated.".to_owned())
        }
        0.0 => (Tone::Good, "The ledger is not overstated.".to_owned()),
        0.0.. => (Tone::Bad, format!("The ledger is overstated by {gap}.")),
        _ => (Tone::Warning, format!("The ledger is understated by {gap}: the model read saved files back.")),
    };
    if verified > 0 && total.unverified > 0.0 {
        title += &format!(" Of what it books, {} could not be verified.", percent(total.unverified, total.booked));
    }
    let in_rows = |value, rows, kind| (rows > 0).then(|| format!("{} in {}", amount(value), counted(rows, kind)));
    let our_count = total.emitted_tokens.zip(total.received_tokens).map(|(emitted, received)| {
        let rows = counted(total.counted_rows, "verified row");
        format!("{} tokens emitted and {} received, in {rows}", grouped(emitted), grouped(received))
    });
    let facts = [
        ("booked", in_rows(total.booked, total.rows, "row")),
        ("received", in_rows(total.verified_received, verified, "verified row")),
        ("unverified", in_rows(total.unverified, unverified, "row").map(|fact| fact + ", left as booked")),
        ("unreadable", (unreadable > 0).then(|| format!("{}, in no total", counted(unreadable, "row")))),
        ("cost", cost(total)),
        ("our count", our_count),
    ];
    document.finding(tone, title, known_facts(facts));
}

fn cost(total: &Total) -> Option<String> {
    if total.unreadable_cost_rows > 0 {
        return Some(format!("unknown: the money of {} cannot be read", counted(total.unreadable_cost_rows, "row")));
    }
    let figures = [
        (total.booked_cost, "booked"),
        (total.verified_received_cost, "received"),
        (total.unverified_cost, "unverified"),
    ];
    let known: Vec<String> =
        figures.iter().filter_map(|(cost, what)| Some(format!("{} {what}", figure((*cost)?)))).collect();
    (!known.is_empty()).then(|| known.join(", "))
}

/// For the rows of a log that gives no sizes.
pub fn add_count(document: &mut Document, count: &Count) {
    let verified = count.rows - count.unverified_rows;
    let (tone, title) = match count.short() {
        _ if verified == 0 => (Tone::Warning, "No row of the log could be verified.".to_owned()),
        0 if count.read_back > 0 => {
            (Tone::Warning, "Some of the log's texts were previewed, and read back.".to_owned())
        }
        0 if count.unverified_rows > 0 => (Tone::Good, "The texts that could be verified arrived whole.".to_owned()),
        0 => (Tone::Good, "Every text in the log arrived whole.".to_owned()),
        short => {
            let (short, rows) = (grouped(short as u64), counted(verified, "verified row"));
            (Tone::Bad, format!("In {short} of the log's {rows}, text did not arrive whole."))
        }
    };
    let unverified = (count.unverified_rows > 0).then(|| counted(count.unverified_rows, "row"));
    let logged = format!("{} without sizes, so there is no amount to correct", counted(count.rows, "row"));
    document.finding(tone, title, known_facts([("logged", Some(logged)), ("unverified", unverified)]));
}

pub fn unit_name(unit: Unit) -> &'static str {
    match unit {
        Unit::Money => "(money)",
        Unit::Unknown => "(unit unknown)",
        unit => unit.name(),
    }
}

/// A small fraction keeps enough decimals not to read as nothing.
pub fn figure(value: f64) -> String {
    let decimals = match value.abs() {
        size if size.fract() == 0.0 => 0,
        ..0.001 => 7,
        ..1.0 => 4,
        _ => 2,
    };
    let digits = format!("{:.decimals$}", value.abs());
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    format!("{}{}{fraction}", if value < 0.0 { "-" } else { "" }, grouped(whole.parse().unwrap_or(u64::MAX)))
}
