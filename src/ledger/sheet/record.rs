//! One record of a sheet, and the cells in it.

use crate::ledger::names::tidy;
use serde_json::Value;
use std::borrow::Cow;

/// One value of a record.
#[derive(Clone, Debug)]
pub enum Cell<'a> {
    Text(Cow<'a, str>),
    /// What its format stored as a number, a list or the like, written as JSON.
    Json(Cow<'a, str>),
}

impl Cell<'_> {
    /// Empty for a null.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Json(json) if json == "null" => "",
            Self::Text(text) | Self::Json(text) => text,
        }
    }

    /// The cell without what copying leaves around it, unless it is empty or says that there is no value.
    pub fn tidy(&self) -> Option<String> {
        let text = tidy(self.as_str());
        let is_nothing =
            ["", "-", "–", "—", "null", "none", "nil", "undefined"].iter().any(|no| text.eq_ignore_ascii_case(no));
        (!is_nothing).then_some(text)
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    pub fn into_owned(self) -> Cell<'static> {
        match self {
            Self::Text(text) => Cell::Text(text.into_owned().into()),
            Self::Json(json) => Cell::Json(json.into_owned().into()),
        }
    }

    pub fn to_value(&self) -> Value {
        match self {
            Self::Text(text) => text.as_ref().into(),
            Self::Json(json) => serde_json::from_str(json).unwrap_or_else(|_| json.as_ref().into()),
        }
    }
}

impl From<Value> for Cell<'_> {
    fn from(value: Value) -> Self {
        match value {
            Value::String(text) => Self::Text(text.into()),
            other => Self::Json(other.to_string().into()),
        }
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

/// The cells lie end to end in one string, so that a cell takes 8 bytes beside its text.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// From 1. In a database, the row's place in its table.
    pub line: u64,
    /// Why the line could not be split into cells. Its text is then its only cell.
    pub fault: Option<String>,
    texts: Box<str>,
    slots: Box<[Slot]>,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    /// Where the cell's text ends. It starts at the end of the one before.
    end: u32,
    column: u16,
    is_text: bool,
}

impl Record {
    /// The limits on columns and text keep each index and end within its slot.
    pub fn new(line: u64, cells: &[(usize, Cell)]) -> Self {
        let mut texts = String::new();
        let slot = |(column, cell): &(usize, Cell)| {
            let (Cell::Text(text) | Cell::Json(text)) = cell;
            texts.push_str(text);
            Slot { end: texts.len() as u32, column: *column as u16, is_text: cell.is_text() }
        };
        let slots = cells.iter().map(slot).collect();
        Self { line, fault: None, texts: texts.as_str().into(), slots }
    }

    /// Each cell with the index of its column, in the record's own order.
    pub fn cells(&self) -> impl Iterator<Item = (usize, Cell<'_>)> {
        (0..self.slots.len()).map(|at| (usize::from(self.slots[at].column), self.cell(at)))
    }

    pub fn get(&self, column: usize) -> Option<Cell<'_>> {
        self.slots.iter().position(|slot| usize::from(slot.column) == column).map(|at| self.cell(at))
    }

    /// A cell's [tidy](Cell::tidy) text.
    pub fn text(&self, column: usize) -> Option<String> {
        self.get(column)?.tidy()
    }

    /// The first of `columns` that has a value here.
    pub fn first(&self, columns: &[usize]) -> Option<(usize, String)> {
        columns.iter().find_map(|&column| Some((column, self.text(column)?)))
    }

    fn cell(&self, at: usize) -> Cell<'_> {
        let start = at.checked_sub(1).map_or(0, |before| self.slots[before].end);
        let text = Cow::from(&self.texts[start as usize..self.slots[at].end as usize]);
        if self.slots[at].is_text { Cell::Text(text) } else { Cell::Json(text) }
    }
}
