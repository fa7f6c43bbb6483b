//! The cells of a bill by session or by project.

use super::cell::{Cell, Grouping, Key};
use crate::model::Text;
use crate::reconcile::bill::{Bill, Grain};
use crate::reconcile::charges::Charge;
use foldhash::HashSet;

/// A session that the bill lists counts from its start, which the bill may not give, to the bill's end. Any other counts
/// within the bill's span.
pub fn cells<'a>(bill: &'a Bill, charges: &'a [Charge<'a>]) -> Vec<Cell<'a>> {
    let by_session = bill.grain == Grain::Session;
    let listed: HashSet<&Text> =
        bill.lines().filter_map(|line| line.session.as_ref().or(line.folder.as_ref())).collect();
    let end = bill.spans.last().map(|span| span.end);
    let mut cells = Grouping::default();
    for line in bill.lines() {
        let (session, folder) = (line.session.clone(), line.folder.clone().filter(|_| !by_session));
        cells.cell(Key { session, folder, ..Key::of_line(line, bill) }).lines.push(line);
    }
    for charge in charges {
        let (session, folder) =
            if by_session { (Some(charge.session.clone()), None) } else { (None, charge.folder.clone()) };
        let is_listed = session.as_ref().or(folder.as_ref()).is_some_and(|name| listed.contains(name));
        let time = charge.time.map(|time| time.naive_utc());
        // The client writes its total after the session's last response, which is where the bill ends.
        let is_in_time = charge.request.is_none() || time.zip(end).is_none_or(|(time, end)| time < end);
        if (is_listed && is_in_time) || time.is_some_and(|time| bill.covers(time)) {
            cells.cell(Key { session, folder, ..Key::of_charge(charge, bill) }).charges.push(charge);
        }
    }
    cells.into_cells()
}
