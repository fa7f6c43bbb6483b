//! What arrived of each section of a text that was cut.

use crate::model::{DeliveryId, Outcome, Section};
use crate::text::outline::{Heading, headings};
use crate::text::units::units;
use crate::text::words::shortened;

const LONGEST_HEADING: usize = 200;

/// The first `kept_bytes` of `text` arrived.
pub fn of(delivery_id: DeliveryId, text: &str, kept_bytes: usize) -> impl Iterator<Item = Section> {
    // Only the line ends between two sections may be missing from a section that is whole.
    let first_lost_byte = text.len() - text[kept_bytes..].trim_start().len();
    let arrived_units = units(&text[..first_lost_byte]);
    let section = move |heading: Heading| {
        let first_line = text[heading.start_byte..].lines().next().unwrap_or_default();
        let outcome = if heading.start_byte >= kept_bytes {
            Outcome::Nothing
        } else if heading.end_units <= arrived_units {
            Outcome::Whole
        } else {
            Outcome::Cut
        };
        Section {
            delivery_id,
            heading: shortened(heading.title, LONGEST_HEADING).into(),
            level: heading.level,
            line: heading.line,
            start_units: heading.start_units,
            end_units: heading.end_units,
            arrived: heading.start_byte + first_line.trim_end().len() <= kept_bytes,
            outcome,
        }
    };
    headings(text).into_iter().map(section)
}
