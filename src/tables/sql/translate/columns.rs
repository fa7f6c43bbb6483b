//! What a name in an expression means: a column, else an alias from the select list, else a column of an outer query.

use super::state::{Content, Stage, Translator, same_name};
use super::typed::{Typed, commas};
use anyhow::{Context, Result, bail};
use std::collections::BTreeSet;

impl Translator {
    pub fn named(&mut self, table: Option<&str>, name: &str) -> Result<Typed> {
        let own = self.scopes.len() - 1;
        let alias = self.visible_alias(name).filter(|_| table.is_none());
        match (self.find_column(own, table, name)?, alias) {
            // After grouping, a column that is no key gives way to an alias, as in `sum(x) AS x … HAVING x > 1`.
            (Some(column), Some(item)) => return self.column(own, column).or_else(|_| self.item(item)),
            (Some(column), None) => return self.column(own, column),
            (None, Some(item)) => return self.item(item),
            (None, None) => {}
        }
        for depth in (0..own).rev() {
            if let Some(column) = self.find_column(depth, table, name)? {
                return self.column(depth, column);
            }
        }
        let columns = self.scopes[own].columns.iter();
        let names: BTreeSet<_> = columns.map(|column| column.name.as_str()).collect();
        let name = table.map_or(name.to_owned(), |table| format!("{table}.{name}"));
        bail!("there is no column `{name}`. A text takes single quotes, and the columns here are: {}.", commas(names))
    }

    fn visible_alias(&mut self, name: &str) -> Option<usize> {
        let scope = self.scope();
        let items = &scope.items[..scope.visible_items];
        items.iter().rposition(|item| item.alias.as_ref().is_some_and(|alias| same_name(alias, name)))
    }

    pub fn find_column(&self, depth: usize, table: Option<&str>, name: &str) -> Result<Option<usize>> {
        let columns = &self.scopes[depth].columns;
        let is_meant = |at: &usize| {
            let column = &columns[*at];
            let is_in_table = match table {
                Some(table) => column.table.as_ref().is_some_and(|own| same_name(own, table)),
                None => !column.needs_table,
            };
            is_in_table && same_name(&column.name, name)
        };
        let mut found: Vec<usize> = (0..columns.len()).filter(is_meant).collect();
        if found.iter().any(|at| columns[*at].name == name) {
            found.retain(|at| columns[*at].name == name);
        }
        match found[..] {
            // `label:d` is what `SELECT *` calls the second `label` in a join.
            [] if let (None, Some((name, table))) = (table, name.split_once(':')) => {
                self.find_column(depth, Some(table), name)
            }
            [] | [_] => Ok(found.pop()),
            _ => {
                let tables = found.iter().filter_map(|at| columns[*at].table.as_ref());
                bail!("`{name}` is ambiguous. Write one of {}.", commas(tables.map(|table| format!("{table}.{name}"))))
            }
        }
    }

    pub fn own_column(&mut self, index: usize) -> Result<Typed> {
        self.column(self.scopes.len() - 1, index)
    }

    fn column(&mut self, depth: usize, index: usize) -> Result<Typed> {
        self.scopes[depth].references.push(index);
        let scope = &self.scopes[depth];
        let column = &scope.columns[index];
        if let Some((table, name)) = column.origin {
            self.used.entry(table).or_default().insert(name);
        }
        if scope.stage != Stage::Groups {
            return Ok(column.value.clone());
        }
        self.as_key(depth, &column.value).with_context(|| {
            let forms = "For a total beside each row, write sum(x) OVER ().";
            format!("`{0}` must be in the GROUP BY, or in an aggregate such as any_value({0}). {forms}", column.name)
        })
    }

    /// The value of an item in the select list.
    pub fn item(&mut self, index: usize) -> Result<Typed> {
        let items = self.scope().items.clone();
        let visible = std::mem::replace(&mut self.scope().visible_items, index);
        let value = match &items[index].content {
            Content::Column(column) => self.own_column(*column),
            Content::Expression(expression) => self.expression(expression),
            Content::Each { expression, pattern, column } => {
                let before = self.scope().each.replace((pattern.clone(), *column));
                let value = self.expression(expression);
                self.scope().each = before;
                value
            }
        };
        self.scope().visible_items = visible;
        value
    }
}
