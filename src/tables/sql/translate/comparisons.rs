//! Tests on values that have been translated.

use super::casts::unify;
use super::refusals::instead;
use super::typed::Typed;
use crate::tables::sql::types::Type;
use anyhow::{Result, ensure};

/// `operator` is in SQLite's words.
pub fn compare(left: Typed, operator: &str, right: Typed) -> Result<Typed> {
    let sides = unify(vec![left, right])?;
    let is_ordering = matches!(operator, "<" | "<=" | ">" | ">=");
    ensure!(!(is_ordering && sides[0].kind.is_list()), instead("ordering lists", "Compare an item, such as list[1]."));
    Ok(Typed::new(format!("({} {operator} {})", sides[0], sides[1]), Type::Bool))
}

pub fn negated_if(is_negated: bool, test: Typed) -> Typed {
    if is_negated { Typed::new(format!("(NOT {test})"), Type::Bool) } else { test }
}
