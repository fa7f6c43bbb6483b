//! Finds the rows in JSON of any shape.
//!
//! `keys` knows what a key's name says, and `shape` whether an object is a row or holds rows. `walk`
//! makes a record of each row, from the cells that `inherit` hands down to it, and tells `survey` of
//! each list that has amounts. Where those lists are about different things, `choice` takes the one
//! that is the ledger or asks, and the text is walked again for that one alone.

mod choice;
mod inherit;
mod keys;
mod shape;
mod survey;
mod walk;

pub use choice::SeveralLists;
pub use walk::Walk;

use crate::ledger::options::Options;
use crate::ledger::sheet::{Format, Limits, Sheet};
use anyhow::Result;
use choice::Choice;
use keys::{Keys, RowMark};

/// `feed` gives each document of the text to the walk. It may be called several times.
pub fn read(
    format: Format,
    options: &Options,
    limits: Limits,
    feed: impl Fn(&mut Walk) -> Result<()>,
) -> Result<Sheet> {
    let walk = |keys: &Keys, choice: &Choice| {
        let mut walk = Walk::new(Sheet::new(format, limits), keys, choice);
        feed(&mut walk).map(|()| walk.finish())
    };
    let mut keys = Keys::new(RowMark::of(options), options);
    let (mut sheet, mut survey) = walk(&keys, &Choice::default())?;
    // A document in which nothing was found is one row, so another mark is tried.
    while let Some(mark) = keys.mark.fallback().filter(|_| survey.lists.is_empty() && sheet.records.len() == 1) {
        keys = Keys::new(mark, options);
        (sheet, survey) = walk(&keys, &Choice::default())?;
    }
    let choice = Choice::among(&survey, &keys, &sheet, options)?;
    if choice.changes_the_rows() {
        drop(sheet);
        sheet = walk(&keys, &choice)?.0;
    }
    sheet.table = choice.name;
    Ok(sheet)
}
