//! A text's size in each of the ways that it is counted.

use super::tokens::Estimate;
use super::units::units;

#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub units: u64,
    pub bytes: u64,
    pub tokens: Option<Estimate>,
}

impl Size {
    pub fn of(text: &str) -> Self {
        Self { tokens: Some(Estimate::of(text)), ..Self::without_tokens(text) }
    }

    /// With the quick estimate of tokens, for bulk text.
    pub fn quick(text: &str) -> Self {
        Self { tokens: Some(Estimate::quick(text)), ..Self::without_tokens(text) }
    }

    pub fn without_tokens(text: &str) -> Self {
        Self { units: units(text), bytes: text.len() as u64, tokens: None }
    }
}
