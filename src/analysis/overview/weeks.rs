//! How many sessions of each week were in each arm.

use crate::analysis::arms::{Arm, SessionVerdict};
use crate::analysis::spend::Period;
use crate::text::time::Zone;
use chrono::NaiveDate;
use std::collections::BTreeMap;

/// By each week's Monday. An arm without a session is left out.
pub type Weeks = BTreeMap<NaiveDate, BTreeMap<Arm, u64>>;

pub fn of(sessions: &[SessionVerdict], zone: Zone) -> Weeks {
    let mut weeks = Weeks::new();
    for verdict in sessions {
        let day = verdict.session.start.map(|start| zone.wall_clock(start).date());
        if let Some(monday) = day.and_then(|day| Period::Week.first_day(day)) {
            *weeks.entry(monday).or_default().entry(verdict.arm).or_default() += 1;
        }
    }
    weeks
}
