//! What ties a compensating entry to its row.

use super::reading::Booking;
use super::row::json_number;
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

/// Names a booking by what it says, so that a compensating entry finds it wherever it has moved.
#[derive(Default)]
pub struct Fingerprints(HashMap<u64, u64>);

impl Fingerprints {
    /// Ledgers store these, so the recipe must never change. Equal rows are told apart by their order.
    pub fn of_next(&mut self, booking: &Booking) -> String {
        let seconds = booking.stamp.map(|stamp| stamp.clock.and_utc().timestamp());
        let content = serde_json::json!([
            seconds,
            booking.session,
            booking.project,
            booking.label,
            json_number(booking.original)
        ]);
        let hash = xxh3_64(content.to_string().as_bytes());
        let seen = self.0.entry(hash).or_default();
        *seen += 1;
        format!("{hash:016x}-{seen}")
    }
}
