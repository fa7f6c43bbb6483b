//! Sets a bill's lines and the transcripts' charges side by side, in a `cell` for each row of the result.
//!
//! `requests`, `sessions` and `periods` each do that for some grains. `pairing` finds an event's response, `zone` finds
//! the clock of a bill's days, and `moves` finds what a bill has in another cell. `narrow` applies the filters.

mod cell;
mod moves;
mod narrow;
mod pairing;
mod periods;
mod requests;
mod sessions;
pub mod zone;

pub use cell::{Cell, Key};
pub use narrow::Narrowing;
pub use pairing::is_side_call;

use super::bill::{Bill, Grain, Kind};
use super::charges::Charge;
use crate::model::Tables;
use crate::text::time::Zone;

/// Only over the time that the bill covers. `zone` is that of the bill's clock.
pub fn of<'a>(bill: &'a Bill, charges: &'a [Charge<'a>], tables: &Tables, zone: Zone) -> Vec<Cell<'a>> {
    let mut cells = match bill.grain {
        Grain::Request => requests::cells(bill, charges, tables),
        Grain::Session | Grain::Project => sessions::cells(bill, charges),
        _ => periods::cells(bill, charges, zone),
    };
    match bill.grain {
        Grain::Session => moves::between_sessions(&mut cells, tables),
        _ if bill.kind == Kind::Ccusage => moves::between_periods(&mut cells, zone),
        _ => {}
    }
    cells
}
