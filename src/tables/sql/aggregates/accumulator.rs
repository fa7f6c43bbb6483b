//! What an aggregate must do, and how SQLite is given one.

use crate::tables::sql::values::Stored;
use rusqlite::functions::{Aggregate, Context, FunctionFlags, WindowAggregate};
use rusqlite::{Connection, Error, Result};
use std::panic::{RefUnwindSafe, UnwindSafe};

/// The state of one group, or of one window's frame. Rows leave a frame in the order in which they came.
pub trait Accumulator: Default + RefUnwindSafe + UnwindSafe + Send + 'static {
    fn add(&mut self, row: &Context) -> Result<()>;
    fn remove_oldest(&mut self, row: &Context) -> Result<()>;
}

pub type Outcome = anyhow::Result<Stored>;

pub fn define<A: Accumulator>(database: &Connection, name: &str, result: fn(&A) -> Outcome) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    database.create_window_function(name, -1, flags, Definition(result))
}

struct Definition<A>(fn(&A) -> Outcome);

/// The result is kept until the frame changes, since SQLite asks for it again for each row.
#[derive(Default)]
struct State<A> {
    rows: A,
    result: Option<Stored>,
}

impl<A: Accumulator> Aggregate<State<A>, Stored> for Definition<A> {
    fn init(&self, _: &mut Context) -> Result<State<A>> {
        Ok(State::default())
    }

    fn step(&self, row: &mut Context, state: &mut State<A>) -> Result<()> {
        state.result = None;
        state.rows.add(row)
    }

    fn finalize(&self, _: &mut Context, mut state: Option<State<A>>) -> Result<Stored> {
        self.value(state.as_mut())
    }
}

impl<A: Accumulator> WindowAggregate<State<A>, Stored> for Definition<A> {
    fn value(&self, state: Option<&mut State<A>>) -> Result<Stored> {
        let mut empty = State::default();
        let state = state.unwrap_or(&mut empty);
        let result = match state.result.take() {
            Some(result) => result,
            None => self.0(&state.rows).map_err(|error| Error::UserFunctionError(error.into()))?,
        };
        Ok(state.result.insert(result).clone())
    }

    fn inverse(&self, row: &mut Context, state: &mut State<A>) -> Result<()> {
        state.result = None;
        state.rows.remove_oldest(row)
    }
}
