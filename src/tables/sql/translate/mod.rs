//! A parsed query to SQLite's SQL, with each name resolved and each type known.
//!
//! The `state` has a scope for each `SELECT` that is being translated, and most other files add methods to it. Those for
//! rows go from `query` through `sets` and `select` to `from`. Those for values start at `expression`.
//!
//! No name of the user's is passed on. The columns of every relation are `c0`, `c1` and so on. The names of relations
//! follow from their places, so one expression always has one translation: that is how a `GROUP BY` key is recognised.

mod aggregates;
mod arguments;
mod calls;
mod casts;
mod columns;
mod comparisons;
mod decimals;
mod expression;
mod forms;
mod from;
mod grouping;
mod joins;
mod literals;
mod names;
mod operators;
mod order;
mod overloads;
mod projection;
mod query;
mod refusals;
mod select;
mod sets;
mod state;
mod subqueries;
mod templates;
mod typed;
mod windows;

use super::types::UsedColumns;
use state::Translator;
pub use typed::Relation;

pub struct Plan {
    /// Statements to run once the tables are filled.
    pub preparations: Vec<String>,
    pub relation: Relation,
}

pub fn translate(query: &sqlparser::ast::Query) -> anyhow::Result<(Plan, UsedColumns)> {
    let mut translator = Translator::default();
    let relation = translator.query(query)?;
    Ok((Plan { preparations: translator.preparations, relation }, translator.used))
}
