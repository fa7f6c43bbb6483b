//! What turns a query that is too deep or too large into an error, before it exhausts the stack or the memory.

use anyhow::{Result, anyhow};

/// Names, keywords and operators. Each can add a level to the syntax tree, which is copied and dropped by recursion.
pub const MOST_WORDS: usize = 20_000;
/// Of expressions and queries inside each other. SQLite takes no deeper expression either.
pub const MOST_LEVELS: usize = 1000;
/// Bytes of one piece of the translation. Aliases that each use the one before twice would double it without end.
pub const LONGEST_SQL: usize = 4_000_000;
/// Bytes of all the pieces, which bounds the time that a translation takes.
pub const MOST_WORK: usize = 100_000_000;
/// Rows of a recursive table, which may have no end.
pub const MOST_RECURSIVE_ROWS: usize = 1_000_000;
/// Bytes that SQLite may hold.
pub const MOST_MEMORY: u64 = 4 << 30;
/// Cells of an answer.
pub const MOST_CELLS: usize = 100_000_000;

/// Enough for `MOST_WORDS` levels in a build that is not optimised. Only what is used takes memory.
const STACK_BYTES: usize = 512 << 20;

pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        thread.join().map_err(|_| anyhow!("this is a fault in shortfall. Please report the query."))?
    })
}
