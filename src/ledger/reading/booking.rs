//! What a record of a ledger is read as: a booking, or an entry of another kind.

use super::numbers::Number;
use super::times::Stamp;
use crate::ledger::status::Status;
use crate::ledger::unit::Unit;
use crate::model::Channel;

#[derive(Debug)]
pub enum Entry {
    Booking(Box<Booking>),
    /// With the reason.
    Unreadable(String),
    /// A row of another kind, or one that `--where` leaves out.
    Other,
    Total(Figures),
    /// A compensating entry from `--adjustments`, with the fingerprint of its row.
    Adjustment(String, Figures),
    /// A row of units under the header.
    Caption,
}

/// An amount and the money beside it, each with its column.
#[derive(Clone, Debug)]
pub struct Figures {
    pub column: usize,
    pub amount: Number,
    pub costs: Vec<(usize, f64)>,
    /// The column and the text of each money cell that is no number.
    pub unread_costs: Vec<(usize, String)>,
}

/// What a row that sums several hooks says about them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    /// How many ran, whether or not each had a text.
    pub hooks: Option<u64>,
    /// The only channel that the amount counts.
    pub channel: Option<Channel>,
}

#[derive(Debug)]
pub struct Booking {
    pub stamp: Option<Stamp>,
    pub session: Option<String>,
    pub project: Option<String>,
    pub label: Option<String>,
    /// The hook event that the row names, as the client spells it. It may be all that the label says.
    pub event: Option<&'static str>,
    /// Set where the row itself says that it sums several hooks.
    pub sum: Option<Sum>,
    /// False in a log that gives no sizes. Its figures are then 0, and its unit is unknown.
    pub has_amount: bool,
    pub unit: Unit,
    pub figures: Figures,
    /// What the hook booked: the amount, unless this is a corrected copy.
    pub original: f64,
    /// In a corrected copy, the status that the row was given.
    pub earlier_status: Option<Status>,
}
