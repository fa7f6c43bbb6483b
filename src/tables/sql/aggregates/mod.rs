//! The aggregates that SQLite lacks, or that must know of NaN. Each is also a window function.
//!
//! A `running` aggregate keeps a small summary, such as the `moments`, so a window costs the same for each row. A
//! `listed` one, such as the median, needs all the values in its group or frame.

mod accumulator;
mod listed;
mod moments;
mod running;

pub fn register(database: &rusqlite::Connection) -> rusqlite::Result<()> {
    moments::register(database)?;
    running::register(database)?;
    listed::register(database)
}
