//! Finding the largest size that fits, from a few trials a round.

use super::sample::SMALLEST;

/// How much larger each size is than the last, until one fails.
const GROWTH: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    /// This size fits, and the next does not.
    At(u64),
    /// Everything fits, up to this size.
    NoneUpTo(u64),
    /// Why the search has no answer.
    Unknown(&'static str),
}

const NEVER_ARRIVED: Bound = Bound::Unknown("not even a short text arrived whole");

#[derive(Clone, Debug)]
pub struct Search {
    first: u64,
    ceiling: u64,
    largest_fit: Option<u64>,
    smallest_failure: Option<u64>,
    guesses: Vec<u64>,
}

impl Search {
    pub fn new(first: u64, ceiling: u64) -> Self {
        Self { first, ceiling, largest_fit: None, smallest_failure: None, guesses: Vec::new() }
    }

    /// Sizes to try before any other. A wrong guess costs time, and never changes the answer.
    pub fn guess(&mut self, sizes: impl IntoIterator<Item = u64>) {
        self.guesses.extend(sizes);
    }

    pub fn has_failure(&self) -> bool {
        self.smallest_failure.is_some()
    }

    pub fn record(&mut self, size: u64, fits: bool) {
        if fits {
            self.largest_fit = self.largest_fit.max(Some(size));
        } else {
            self.smallest_failure = Some(self.smallest_failure.map_or(size, |known| known.min(size)));
        }
    }

    /// `None` while the search goes on.
    pub fn bound(&self) -> Option<Bound> {
        match (self.largest_fit, self.smallest_failure) {
            (Some(fit), Some(failure)) if failure <= fit => {
                Some(Bound::Unknown("a text was cut although one as long arrived whole"))
            }
            (Some(fit), Some(failure)) if failure == fit + 1 => Some(Bound::At(fit)),
            (Some(fit), None) if fit >= self.ceiling => Some(Bound::NoneUpTo(fit)),
            (None, Some(..=SMALLEST)) => Some(NEVER_ARRIVED),
            _ => None,
        }
    }

    /// At most `width` sizes to try; none once there is a bound.
    pub fn next_sizes(&self, width: usize) -> Vec<u64> {
        if self.bound().is_some() {
            return Vec::new();
        }
        let open = self.largest_fit.map_or(SMALLEST, |fit| fit + 1)..self.smallest_failure.unwrap_or(self.ceiling + 1);
        let mut sizes: Vec<u64> = self.guesses.iter().copied().filter(|size| open.contains(size)).collect();
        if sizes.is_empty() {
            sizes = match (self.largest_fit, self.smallest_failure) {
                (_, None) => {
                    let grown = |size: &u64| (*size < self.ceiling).then(|| (size * GROWTH).min(self.ceiling));
                    let ladder = std::iter::successors(Some(self.first.min(self.ceiling)), grown);
                    ladder.filter(|size| open.contains(size)).collect()
                }
                (None, Some(_)) => vec![SMALLEST],
                (Some(fit), Some(failure)) => {
                    let parts = (width as u64 + 1).min(failure - fit);
                    (1..parts).map(|part| fit + (failure - fit) * part / parts).collect()
                }
            };
        }
        sizes.dedup();
        sizes.truncate(width);
        sizes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn finds_any_limit_whatever_the_guesses(
            limit in prop_oneof![0..100_u64, 0..70_000_u64],
            width in 1..13_usize,
            guesses in prop::collection::vec(0..80_000_u64, 0..4),
        ) {
            let mut search = Search::new(1000, 64_000);
            search.guess(guesses);
            for _ in 0..25 {
                for size in search.next_sizes(width) {
                    search.record(size, size <= limit);
                }
            }
            let expected = match limit {
                ..32 => NEVER_ARRIVED,
                64_000.. => Bound::NoneUpTo(64_000),
                _ => Bound::At(limit),
            };
            prop_assert_eq!(search.bound(), Some(expected));
        }
    }

    #[test]
    fn trials_that_contradict_each_other_give_no_figure() {
        let mut search = Search::new(1000, 64_000);
        search.record(4000, true);
        search.record(1000, false);
        assert!(matches!(search.bound(), Some(Bound::Unknown(_))));
    }
}
