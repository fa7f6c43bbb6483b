//! Makes the result's rows of the cells.

use super::bill::Grain;
use super::cells::{Cell, Key};
use super::charges::{usage_of, usd_of};
use super::explain::Explainer;
use super::row::{Explanation, Reason, Row, rounded};
use crate::text::time::{Zone, rfc3339};
use std::collections::BTreeMap;

pub fn of(cells: &[Cell], grain: Grain, explainer: &Explainer) -> Vec<Row> {
    let row = |cell: &Cell| {
        let billed_usd = known_sum(cell.lines.iter().map(|line| line.usd));
        let transcripts_usd = known_sum(cell.charges.iter().map(|charge| charge.usd));
        Row {
            billed_usd,
            transcripts_usd,
            difference_usd: rounded(billed_usd.unwrap_or(0.0) - transcripts_usd.unwrap_or(0.0)),
            billed_tokens: cell.billed_usage().map(|usage| usage.total()),
            transcripts_tokens: usage_of(&cell.charges).total(),
            explanations: explainer.explain(cell),
            ..empty(&cell.key, grain)
        }
    };
    cells.iter().map(row).collect()
}

/// Puts the transcripts' side of `rows` into the days of the user's zone, and books what that moves to the time zone.
///
/// `rows` are of `cells`, which are on the clock of `bills_zone`. `users_cells` are on the user's.
pub fn in_users_zone(rows: Vec<Row>, cells: &[Cell], users_cells: &[Cell], grain: Grain, bills_zone: Zone) -> Vec<Row> {
    let mut pairs: BTreeMap<&Key, (Row, Option<&Cell>)> =
        cells.iter().zip(rows).map(|(cell, row)| (&cell.key, (row, None))).collect();
    for cell in users_cells {
        pairs.entry(&cell.key).or_insert_with(|| (empty(&cell.key, grain), None)).1 = Some(cell);
    }
    let moved = |(mut row, cell): (Row, Option<&Cell>)| {
        let charges = cell.map_or(&[][..], |cell| &cell.charges);
        let usd = rounded(row.transcripts_usd.unwrap_or(0.0) - usd_of(charges));
        if usd != 0.0 {
            let evidence = format!("the bill's {}s fit the zone {bills_zone}", grain.noun());
            row.explanations.push(Explanation { reason: Reason::TimeZone, usd, evidence });
        }
        Row {
            transcripts_usd: known_sum(charges.iter().map(|charge| charge.usd)),
            transcripts_tokens: usage_of(charges).total(),
            difference_usd: rounded(row.difference_usd + usd),
            ..row
        }
    };
    pairs.into_values().map(moved).collect()
}

/// A row in which neither side has anything.
fn empty(key: &Key, grain: Grain) -> Row {
    let period = key.start.map(|start| match grain {
        Grain::Month => start.format("%Y-%m").to_string(),
        Grain::Day | Grain::Week => start.date().to_string(),
        _ => rfc3339(start.and_utc()),
    });
    Row {
        period,
        session_id: key.session.clone(),
        project: key.folder.clone(),
        model: key.model.clone(),
        billed_usd: Some(0.0),
        transcripts_usd: Some(0.0),
        billed_tokens: Some(0),
        ..Row::default()
    }
}

/// `None` if there are amounts, and none of them is known.
fn known_sum(amounts: impl Iterator<Item = Option<f64>> + Clone) -> Option<f64> {
    let is_known = amounts.clone().next().is_none() || amounts.clone().any(|usd| usd.is_some());
    is_known.then(|| rounded(amounts.flatten().sum()))
}
