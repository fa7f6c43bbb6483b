//! Goes through a document, and makes a record of each row in it.

use super::choice::Choice;
use super::inherit::{self, Field, Inherited};
use super::keys::{Keys, collection_role, could_name_a_list, key_role};
use super::shape::{count_objects, holds_amount, holds_rows, is_map_of_rows, leads_to_rows};
use super::survey::{GROUP, Place, Sums, Survey};
use crate::ledger::options::Role;
use crate::ledger::sheet::{Cell, Sheet, added};
use anyhow::Result;
use serde_json_borrow::{Map, Value};

pub struct Walk<'a> {
    sheet: Sheet,
    survey: Survey,
    keys: &'a Keys<'a>,
    choice: &'a Choice,
    /// The line of each object still to come, in the order of the text.
    lines: std::vec::IntoIter<u64>,
    line: u64,
}

/// Where a value lies, and what its collection holds if its name tells: sessions, projects or labels.
#[derive(Default)]
struct Position {
    place: Place,
    of: Option<Role>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(sheet: Sheet, keys: &'a Keys, choice: &'a Choice) -> Self {
        Self { sheet, survey: Survey::default(), keys, choice, lines: Vec::new().into_iter(), line: 1 }
    }

    pub(super) fn finish(self) -> (Sheet, Survey) {
        (self.sheet, self.survey)
    }

    /// For the lines that hold no document to walk.
    pub fn sheet(&mut self) -> &mut Sheet {
        &mut self.sheet
    }

    /// `object_lines` has the line of each object, unless all are on `line`.
    pub fn document(&mut self, document: &Value, line: u64, object_lines: Vec<u64>) -> Result<()> {
        (self.line, self.lines) = (line, object_lines.into_iter());
        self.value(document, &Position::default(), &mut Inherited::default()).map(drop)
    }

    fn value<'v>(&mut self, value: &'v Value, at: &Position, inherited: &mut Inherited<'v>) -> Result<Sums> {
        let mut sums = Sums::default();
        match value {
            Value::Array(items) => {
                for item in items {
                    sums.add(self.value(item, at, inherited)?);
                }
            }
            Value::Object(object) => {
                self.line = self.lines.next().unwrap_or(self.line);
                if !is_ours(object) && !self.choice.as_rows.contains(&at.place) && holds_rows(object, self.keys) {
                    return self.descend(object, at, inherited);
                }
                if is_ours(object) || !self.choice.left_out.contains(&at.place) || !holds_amount(value, self.keys) {
                    sums = self.row(object, at, inherited)?;
                }
                object.values().for_each(|value| self.skip(value));
            }
            other => self.sheet.push_unread(self.line, &inherit::json(other), "it is not a JSON object".to_owned())?,
        }
        Ok(sums)
    }

    fn descend<'v>(&mut self, object: &'v Map, at: &Position, inherited: &mut Inherited<'v>) -> Result<Sums> {
        let is_map = is_map_of_rows(object, self.keys);
        let is_walked: Vec<bool> = object.values().map(|value| leads_to_rows(value, is_map, self.keys)).collect();
        let members = || object.iter().zip(&is_walked);
        let outer = inherited.fields().len();
        let own_members = members().filter(|(_, is_walked)| !**is_walked).map(|(member, _)| member);
        inherited.extend(inherit::fields(own_members, at.of, self.keys));
        let with_own = inherited.fields().len();

        let (mut all, mut below) = (Sums::default(), Vec::new());
        for ((name, value), is_walked) in members() {
            if !is_walked {
                self.skip(value);
                continue;
            }
            let of = collection_role(name);
            let role = if of.is_some() { None } else { key_role(name).or(at.of.filter(|_| is_map)) };
            if of.is_none() {
                let column = role.map_or(GROUP, Role::name).to_owned();
                inherited.extend([Field::new(vec![column], name.into(), self.keys)]);
            }
            let key = if role.is_none() && could_name_a_list(name) { name } else { "*" };
            let place = Place { keys: format!("{}.{key}", at.place.keys), is_member: value.is_object() };
            let sums = self.value(value, &Position { place, of }, inherited)?;
            inherited.truncate(with_own);
            all.add(sums);
            below.push(sums);
        }
        below.push(all);
        let (above, own) = inherited.fields().split_at(outer);
        self.survey.note(&at.place, own, above, &below)?;
        inherited.truncate(outer);
        Ok(all)
    }

    fn row<'v>(&mut self, object: &'v Map, at: &Position, inherited: &mut Inherited<'v>) -> Result<Sums> {
        let own = inherit::fields(object.iter(), at.of.filter(|role| *role != Role::Label), self.keys);
        if !is_ours(object) {
            self.survey.note(&at.place, &own, inherited.fields(), &[])?;
        }
        let sums = Sums::of_row(&own, inherited.fields());
        let named = inherited.hand_down(&own).into_iter().chain(own.into_iter().map(|field| (field.path, field.cell)));
        let mut cells: Vec<(usize, Cell)> = Vec::new();
        let mut by_column = foldhash::HashMap::default();
        for (path, cell) in named {
            let column = self.sheet.column(&path)?;
            // Of a key that is given twice, the last value holds.
            let at = *by_column.entry(column).or_insert(cells.len());
            match cells.get_mut(at) {
                Some(earlier) => earlier.1 = cell,
                None => cells.push((column, cell)),
            }
        }
        self.sheet.push(self.line, &cells)?;
        Ok(sums)
    }

    /// Passes the lines of the objects in a value that is not walked.
    fn skip(&mut self, value: &Value) {
        if self.lines.len() > 0 {
            self.lines.by_ref().take(count_objects(value)).for_each(drop);
        }
    }
}

/// A corrected row or a compensating entry is one row, whatever lists it has kept.
fn is_ours(object: &Map) -> bool {
    object.contains_key(added::STATUS)
}
