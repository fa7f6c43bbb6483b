//! Joins, and the commas between relations.

use super::casts::unify;
use super::from::{Source, plain_name};
use super::refusals::{instead, unsupported};
use super::state::{Column, Translator, same_name};
use super::typed::Typed;
use crate::tables::sql::types::Type;
use anyhow::{Result, bail, ensure};
use sqlparser::ast::{Join, JoinConstraint, JoinOperator, TableWithJoins};
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Inner,
    Left,
    Full,
    /// The left rows that have a match.
    Semi,
    /// The left rows that have none.
    Anti,
}

impl Translator {
    pub fn from(&mut self, from: &[TableWithJoins]) -> Result<Source> {
        let mut all = Source::default();
        for tables in from {
            let next = self.joined(tables)?;
            all.sql = if all.sql.is_empty() { next.sql } else { format!("{}, {}", all.sql, next.bracketed()) };
            all.conditions.extend(next.conditions);
        }
        Ok(all)
    }

    pub fn joined(&mut self, tables: &TableWithJoins) -> Result<Source> {
        let first_column = self.scope().columns.len();
        let first = self.relation(&tables.relation)?;
        tables.joins.iter().try_fold(first, |left, join| self.join(left, first_column, join))
    }

    fn join(&mut self, mut left: Source, first_column: usize, join: &Join) -> Result<Source> {
        let (kind, is_mirrored, constraint) = classify(join)?;
        let left_columns = first_column..self.scope().columns.len();
        let mut right = self.relation(&join.relation)?;
        let right_columns = left_columns.end..self.scope().columns.len();

        self.scope().references.clear();
        let pairs = self.shared_columns(constraint, &left_columns, &right_columns)?;
        let on = match constraint {
            JoinConstraint::On(test) => self.condition(test)?.sql,
            _ => self.equalities(&pairs)?,
        };
        if kind == Kind::Full {
            self.index(&mut right, &right_columns);
        }
        if matches!(kind, Kind::Semi | Kind::Anti) {
            self.scope().columns.drain(if is_mirrored { left_columns } else { right_columns });
        } else {
            self.merge_columns(pairs, kind, is_mirrored)?;
        }

        // SQLite indexes the right side of a left join as needed, and neither side of a right join.
        if is_mirrored {
            std::mem::swap(&mut left, &mut right);
        }
        let loses_condition = match kind {
            Kind::Inner => false,
            Kind::Full => !left.conditions.is_empty() || !right.conditions.is_empty(),
            _ => !right.conditions.is_empty(),
        };
        ensure!(!loses_condition, instead("a semi or anti join inside an outer join", "Put it in a WITH."));
        let keyword = match kind {
            Kind::Inner => "JOIN",
            Kind::Left => "LEFT JOIN",
            Kind::Full => "FULL JOIN",
            Kind::Semi | Kind::Anti => {
                let not = if kind == Kind::Anti { "NOT " } else { "" };
                let test = format!("({not}EXISTS (SELECT 1 FROM {} WHERE {on}))", right.sql);
                left.conditions.push(Typed::new(test, Type::Bool));
                return Ok(left);
            }
        };
        let sql = format!("{} {keyword} {} ON {on}", left.sql, right.bracketed());
        Ok(Source { sql, alias: None, conditions: [left.conditions, right.conditions].concat() })
    }

    /// The indexes of the columns that `USING` or `NATURAL` pairs up.
    fn shared_columns(
        &mut self,
        how: &JoinConstraint,
        left: &Range<usize>,
        right: &Range<usize>,
    ) -> Result<Vec<[usize; 2]>> {
        let columns = &self.scope().columns;
        let named = |side: &Range<usize>, name: &str| -> Vec<usize> {
            side.clone().filter(|at| !columns[*at].needs_table && same_name(&columns[*at].name, name)).collect()
        };
        let names: Vec<String> = match how {
            JoinConstraint::Using(names) => names.iter().map(plain_name).collect(),
            JoinConstraint::Natural => {
                let own = columns[right.clone()].iter().filter(|column| !column.needs_table);
                own.map(|column| column.name.clone()).filter(|name| !named(left, name).is_empty()).collect()
            }
            _ => return Ok(Vec::new()),
        };
        ensure!(!names.is_empty(), "the two sides of a natural join share no column. Use JOIN … ON.");
        let pair = |name: &String| match (&named(left, name)[..], &named(right, name)[..]) {
            ([left], [right]) => Ok([*left, *right]),
            _ => bail!("each side of the join must have one column `{name}`. Use JOIN … ON."),
        };
        names.iter().map(pair).collect()
    }

    fn equalities(&mut self, pairs: &[[usize; 2]]) -> Result<String> {
        let mut all = "1".to_owned();
        for [left, right] in pairs {
            let sides = unify(vec![self.own_column(*left)?, self.own_column(*right)?])?;
            all += &format!(" AND {} = {}", sides[0], sides[1]);
        }
        Ok(all)
    }

    /// Puts one column for each pair in the place of its left one.
    fn merge_columns(&mut self, mut pairs: Vec<[usize; 2]>, kind: Kind, is_mirrored: bool) -> Result<()> {
        let columns = &mut self.scope().columns;
        let mut merged = Vec::new();
        pairs.sort_unstable();
        pairs.dedup();
        for [left, right] in pairs {
            let mut column = Column { table: None, ..columns[if is_mirrored { right } else { left }].clone() };
            if kind == Kind::Full {
                let sides = unify(vec![columns[left].value.clone(), columns[right].value.clone()])?;
                column.value = Typed::new(format!("coalesce({}, {})", sides[0], sides[1]), sides[0].kind);
            }
            (columns[left].needs_table, columns[right].needs_table) = (true, true);
            merged.push((left, column));
        }
        merged.into_iter().rev().for_each(|(at, column)| columns.insert(at, column));
        Ok(())
    }

    /// SQLite makes no index for a full join, and would compare each row with each. So the right side is stored first.
    fn index(&mut self, right: &mut Source, columns: &Range<usize>) {
        let is_outermost = self.scopes.len() == 1;
        let Some(alias) = right.alias.as_ref().filter(|_| is_outermost && !right.sql.starts_with("json_each")) else {
            return;
        };
        let table = format!("m{}", self.preparations.len());
        self.preparations.push(format!("CREATE TABLE {table} AS {} SELECT * FROM {}", self.with_clause(0), right.sql));
        let scope = &self.scopes[0];
        let compared: BTreeSet<_> = scope.references.iter().filter(|at| columns.contains(at)).collect();
        for column in compared.into_iter().map(|at| at - columns.start) {
            self.preparations.push(format!("CREATE INDEX {table}_{column} ON {table} (c{column})"));
        }
        right.sql = format!("{table} AS {alias}");
    }
}

/// The kind of join, whether it is that kind with its sides swapped, and how it pairs rows.
fn classify(join: &Join) -> Result<(Kind, bool, &JoinConstraint)> {
    use JoinOperator::*;
    let (kind, is_mirrored, constraint) = match &join.join_operator {
        CrossJoin(none @ JoinConstraint::None) => return Ok((Kind::Inner, false, none)),
        Join(constraint) | Inner(constraint) => (Kind::Inner, false, constraint),
        Left(constraint) | LeftOuter(constraint) => (Kind::Left, false, constraint),
        Right(constraint) | RightOuter(constraint) => (Kind::Left, true, constraint),
        FullOuter(constraint) => (Kind::Full, false, constraint),
        Semi(constraint) | LeftSemi(constraint) => (Kind::Semi, false, constraint),
        RightSemi(constraint) => (Kind::Semi, true, constraint),
        Anti(constraint) | LeftAnti(constraint) => (Kind::Anti, false, constraint),
        RightAnti(constraint) => (Kind::Anti, true, constraint),
        _ => return Err(unsupported(join)),
    };
    ensure!(*constraint != JoinConstraint::None, "`{join}` needs ON or USING. For all pairs, use CROSS JOIN.");
    Ok((kind, is_mirrored, constraint))
}
