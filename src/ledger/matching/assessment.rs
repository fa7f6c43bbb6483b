//! The verdict on each row, once the pairs are made.

use super::index::TargetIndex;
use super::labels::Similarity;
use super::pairs::Pair;
use super::rows::{LedgerRow, Scope};
use super::sizes::SizeTest;
use super::targets::MAX_HOOK_DURATION;
use super::verdict::{Verdict, build_verdict};
use crate::ledger::status::Status;
use crate::ledger::unit::Unit;
use crate::model::{Delivery, Text};
use crate::text::time::Time;
use crate::text::words::some_of;

pub struct Assessment<'a> {
    pub verdict: Verdict,
    /// One; or several where the row is their sum; or none.
    pub deliveries: Vec<&'a Delivery>,
    /// The row's part of its delivery: below 1 where several rows make it up.
    pub part: f64,
    pub unit: Unit,
    pub time: Option<Time>,
    pub repository: Option<&'a Text>,
}

pub fn assess_row<'a>(row: &LedgerRow, pair: Option<&Pair>, index: &TargetIndex<'a>) -> Assessment<'a> {
    let target = pair.filter(|pair| pair.conflict.is_none()).map(|pair| &index.targets[pair.target]);
    let texts = target.iter().flat_map(|target| &target.texts);
    // In the hour that repeats, the target determines which of the two instants is meant.
    let time =
        row.criteria.get_times().min_by_key(|time| target.map(|target| time.start.abs_diff(target.interval.start)));
    let repository = target.and_then(|target| target.repository).or(row.repository);
    Assessment {
        verdict: pair.map_or_else(|| judge_unpaired_row(row, index), |pair| judge_paired_row(row, pair, index)),
        deliveries: texts.map(|&text| index.targets[text].delivery).collect(),
        part: pair.filter(|pair| pair.amount > 0.0).map_or(1.0, |pair| row.booking.original / pair.amount),
        unit: row.criteria.unit,
        time: time.and_then(|time| Time::from_timestamp_millis(time.start)).or_else(|| target?.delivery.time),
        repository: repository.and_then(|repository| index.sessions.repositories[repository]),
    }
}

fn judge_paired_row(row: &LedgerRow, pair: &Pair, index: &TargetIndex) -> Verdict {
    if let Some(conflict) = pair.conflict {
        let [first, second] = conflict.map(|target| describe_target(target, index));
        return Verdict::new_unverified(
            Status::Ambiguous,
            format!("{first} and {second} both fit, with different results"),
        );
    }
    let target = &index.targets[pair.target];
    if books_zero(row) && target.status == Status::NotDelivered {
        let reason = "nothing arrived, and nothing is booked".to_owned();
        return Verdict { status: Status::Confirmed, share: Some(1.0), reason };
    }
    let mut verdict = build_verdict(target, pair.pass.size_test, row.criteria.has_amount);
    if pair.rows.len() > 1 {
        verdict.reason += &format!("; {} rows make up this text", pair.rows.len());
    }
    if pair.pass.size_test == SizeTest::Partial && row.criteria.has_amount {
        verdict.reason += "; matched by time, since the ledger books only a part of the text";
    }
    verdict
}

fn describe_target(target: usize, index: &TargetIndex) -> String {
    let texts = &index.targets[target].texts;
    let ids: Vec<String> = texts.iter().map(|&text| index.targets[text].delivery.delivery_id.to_string()).collect();
    if let [id] = ids.as_slice() { format!("delivery {id}") } else { format!("the sum of {}", some_of(&ids, 3)) }
}

fn books_zero(row: &LedgerRow) -> bool {
    row.criteria.has_amount && row.booking.original == 0.0
}

fn judge_unpaired_row(row: &LedgerRow, index: &TargetIndex) -> Verdict {
    let all_sessions = &index.sessions.sessions;
    let sessions: Vec<usize> = match row.criteria.scope {
        Scope::Unverifiable(reason) => return Verdict::new_unverified(Status::Unverifiable, reason),
        Scope::Sessions { start, end } => (start..end).collect(),
        scope => {
            let times = row.criteria.get_times().map(|time| time.add_margin(MAX_HOOK_DURATION));
            times.flat_map(|time| index.find_sessions(scope, time)).collect()
        }
    };
    match sessions[..] {
        [] => Verdict::new_unverified(Status::Unverifiable, "no transcript covers its time"),
        _ if !sessions.iter().all(|&session| all_sessions[session].records_hooks) => {
            Verdict::new_unverified(Status::Unverifiable, "its transcript cannot show hooks")
        }
        [session] if row.criteria.has_session() && ran_without_text(row, session, index) => Verdict {
            status: if books_zero(row) { Status::Confirmed } else { Status::NotDelivered },
            share: row.criteria.has_amount.then_some(0.0),
            reason: "the hook ran in its session and sent no text".to_owned(),
        },
        _ => Verdict::new_unverified(Status::Unmatched, "the session shows its hooks, and none is left that fits"),
    }
}

/// Whether the hook that `row` names ran in `session`, and no text of the session can be from it.
fn ran_without_text(row: &LedgerRow, session: usize, index: &TargetIndex) -> bool {
    let repository = index.sessions.sessions[session].repository;
    let mut hooks = index.hooks_by_session.get(&session).into_iter().flatten();
    let mut texts = index.first_texts_by_session.get(&session).into_iter().flatten();
    row.booking.original >= 0.0
        && hooks.any(|&hook| index.labels.get_similarity(row.criteria.label, hook, repository) == Similarity::Equal)
        && texts.all(|(_, &text)| index.get_similarity(&row.criteria, &index.targets[text]) == Similarity::Excluded)
}
