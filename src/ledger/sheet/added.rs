//! The columns that `shortfall` adds to the files that it writes.

pub const PREFIX: &str = "shortfall_";
pub const STATUS: &str = "shortfall_status";
pub const BOOKED: &str = "shortfall_booked";
pub const UNIT: &str = "shortfall_unit";
pub const DELIVERY: &str = "shortfall_delivery_id";
pub const EVIDENCE: &str = "shortfall_evidence";
pub const UNREAD: &str = "shortfall_unread";
pub const NOTE: &str = "shortfall_note";
pub const ADJUSTS: &str = "shortfall_adjusts";
/// Opens the value of [`ADJUSTS`], so that an entry is known when it was appended without its header.
pub const ADJUSTS_MARK: &str = "shortfall-row:";

/// The column that keeps what a money column said.
pub fn booked(column: &str) -> String {
    format!("{BOOKED}_{column}")
}
