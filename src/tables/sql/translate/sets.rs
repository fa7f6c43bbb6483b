//! `UNION`, `INTERSECT`, `EXCEPT` and `VALUES`.

use super::casts::blend;
use super::refusals::{instead, unsupported};
use super::state::{Translator, same_name};
use super::typed::{Field, Relation, Typed, commas, numbered};
use anyhow::{Result, ensure};
use sqlparser::ast::{SetExpr, SetOperator, SetQuantifier, Values};

impl Translator {
    pub fn set(&mut self, set: &SetExpr) -> Result<Relation> {
        let translate = |this: &mut Self| match set {
            SetExpr::Select(select) => this.select(select, None),
            SetExpr::Query(query) => this.query(query),
            SetExpr::Values(values) => this.in_new_scope(|this| this.values(values)),
            SetExpr::SetOperation { left, op, set_quantifier, right } => {
                combine(this.set(left)?, *op, *set_quantifier, this.set(right)?)
            }
            SetExpr::Table(_) => Err(instead(set, "Use SELECT * FROM the table.")),
            _ => Err(unsupported(set)),
        };
        self.limited(|relation: &Relation| &relation.sql, translate)
    }

    fn values(&mut self, values: &Values) -> Result<Relation> {
        let width = values.rows.first().map_or(0, |row| row.content.len());
        ensure!(values.rows.iter().all(|row| row.content.len() == width), "the rows of VALUES differ in length");
        let mut columns = Vec::new();
        for at in 0..width {
            columns.push(blend(self.expressions(values.rows.iter().map(|row| &row.content[at]))?)?);
        }
        let rows = (0..values.rows.len()).map(|row| format!("({})", commas(columns.iter().map(|cells| &cells[row]))));
        let list = numbered('c', (1..=width).map(|place| format!("column{place}")));
        let field = |(at, cells): (usize, &Vec<Typed>)| Field { name: format!("column_{at}"), kind: cells[0].kind };
        let fields = columns.iter().enumerate().map(field).collect();
        Ok(Relation { sql: format!("SELECT {list} FROM (VALUES {})", commas(rows)), fields })
    }
}

/// Both sides with the same columns: the left's, and in a union also the right's. One that a side lacks is null.
fn by_name(left: &Relation, right: &Relation, operator: SetOperator) -> [Relation; 2] {
    let place = |side: &Relation, name: &str| side.fields.iter().position(|field| same_name(&field.name, name));
    let added =
        right.fields.iter().filter(|field| operator == SetOperator::Union && place(left, &field.name).is_none());
    let names: Vec<&String> = left.fields.iter().chain(added).map(|field| &field.name).collect();
    [left, right].map(|side| {
        let own = side.values();
        let values =
            Vec::from_iter(names.iter().map(|name| place(side, name).map_or(Typed::null(), |at| own[at].clone())));
        let fields = names.iter().zip(&values).map(|(name, value)| Field { name: name.to_string(), kind: value.kind });
        Relation { sql: format!("SELECT {} FROM ({})", numbered('c', &values), side.sql), fields: fields.collect() }
    })
}

fn combine(left: Relation, operator: SetOperator, quantifier: SetQuantifier, right: Relation) -> Result<Relation> {
    let keeps_duplicates = matches!(quantifier, SetQuantifier::All | SetQuantifier::AllByName);
    let [left, right] = match quantifier {
        SetQuantifier::All | SetQuantifier::Distinct | SetQuantifier::None => [left, right],
        _ => by_name(&left, &right, operator),
    };
    ensure!(left.fields.len() == right.fields.len(), "the two sides of {operator} differ in their number of columns");
    let pairs = left.values().into_iter().zip(right.values()).map(|(left, right)| blend(vec![left, right]));
    let pairs = pairs.collect::<Result<Vec<_>>>()?;
    let [first, second] = [(0, &left), (1, &right)].map(|(side, relation)| {
        format!("SELECT {} FROM ({})", numbered('c', pairs.iter().map(|pair| &pair[side])), relation.sql)
    });

    let keyword = if operator == SetOperator::Minus { SetOperator::Except } else { operator };
    let columns = commas(left.values());
    let sql = match (operator, keeps_duplicates) {
        (_, false) => format!("{first} {keyword} {second}"),
        (SetOperator::Union, true) => format!("{first} UNION ALL {second}"),
        // SQLite has no ALL for these. Once each copy of a row has a number, no two rows are the same.
        (_, true) => {
            let counted = format!("SELECT *, row_number() OVER (PARTITION BY {columns}) FROM");
            format!("SELECT {columns} FROM ({counted} ({first}) {keyword} {counted} ({second}))")
        }
    };
    let fields = left.fields.into_iter().zip(&pairs).map(|(field, pair)| Field { kind: pair[0].kind, ..field });
    Ok(Relation { sql, fields: fields.collect() })
}
