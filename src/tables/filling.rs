//! Fills a table from a file, a column at a time.

use super::rows::Rows;
use crate::model::TextPool;
use crate::model::column::{Table, Value};
use anyhow::{Context, Result};

pub struct Filling<'t> {
    table: &'t mut dyn Table,
    pool: TextPool,
}

impl<'t> Filling<'t> {
    /// Gives the table `height` rows, with null in the columns that the file lacks.
    ///
    /// A column that this version does not know is an error: writing the table again would drop it.
    pub fn start(table: &'t mut dyn Table, names: &[String], height: usize) -> Result<Self> {
        table.set_height(height);
        let mut filling = Self { table, pool: TextPool::default() };
        for name in names {
            filling.place_of(name)?;
        }
        for column in filling.table.columns().iter().filter(|column| !names.iter().any(|name| name == column.name)) {
            filling.fill(column.name, std::iter::repeat(Value::Null))?;
        }
        Ok(filling)
    }

    pub fn fill<'v>(&mut self, name: &str, values: impl Iterator<Item = Value<'v>>) -> Result<()> {
        let column = self.place_of(name)?;
        for (row, value) in values.take(self.table.height()).enumerate() {
            let set = self.table.set(row, column, &value, &mut self.pool);
            set.with_context(|| format!("row {} has no valid `{name}`", row + 1))?;
        }
        Ok(())
    }

    fn place_of(&self, name: &str) -> Result<usize> {
        let place = self.table.columns().iter().position(|column| column.name == name);
        place.with_context(|| format!("the column `{name}` is not known. Upgrade shortfall."))
    }
}

pub fn fill_from_rows(table: &mut dyn Table, Rows { columns, mut rows }: Rows) -> Result<()> {
    let mut filling = Filling::start(table, &columns, rows.len())?;
    for (at, name) in columns.iter().enumerate() {
        filling.fill(name, rows.iter_mut().map(|row| std::mem::replace(&mut row[at], Value::Null)))?;
    }
    Ok(())
}
