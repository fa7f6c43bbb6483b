//! All the figures of one page of a report.
//!
//! Beside the audit and the spend, it has the `trend` of the bill, what sessions have in their `opening` context, and the
//! sessions of the `weeks`. `hooks` tells the healthy from those whose `sizes` and `cuts` are drawn. `sessions` is a
//! table, and `fixes` joins the audit's findings to the spend's changes.

pub mod cuts;
pub mod fixes;
pub mod hooks;
pub mod opening;
pub mod sessions;
pub mod sizes;
pub mod trend;
pub mod weeks;

use super::audit::Audit;
use super::judged::Judged;
use super::spend::{Spend, Timeline};
use crate::text::time::Zone;

pub struct Overview {
    pub audit: Audit,
    pub spend: Spend,
    pub timeline: Timeline,
    pub opening: Option<opening::Opening>,
    pub hooks: hooks::Hooks,
    pub weeks: weeks::Weeks,
    pub sessions: Vec<sessions::SessionRow>,
}

impl Overview {
    pub fn of(judged: &Judged, zone: Zone) -> Self {
        let spend = Spend::of(judged.tables, zone);
        Self {
            audit: Audit::of(judged),
            timeline: Timeline::of(judged.tables, zone),
            opening: opening::Opening::of(judged.tables, &spend),
            hooks: hooks::Hooks::of(judged, zone),
            weeks: weeks::of(&judged.sessions, zone),
            sessions: sessions::losses_first(&judged.sessions),
            spend,
        }
    }

    pub fn fixes(&self) -> fixes::Fixes<'_> {
        fixes::Fixes::of(&self.audit, &self.spend.changes)
    }
}
