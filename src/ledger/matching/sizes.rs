//! The sizes of a text, and the amounts that fit them.

use super::intervals::Interval;
use crate::ledger::unit::Unit;
use crate::model::{Channel, Delivery, Outcome};

// In UTF-16 units: a trimmed line end, the rounding of a notice's size, and the JSON around `additionalContext`.
const TRIMMED_UNITS: f64 = 2.0;
const ROUNDED_UNITS: f64 = 52.0;
const JSON_WRAPPER_UNITS: f64 = 100.0;
/// Common prices of a million input tokens.
const PRICES: [f64; 6] = [1.0, 3.0, 3.75, 5.0, 6.25, 15.0];

/// How an amount must relate to a text's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SizeTest {
    /// It equals the emitted size, by a common formula.
    Exact,
    /// It equals the size of the notice, or of the cut text.
    Received,
    /// It equals that size plus what was read back.
    ReceivedAndRead,
    Approximate,
    /// It does not exceed the emitted size. The hook may have added text that it did not book.
    Partial,
    Ignored,
}

/// Of one text, or of a sum of texts.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub units: f64,
    bytes: f64,
    tokens: f64,
    /// The maximum error of `units`.
    uncertainty: f64,
    wrapper_units: f64,
    pub received_units: Option<f64>,
    pub read_back_units: f64,
}

impl Sizes {
    /// `None` if the emitted size is unknown.
    pub fn from_delivery(delivery: &Delivery) -> Option<Self> {
        let emitted_units = match delivery.outcome {
            Outcome::Whole => delivery.size().or(delivery.received_units),
            _ => delivery.size(),
        };
        let units = emitted_units.filter(|units| *units > 0)? as f64;
        Some(Self {
            units,
            bytes: delivery.emitted_bytes.map_or(units, |bytes| bytes as f64),
            tokens: delivery.emitted_tokens.map_or(units / 3.0, |tokens| tokens as f64),
            uncertainty: if delivery.emitted_units.is_some() { TRIMMED_UNITS } else { ROUNDED_UNITS },
            wrapper_units: if delivery.channel == Some(Channel::AdditionalContext) { JSON_WRAPPER_UNITS } else { 0.0 },
            received_units: match delivery.outcome {
                Outcome::Whole => Some(units),
                Outcome::Nothing => Some(0.0),
                _ => delivery.received_units.map(|units| units as f64),
            },
            read_back_units: delivery.read_back_units.unwrap_or(0) as f64,
        })
    }

    pub fn add_sizes(self, other: Self) -> Self {
        Self {
            units: self.units + other.units,
            bytes: self.bytes + other.bytes,
            tokens: self.tokens + other.tokens,
            uncertainty: self.uncertainty + other.uncertainty,
            wrapper_units: self.wrapper_units + other.wrapper_units,
            received_units: self.received_units.zip(other.received_units).map(|(a, b)| a + b),
            read_back_units: self.read_back_units + other.read_back_units,
        }
    }

    /// The intervals of the amounts in `unit` that pass `test`.
    pub fn list_fitting_amounts(&self, unit: Unit, test: SizeTest) -> Vec<Interval> {
        // What the common formulas book for the whole text, and the factor by which an approximate amount may differ.
        let (mut amounts, factor) = match unit {
            Unit::Tokens => (vec![self.units / 4.0, self.bytes / 4.0], 1.5),
            Unit::Bytes | Unit::Chars => (vec![self.units, self.bytes], 1.1),
            Unit::Kilobytes => (vec![self.bytes / 1024.0, self.bytes / 1000.0], 1.1),
            Unit::Words => (vec![self.units / 6.25], 1.5),
            Unit::Money => {
                (PRICES.iter().flat_map(|price| [self.units, self.bytes].map(|size| size * price / 4e6)).collect(), 3.0)
            }
            // No unit has larger amounts than bytes.
            Unit::Unknown if test == SizeTest::Partial => (vec![self.bytes], 1.1),
            Unit::Unknown => return Vec::new(),
        };
        if unit == Unit::Tokens && matches!(test, SizeTest::Approximate | SizeTest::Partial) {
            amounts.push(self.tokens);
        }
        amounts.dedup();
        let received = self.received_units.unwrap_or(0.0);
        let is_truncated = received > 0.0 && received < self.units;
        let max_emitted = self.units * factor + self.wrapper_units;
        let (min_units, max_units) = match test {
            SizeTest::Exact => (self.units, self.units),
            SizeTest::Received if is_truncated => (received * 0.98, received * 1.02),
            SizeTest::ReceivedAndRead if is_truncated && self.read_back_units > 0.0 => {
                (received + self.read_back_units, received + self.read_back_units)
            }
            SizeTest::Received | SizeTest::ReceivedAndRead => return Vec::new(),
            SizeTest::Approximate => (self.units / factor, max_emitted),
            SizeTest::Partial => (0.0, max_emitted),
            SizeTest::Ignored => return vec![Interval::UNBOUNDED],
        };
        let min_share = (min_units - self.uncertainty) / self.units;
        let max_share = (max_units + self.uncertainty) / self.units;
        amounts.into_iter().map(|amount| build_amount_interval(amount * min_share, amount * max_share)).collect()
    }
}

/// Amounts are indexed as billionths, which is fine enough for money.
pub fn build_amount_interval(min_amount: f64, max_amount: f64) -> Interval {
    let scale_amount = |amount: f64| ((amount * 1e9) as i64).clamp(0, Interval::UNBOUNDED.end);
    Interval { start: scale_amount(min_amount), end: scale_amount(max_amount) }
}
