//! What a rule reports, and where its line is drawn.

use super::location::Location;
use crate::model::{Cause, Text};
use crate::text::time::Time;
use crate::text::words::{counted, grouped};
use serde::Serialize;
use std::path::Path;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;

/// The most that a rule allows, in the unit that its budget is set in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Lines(u64),
    Units(u64),
    /// Bytes are rounded down to these.
    KiB(u64),
    /// Bytes are rounded up to these.
    MiB(u64),
}

impl Limit {
    pub fn amount(self) -> u64 {
        let (Self::Lines(amount) | Self::Units(amount) | Self::KiB(amount) | Self::MiB(amount)) = self;
        amount
    }

    pub fn unit(self) -> &'static str {
        match self {
            Self::Lines(_) => "lines",
            Self::Units(_) => "units",
            Self::KiB(_) => "KiB",
            Self::MiB(_) => "MiB",
        }
    }

    /// What is counted, before any rounding.
    pub fn exact_unit(self) -> &'static str {
        if matches!(self, Self::KiB(_) | Self::MiB(_)) { "bytes" } else { self.unit() }
    }

    fn rounded(self, exact: u64) -> u64 {
        match self {
            Self::Lines(_) | Self::Units(_) => exact,
            Self::KiB(_) => exact / KIB,
            Self::MiB(_) => exact.div_ceil(MIB),
        }
    }

    /// The smallest exact value that fires.
    pub fn first_failing(self) -> u64 {
        match self {
            Self::Lines(limit) | Self::Units(limit) => limit.saturating_add(1),
            Self::KiB(limit) => limit.saturating_add(1).saturating_mul(KIB),
            Self::MiB(limit) => limit.saturating_mul(MIB).saturating_add(1),
        }
    }

    pub fn is_exceeded_by(self, exact: u64) -> bool {
        self.rounded(exact) > self.amount()
    }
}

/// One of the `findings` that `check` prints. A figure is null where it is unknown, or the rule has none.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Violation {
    pub rule: &'static str,
    pub value: Option<u64>,
    pub limit: Option<u64>,
    pub unit: Option<&'static str>,
    pub exact_value: Option<u64>,
    pub first_failing_value: Option<u64>,
    pub exact_unit: Option<&'static str>,
    /// The true value may be higher.
    pub at_least: bool,
    /// A file, a folder or a hook's command.
    pub place: String,
    pub line: Option<u64>,
    pub message: String,
    pub fix: String,
    /// Why a hook's text does not arrive whole.
    pub cause: Option<Cause>,
    /// The plugin that a hook or a skill is from.
    pub plugin: Option<Text>,
    /// The real path of a hook's script.
    pub script: Option<Text>,
    /// The file that declares the hook.
    pub declared_in: Option<Text>,
    /// When the hook last ran, if the finding rests on a transcript. A fix shows only after its next run.
    pub recorded_at: Option<Time>,
    #[serde(skip)]
    pub location: Option<Location>,
}

impl Violation {
    /// The registry fills in `rule`.
    pub fn new(place: impl Into<String>, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { place: place.into(), message: message.into(), fix: fix.into(), ..Self::default() }
    }

    pub fn in_file(path: &Path, message: impl Into<String>, fix: impl Into<String>) -> Self {
        let location = Some(Location { file: path.to_owned(), line: None });
        Self { location, ..Self::new(path.display().to_string(), message, fix) }
    }

    /// For a finding that is `in_file`.
    pub fn at_line(self, line: Option<u64>) -> Self {
        Self { line, location: self.location.clone().map(|location| Location { line, ..location }), ..self }
    }

    pub fn measuring(self, exact: u64, limit: Limit) -> Self {
        Self {
            value: Some(limit.rounded(exact)),
            limit: Some(limit.amount()),
            unit: Some(limit.unit()),
            exact_value: Some(exact),
            first_failing_value: Some(limit.first_failing()),
            exact_unit: Some(limit.exact_unit()),
            ..self
        }
    }

    /// For a text whose size matters to the reader, and not to the rule.
    pub fn sized(self, units: Option<u64>) -> Self {
        let unit = units.map(|_| "units");
        Self { value: units, exact_value: units, unit, exact_unit: unit, ..self }
    }

    /// `9 KiB (9,216 bytes)`.
    pub fn value_in_words(&self) -> Option<String> {
        let bound = if self.at_least { "at least " } else { "" };
        let value = format!("{bound}{}", amount_in_words(self.value?, self.unit?));
        if self.unit == self.exact_unit {
            return Some(value);
        }
        Some(format!("{value} ({})", amount_in_words(self.exact_value?, self.exact_unit?)))
    }
}

pub fn amount_in_words(amount: u64, unit: &str) -> String {
    unit.strip_suffix('s').map_or_else(|| format!("{} {unit}", grouped(amount)), |noun| counted(amount, noun))
}
