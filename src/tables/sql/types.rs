//! The types of a query's values, and which of them mix.

use crate::model::column;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// For each table that a query names, the columns that it reads. `count(*)` reads none.
pub type UsedColumns = BTreeMap<&'static str, BTreeSet<&'static str>>;

/// Each variant says how SQLite holds its values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    /// The type of a bare `NULL`.
    Null,
    /// 0 or 1.
    Bool,
    Int,
    /// A number with this many decimals, held as the float that is nearest to it.
    Decimal(u8),
    /// A float, an integer or the text `NaN`. SQLite has no NaN, and sorts a text above all numbers, where NaN belongs.
    Float,
    Text,
    /// Its midnight, as a timestamp.
    Date,
    /// Microseconds since 1970, in UTC.
    Timestamp,
    /// Microseconds since midnight.
    TimeOfDay,
    /// Microseconds.
    Interval,
    /// The interval between two timestamps. Only here is it known how many whole days there are: `36 hours` has none.
    Elapsed,
    /// An interval of months or years, as a count of months.
    Months,
    /// A JSON array.
    List(&'static Type),
    /// In a function's signature: any type, the same in each place.
    Any,
}

use Type::*;

impl Type {
    pub fn of_column(kind: column::Type) -> Self {
        match kind {
            column::Type::Bool => Bool,
            column::Type::Int => Int,
            column::Type::Float => Float,
            column::Type::Text => Text,
            column::Type::Time => Timestamp,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Int | Decimal(_) | Float)
    }

    pub fn is_list(self) -> bool {
        matches!(self, List(_))
    }

    /// Whether a stored value of this type is, as it stands, a value of the other.
    pub fn fits(self, other: Self) -> bool {
        match (self, other) {
            (Null, _) | (Bool, Int) | (Bool | Int, Decimal(_)) | (Bool | Int | Decimal(_), Float) => true,
            (Date, Timestamp) | (Elapsed, Interval) => true,
            (Decimal(scale), Decimal(wider)) => scale <= wider,
            (List(item), List(other)) => item.fits(*other),
            _ => self == other,
        }
    }

    /// The type that both fit.
    pub fn common(self, other: Self) -> Option<Self> {
        if self.fits(other) { Some(other) } else { other.fits(self).then_some(self) }
    }

    /// How many decimals an exact number has.
    pub fn scale(self) -> Option<u8> {
        match self {
            Int => Some(0),
            Decimal(scale) => Some(scale),
            _ => None,
        }
    }

    /// A list of this type, if there can be one.
    pub fn list(self) -> Option<Self> {
        let item = if let Decimal(_) = self { Float } else { self };
        const ITEMS: &[Type] = &[Null, Bool, Int, Float, Text, Date, Timestamp, TimeOfDay, Interval, Elapsed];
        ITEMS.iter().find(|known| **known == item).map(List)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Null => out.write_str("NULL"),
            Bool => out.write_str("BOOLEAN"),
            Int => out.write_str("BIGINT"),
            Decimal(_) => out.write_str("DECIMAL"),
            Float => out.write_str("DOUBLE"),
            Text => out.write_str("VARCHAR"),
            Date => out.write_str("DATE"),
            Timestamp => out.write_str("TIMESTAMP"),
            TimeOfDay => out.write_str("TIME"),
            Interval | Elapsed => out.write_str("INTERVAL"),
            Months => out.write_str("INTERVAL of months"),
            List(item) => write!(out, "{item}[]"),
            Any => out.write_str("ANY"),
        }
    }
}
