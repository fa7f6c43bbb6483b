//! What a line in a table of functions is made of.

use crate::tables::sql::types::Type;
use crate::tables::sql::values::{self, Stored, TOO_LARGE};
use anyhow::{Context as _, Result};
use chrono::NaiveDateTime;
use rusqlite::functions::Context;

pub struct Function {
    /// Its names, with spaces between them.
    pub names: &'static str,
    pub takes: &'static [Type],
    /// How many of the last arguments may be left out.
    pub optional: usize,
    pub gives: Type,
    pub body: Body,
}

pub enum Body {
    /// SQLite's SQL, with `$1` for the first argument.
    Sql(&'static str),
    /// Not called if an argument is null: the result is then null.
    Rust(fn(&Arguments) -> Result<Stored>),
}

pub const fn sql(names: &'static str, takes: &'static [Type], gives: Type, sql: &'static str) -> Function {
    Function { names, takes, optional: 0, gives, body: Body::Sql(sql) }
}

pub const fn rust(
    names: &'static str,
    takes: &'static [Type],
    gives: Type,
    body: fn(&Arguments) -> Result<Stored>,
) -> Function {
    Function { names, takes, optional: 0, gives, body: Body::Rust(body) }
}

impl Function {
    pub const fn optional(self, optional: usize) -> Self {
        Self { optional, ..self }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.names.split(' ').any(|own| own == name)
    }
}

/// A call's arguments. They have the signature's types, and one that was left out reads as 0 or as the empty text.
pub struct Arguments<'a>(pub &'a Context<'a>);

impl Arguments<'_> {
    pub fn has(&self, at: usize) -> bool {
        at < self.0.len()
    }

    pub fn int(&self, at: usize) -> i64 {
        if self.has(at) { self.0.get_raw(at).as_i64().unwrap_or_default() } else { 0 }
    }

    pub fn float(&self, at: usize) -> f64 {
        values::as_float(self.0.get_raw(at))
    }

    pub fn text(&self, at: usize) -> &str {
        if self.has(at) { self.0.get_raw(at).as_str().unwrap_or_default() } else { "" }
    }

    pub fn time(&self, at: usize) -> Result<NaiveDateTime> {
        values::as_timestamp(self.int(at))
    }

    pub fn list(&self, at: usize) -> Result<Vec<Stored>> {
        values::as_list(self.text(at))
    }

    pub fn any(&self, at: usize) -> Result<Stored> {
        Ok(self.0.get(at)?)
    }
}

pub fn float(number: f64) -> Result<Stored> {
    Ok(values::float(number))
}

pub fn text(text: impl Into<String>) -> Result<Stored> {
    Ok(Stored::Text(text.into()))
}

/// The result of arithmetic that may have overflowed.
pub fn checked(number: Option<i64>) -> Result<Stored> {
    number.map(Stored::Integer).context(TOO_LARGE)
}
