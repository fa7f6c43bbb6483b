//! The rules of `check`.
//!
//! Each `rule` has a name, the limits that it prints for `--rules`, and a function from the project to its violations.
//! `hooks`, `hook_entries`, `imports`, `auto_memory` and `skills` find text that the client would cut or skip, and `files`
//! and `worktrees` keep the user's budgets. To add one, write its `RULE` and list it here.

mod auto_memory;
mod files;
mod hook_entries;
mod hooks;
mod imports;
mod rule;
mod skills;
mod worktrees;

pub use rule::Rule;

/// Lost text comes first: a hook's note has room for only a few findings.
pub const ALL: &[Rule] = &[
    hooks::SIZE,
    hooks::CHANNEL,
    hook_entries::RULE,
    imports::RULE,
    auto_memory::RULE,
    skills::DESCRIPTION,
    skills::LISTING,
    skills::FRONT_MATTER,
    files::MEMORY_INDEX,
    files::INSTRUCTIONS,
    files::TRANSCRIPT,
    worktrees::RULE,
];

/// The rules that judge one output of a hook.
pub const FOR_HOOKS: &[Rule] = &[hooks::SIZE, hooks::CHANNEL];
