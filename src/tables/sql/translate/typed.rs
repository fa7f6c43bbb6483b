//! Pieces of SQLite's SQL, with their types.

use crate::tables::sql::from_text;
use crate::tables::sql::types::Type;
use crate::tables::sql::values::Stored;
use std::fmt;

/// An expression. Its SQL can stand anywhere without further brackets.
#[derive(Clone)]
pub struct Typed {
    pub sql: String,
    pub kind: Type,
    /// The text of a literal in quotes, which takes the type that its place needs.
    pub literal: Option<String>,
}

/// A query.
#[derive(Clone)]
pub struct Relation {
    pub sql: String,
    pub fields: Vec<Field>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub kind: Type,
}

impl Typed {
    pub fn new(sql: impl Into<String>, kind: Type) -> Self {
        Self { sql: sql.into(), kind, literal: None }
    }

    pub fn null() -> Self {
        Self::new("NULL", Type::Null)
    }

    pub fn bool(value: bool) -> Self {
        Self::constant(value.into(), Type::Bool)
    }

    pub fn int(number: impl Into<i64>) -> Self {
        Self::constant(Stored::Integer(number.into()), Type::Int)
    }

    pub fn text(text: &str) -> Self {
        Self { literal: Some(text.to_owned()), ..Self::constant(text.to_owned().into(), Type::Text) }
    }

    pub fn constant(value: Stored, kind: Type) -> Self {
        let sql = match value {
            Stored::Null | Stored::Blob(_) => "NULL".to_owned(),
            Stored::Integer(number) => number.to_string(),
            Stored::Real(number) => format!("{number:?}").replace("inf", "9e999"),
            Stored::Text(text) => format!("'{}'", text.replace('\'', "''")),
        };
        Self::new(if sql.starts_with('-') { format!("({sql})") } else { sql }, kind)
    }

    /// The number that a constant is stored as.
    pub fn number<N: std::str::FromStr>(&self) -> Option<N> {
        self.sql.trim_matches(['(', ')']).parse().ok()
    }

    pub fn whole_number(&self) -> Option<i64> {
        self.number().filter(|_| self.kind == Type::Int)
    }

    /// The same SQL, as a value of another type.
    pub fn with_kind(self, kind: Type) -> Self {
        if kind == self.kind { self } else { Self::new(self.sql, kind) }
    }

    /// This as a value of the type, if it needs no cast for that.
    pub fn fitted(&self, kind: Type) -> Option<Self> {
        if self.kind.fits(kind) {
            return Some(self.clone().with_kind(kind));
        }
        Some(Self::constant(from_text::read(self.literal.as_ref()?, kind)?, kind))
    }
}

impl fmt::Display for Typed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.sql)
    }
}

impl Relation {
    /// Each column, as a value in a query on this relation.
    pub fn values(&self) -> Vec<Typed> {
        self.fields.iter().enumerate().map(|(at, field)| Typed::new(format!("c{at}"), field.kind)).collect()
    }
}

pub fn commas(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// A select list that names the values `c0`, `c1` and so on, or by another letter.
pub fn numbered(letter: char, values: impl IntoIterator<Item: fmt::Display>) -> String {
    commas(values.into_iter().enumerate().map(|(at, value)| format!("{value} AS {letter}{at}")))
}

/// A clause such as `ORDER BY a, b`, or nothing if there are no items.
pub fn clause(keyword: &str, items: impl IntoIterator<Item: ToString>) -> String {
    let items = commas(items);
    if items.is_empty() { items } else { format!(" {keyword} {items}") }
}
