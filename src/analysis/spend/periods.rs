//! The two periods that a comparison sets side by side.

use crate::text::time::Time;
use anyhow::{Context, Result};
use chrono::TimeDelta;

/// The length of each, where the user gives no start.
pub const USUAL_DAYS: u8 = 7;

/// They are equally long. The earlier one is from `start` to `middle`, and the later one from there to `end`.
#[derive(Clone, Copy)]
pub struct Periods {
    pub start: Time,
    pub middle: Time,
    /// The first instant that is left out.
    pub end: Time,
}

impl Periods {
    pub fn new(since: Option<Time>, end: Time) -> Result<Self> {
        let middle = since.or_else(|| end.checked_sub_signed(TimeDelta::days(USUAL_DAYS.into())));
        let middle =
            middle.filter(|middle| *middle < end).context("--compare needs a period that starts before it ends")?;
        let start = middle.checked_sub_signed(end - middle).context("--since is too long ago to compare")?;
        Ok(Self { start, middle, end })
    }
}
