//! What the translator knows at a place in the query.

use super::typed::{Field, Typed};
use crate::tables::sql::limits::{LONGEST_SQL, MOST_LEVELS, MOST_WORK};
use crate::tables::sql::types::UsedColumns;
use anyhow::{Result, ensure};
use sqlparser::ast::{Expr, NamedWindowDefinition};
use std::rc::Rc;

#[derive(Default)]
pub struct Translator {
    /// The innermost comes last.
    pub scopes: Vec<Scope>,
    pub ctes: Vec<Cte>,
    pub used: UsedColumns,
    pub preparations: Vec<String>,
    levels: usize,
    work: usize,
}

/// A table from a `WITH`. Its name in SQLite is `w` and its index.
#[derive(Default)]
pub struct Cte {
    /// `None` while its own query is translated, unless that is recursive.
    pub name: Option<String>,
    pub fields: Vec<Field>,
    pub definition: Option<String>,
}

/// One `SELECT`.
#[derive(Default)]
pub struct Scope {
    /// How many relations its `FROM` has named.
    pub relations: usize,
    pub columns: Vec<Column>,
    /// The index of each column that was referred to, in order.
    pub references: Vec<usize>,
    pub items: Rc<[Item]>,
    /// How many of the items can be named by their aliases. An item sees those before it.
    pub visible_items: usize,
    /// While a `Content::Each` is translated, its pattern and its column.
    pub each: Option<(String, usize)>,
    pub windows: Vec<NamedWindowDefinition>,
    pub stage: Stage,
    pub keys: Vec<Typed>,
    pub aggregates: Vec<String>,
    pub has_window: bool,
}

/// What the expression at hand is computed from.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stage {
    /// One row, as in `WHERE` or inside an aggregate.
    #[default]
    Row,
    /// The rows that `WHERE` left. If an aggregate turns up, the `SELECT` is translated again, for groups.
    Rows,
    /// The keys and aggregates of groups.
    Groups,
}

/// A column that the `FROM` offers.
#[derive(Clone)]
pub struct Column {
    pub table: Option<String>,
    pub name: String,
    pub value: Typed,
    /// After `JOIN … USING`, each side's own column needs its table's name.
    pub needs_table: bool,
    /// Its table's name and its own, if it is stored.
    pub origin: Option<(&'static str, &'static str)>,
}

/// One column of a select list.
#[derive(Clone)]
pub struct Item {
    pub alias: Option<String>,
    pub content: Content,
}

#[derive(Clone)]
pub enum Content {
    /// By its index in the scope.
    Column(usize),
    Expression(Box<Expr>),
    /// An expression such as `sum(COLUMNS('pattern'))`, for one of the columns that match.
    Each {
        expression: Rc<Expr>,
        pattern: String,
        column: usize,
    },
}

impl Translator {
    pub fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("values are only translated in a scope")
    }

    /// Translates a piece of the query, within the limits. `sql` gives the piece's text.
    pub fn limited<T>(&mut self, sql: fn(&T) -> &str, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        const TOO_LARGE: &str = "it is too deep or too large. Compute its parts in a WITH, and put lists in IN.";
        // A step that fails has no text, and takes time too.
        const STEP: usize = 100;
        ensure!(self.levels < MOST_LEVELS && self.work < MOST_WORK, TOO_LARGE);
        self.levels += 1;
        let piece = work(self);
        self.levels -= 1;
        let length = piece.as_ref().map_or(0, |piece| sql(piece).len());
        self.work += STEP + length;
        ensure!(length < LONGEST_SQL, TOO_LARGE);
        piece
    }

    pub fn in_new_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.push(Scope::default());
        let result = work(self);
        self.scopes.pop();
        result
    }

    pub fn at_stage<T>(&mut self, stage: Stage, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = std::mem::replace(&mut self.scope().stage, stage);
        let result = work(self);
        self.scope().stage = before;
        result
    }
}

/// Names are the same in any case, in quotes too.
pub fn same_name(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b)
}
