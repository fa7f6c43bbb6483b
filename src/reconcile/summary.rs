//! The rows added up.

use super::bill::Line;
use super::cells::{Cell, is_side_call};
use super::charges::{Charge, ChargeKind};
use super::row::{Reason, Row, rounded};
use crate::model::Text;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Serialize)]
pub struct Summary {
    pub billed_usd: f64,
    /// Responses and side calls at list prices, in the period that the bill covers.
    pub transcripts_usd: f64,
    /// The bill less the transcripts: the sum of the next two.
    pub difference_usd: f64,
    pub explained_usd: f64,
    pub unexplained_usd: f64,
    /// All differences by their size, so that none cancels another.
    pub gross_difference_usd: f64,
    pub gross_unexplained_usd: f64,
    /// Something on that side has no price, or cannot be read.
    pub billed_is_lower_bound: bool,
    pub transcripts_is_lower_bound: bool,
    pub unpriced_models: BTreeSet<Text>,
    /// The largest first.
    pub reasons: Vec<ReasonSum>,
    /// The side calls that the bill names, the costliest first.
    pub side_calls: Vec<SideCallSum>,
    /// What the client's own totals hold beyond the responses. It is a part of `transcripts_usd`.
    pub transcripts_side_calls_usd: f64,
    /// What the transcripts hold outside the rows. It is in no other figure.
    pub not_compared_usd: f64,
}

#[derive(Debug, Serialize)]
pub struct ReasonSum {
    pub reason: Reason,
    pub rows: u64,
    /// Positive where the bill is higher.
    pub usd: f64,
    /// The two directions of that, each by its size.
    pub higher_usd: f64,
    pub lower_usd: f64,
}

#[derive(Debug, Serialize)]
pub struct SideCallSum {
    pub query_source: Text,
    pub requests: u64,
    pub billed_usd: f64,
}

impl Summary {
    /// `all` are the transcripts' charges, also those in no cell.
    pub fn of(rows: &[Row], cells: &[Cell], all: &[Charge], has_unreadable_rows: bool) -> Self {
        let total = |usd: &dyn Fn(&Row) -> Option<f64>| rounded(rows.iter().filter_map(usd).sum());
        let (billed_usd, transcripts_usd) = (total(&|row| row.billed_usd), total(&|row| row.transcripts_usd));
        let reasons = reason_sums(rows);
        let unknown = reasons.iter().find(|sum| sum.reason == Reason::Unknown);
        let (difference_usd, unexplained_usd) =
            (rounded(billed_usd - transcripts_usd), unknown.map_or(0.0, |sum| sum.usd));

        let lines = || cells.iter().flat_map(|cell| cell.lines.iter().copied());
        let charges = || cells.iter().flat_map(|cell| &cell.charges);
        let unpriced_lines = lines().filter(|line| line.usd.is_none() && !line.is_unreadable);
        let unpriced_charges = || charges().filter(|charge| charge.usd.is_none());
        let unpriced_models =
            unpriced_lines.filter_map(|line| line.model.clone()).chain(unpriced_charges().map(|it| it.model.clone()));
        let side_calls = charges().filter(|charge| charge.kind == ChargeKind::SideCalls);
        Self {
            billed_usd,
            transcripts_usd,
            difference_usd,
            explained_usd: rounded(difference_usd - unexplained_usd),
            unexplained_usd,
            gross_difference_usd: rounded(reasons.iter().map(ReasonSum::gross).sum()),
            gross_unexplained_usd: rounded(unknown.map_or(0.0, ReasonSum::gross)),
            billed_is_lower_bound: has_unreadable_rows || lines().any(|line| line.usd.is_none()),
            transcripts_is_lower_bound: unpriced_charges().next().is_some(),
            unpriced_models: unpriced_models.collect(),
            side_calls: side_call_sums(lines()),
            transcripts_side_calls_usd: rounded(side_calls.filter_map(|charge| charge.usd).sum()),
            not_compared_usd: beyond_noise(all.iter().filter_map(|charge| charge.usd).sum::<f64>() - transcripts_usd),
            reasons,
        }
    }

    pub fn gross_explained_usd(&self) -> f64 {
        self.gross_difference_usd - self.gross_unexplained_usd
    }
}

impl ReasonSum {
    fn gross(&self) -> f64 {
        self.higher_usd + self.lower_usd
    }
}

/// Each row is rounded, so a difference of two large sums is not exact.
fn beyond_noise(usd: f64) -> f64 {
    if usd < 1e-5 { 0.0 } else { rounded(usd) }
}

fn reason_sums(rows: &[Row]) -> Vec<ReasonSum> {
    let mut sums = BTreeMap::<Reason, (u64, f64, f64)>::new();
    for row in rows {
        for (at, part) in row.explanations.iter().enumerate() {
            let (rows, higher, lower) = sums.entry(part.reason).or_default();
            *rows += u64::from(row.explanations[..at].iter().all(|earlier| earlier.reason != part.reason));
            *if part.usd > 0.0 { higher } else { lower } += part.usd.abs();
        }
    }
    let sum = |(reason, (rows, higher, lower)): (Reason, (u64, f64, f64))| ReasonSum {
        reason,
        rows,
        usd: rounded(higher - lower),
        higher_usd: rounded(higher),
        lower_usd: rounded(lower),
    };
    let mut sums: Vec<ReasonSum> = sums.into_iter().map(sum).collect();
    sums.sort_by(|a, b| b.gross().total_cmp(&a.gross()));
    sums
}

fn side_call_sums<'a>(lines: impl Iterator<Item = &'a Line>) -> Vec<SideCallSum> {
    let mut sums = BTreeMap::<&Text, (u64, f64)>::new();
    for (source, line) in lines.filter(|line| is_side_call(line)).filter_map(|it| Some((it.query_source.as_ref()?, it)))
    {
        let (requests, usd) = sums.entry(source).or_default();
        (*requests, *usd) = (*requests + 1, *usd + line.usd.unwrap_or(0.0));
    }
    let sum = |(source, (requests, usd)): (&Text, (u64, f64))| SideCallSum {
        query_source: source.clone(),
        requests,
        billed_usd: rounded(usd),
    };
    let mut sums: Vec<SideCallSum> = sums.into_iter().map(sum).collect();
    sums.sort_by(|a, b| b.billed_usd.total_cmp(&a.billed_usd));
    sums
}
