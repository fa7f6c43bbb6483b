//! Estimates a text's tokens in both of Claude's vocabularies.
//!
//! There are two estimators. `accurate` sums the weights of the `features` of each word, and remembers those of whole
//! `lines`. `quick` weighs classes of characters, for bulk text. `scripts/fit_tokens` fits both, and docs/tokens.md
//! gives their errors.

mod accurate;
mod features;
mod lines;
mod quick;
#[cfg(test)]
mod tests;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vocabulary {
    /// Up to Opus 4.6.
    Older,
    /// From Opus 4.7.
    Newer,
}

/// A text's estimated tokens in each vocabulary.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate([f32; 2]);

impl Estimate {
    pub fn of(text: &str) -> Self {
        Self(accurate::tokens(text))
    }

    /// Many times as fast as `of`, and rougher: of a long text it weighs a sample.
    /// It is for bulk text, such as tool results.
    pub fn quick(text: &str) -> Self {
        Self(quick::tokens(text))
    }

    pub fn get(self, vocabulary: Vocabulary) -> f64 {
        f64::from(self.0[vocabulary as usize])
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self(self.0.map(|tokens| tokens * factor as f32))
    }
}

/// The tokens that the API adds around a tool result, as fitted to the usage in published transcripts.
pub fn tool_result_framing(vocabulary: Vocabulary) -> f64 {
    match vocabulary {
        Vocabulary::Older => 13.0,
        Vocabulary::Newer => 8.0,
    }
}
