//! Each session with its verdict, and the text that shows it.

use crate::analysis::arms::{Arm, SessionVerdict};
use crate::model::{Delivery, Session};
use std::cmp::Reverse;

pub struct SessionRow {
    pub session: Session,
    pub arm: Arm,
    pub worst_loss: Option<Delivery>,
}

/// Those with a loss come first, and within each group the newest.
pub fn losses_first(verdicts: &[SessionVerdict]) -> Vec<SessionRow> {
    let row = |verdict: &SessionVerdict| {
        let gravity = |text: &&Delivery| {
            (text.is_hook_preview(), text.arrived_in_part(), text.lost_units(), text.time, text.line, text.place)
        };
        let worst_loss = verdict.losses.iter().copied().max_by_key(gravity).cloned();
        SessionRow { session: verdict.session.clone(), arm: verdict.arm, worst_loss }
    };
    let mut rows: Vec<SessionRow> = verdicts.iter().map(row).collect();
    rows.sort_by_key(|row| (!row.arm.has_loss(), Reverse(row.session.start)));
    rows
}
