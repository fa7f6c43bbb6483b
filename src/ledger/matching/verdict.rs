//! What a text, or a sum of texts, implies for the amount that was booked for it.

use super::sizes::SizeTest;
use super::targets::{Period, Target};
use crate::ledger::status::Status;
use crate::text::words::{grouped, grouped_or_unknown};

#[derive(Clone, Debug)]
pub struct Verdict {
    pub status: Status,
    /// Received for each unit booked.
    pub share: Option<f64>,
    pub reason: String,
}

impl Verdict {
    pub fn new_unverified(status: Status, reason: impl Into<String>) -> Self {
        Self { status, share: None, reason: reason.into() }
    }
}

/// The status and the received share of a row whose amount passed `size_test`.
pub fn compute_result(target: &Target, size_test: SizeTest, has_amount: bool) -> (Status, Option<f64>) {
    if !has_amount || target.status == Status::Unverifiable {
        return (target.status, None);
    }
    let Some(sizes) = target.sizes else {
        let is_lost = target.status == Status::NotDelivered;
        return if is_lost { (Status::NotDelivered, Some(0.0)) } else { (Status::Unverifiable, None) };
    };
    match (size_test, sizes.received_units) {
        (SizeTest::Ignored, _) => (Status::Mismatch, None),
        (_, None) => (Status::Unverifiable, None),
        (SizeTest::Received, Some(received)) if sizes.read_back_units > 0.0 => {
            (Status::ReadBack, Some((received + sizes.read_back_units) / received))
        }
        (SizeTest::Received | SizeTest::ReceivedAndRead, _) => (Status::Confirmed, Some(1.0)),
        _ if target.status == Status::Confirmed => (Status::Confirmed, Some(1.0)),
        (_, Some(received)) => (target.status, Some((received + sizes.read_back_units) / sizes.units)),
    }
}

pub fn build_verdict(target: &Target, size_test: SizeTest, has_amount: bool) -> Verdict {
    let (status, share) = compute_result(target, size_test, has_amount);
    let delivery = target.delivery;
    let emitted = grouped_or_unknown(target.sizes.map(|sizes| sizes.units as u64));
    let received_units = target.sizes.and_then(|sizes| sizes.received_units).map(|units| units as u64);
    let received = grouped_or_unknown(received_units);
    let read_back_units = target.sizes.map_or(0, |sizes| sizes.read_back_units as u64);
    let cause = delivery.cause.map_or_else(String::new, |cause| format!(" ({cause})"));
    let period = match target.period {
        Period::Day => "day",
        Period::Session => "session",
        _ => "event",
    };
    let reason = match status {
        _ if target.period != Period::Text => {
            let texts = grouped(target.texts.len() as u64);
            let arrived = grouped_or_unknown(received_units.map(|units| units + read_back_units));
            format!("it sums {texts} texts of one {period}, and {arrived} units arrived for {emitted}")
        }
        Status::NotDelivered => format!("nothing arrived{cause}"),
        Status::Mismatch => format!("the amount fits neither {emitted} units emitted nor {received} received"),
        _ if target.status == Status::Unverifiable => format!("the transcript does not show what arrived{cause}"),
        _ if target.sizes.is_none() => "the size of the text is not known".to_owned(),
        _ if received_units.is_none() => "it did not arrive whole, and the size of what did is not known".to_owned(),
        Status::Confirmed if target.status == Status::Confirmed => format!("all {emitted} units arrived"),
        Status::Confirmed => format!("{received} units arrived for {emitted}, and the row books what was received"),
        Status::ReadBack => {
            let method = if delivery.rescued_units.is_some() { "sent by `rescue`" } else { "read back" };
            format!("{received} units arrived for {emitted}, and {} were {method}", grouped(read_back_units))
        }
        _ => format!("{received} units arrived for {emitted}"),
    };
    Verdict { status, share, reason }
}
