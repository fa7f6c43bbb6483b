//! The cells of a row: its own, and those of the objects above it.

use super::keys::{Keys, Meaning};
use crate::ledger::names::is_among;
use crate::ledger::options::Role;
use crate::ledger::sheet::Cell;
use foldhash::HashSet;
use serde_json_borrow::Value;

/// A value that is no object, with the keys that lead to it.
#[derive(Clone)]
pub struct Field<'v> {
    pub path: Vec<String>,
    pub cell: Cell<'v>,
    pub meaning: Meaning,
}

impl<'v> Field<'v> {
    pub fn new(path: Vec<String>, cell: Cell<'v>, keys: &Keys) -> Self {
        Self { meaning: keys.meaning(&path.join(".")), path, cell }
    }

    pub fn number(&self) -> Option<f64> {
        self.cell.as_str().parse().ok()
    }
}

/// The fields of an object's members. `of` is what its collection holds: `id` in a list of sessions is the session.
pub fn fields<'v>(
    members: impl Iterator<Item = (&'v str, &'v Value<'v>)>,
    of: Option<Role>,
    keys: &Keys,
) -> Vec<Field<'v>> {
    let mut fields = Vec::new();
    for (name, value) in members {
        let name = match of {
            Some(role) if is_among(name, "id uuid name path") => format!("{}_{name}", role.name()),
            _ => name.to_owned(),
        };
        flatten(vec![name], value, keys, &mut fields);
    }
    fields
}

fn flatten<'v>(path: Vec<String>, value: &'v Value, keys: &Keys, fields: &mut Vec<Field<'v>>) {
    match value {
        Value::Object(object) if !object.is_empty() => {
            for (name, inner) in object.iter() {
                flatten([path.as_slice(), &[name.to_owned()]].concat(), inner, keys, fields);
            }
        }
        Value::Str(text) => fields.push(Field::new(path, text.as_ref().into(), keys)),
        other => fields.push(Field::new(path, Cell::Json(json(other).into()), keys)),
    }
}

pub fn json(value: &Value) -> String {
    serde_json::to_string(value).expect("what was parsed as JSON can be written as JSON")
}

/// The fields of the objects above the one that is being walked, outermost first.
#[derive(Default)]
pub struct Inherited<'v> {
    fields: Vec<Field<'v>>,
    /// Those before this index have been given to a row.
    given: usize,
}

impl<'v> Inherited<'v> {
    pub fn fields(&self) -> &[Field<'v>] {
        &self.fields
    }

    pub fn extend(&mut self, fields: impl IntoIterator<Item = Field<'v>>) {
        self.fields.extend(fields);
    }

    pub fn truncate(&mut self, length: usize) {
        self.fields.truncate(length);
        self.given = self.given.min(length);
    }

    /// The cells for a row with these `own` fields, under names that the row does not use.
    ///
    /// A figure counts once, so only the first row gets it, and under a name that is not taken for its amount.
    pub fn hand_down(&mut self, own: &[Field]) -> Vec<(Vec<String>, Cell<'v>)> {
        if self.fields.is_empty() {
            return Vec::new();
        }
        let own_keys: HashSet<&str> = own.iter().map(|field| field.path[0].as_str()).collect();
        let (mut cells, mut taken) = (Vec::new(), HashSet::default());
        // Where names collide the nearest value keeps its name.
        for (at, field) in self.fields.iter().enumerate().rev() {
            let mut path = field.path.clone();
            if field.meaning.is_figure {
                path[0].insert_str(0, "parent_");
            }
            while own_keys.contains(path[0].as_str()) || !taken.insert(path.join(".")) {
                path[0].insert_str(0, "parent_");
            }
            if !field.meaning.is_figure || at >= self.given {
                cells.push((path, field.cell.clone()));
            }
        }
        self.given = self.fields.len();
        cells.reverse();
        cells
    }
}
