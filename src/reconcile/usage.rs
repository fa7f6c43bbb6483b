//! Token counts, as both sides give them.

use std::iter::Sum;
use std::ops::{Add, Sub};

/// Signed, so that it also holds a difference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Usage {
    pub input: i64,
    pub cache_write: i64,
    pub cache_read: i64,
    pub output: i64,
}

/// Input, cache writes and cache reads.
///
/// Two sets of requests that agree in all three are taken to be the same requests. Output is left out, since a streamed
/// response is written with several counts of it.
pub type Prompt = [i64; 3];

impl Usage {
    /// No real count comes near this, and a sum of counts below it cannot overflow.
    pub const LARGEST_COUNT: f64 = 1e12;

    pub fn prompt(self) -> Prompt {
        [self.input, self.cache_write, self.cache_read]
    }

    pub fn prompt_tokens(self) -> i64 {
        self.input + self.cache_write + self.cache_read
    }

    pub fn total(self) -> i64 {
        self.prompt_tokens() + self.output
    }

    pub fn times(self, factor: i64) -> Self {
        self.with(self, |count, _| count.saturating_mul(factor))
    }

    fn with(self, other: Self, combine: impl Fn(i64, i64) -> i64) -> Self {
        Self {
            input: combine(self.input, other.input),
            cache_write: combine(self.cache_write, other.cache_write),
            cache_read: combine(self.cache_read, other.cache_read),
            output: combine(self.output, other.output),
        }
    }
}

impl Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.with(other, i64::saturating_add)
    }
}

impl Sub for Usage {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.with(other, i64::saturating_sub)
    }
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Add::add)
    }
}
