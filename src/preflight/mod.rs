//! Keeping a text from being cut: `check` warns before, `fit` makes it arrive, `verify` proves it did.
//!
//! All three can run inside a hook, so they read little. `hook_input` is what the client tells a hook, and `input` is a
//! text that the user names.

pub mod check;
pub mod fit;
pub mod hook_input;
pub mod input;
pub mod verify;

/// The most that one hook may send: the smaller of the user's budget and the client's cap.
pub fn hook_ceiling(budget: Option<u64>, cap: Option<u64>) -> Option<u64> {
    budget.into_iter().chain(cap).min()
}
