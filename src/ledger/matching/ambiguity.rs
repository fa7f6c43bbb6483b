//! Finds the pairs that could as well have been made differently, with a different total.

use super::index::TargetIndex;
use super::pairs::Pairs;
use super::sizes::SizeTest;
use super::verdict::compute_result;

/// Two amounts are equal if the larger is less than this multiple of the smaller.
const EQUAL_AMOUNT_RATIO: f64 = 1.01;
// Two received shares are equal within these tolerances. Notices for one text differ by the length of a path.
const EXACT_SHARE_TOLERANCE: f64 = 0.005;
const APPROXIMATE_SHARE_TOLERANCE: f64 = 0.03;

/// Rows that nothing distinguishes. They take their choices in file order.
pub struct RowClass {
    amount: f64,
    has_amount: bool,
    /// The targets that fit equally well, in time order.
    pub choices: Vec<usize>,
    next_choice: usize,
    pub pairs: Vec<usize>,
}

impl RowClass {
    pub fn new(amount: f64, has_amount: bool, choices: Vec<usize>) -> Self {
        Self { amount, has_amount, choices, next_choice: 0, pairs: Vec::new() }
    }

    pub fn take_next_choice(&mut self, index: &TargetIndex, pairs: &Pairs) -> Option<usize> {
        while let Some(&target) = self.choices.get(self.next_choice) {
            self.next_choice += 1;
            if pairs.is_free(&index.targets[target]) {
                return Some(target);
            }
        }
        None
    }

    /// The choices that the class did not take, but could have had.
    fn find_alternatives(&self, index: &TargetIndex, pairs: &Pairs) -> Vec<usize> {
        let get_size = |pair: usize| index.targets[pairs.all[pair].target].sizes.map_or(0.0, |sizes| sizes.units);
        let min_size = self.pairs.iter().map(|&pair| get_size(pair)).fold(f64::MAX, f64::min);
        let max_size = self.pairs.iter().map(|&pair| get_size(pair)).fold(0.0, f64::max);
        let is_member = |pair: usize| self.pairs.binary_search(&pair).is_ok();
        // The order of the rows is doubtful if it gave the larger amount the smaller text.
        let contradicts_sizes = |pair: usize| {
            let other_amount = pairs.all[pair].amount;
            (is_larger(other_amount, self.amount) && get_size(pair) < max_size)
                || (is_larger(self.amount, other_amount) && get_size(pair) > min_size)
        };
        let is_alternative = |&choice: &usize| {
            let target = &index.targets[choice];
            let is_taken =
                pairs.get_owners(target).take(1).any(|owner| is_member(owner) && pairs.all[owner].target == choice);
            let can_release = |owner: usize| {
                let is_same_target = pairs.all[owner].target == choice;
                is_member(owner) || !pairs.all[owner].is_forced || (is_same_target && contradicts_sizes(owner))
            };
            !is_taken && pairs.get_owners(target).all(can_release)
        };
        self.choices.iter().copied().filter(is_alternative).collect()
    }
}

fn is_larger(amount: f64, other_amount: f64) -> bool {
    amount > other_amount * EQUAL_AMOUNT_RATIO
}

/// `classes` are those of one pass, in time order.
pub fn mark_ambiguous_pairs(classes: &[RowClass], index: &TargetIndex, pairs: &mut Pairs) {
    // A row that got no target could have had the target of a row with another amount.
    for class in classes.iter().filter(|class| class.pairs.is_empty()) {
        let owners: Vec<usize> =
            class.choices.iter().flat_map(|&target| pairs.get_owners(&index.targets[target])).collect();
        for owner in owners {
            let owner = &mut pairs.all[owner];
            if is_larger(owner.amount, class.amount) || is_larger(class.amount, owner.amount) {
                owner.is_forced = false;
            }
        }
    }
    let contested = || classes.iter().filter(|class| !class.pairs.is_empty() && class.choices.len() > 1);
    // Rows take their earliest choices, so a row can move only if the later rows can.
    for class in contested().rev() {
        if !class.find_alternatives(index, pairs).is_empty() {
            class.pairs.iter().for_each(|&pair| pairs.all[pair].is_forced = false);
        }
    }
    for class in contested() {
        let mut targets = class.find_alternatives(index, pairs);
        if targets.is_empty() {
            continue;
        }
        targets.extend(class.pairs.iter().map(|&pair| pairs.all[pair].target));
        let first = &pairs.all[class.pairs[0]];
        let size_test = first.pass.size_test;
        let tolerance =
            if size_test == SizeTest::Approximate { APPROXIMATE_SHARE_TOLERANCE } else { EXACT_SHARE_TOLERANCE };
        let (status, share) = compute_result(&index.targets[first.target], size_test, class.has_amount);
        let has_other_result = |&target: &usize| {
            let (other_status, other_share) = compute_result(&index.targets[target], size_test, class.has_amount);
            other_status != status || share.zip(other_share).is_some_and(|(a, b)| (a - b).abs() > tolerance)
        };
        let conflict = targets.into_iter().find(has_other_result).map(|other| [first.target, other]);
        class.pairs.iter().for_each(|&pair| pairs.all[pair].conflict = conflict);
    }
}
