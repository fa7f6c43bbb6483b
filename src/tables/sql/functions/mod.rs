//! The functions and operators on single values. Each file has a table of them, with a line for each `signature`.
//!
//! A name that starts with `#` is for the translator's own use.

mod casts;
mod lists;
mod numbers;
mod patterns;
mod signature;
mod texts;
mod times;

use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::{Value as Stored, ValueRef};
use signature::Arguments;
pub use signature::{Body, Function};

/// Every function, with its place. Of those with one name, the first that fits a call is taken.
pub fn all() -> impl Iterator<Item = (usize, &'static Function)> {
    [numbers::ALL, texts::ALL, patterns::ALL, times::ALL, lists::ALL, casts::ALL].into_iter().flatten().enumerate()
}

/// Gives SQLite each function that is written in Rust, under the name `f` and its place.
pub fn register(database: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    for (place, function) in all() {
        let Body::Rust(body) = function.body else { continue };
        database.create_scalar_function(format!("f{place}").as_str(), -1, flags, move |call: &mut Context| {
            if (0..call.len()).any(|at| call.get_raw(at) == ValueRef::Null) {
                return Ok(Stored::Null);
            }
            body(&Arguments(call)).map_err(|error| rusqlite::Error::UserFunctionError(error.into()))
        })?;
    }
    Ok(())
}
