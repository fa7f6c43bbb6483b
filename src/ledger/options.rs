//! What the user says about a ledger where the file itself does not.

use super::unit::Unit;
use crate::text::encoding::decode_strictly;
use crate::text::time::Zone;
use clap::ValueEnum;
use encoding_rs::{Encoding, UTF_8};
use std::str::FromStr;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub map: Vec<Assignment>,
    pub unit: Option<Unit>,
    pub conditions: Vec<Condition>,
    pub table: Option<String>,
    /// For times that name no zone.
    pub timezone: Option<Zone>,
    pub decimal: Option<Decimal>,
    pub date_order: Option<DateOrder>,
    /// For text files without a byte order mark. The default is UTF-8.
    pub encoding: Option<&'static Encoding>,
}

impl Options {
    pub fn decode_text(&self, bytes: &[u8]) -> anyhow::Result<String> {
        let advice = "repair that line, or name the file's encoding with --encoding, such as --encoding windows-1252";
        decode_strictly(bytes, self.encoding.unwrap_or(UTF_8)).map_err(|error| anyhow::anyhow!("{error}; {advice}"))
    }
}

/// Parses the value of `--encoding`.
pub fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("expected the name of an encoding, such as utf-8, utf-16le, windows-1252 or shift_jis")
}

/// What a column is to a booking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Time,
    Session,
    Project,
    Label,
    Amount,
    Unit,
    Cost,
}

impl Role {
    pub const ALL: [Self; 7] =
        [Self::Time, Self::Session, Self::Project, Self::Label, Self::Amount, Self::Unit, Self::Cost];

    pub fn name(self) -> &'static str {
        ["time", "session", "project", "label", "amount", "unit", "cost"][self as usize]
    }
}

/// `ROLE=COLUMN`. An empty column says that the ledger has none for the role.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub role: Role,
    pub column: String,
}

impl FromStr for Assignment {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let expected =
            || format!("expected ROLE=COLUMN, where ROLE is one of {}", Role::ALL.map(Role::name).join(", "));
        let (role, column) = text.split_once('=').ok_or_else(expected)?;
        let role = <Role as ValueEnum>::from_str(role.trim(), true).map_err(|_| expected())?;
        Ok(Self { role, column: column.trim().to_owned() })
    }
}

/// `COLUMN=VALUE` or `COLUMN!=VALUE`.
#[derive(Clone, Debug)]
pub struct Condition {
    pub column: String,
    pub value: String,
    pub is_negated: bool,
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (left, value) = text.split_once('=').ok_or("expected COLUMN=VALUE or COLUMN!=VALUE")?;
        let column = left.strip_suffix('!');
        Ok(Self {
            column: column.unwrap_or(left).trim().to_owned(),
            value: value.trim().to_owned(),
            is_negated: column.is_some(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Decimal {
    /// 1,234.5
    #[value(alias = ".")]
    Point,
    /// 1.234,5
    #[value(alias = ",")]
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum DateOrder {
    /// 31/01/2026
    Dmy,
    /// 01/31/2026
    Mdy,
}
