//! The time in which no transcript is taken to be missing. A period that reaches outside it would pass for a cheap one.

use super::rows::Request;
use super::sums::by_key;
use crate::text::time::Time;
use chrono::TimeDelta;
use std::ops::Range;

/// From the `requests` of all projects and times. `current_time` is set for the directory that the client still writes
/// to; a copy or an export shows nothing of the time after its last request. `None` if no request has a time.
pub fn compute_coverage(requests: &[Request], current_time: Option<Time>) -> Option<Range<Time>> {
    let last_time = requests.iter().filter_map(|row| row.time).max()?;
    let end = current_time.unwrap_or(last_time + TimeDelta::milliseconds(1));
    Some(compute_start(requests)?..end)
}

pub fn covers_period(coverage: &Range<Time>, period: &Range<Time>) -> bool {
    coverage.start <= period.start && period.end <= coverage.end
}

/// The client deletes a transcript some weeks after its last use. A session that was resumed outlives its neighbours,
/// so only the earliest *end* of a session shows how far back all are kept. Each machine has its own.
fn compute_start(requests: &[Request]) -> Option<Time> {
    let session_ends = by_key(
        requests.iter().filter(|row| row.time.is_some()),
        |row| (&row.machine, &row.session_id),
        |end: &mut Option<Time>, row| *end = row.time.max(*end),
    );
    let machine_starts = by_key(
        session_ends.iter(),
        |((machine, _), _)| *machine,
        |start: &mut Option<Time>, (_, end)| *start = start.iter().chain(end.iter()).min().copied(),
    );
    machine_starts.into_values().flatten().max()
}
