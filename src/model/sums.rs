//! Sums that come out the same in whatever order the rows are.

use foldhash::HashMap;
use std::collections::BTreeMap;
use std::hash::Hash;

const STEPS_TO_A_DOLLAR: f64 = 1e12;

/// Dollars as a whole number of tiny steps: a sum of floats would depend on its order.
#[derive(Clone, Copy, Default)]
pub struct Exact(i128);

pub fn add(sum: &mut Option<Exact>, usd: Option<f64>) {
    let Some(usd) = usd else { return };
    let steps = (usd * STEPS_TO_A_DOLLAR + 0.5_f64.copysign(usd)).clamp(-1e28, 1e28);
    // The narrow conversion is one instruction.
    sum.get_or_insert_default().0 += if steps.abs() < 9e18 { i128::from(steps as i64) } else { steps as i128 };
}

pub fn join(sum: &mut Option<Exact>, more: Option<Exact>) {
    more.inspect(|more| sum.get_or_insert_default().0 += more.0);
}

pub fn in_usd(sum: Option<Exact>) -> Option<f64> {
    sum.map(|Exact(steps)| steps as f64 / STEPS_TO_A_DOLLAR)
}

/// Tokens, once for each request that held them, and what those requests paid.
#[derive(Clone, Copy, Default)]
pub struct ItemSum {
    pub tokens: i64,
    pub cost: Option<Exact>,
}

impl ItemSum {
    pub fn add(&mut self, tokens: i64, usd: Option<f64>) {
        self.tokens = self.tokens.saturating_add(tokens);
        add(&mut self.cost, usd);
    }

    pub fn join(&mut self, more: &Self) {
        self.tokens = self.tokens.saturating_add(more.tokens);
        join(&mut self.cost, more.cost);
    }
}

/// Sums by key, in the keys' order. Neighbouring rows mostly share theirs.
pub fn by_key<R: Copy, K: Copy + Hash + Ord, S: Default>(
    rows: impl Iterator<Item = R>,
    key: impl Fn(R) -> K,
    add: impl Fn(&mut S, R),
) -> BTreeMap<K, S> {
    let (mut sums, mut rows) = (HashMap::<K, S>::default(), rows.map(|row| (key(row), row)).peekable());
    while let Some((key, row)) = rows.next() {
        let sum = sums.entry(key).or_default();
        add(sum, row);
        while let Some((_, row)) = rows.next_if(|(next, _)| *next == key) {
            add(sum, row);
        }
    }
    sums.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tenths_add_up_exactly_in_either_order() {
        for amounts in [[0.1, 0.2, 0.3], [0.3, 0.2, 0.1]] {
            let mut sum = None;
            amounts.into_iter().map(Some).chain([None]).for_each(|usd| add(&mut sum, usd));
            assert_eq!(in_usd(sum), Some(0.6));
        }
    }
}
