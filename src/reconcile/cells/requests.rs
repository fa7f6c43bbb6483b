//! The cells of a bill by request: each event with its response, and a session's other events with its side calls.

use super::cell::{Cell, Key};
use super::pairing::{is_side_call, pair};
use crate::model::{Tables, Text};
use crate::reconcile::bill::{Bill, Line};
use crate::reconcile::charges::{Charge, usage_of};
use crate::reconcile::row::Reason;
use crate::text::words::some_of;
use foldhash::{HashMap, HashSet};
use std::collections::{BTreeMap, BTreeSet};

pub fn cells<'a>(bill: &'a Bill, charges: &'a [Charge<'a>], tables: &Tables) -> Vec<Cell<'a>> {
    let lines: Vec<&Line> = bill.lines().collect();
    let partners = pair(&lines, charges);
    let paired: HashSet<usize> = partners.iter().flatten().copied().collect();
    let is_covered = |charge: &Charge| charge.time.is_some_and(|time| bill.covers(time.naive_utc()));

    let mut cells = Vec::new();
    // Each session's side calls, as the client's totals have them. A total is written after the calls that it holds, so
    // it counts if the response before it is in the bill.
    let mut totals = BTreeMap::<&Text, Cell>::new();
    let mut last_is_billed = HashMap::<&Text, bool>::default();
    for (at, charge) in charges.iter().enumerate() {
        if charge.request.is_some() {
            last_is_billed.insert(charge.session, paired.contains(&at));
            if !paired.contains(&at) && is_covered(charge) {
                cells.push(Cell { key: key_of_charge(charge), charges: vec![charge], ..Cell::default() });
            }
        } else if is_covered(charge) || last_is_billed.get(charge.session) == Some(&true) {
            let key = Key { model: None, ..key_of_charge(charge) };
            totals.entry(charge.session).or_insert_with(|| Cell { key, ..Cell::default() }).charges.push(charge);
        }
    }

    let of_sessions = tables.sessions.iter().map(|row| &row.session_id);
    let sessions: HashSet<&Text> = of_sessions.chain(charges.iter().map(|charge| charge.session)).collect();
    for (line, partner) in lines.into_iter().zip(partners) {
        let charge = partner.map(|at| &charges[at]);
        // A total also holds the output that a response's record lacks.
        let is_in_a_total = charge.is_none_or(|charge| lacks_only_output(charge, line));
        if let Some(total) = line.session.as_ref().and_then(|id| totals.get_mut(id)).filter(|_| is_in_a_total) {
            total.lines.push(line);
            total.charges.extend(charge);
            continue;
        }
        let start = line.period.as_ref().map(|period| period.start);
        let session = charge.map(|charge| charge.session).or(line.session.as_ref()).cloned();
        let known = charge.is_none().then(|| why_unpaired(line, &sessions));
        let key = Key { start, session, model: line.model.clone(), ..Key::default() };
        cells.push(Cell { key, lines: vec![line], charges: Vec::from_iter(charge), known });
    }
    cells.extend(totals.into_values().map(|total| Cell { known: beyond_the_total(&total), ..total }));
    cells.sort_by(|a, b| a.key.cmp(&b.key));
    cells
}

fn lacks_only_output(charge: &Charge, line: &Line) -> bool {
    line.usage.is_some_and(|billed| billed.prompt() == charge.usage.prompt() && billed.output > charge.usage.output)
}

fn key_of_charge(charge: &Charge) -> Key {
    let (start, session) = (charge.time.map(|time| time.naive_utc()), Some(charge.session.clone()));
    Key { start, session, model: Some(charge.model.clone()), ..Key::default() }
}

fn why_unpaired(line: &Line, sessions: &HashSet<&Text>) -> (Reason, String) {
    match (&line.session, line.query_source.as_deref()) {
        (Some(session), _) if !sessions.contains(session) => (Reason::NoTranscript, "the session has none".to_owned()),
        (_, Some(source)) if is_side_call(line) => (Reason::SideCalls, format!("{source}, which leaves no response")),
        (_, Some(source)) => (Reason::Unknown, format!("no response has the tokens of this request of {source}")),
        (_, None) => (Reason::Unknown, "no response has its tokens, and it has no query_source".to_owned()),
    }
}

/// A session's totals lack the side calls made after the last of them.
fn beyond_the_total(cell: &Cell) -> Option<(Reason, String)> {
    let responses = cell.charges.iter().filter(|charge| charge.request.is_some()).count();
    let side_calls: Vec<&&Line> = cell.lines.iter().filter(|line| is_side_call(line)).collect();
    let sources: BTreeSet<&Text> = side_calls.iter().filter_map(|line| line.query_source.as_ref()).collect();
    let has_more = cell.billed_usage()?.prompt_tokens() > usage_of(&cell.charges).prompt_tokens();
    (has_more && side_calls.len() + responses == cell.lines.len()).then(|| {
        (
            Reason::SideCalls,
            format!("{}, of which the client's totals hold a part", some_of(&Vec::from_iter(sources), 4)),
        )
    })
}
