//! What the name of a key says about its value.

use crate::client::events::known_events;
use crate::ledger::names::{is_absolute_path, is_among, is_id_prefix, key};
use crate::ledger::options::{Options, Role};
use crate::ledger::reading::{headings, is_time};
use crate::ledger::unit::Unit;
use foldhash::HashMap;
use std::cell::RefCell;

/// Keys that say that a row is about something other than a hook's text.
const OTHER_SUBJECTS: &str = "file filename filepath path tool toolname model url";
/// Maps have as many keys as rows, so not all are remembered.
const MOST_REMEMBERED: usize = 50_000;

/// The key by which an object is known to be a row.
pub enum RowMark {
    /// The amount that `--map` names, in dotted parts.
    Named(Vec<String>),
    AnyAmount,
    /// In a log without sizes.
    AnyLabel,
}

impl RowMark {
    pub fn of(options: &Options) -> Self {
        match options.map.iter().find(|given| given.role == Role::Amount).map(|given| given.column.as_str()) {
            Some("") => Self::AnyLabel,
            Some(name) if name.parse::<usize>().is_err() => Self::Named(parts(name)),
            _ => Self::AnyAmount,
        }
    }

    pub fn fallback(&self) -> Option<Self> {
        match self {
            Self::Named(_) => Some(Self::AnyAmount),
            Self::AnyAmount => Some(Self::AnyLabel),
            Self::AnyLabel => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Meaning {
    pub marks_a_row: bool,
    /// The unit, if it marks a row and names the size of a text.
    pub size_unit: Option<Unit>,
    /// It is an amount or money, which must not be copied from row to row.
    pub is_figure: bool,
    pub is_label: bool,
    pub names_a_hook: bool,
    pub is_time: bool,
    pub is_session: bool,
    /// It says what a row is about, or when.
    pub describes: bool,
}

pub struct Keys<'a> {
    pub mark: RowMark,
    options: &'a Options,
    /// The keys on the way to the list that the user asked for.
    asked_for: Vec<String>,
    meanings: RefCell<HashMap<String, Meaning>>,
}

impl<'a> Keys<'a> {
    pub fn new(mark: RowMark, options: &'a Options) -> Self {
        let mut asked_for: Vec<String> =
            options.table.iter().flat_map(|names| names.split(',')).flat_map(parts).collect();
        if let RowMark::Named(parts) = &mark {
            asked_for.extend_from_slice(&parts[..parts.len() - 1]);
        }
        Self { mark, options, asked_for, meanings: RefCell::default() }
    }

    pub fn is_asked_for(&self, name: &str) -> bool {
        !self.asked_for.is_empty() && self.asked_for.contains(&key(name))
    }

    /// `name` is a key, or the dotted name of a column.
    pub fn meaning(&self, name: &str) -> Meaning {
        let mut meanings = self.meanings.borrow_mut();
        if let Some(meaning) = meanings.get(name) {
            return *meaning;
        }
        if meanings.len() == MOST_REMEMBERED {
            meanings.clear();
        }
        *meanings.entry(name.to_owned()).or_insert(self.work_out(name))
    }

    fn work_out(&self, name: &str) -> Meaning {
        let has = |role| headings::has_role(name, role, self.options);
        let marks_a_row = match &self.mark {
            RowMark::Named(wanted) => wanted.last() == parts(name).last(),
            RowMark::AnyAmount => has(Role::Amount),
            RowMark::AnyLabel => has(Role::Label),
        };
        let is_size = marks_a_row && headings::request_tokens(name).is_none();
        let (is_label, is_time, is_session) = (has(Role::Label), has(Role::Time), has(Role::Session));
        Meaning {
            marks_a_row,
            size_unit: headings::unit_in(name).filter(|unit| is_size && *unit != Unit::Money),
            is_figure: has(Role::Amount) || has(Role::Cost),
            is_label,
            names_a_hook: headings::names_a_hook(name),
            is_time,
            is_session,
            describes: is_label || is_time || is_session || has(Role::Project) || is_among(&key(name), OTHER_SUBJECTS),
        }
    }
}

/// The parts of a dotted name, each the same in every spelling.
pub fn parts(name: &str) -> Vec<String> {
    name.split('.').map(key).collect()
}

/// What a collection of this name holds, if the name tells.
pub fn collection_role(name: &str) -> Option<Role> {
    match key(name).trim_start_matches("by").trim_end_matches('s') {
        "session" => Some(Role::Session),
        "project" | "repo" => Some(Role::Project),
        "hook" | "label" | "source" => Some(Role::Label),
        _ => None,
    }
}

/// The role of a key that is itself a value, such as a day.
pub fn key_role(name: &str) -> Option<Role> {
    match name {
        _ if is_time(name) => Some(Role::Time),
        _ if name.len() >= 8 && is_id_prefix(name) => Some(Role::Session),
        _ if is_absolute_path(name) => Some(Role::Project),
        _ => None,
    }
}

/// Whether a program's author could have chosen this key as the name of a list, unlike an id or an event.
pub fn could_name_a_list(name: &str) -> bool {
    name.chars().all(|c| c.is_alphabetic() || matches!(c, '_' | '-' | ' ')) && known_events().all(|event| event != name)
}
