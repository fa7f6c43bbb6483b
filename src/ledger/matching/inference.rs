//! Infers the time zone and the unit of a file that does not state them.

use super::candidates::Window;
use super::index::TargetIndex;
use super::intervals::Interval;
use super::labels::Similarity;
use super::pairing::pair_rows;
use super::rows::{LedgerRow, Scope};
use super::sizes::{SizeTest, build_amount_interval};
use super::targets::Period;
use crate::ledger::reading::Book;
use crate::ledger::unit::Unit;
use crate::text::time::Zone;
use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeMap, BTreeSet};

const MAX_SAMPLE_ROWS: usize = 500;
/// Every zone's offset is a multiple of this, and within `MAX_OFFSET` of UTC.
const QUARTER_HOUR: i64 = 15 * 60_000;
const MAX_OFFSET: i64 = 14 * 4 * QUARTER_HOUR;
/// In milliseconds: a row supports an offset that puts it this near a text.
const MAX_OFFSET_ERROR: i64 = 30_000;

/// How a file's times without a zone were read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clock {
    /// It has no such times.
    Stated,
    Given(Zone),
    /// It fits the transcripts.
    Fitted(Zone),
    /// No zone fits any transcript.
    Assumed(Zone),
    /// They are in some other zone, and no row depends on them.
    Ignored,
}

/// Sets each file's zone and unit to the combination that pairs its rows best. One zone in `zones` is the user's choice.
pub fn infer_zones_and_units(
    books: &[Book],
    rows: &mut [LedgerRow],
    index: &TargetIndex,
    zones: &[Zone],
) -> Result<Vec<Clock>> {
    let lacks_unit = rows.iter().any(|row| row.booking.has_amount && row.booking.unit == Unit::Unknown);
    let units =
        if lacks_unit { &[Unit::Unknown, Unit::Chars, Unit::Bytes, Unit::Tokens][..] } else { &[Unit::Unknown] };
    let depends_on_zone = |row: &LedgerRow| {
        let differs = |clock| zones.iter().any(|zone| zone.instants(clock) != zones[0].instants(clock));
        row.booking.stamp.is_some_and(|stamp| !stamp.has_zone && differs(stamp.clock))
    };
    let tried_zones = if rows.iter().any(depends_on_zone) { zones } else { &zones[..1] };
    let settings: Vec<(Zone, Unit)> =
        tried_zones.iter().flat_map(|&zone| units.iter().map(move |&unit| (zone, unit))).collect();
    let mut scores = vec![vec![0; settings.len()]; books.len()];
    if settings.len() > 1 {
        for (setting_index, &setting) in settings.iter().enumerate() {
            apply_setting(rows, setting);
            for pair in pair_rows(rows, index).all {
                let time_score =
                    usize::from(pair.pass.window <= Window::SameTime) + usize::from(pair.pass.window < Window::Session);
                let size_score = match pair.pass.size_test {
                    SizeTest::Exact => 2,
                    SizeTest::Partial | SizeTest::Ignored => 0,
                    _ => 1,
                };
                scores[rows[pair.rows[0]].file_index][setting_index] += (time_score + size_score) * pair.rows.len();
            }
        }
    }
    let mut clocks = vec![Clock::Stated; books.len()];
    for file_rows in rows.chunk_by_mut(|a, b| a.file_index == b.file_index) {
        let file_index = file_rows[0].file_index;
        let best_score = scores[file_index].iter().copied().max().unwrap_or(0);
        let best: Vec<(Zone, Unit)> = settings
            .iter()
            .zip(&scores[file_index])
            .filter(|(_, score)| **score == best_score)
            .map(|(setting, _)| *setting)
            .collect();
        let zone = best[0].0;
        apply_setting(file_rows, best[0]);
        if !file_rows.iter().any(LedgerRow::lacks_timezone) {
            continue;
        }
        let is_tie =
            best_score > 0 && best.iter().any(|(other, _)| *other != zone) && file_rows.iter().any(depends_on_zone);
        clocks[file_index] = match zones {
            [given] => Clock::Given(*given),
            _ => verify_zone(file_rows, index, zone, is_tie)
                .with_context(|| books[file_index].path.display().to_string())?,
        };
    }
    Ok(clocks)
}

fn apply_setting(rows: &mut [LedgerRow], (zone, unit): (Zone, Unit)) {
    for row in rows {
        row.set_timezone(zone);
        if row.booking.has_amount && row.booking.unit == Unit::Unknown {
            row.criteria.unit = unit;
        }
    }
}

/// Fails if the rows need their times, and another offset fits far better than `zone` or another zone fits as well.
fn verify_zone(rows: &mut [LedgerRow], index: &TargetIndex, zone: Zone, is_tie: bool) -> Result<Clock> {
    let zoneless: Vec<&LedgerRow> = rows.iter().filter(|row| row.lacks_timezone()).collect();
    // Rows that share a time count once.
    let mut comparable_times = BTreeSet::new();
    let mut fitting_times = BTreeSet::new();
    let mut times_by_offset = BTreeMap::<i64, BTreeSet<_>>::new();
    for row in zoneless.iter().step_by(zoneless.len().div_ceil(MAX_SAMPLE_ROWS)) {
        let Some(stamp) = row.booking.stamp else { continue };
        let start = stamp.clock.and_utc().timestamp_millis();
        let written_time = Interval { start, end: start + stamp.resolution }.add_margin(MAX_OFFSET_ERROR);
        for recorded in find_plausible_times(row, written_time.add_margin(MAX_OFFSET), index) {
            comparable_times.insert(start);
            if row
                .criteria
                .get_times()
                .any(|time| time.add_margin(MAX_OFFSET_ERROR).overlaps_with(Interval::from_point(recorded)))
            {
                fitting_times.insert(start);
            }
            let offset = (start - recorded + QUARTER_HOUR / 2).div_euclid(QUARTER_HOUR) * QUARTER_HOUR;
            if stamp.resolution < QUARTER_HOUR && written_time.overlaps_with(Interval::from_point(recorded + offset)) {
                times_by_offset.entry(offset).or_default().insert(start);
            }
        }
    }
    // The rows of a corrected copy have their verdicts already.
    let needs_time = zoneless.iter().any(|row| {
        matches!(row.criteria.scope, Scope::Project(_) | Scope::AllProjects) && row.booking.earlier_status.is_none()
    });
    let (time_count, offset) =
        times_by_offset.iter().map(|(offset, times)| (times.len(), *offset)).max().unwrap_or_default();
    let has_better_offset = time_count > 2 * fitting_times.len() && time_count * 3 >= comparable_times.len();
    if has_better_offset && !needs_time {
        rows.iter_mut().filter(|row| row.lacks_timezone()).for_each(|row| row.criteria.times = [None; 2]);
        return Ok(Clock::Ignored);
    }
    if has_better_offset && time_count > 1 {
        let sign = if offset < 0 { '-' } else { '+' };
        let minutes = offset.abs() / 60_000;
        bail!(
            "its times name no zone, and fit the transcripts at UTC{sign}{:02}:{:02} rather than in UTC or local time; \
             name the zone with --timezone, such as --timezone Europe/Berlin",
            minutes / 60,
            minutes % 60
        );
    }
    ensure!(
        !(is_tie && needs_time && time_count > 0),
        "its times name no zone, and fit UTC and local time equally; say which with --timezone UTC or --timezone local"
    );
    Ok(if fitting_times.is_empty() { Clock::Assumed(zone) } else { Clock::Fitted(zone) })
}

/// The start and end times of the targets in `interval` that match the row's label or amount.
fn find_plausible_times(row: &LedgerRow, interval: Interval, index: &TargetIndex) -> Vec<i64> {
    let criteria = &row.criteria;
    let amount = build_amount_interval(row.booking.original, row.booking.original + row.booking.figures.amount.grain);
    let size_test = if criteria.has_session() { SizeTest::Partial } else { SizeTest::Approximate };
    let mut times = Vec::new();
    for target in index.find_in_scope(criteria.scope, interval).map(|target| &index.targets[target]) {
        let mut fitting_amounts =
            target.sizes.iter().flat_map(|sizes| sizes.list_fitting_amounts(criteria.unit, size_test));
        let is_plausible = match index.get_similarity(criteria, target) {
            Similarity::Conflicting | Similarity::Excluded => false,
            Similarity::Unrelated if criteria.has_amount => {
                fitting_amounts.any(|amounts| amounts.overlaps_with(amount))
            }
            _ => true,
        };
        if is_plausible && target.period != Period::Day && target.interval != Interval::UNBOUNDED {
            times.extend([target.interval.start, target.interval.end]);
        }
    }
    times
}
