//! Splits rows into the groups that a summary has a line for.

use crate::ledger::names::key;
use crate::ledger::row::Row;
use crate::model::Text;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    None,
    Label,
    Project,
}

impl Grouping {
    /// Each group has one unit, and goes by the commonest spelling of its name.
    pub fn split<'r>(self, rows: impl Iterator<Item = &'r Row>) -> Vec<(Option<Text>, Vec<&'r Row>)> {
        let mut groups = BTreeMap::<_, Vec<&Row>>::new();
        for row in rows {
            groups.entry((row.unit, self.name(row).map(|name| self.identity(name)))).or_default().push(row);
        }
        let named = |rows: Vec<&'r Row>| {
            let mut spellings = BTreeMap::<&Text, usize>::new();
            rows.iter().filter_map(|row| self.name(row)).for_each(|name| *spellings.entry(name).or_default() += 1);
            (spellings.into_iter().max_by_key(|(_, count)| *count).map(|(name, _)| name.clone()), rows)
        };
        groups.into_values().map(named).collect()
    }

    fn name(self, row: &Row) -> Option<&Text> {
        match self {
            Self::None => None,
            Self::Label => row.label.as_ref(),
            Self::Project => row.repository.as_ref(),
        }
    }

    /// Labels that differ only in case or punctuation are one.
    fn identity(self, name: &str) -> String {
        (self == Self::Label).then(|| key(name)).filter(|key| !key.is_empty()).unwrap_or_else(|| name.to_owned())
    }
}
