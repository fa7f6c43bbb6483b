//! The calls that leave no response: what the client's own totals hold beyond a session's requests.
//!
//! Wherever a total could be read in two ways, the smaller is taken, so that nothing is counted twice.

use super::prices::Prices;
use crate::client::models::canonical;
use crate::delivery::judge::Judge;
use crate::model::{Request, SideCall, Text};
use crate::text::time::Time;
use crate::transcript::entry::Body;
use crate::transcript::entry::cost_state::{CostState, Counts};
use foldhash::{HashMap, HashSet};
use std::collections::BTreeMap;

/// One of the client's totals, in its transcript.
pub struct Total {
    session_id: Text,
    state: CostState,
    /// Of the last record before it.
    time: Option<Time>,
    /// Of the first record after it. It counts no request from then on.
    next_time: Option<Time>,
}

/// The fields of [`Counts`], by each model's canonical name.
type Usage = BTreeMap<String, [u64; 6]>;

pub fn totals(judge: &Judge) -> Vec<Total> {
    let (mut totals, mut time) = (Vec::<Total>::new(), None);
    for (at, entry) in judge.transcript.entries.iter().enumerate() {
        if let Body::CostState(state) = &entry.body {
            totals.push(Total {
                session_id: judge.session(at).clone(),
                state: (**state).clone(),
                time,
                next_time: None,
            });
        } else if entry.time > time {
            time = entry.time;
            totals.iter_mut().rev().take_while(|total| total.next_time.is_none()).for_each(|it| it.next_time = time);
        }
    }
    totals
}

/// `requests` are each there once. Every total gives a row for each model, since a row of zeros tells that none was made.
pub fn rows(totals: &[Total], requests: &[Request], prices: &Prices) -> Vec<SideCall> {
    let mut runs = BTreeMap::<(&Text, u64), Vec<&Total>>::new();
    totals.iter().for_each(|total| runs.entry((&total.session_id, total.state.start)).or_default().push(total));
    let mut by_start = HashMap::<u64, Vec<&Total>>::default();
    totals.iter().for_each(|total| by_start.entry(total.state.start).or_default().push(total));
    let mut by_session: HashMap<&Text, Vec<&Request>> =
        runs.keys().map(|(session, _)| (*session, Vec::new())).collect();
    requests.iter().for_each(|row| _ = by_session.get_mut(&row.session_id).map(|own| own.push(row)));

    let (mut rows, mut counted_until) = (Vec::new(), HashMap::<&Text, Option<Time>>::default());
    for ((session, start), mut run) in runs {
        // A backup of a transcript holds the same totals.
        run.sort_by_key(|total| (total.time, total.next_time.is_none()));
        run.dedup_by_key(|total| total.time);
        // A process that started from zero counts none of the requests before it.
        let since = counted_until.insert(session, run[run.len() - 1].next_time).flatten();
        let mut own: Vec<&Request> = by_session[session].iter().copied().filter(|row| row.time >= since).collect();
        own.sort_by_key(|row| row.time);
        let first_time = own.first().map_or(run[0].time, |row| row.time);
        let of_parent = by_start[&start].iter().filter(|it| it.session_id != *session && it.time <= first_time);
        let mut explained = of_parent.max_by_key(|total| total.time).map(|total| usage_of(total)).unwrap_or_default();
        // An advisor's tokens are in its request's row, but not by their kinds.
        let advisors: HashSet<String> =
            own.iter().filter_map(|row| Some(canonical(row.advisor_model.as_ref()?))).collect();
        let mut own = own.into_iter().peekable();
        for total in run {
            while let Some(row) = own.next_if(|row| total.next_time.is_none() || row.time < total.next_time) {
                add(&mut explained, canonical(&row.model), fields_of(row));
            }
            for (model, fields) in beyond(&usage_of(total), &explained) {
                let fields = if advisors.contains(&model) { [0; 6] } else { fields };
                rows.push(row_of(total, &model, fields, prices));
                add(&mut explained, model, fields);
            }
        }
    }
    rows
}

fn usage_of(total: &Total) -> Usage {
    let mut usage = Usage::new();
    total.state.by_model.iter().for_each(|(model, counts)| add(&mut usage, canonical(model), counts.fields()));
    usage
}

fn fields_of(row: &Request) -> [u64; 6] {
    let (written, for_an_hour) = (row.cache_creation_input_tokens, row.cache_creation_1h_input_tokens);
    let searches = row.web_searches.unwrap_or(0);
    [row.input_tokens, row.output_tokens, written - for_an_hour, for_an_hour, row.cache_read_input_tokens, searches]
}

fn add(usage: &mut Usage, model: String, fields: [u64; 6]) {
    usage.entry(model).or_default().iter_mut().zip(fields).for_each(|(sum, more)| *sum += more);
}

/// A gateway may answer under another model's name, so no field exceeds what is left over all models.
fn beyond(total: &Usage, explained: &Usage) -> Vec<(String, [u64; 6])> {
    let sum = |usage: &Usage, field: usize| usage.values().map(|fields| fields[field]).sum::<u64>();
    let mut left: [u64; 6] = std::array::from_fn(|field| sum(total, field).saturating_sub(sum(explained, field)));
    // Nor do the writes together, since a total may not tell the two kinds apart.
    let writes = |usage: &Usage| sum(usage, 2) + sum(usage, 3);
    let all_writes = writes(total).saturating_sub(writes(explained));
    (left[2], left[3]) = (left[2].min(all_writes), left[3].min(all_writes));
    let of_model = |(model, fields): (&String, &[u64; 6])| {
        let known = explained.get(model).copied().unwrap_or_default();
        let more: [u64; 6] = std::array::from_fn(|field| fields[field].saturating_sub(known[field]).min(left[field]));
        left.iter_mut().zip(more).for_each(|(left, taken)| *left -= taken);
        (model.clone(), more)
    };
    total.iter().map(of_model).collect()
}

fn row_of(total: &Total, model: &str, fields: [u64; 6], prices: &Prices) -> SideCall {
    let counts = Counts::from_fields(fields).unwrap_or_default();
    SideCall {
        session_id: total.session_id.clone(),
        time: total.time,
        model: model.into(),
        input_tokens: counts.tokens.prompt(),
        output_tokens: counts.tokens.output,
        web_searches: counts.web_searches,
        cost_usd: if fields == [0; 6] { Some(0.0) } else { prices.cost_of_calls(model, &counts) },
        ..SideCall::default()
    }
}
