//! Rows seen as named, typed columns, so that SQL, files and the manual share one definition.

use super::shared_text::{Text, TextPool};
use crate::text::keyword::Keyword;
use crate::text::time::{self, Time};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Bool,
    Int,
    Float,
    Text,
    Time,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Cow<'a, str>),
    Time(Time),
}

impl Value<'_> {
    /// The value as it is written in CSV; empty for null.
    pub fn to_text(&self) -> Cow<'_, str> {
        match self {
            Self::Null => "".into(),
            Self::Bool(value) => value.to_string().into(),
            Self::Int(value) => value.to_string().into(),
            Self::Float(value) => value.to_string().into(),
            Self::Text(text) => text.as_ref().into(),
            Self::Time(value) => time::rfc3339(*value).into(),
        }
    }
}

impl serde::Serialize for Value<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Int(value) => serializer.serialize_i64(*value),
            Self::Float(value) => serializer.serialize_f64(*value),
            Self::Text(_) | Self::Time(_) => serializer.serialize_str(&self.to_text()),
        }
    }
}

/// A Rust type that a column can hold.
pub trait Cell: Sized {
    const TYPE: Type;
    fn to_value(&self) -> Value<'_>;
    /// Also reads the value's text, as CSV and JSON give it.
    fn from_value(value: &Value, pool: &mut TextPool) -> Option<Self>;
}

impl<T: Cell> Cell for Option<T> {
    const TYPE: Type = T::TYPE;

    fn to_value(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Null, T::to_value)
    }

    fn from_value(value: &Value, pool: &mut TextPool) -> Option<Self> {
        if matches!(value, Value::Null) { Some(None) } else { T::from_value(value, pool).map(Some) }
    }
}

impl<K: Keyword> Cell for K {
    const TYPE: Type = Type::Text;

    fn to_value(&self) -> Value<'_> {
        Value::Text(self.word().into())
    }

    fn from_value(value: &Value, _: &mut TextPool) -> Option<Self> {
        Self::from_word(&value.to_text())
    }
}

/// For a type that a `Value` holds as it is.
macro_rules! plain_cell {
    ($rust:ty, $type:ident, $parse:expr) => {
        impl Cell for $rust {
            const TYPE: Type = Type::$type;

            fn to_value(&self) -> Value<'_> {
                Value::$type(*self)
            }

            fn from_value(value: &Value, _: &mut TextPool) -> Option<Self> {
                if let Value::$type(own) = value { Some(*own) } else { $parse(&value.to_text()) }
            }
        }
    };
}

plain_cell!(bool, Bool, |text: &str| text.parse().ok());
plain_cell!(f64, Float, |text: &str| text.parse().ok());

impl Cell for Time {
    const TYPE: Type = Type::Time;

    fn to_value(&self) -> Value<'_> {
        Value::Time(*self)
    }

    fn from_value(value: &Value, _: &mut TextPool) -> Option<Self> {
        let stored = match value {
            Value::Time(stored) => *stored,
            _ => time::parse(&value.to_text()).or_else(|| time::parse_any(&value.to_text()))?,
        };
        Some(time::clamp_year(stored))
    }
}

impl Cell for i64 {
    const TYPE: Type = Type::Int;

    fn to_value(&self) -> Value<'_> {
        Value::Int(*self)
    }

    /// No true count is near the limit, and sums of counts within it do not overflow.
    fn from_value(value: &Value, _: &mut TextPool) -> Option<Self> {
        let count = if let Value::Int(count) = value { *count } else { value.to_text().parse().ok()? };
        (count.unsigned_abs() < 1 << 48).then_some(count)
    }
}

impl Cell for u64 {
    const TYPE: Type = Type::Int;

    fn to_value(&self) -> Value<'_> {
        Value::Int(i64::try_from(*self).unwrap_or(i64::MAX))
    }

    fn from_value(value: &Value, pool: &mut TextPool) -> Option<Self> {
        i64::from_value(value, pool)?.try_into().ok()
    }
}

impl Cell for Text {
    const TYPE: Type = Type::Text;

    fn to_value(&self) -> Value<'_> {
        Value::Text(self.as_ref().into())
    }

    fn from_value(value: &Value, pool: &mut TextPool) -> Option<Self> {
        Some(pool.get(&value.to_text()))
    }
}

#[derive(Clone, Copy)]
pub struct Column {
    pub name: &'static str,
    pub kind: Type,
    pub meaning: &'static str,
}

pub trait Row: Default {
    const TABLE: &str;
    const COLUMNS: &[Column];
    fn get(&self, column: usize) -> Value<'_>;
    /// `None` if the column cannot hold the value.
    fn set(&mut self, column: usize, value: &Value, pool: &mut TextPool) -> Option<()>;
}

/// A row as a JSON object, a field a column.
pub struct Columns<'a, R>(pub &'a R);

impl<R: Row> serde::Serialize for Columns<'_, R> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(
            R::COLUMNS.iter().enumerate().map(|(at, column)| -> (_, Value) { (column.name, self.0.get(at)) }),
        )
    }
}

/// A list of rows of any type.
pub trait Table: Send + Sync {
    fn name(&self) -> &'static str;
    fn columns(&self) -> &'static [Column];
    fn height(&self) -> usize;
    fn get(&self, row: usize, column: usize) -> Value<'_>;
    /// Adds empty rows, or drops the last ones.
    fn set_height(&mut self, height: usize);
    /// `None` if the column cannot hold the value.
    fn set(&mut self, row: usize, column: usize, value: &Value, pool: &mut TextPool) -> Option<()>;
}

impl<R: Row + Send + Sync> Table for Vec<R> {
    fn name(&self) -> &'static str {
        R::TABLE
    }

    fn columns(&self) -> &'static [Column] {
        R::COLUMNS
    }

    fn height(&self) -> usize {
        self.len()
    }

    fn get(&self, row: usize, column: usize) -> Value<'_> {
        self[row].get(column)
    }

    fn set_height(&mut self, height: usize) {
        self.resize_with(height, R::default);
    }

    fn set(&mut self, row: usize, column: usize, value: &Value, pool: &mut TextPool) -> Option<()> {
        self[row].set(column, value, pool)
    }
}

/// Declares a row. Each field is a column, and its one-line doc comment is the column's meaning.
/// Fields under `unlisted` live only in memory.
macro_rules! table {
    (
        $(#[$outer:meta])* $row:ident in $table:literal { $(#[doc = $meaning:literal] $column:ident: $type:ty,)* }
        $(unlisted { $($(#[$inner:meta])* $field:ident: $field_type:ty,)* })?
    ) => {
        $(#[$outer])*
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct $row {
            $(#[doc = $meaning] pub $column: $type,)*
            $($($(#[$inner])* pub(crate) $field: $field_type,)*)?
        }

        const _: () = {
            use $crate::model::TextPool;
            use $crate::model::column::{Cell, Column, Row, Value};

            impl Row for $row {
                const TABLE: &str = $table;
                const COLUMNS: &[Column] =
                    &[$(Column { name: stringify!($column), kind: <$type>::TYPE, meaning: $meaning.trim_ascii() }),*];

                fn get(&self, column: usize) -> Value<'_> {
                    const GETTERS: &[fn(&$row) -> Value<'_>] = &[$(|row| row.$column.to_value()),*];
                    GETTERS[column](self)
                }

                fn set(&mut self, column: usize, value: &Value, pool: &mut TextPool) -> Option<()> {
                    type Setter = fn(&mut $row, &Value, &mut TextPool) -> Option<()>;
                    const SETTERS: &[Setter] =
                        &[$(|row, value, pool| Cell::from_value(value, pool).map(|cell| row.$column = cell)),*];
                    SETTERS[column](self, value, pool)
                }
            }
        };
    };
}

pub(crate) use table;
