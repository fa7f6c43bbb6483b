//! Pairs rows with targets in a fixed sequence of passes, from the strongest evidence to the weakest.

use super::ambiguity::{RowClass, mark_ambiguous_pairs};
use super::batches::{RowGroup, build_groups};
use super::candidates::{Candidates, Grouping, Pass, Window};
use super::index::TargetIndex;
use super::intervals::Interval;
use super::pairs::{Pair, Pairs};
use super::rows::{EXACT_RESOLUTION, LedgerRow, Scope};
use super::sizes::SizeTest;
use super::targets::group_by_key;

const WINDOWS: [Window; 4] = [Window::Nearest, Window::SameTime, Window::HookDuration, Window::Session];
/// The passes within each window. An inexact sum precedes its rows, one of which could otherwise take the text alone.
const STEPS: [(Grouping, SizeTest); 11] = [
    (Grouping::SingleRows, SizeTest::Exact),
    (Grouping::Batches, SizeTest::Exact),
    (Grouping::BatchesByLabel, SizeTest::Exact),
    (Grouping::Runs, SizeTest::Exact),
    (Grouping::Batches, SizeTest::Approximate),
    (Grouping::BatchesByLabel, SizeTest::Approximate),
    (Grouping::Batches, SizeTest::Partial),
    (Grouping::SingleRows, SizeTest::Received),
    (Grouping::SingleRows, SizeTest::ReceivedAndRead),
    (Grouping::SingleRows, SizeTest::Approximate),
    (Grouping::SingleRows, SizeTest::Partial),
];
/// A hook books only its payload if at least this share of its rows book less than their texts.
const MIN_PARTIAL_SHARE: f64 = 0.1;

pub fn pair_rows(rows: &[LedgerRow], index: &TargetIndex) -> Pairs {
    let mut is_payload_only = vec![false; rows.len()];
    let pairs = run_passes(rows, index, &is_payload_only);
    // If a hook books only its payload, any size that fits is a coincidence, so its rows are paired again by time.
    let timed_rows =
        (0..rows.len()).filter(|&row| rows[row].criteria.has_amount && rows[row].criteria.has_exact_time());
    let get_hook = |&row: &usize| rows[row].criteria.label.filter(|&label| index.labels.is_known_name(label));
    for hook_rows in group_by_key(timed_rows, get_hook) {
        let booked = hook_rows.iter().filter_map(|&row| pairs.get_pair(row)).filter(|pair| pair.amount > 0.0);
        let partial_count = booked.clone().filter(|pair| pair.pass.size_test == SizeTest::Partial).count();
        if partial_count > 0 && partial_count as f64 >= MIN_PARTIAL_SHARE * booked.count() as f64 {
            hook_rows.iter().for_each(|&row| is_payload_only[row] = true);
        }
    }
    if is_payload_only.contains(&true) { run_passes(rows, index, &is_payload_only) } else { pairs }
}

fn run_passes(rows: &[LedgerRow], index: &TargetIndex, is_payload_only: &[bool]) -> Pairs {
    let mut pairs = Pairs::new(rows.len(), index.text_count);
    let get_resolution = |row: usize| rows[row].criteria.get_resolution().max(EXACT_RESOLUTION);
    // A negative amount is a correction, and books no text.
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.retain(|&row| {
        rows[row].booking.original >= 0.0 && !matches!(rows[row].criteria.scope, Scope::Unverifiable(_))
    });
    order.sort_by_key(|&row| (get_resolution(row), rows[row].criteria.times[0].map(|time| time.start)));

    let build_pass = |window, (grouping, size_test)| Pass { window, grouping, size_test };
    // Parallel tool calls are recorded out of order, so an exact size at the same time precedes the nearest invocation.
    let mut passes = vec![build_pass(Window::Nearest, STEPS[0]), build_pass(Window::SameTime, STEPS[0])];
    passes.extend(WINDOWS.iter().flat_map(|&window| STEPS.map(|step| build_pass(window, step))).skip(1));
    // Rows with finer times go first, since a coarse time is near many texts.
    for same_resolution in order.chunk_by(|&a, &b| get_resolution(a) == get_resolution(b)) {
        for &pass in &passes {
            let compares_size = pass.size_test != SizeTest::Partial && pass.window <= Window::SameTime;
            let is_eligible = |&row: &usize| {
                let is_zero = rows[row].criteria.has_amount && rows[row].booking.original == 0.0;
                let skips_size = is_payload_only[row] && compares_size;
                !is_zero && !skips_size
            };
            run_pass(same_resolution.iter().copied().filter(is_eligible).collect(), pass, rows, index, &mut pairs);
        }
    }
    // The remaining rows, including those that book 0, can only be paired by their labels.
    let last_pass = build_pass(Window::HookDuration, (Grouping::SingleRows, SizeTest::Partial));
    let label_passes = WINDOWS.map(|window| build_pass(window, (Grouping::SingleRows, SizeTest::Ignored)));
    for pass in [last_pass].into_iter().chain(label_passes) {
        run_pass(order.clone(), pass, rows, index, &mut pairs);
    }
    pairs
}

/// Repeats until no pair is added, because a row whose best targets were taken may have others.
fn run_pass(mut open_rows: Vec<usize>, pass: Pass, rows: &[LedgerRow], index: &TargetIndex, pairs: &mut Pairs) {
    open_rows.retain(|&row| pairs.by_row[row].is_none() && pass.get_required_similarity(&rows[row].criteria).is_some());
    let mut groups = build_groups(&open_rows, pass, rows, index, pairs);
    while !groups.is_empty() {
        let (mut classes, class_indexes) = classify_groups(&groups, pass, index, pairs);
        let mut displaced_groups = Vec::new();
        let mut queue: Vec<(RowGroup, usize)> = groups.into_iter().zip(class_indexes).collect();
        if pass.window == Window::Nearest {
            // The hooks of one invocation run in parallel, so their rows' times do not order them.
            queue.sort_by_key(|(group, class_index)| {
                let choices = &classes[*class_index].choices;
                (choices.len() > 1, choices.first().copied(), group.rows[0])
            });
        }
        for (group, class_index) in queue {
            let class = &mut classes[class_index];
            let has_choices = !class.choices.is_empty();
            let Some(target) = class.take_next_choice(index, pairs) else {
                displaced_groups.extend(has_choices.then_some(group));
                continue;
            };
            class.pairs.push(pairs.all.len());
            let pair = Pair { rows: group.rows, amount: group.amount, target, pass, is_forced: true, conflict: None };
            pairs.add_pair(pair, &index.targets[target]);
        }
        mark_ambiguous_pairs(&classes, index, pairs);
        groups = displaced_groups;
    }
}

/// Groups with equal criteria and amounts form a class and share one search. Also returns each group's class index.
fn classify_groups(groups: &[RowGroup], pass: Pass, index: &TargetIndex, pairs: &Pairs) -> (Vec<RowClass>, Vec<usize>) {
    let get_criteria = |&group: &usize| {
        let mut criteria = groups[group].criteria;
        if pass.window == Window::Session {
            criteria.times = [Some(Interval::UNBOUNDED), None];
        }
        criteria
    };
    let is_free = |target: usize| pairs.is_free(&index.targets[target]);
    let mut classes = Vec::new();
    let mut class_indexes = vec![0; groups.len()];
    for same_criteria in group_by_key(0..groups.len(), get_criteria) {
        let criteria = get_criteria(&same_criteria[0]);
        let candidates = Candidates::new(index, criteria, pass);
        let get_amount =
            |&group: &usize| if pass.size_test == SizeTest::Ignored { 0 } else { groups[group].amount.to_bits() };
        for members in group_by_key(same_criteria, get_amount) {
            let first = &groups[members[0]];
            let mut choices = candidates.find_fitting(first.amount, first.rounding);
            choices.retain(|&target| pairs.get_owners(&index.targets[target]).all(|owner| !pairs.all[owner].is_forced));
            if !choices.iter().any(|&target| is_free(target)) {
                choices.clear();
            }
            candidates.retain_best(&mut choices, pass, is_free);
            members.iter().for_each(|&group| class_indexes[group] = classes.len());
            classes.push(RowClass::new(first.amount, criteria.has_amount, choices));
        }
    }
    (classes, class_indexes)
}
